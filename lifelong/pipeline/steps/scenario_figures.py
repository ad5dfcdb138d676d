"""Draw a scenario's regrets and weights."""

from lifelong.pipeline.job import Job
from lifelong.report.regret_figures import regret_figure, weights_figure
from lifelong.report.result import Result
from lifelong.report.style import save


def run(job: Job) -> None:
    looks = job.arguments
    result = Result(job.results / "regret" / f"{looks['name']}.nc")
    save(regret_figure(result, looks["scale"], looks["bounds"]), job.outputs[:2], looks["dpi"])
    if looks["weights"]:
        save(weights_figure(result), job.outputs[2:], looks["dpi"])
