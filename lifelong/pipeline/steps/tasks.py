"""Draw or read one seed's tasks."""

from functools import partial

from lifelong.pipeline.job import Job
from lifelong.pipeline.progress import bar
from lifelong.tasks.file import write_tasks


def run(job: Job) -> None:
    dataset = job.component("dataset")
    stream = dataset.factory(**dataset.arguments).load(job.seed)
    write_tasks(job.output, stream, job.attributes(), partial(bar, job.label, "blocks"))
