"""The task x representation loss matrix: every task learned under every representation."""

from collections.abc import Iterable, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lifelong.arrays import Bools, Floats
from lifelong.errors import LifelongError
from lifelong.parameters import declared
from lifelong.tasks.stream import Tasks
from lifelong.within.family import Family
from lifelong.within.hindsight import best_losses
from lifelong.within.losses import loss_value
from lifelong.within.trainer import Trainer

DIVERGED = 1e6
"""A learner has diverged when it loses this many times as much as predicting zero."""


class Scores(NamedTuple):
    """Each is an array (task, representation), but `radius` has one value a representation."""

    loss: Floats  # the learner's mean online loss
    best_loss: Floats  # the least mean loss of a fixed predictor within the radius
    error_rate: Floats | None  # the share of rows that the learner put in the wrong class
    radius: Floats


def loss_matrix(
    blocks: Iterable[Tasks], families: Sequence[Family], trainer: Trainer, threads: int = 1
) -> Scores:
    """Learn the tasks of each block in turn, under all the representations of all the families."""
    threads = threads if trainer.is_compiled else 1
    trainers = [trainer.with_default_radius(family.default_radius) for family in families]
    scores, cost_of_zero = [], 0.0
    with ThreadPoolExecutor(threads) as pool:
        for block in blocks:
            by_family = [
                family.evaluate(block, partial(_score_in_parts, pool, threads, its_trainer))
                for family, its_trainer in zip(families, trainers, strict=True)
            ]
            scores.append(np.concatenate(by_family, axis=1))
            extremes = np.array([block.targets.min(), block.targets.max()])
            cost_of_zero = max(cost_of_zero, loss_value(trainer.loss, 0.0, extremes).max())
            _check_stable(scores[-1][..., 0], block.first, cost_of_zero, trainer)
    loss, error_rate, best_loss = np.moveaxis(np.concatenate(scores), -1, 0)
    radius = np.repeat([t.radius for t in trainers], [len(f.names()) for f in families])
    return Scores(loss, best_loss, error_rate if trainer.has_classes else None, radius)


def _score_in_parts(
    pool: Executor,
    threads: int,
    trainer: Trainer,
    tasks: Tasks,
    masks: Bools,
    starts: Floats | None = None,
) -> Floats:
    """Give each thread about as many of the rows. Tasks with starts come one at a time."""
    if threads == 1 or starts is not None:
        return _score(trainer, masks, tasks, starts)
    cuts = np.searchsorted(tasks.bounds, np.linspace(0, tasks.bounds[-1], threads + 1))
    parts = [tasks.part(start, stop) for start, stop in pairwise(np.unique(cuts))]
    return np.concatenate(list(pool.map(partial(_score, trainer, masks), parts)))


def _score(trainer: Trainer, masks: Bools, tasks: Tasks, starts: Floats | None = None) -> Floats:
    """The online loss, the error rate and the best loss, as an array (task, mask, 3)."""
    best = best_losses(tasks, masks, trainer.radius, trainer.loss, starts)
    return np.dstack([trainer.online_scores(tasks, masks, starts), best])


def _check_stable(losses: Floats, first: int, cost_of_zero: float, trainer: Trainer) -> None:
    unstable = np.argwhere(~(losses < DIVERGED * (cost_of_zero or np.inf)))
    if len(unstable):
        task, representation = unstable[0]
        settings = [f"`{name}`" for name in ("step", "radius") if name in declared(trainer.learner)]
        raise LifelongError(
            f"The learner {trainer.learner.__name__} diverged on task {first + task + 1}: its mean "
            f"loss is {losses[task, representation]:.3g}, where predicting zero costs at most "
            f"{cost_of_zero:.3g}. Lower its {' or '.join(settings) or 'step'}, or standardize "
            "the data."
        )
