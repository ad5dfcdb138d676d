"""The job that learns every task of a dataset under every representation."""

import math
from typing import Any

from lifelong.config.datasets import Dataset
from lifelong.config.learning import Learning
from lifelong.gaussian.online import WINDOW
from lifelong.pipeline.job import Job
from lifelong.pipeline.plan.encode import encode_job
from lifelong.pipeline.plan.graph import Plan
from lifelong.pipeline.plan.tasks import tasks_job
from lifelong.pipeline.resources import Needs
from lifelong.within.carried import Carried, family_of
from lifelong.within.hindsight import seconds_per_task
from lifelong.within.trainer import Trainer

SECONDS_PER_THREAD = 40  # Below this estimate for the learner, parallel jobs use the cores better.
MAX_THREADS = 4


def losses_job(plan: Plan, name: str, data: Dataset, learning: Learning, seed: int) -> Job:
    vectors = {model: encode_job(plan, data, e) for model, e in learning.encoders.items()}
    arguments: dict[str, Any] = {
        "learner": learning.learner,
        "representations": learning.representations,
        "loss": learning.loss,
    }
    if any(labels := [family.label for family in learning.representations]):
        arguments["representation_labels"] = labels  # They name the columns of the cached file.
    job = plan.cached(
        "losses",
        [name],
        seed=seed,
        inputs={"vectors": vectors, "tasks": tasks_job(plan, data, seed)},
        arguments=arguments,
        needs=_needs(data, learning),
    )
    if vectors:  # The job inherits the settings of only its last encoder, but must record all.
        job.settings["encoder"] = {model: e.identity for model, e in learning.encoders.items()}
    return job


def matrix_shape(data: Dataset, learning: Learning) -> tuple[int, int]:
    """About how many tasks and representations the loss matrix has."""
    size = data.source.size()
    return size.tasks, learning.count(size.features)


def _needs(data: Dataset, learning: Learning) -> Needs:
    size, learner, loss = data.source.size(), learning.learner, learning.expected_loss
    trainer = Trainer(learner.factory, learner.arguments, loss, seed=0)
    shapes, rows = learning.shapes(size.features), size.rows / size.tasks
    online = size.rows * sum(count * trainer.seconds_per_row(width) for count, width in shapes)
    hindsight = size.tasks * sum(seconds_per_task(rows, *shape, loss) for shape in shapes)
    widest = max(width for _, width in shapes)
    held = 4 * widest * (rows + widest) + 9 * size.tasks * learning.count(size.features)
    held += len(learning.encoders) * size.rows * widest / 2
    carried = sum(family_of(family.factory) is Carried for family in learning.representations)
    block = widest * min(rows, widest)  # Anything carried is taken to cost what learned_prior does.
    carrying = carried * size.tasks * (1e-2 + 2e-8 * widest * (WINDOW * block + widest**2 + rows))
    held += carried * 8 * WINDOW * block
    threads = min(MAX_THREADS, math.ceil(online / SECONDS_PER_THREAD)) if trainer.is_compiled else 1
    return Needs(10 + online + hindsight + carrying, held, base_mb=700, threads=threads)
