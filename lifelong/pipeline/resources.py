"""What to ask a cluster for, from a problem's size.

Times assume a machine several times slower than the one in docs/performance.md.
"""

import math
from typing import TypedDict

from lifelong.pipeline.component import Component
from lifelong.tasks.stream import Size

STEPS_PER_THREAD = 1e10  # of the kernel; below this, parallel jobs use the cores better
MAX_THREADS = 4
SNAKEMAKE_MB = 300  # on a cluster, Snakemake runs beside the worker


class Resources(TypedDict, total=False):
    threads: int
    mem_mb: int
    minutes: int
    disk_bytes: int


def _ask(base_mb: int, values_held: float, seconds: float) -> Resources:
    megabytes = SNAKEMAKE_MB + base_mb + math.ceil(8e-6 * values_held)
    return {"mem_mb": megabytes, "minutes": 1 + int(seconds / 60)}


def for_tasks(size: Size, is_table: bool) -> Resources:
    values = size.rows * (size.features + 1)
    held = 10 * values if is_table else 3 * values / size.tasks + 12 * size.tasks
    seconds = 30 + values * (2e-6 if is_table else 2e-7)
    return {**_ask(600, held, seconds), "disk_bytes": size.file_bytes}


def for_losses(size: Size, count: int, learner: Component, loss: str | None) -> Resources:
    steps = size.rows * size.features * count
    compiled = learner.kind == "ogd"
    per_step = 4e-9 if compiled else 1e-6 if learner.folder is None else 1e-4 / size.features
    per_solve = size.features**2 * (size.features + size.rows / size.tasks) * 2e-9
    solves = 200 * count if loss in ("absolute", "logistic") else 1
    hindsight = size.tasks * (solves * per_solve + count * (1e-4 + 3e-8 * size.features**3))
    held = 4 * size.rows * size.features / size.tasks + 6 * size.tasks * count
    threads = min(MAX_THREADS, math.ceil(steps / STEPS_PER_THREAD)) if compiled else 1
    return {**_ask(700, held, 60 + steps * per_step + hindsight), "threads": threads}


def for_matrix(tasks: int, losses: int, passes: int = 1) -> Resources:
    """For a job that goes through a loss matrix, or one array of its size, `passes` times."""
    return _ask(300, 10 * losses, passes * (5e-4 * tasks + 1e-6 * losses))


def for_transfer(size: Size, agents: int, method: Component) -> Resources:
    unknowns = (method.parameters.get("atoms") or 8) * (size.features + 1)
    links = agents**2 / 2 if method.parameters.get("graph") in ("complete", "random") else agents
    held = 16.0 * size.rows * size.features + 4 * size.tasks * size.features**2
    held += 5 * agents * unknowns**2 + links * unknowns
    rounds = method.parameters.get("rounds") or 0
    one_fit = size.tasks * (1e-3 + 1e-9 * (unknowns**3 + rounds * unknowns * (unknowns + agents)))
    return _ask(600, held, 200 * (one_fit + 1e-8 * size.rows * size.features**2))


def for_summary(inputs: int, values: int) -> Resources:
    return _ask(500, 10 * values, 30 + 0.05 * inputs + 1e-6 * values)
