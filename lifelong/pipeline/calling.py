"""Calling the step of one job, in a worker or in the user's own process."""

import importlib
from pathlib import Path
from typing import Any

from numpy.linalg import LinAlgError

from lifelong.errors import LifelongError
from lifelong.parameters import build
from lifelong.pipeline.job import Job, components_in, map_leaves
from lifelong.pipeline.provenance import Provenance
from lifelong.progress import Progress
from lifelong.seeding import seeded_globals


def call_step(
    job: Job, versions: dict[str, str], threads: int = 1, progress: Progress = iter
) -> Any:
    """`versions` are those of the libraries that computed the job and its inputs."""
    step = importlib.import_module(f"lifelong.pipeline.steps.{job.step}")
    seed = job.seeds[0] if job.seeds else None
    available = {
        "seed": seed,
        "seeds": job.seeds,
        "threads": threads,
        "provenance": Provenance(job.settings, job.seeds, versions, job.labels),
        "progress": progress,
    }
    files = map_leaves(Path, job.inputs | job.outputs)
    for component in components_in(job.arguments):
        component.load()  # A plug-in may import PyTorch, whose generator must then be seeded too.
    try:
        with seeded_globals(seed or 0, job.step):
            return build(step.run, if_declared=available, **files, **job.arguments)
    except LinAlgError as error:
        raise LifelongError(
            f"A linear system has no usable solution ({error}). Features of very different sizes "
            "cause this: set `standardize: true`, or raise the penalties."
        ) from None
