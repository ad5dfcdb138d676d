"""The job that draws or reads one seed's tasks."""

from lifelong.config.datasets import Dataset
from lifelong.pipeline.job import Job
from lifelong.pipeline.plan.graph import Plan
from lifelong.pipeline.resources import Needs


def tasks_job(plan: Plan, data: Dataset, seed: int) -> Job:
    size = data.source.size()
    values = size.rows * (size.features + 1)
    if not data.is_described:  # A table is read whole, and generated tasks are written in blocks.
        seconds, held = 5 + 2e-6 * values, 10.0 * values
    else:
        seconds, held = 1 + 2e-7 * values, 3 * values / size.tasks + 12 * size.tasks
    disk_bytes = size.file_bytes if data.is_described else 0  # A guess must refuse no run.
    needs = Needs(seconds, held, base_mb=600, disk_bytes=disk_bytes)
    arguments = {"dataset": data.component}
    return plan.cached("tasks", [data.name], seed=seed, arguments=arguments, needs=needs)
