"""Draw or read a ready loss matrix."""

import numpy as np

from lifelong import netcdf
from lifelong.pipeline.job import Job


def run(job: Job) -> None:
    source = job.component("losses")
    names, losses, notes = source.factory(**source.arguments).load(job.seed)
    variables = {
        "task": ("task", np.arange(1, len(losses) + 1)),
        "representation": ("representation", names),
        "loss": ("task representation", losses),
    }
    netcdf.write(job.output, variables, job.attributes(notes))
