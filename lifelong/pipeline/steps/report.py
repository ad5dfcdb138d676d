"""Write the one page that holds everything."""

from lifelong.atomic import write_text
from lifelong.pipeline.job import Job
from lifelong.report.page import render_page
from lifelong.report.result import load_results


def run(job: Job) -> None:
    page = render_page(
        load_results(job.results / "regret", job.arguments["scenarios"]),
        load_results(job.results / "transfer", job.arguments["studies"]),
        load_results(job.results / "sweeps", job.arguments["sweeps"]),
        {name: job.results / name for name in job.arguments["pictures"]},
        job.seeds,
        job.versions,
    )
    write_text(job.output, page)
