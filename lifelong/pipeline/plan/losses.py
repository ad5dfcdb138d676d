"""The jobs that learn a dataset's tasks: one for each method, or family of representations."""

import math
from dataclasses import replace
from typing import Any

from lifelong.config.datasets import Dataset
from lifelong.config.learning import Learning
from lifelong.config.methods import Method
from lifelong.gaussian.online import WINDOW
from lifelong.pipeline.job import Job
from lifelong.pipeline.plan.graph import Plan
from lifelong.pipeline.plan.labels import labels_of
from lifelong.pipeline.plan.tasks import encode_job, tasks_job
from lifelong.pipeline.resources import Needs
from lifelong.within.carried import Carried, family_of
from lifelong.within.hindsight import seconds_per_task
from lifelong.within.text import Encoded
from lifelong.within.trainer import Trainer
from lifelong.within.tuning import PREDICTIONS_AT_ONCE, is_whole

SECONDS_PER_THREAD = 40  # Below this estimate for the learner, parallel jobs use the cores better.
MAX_THREADS = 4
USUAL_CLASSES = 50  # a guess, since planning reads no rows


def losses_job(
    plan: Plan, name: str, data: Dataset, learning: Learning, entry: Method, seed: int
) -> Job:
    """No name or label is among its arguments, and nothing of the scenario's other entries."""
    models = [entry.features.parameters["model"]] if entry.features.factory is Encoded else []
    encoders = {model: learning.encoders[model] for model in models}
    return plan.cached(
        "losses",
        [name, entry.name] if entry.is_listed or len(learning.entries) > 1 else [name],
        seed=seed,
        inputs={
            "vectors": {model: encode_job(plan, data, each) for model, each in encoders.items()},
            "tasks": tasks_job(plan, data, seed),
        },
        arguments={
            "features": entry.features,
            "learner": entry.learner,
            "grid": entry.grid,
            "loss": learning.loss,
        },
        needs=_needs(data, learning, entry),
    )


def learning_settings(plan: Plan, learning: Learning) -> dict[str, Any]:
    """What a result records of all the entries together."""
    settings: dict[str, Any] = {"loss": learning.loss}
    if families := [entry for entry in learning.entries if not entry.is_listed]:
        settings["representations"] = [entry.features for entry in families]
        settings["learner"] = families[0].learner
    if learning.has_methods:
        listed = [entry for entry in learning.entries if entry.is_listed]
        settings["online_methods"] = [[entry.name, _settings(plan, entry)] for entry in listed]
    if learning.encoders:
        settings["encoder"] = {model: each.identity for model, each in learning.encoders.items()}
    return settings


def _settings(plan: Plan, entry: Method) -> dict[str, Any]:
    if not entry.is_whole:
        return plan.describe(entry.features) | {"learner": entry.learner}
    own = {"features": entry.features, "grid": entry.tuned_values() or None}
    return own | plan.describe(entry.learner)


def method_labels(learning: Learning) -> dict[str, Any]:
    """What figures and tables call each of the `methods`."""
    listed = {
        entry.name: replace(entry.learner if entry.is_whole else entry.features, label=entry.label)
        for entry in learning.entries
        if entry.is_listed
    }
    return labels_of("", listed)["entries"]


def matrix_shape(data: Dataset, learning: Learning) -> tuple[int, int]:
    """About how many tasks and representations the loss matrix has."""
    size = data.source.size()
    return size.tasks, learning.count(size.features)


def _needs(data: Dataset, learning: Learning, entry: Method) -> Needs:
    size, learner, loss = data.source.size(), entry.learner, learning.expected_loss
    trainer = Trainer(learner.factory, learner.arguments, loss, seed=0)
    (count, width), rows = entry.shape(size.features), size.rows / size.tasks
    held, hindsight, threads = 4.0 * width * (rows + width), 0.0, 1
    scores = USUAL_CLASSES if entry.has_many_classes else 1
    if entry.is_whole:
        count *= len(entry.candidates())
        held += count * width * (8 * scores + width * ("penalty" in entry.tuned_values()))
        held += 4 * (PREDICTIONS_AT_ONCE + count * rows)
    online = size.rows * count * trainer.seconds_per_row(width)
    if entry.has_many_classes:  # NumPy learns these, and ridge keeps a matrix for each penalty.
        online += size.rows * (1e-3 + 2e-9 * count * width * (width + 5 * scores))
    if not entry.is_whole:
        hindsight = size.tasks * seconds_per_task(rows, count, width, loss)
        threads = math.ceil(online / SECONDS_PER_THREAD) if trainer.is_compiled else 1
    held += 9 * size.tasks * count + (entry.features.factory is Encoded) * size.rows * width / 2
    # Anything carried is taken to cost what learned_prior does.
    carried = (family_of(entry.features.factory) is Carried) + is_whole(learner.factory)
    block = width * min(rows, width)
    carrying = carried * size.tasks * (1e-2 + 2e-8 * width * (WINDOW * block + width**2 + rows))
    held += carried * 8 * WINDOW * block
    seconds = 10 + online + hindsight + carrying
    return Needs(seconds, held, base_mb=700, threads=min(MAX_THREADS, threads))
