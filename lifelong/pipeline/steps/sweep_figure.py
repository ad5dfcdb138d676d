"""Draw a sweep."""

from lifelong.pipeline.job import Job
from lifelong.report.result import Result
from lifelong.report.style import save
from lifelong.report.sweep_figures import sweep_figure


def run(job: Job) -> None:
    looks = job.arguments
    result = Result(job.results / "sweeps" / f"{looks['name']}.nc")
    save(sweep_figure(result, looks["scale"]), job.outputs, looks["dpi"])
