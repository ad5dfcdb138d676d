"""The task x representation loss matrix: every task learned under each of a family's."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from lifelong.arrays import Floats
from lifelong.tasks.stream import Tasks
from lifelong.within.family import Family, View
from lifelong.within.hindsight import best_losses
from lifelong.within.scores import OnlineScores, Stability, Totals
from lifelong.within.trainer import Trainer


class Scores(NamedTuple):
    """The last axis of each array is the representation."""

    loss: Floats  # the learner's mean online loss on each task
    best_loss: Floats  # the least mean loss of a fixed predictor within the radius
    error_rate: Floats | None  # the share of rows that the learner put in the wrong class
    radius: Floats
    loss_by_row: Floats  # the mean loss at each place in a task


def loss_matrix(
    blocks: Iterable[Tasks], family: Family, trainer: Trainer, threads: int = 1
) -> Scores:
    """Learn the tasks of each block in turn, under all the representations of the family."""
    threads = threads if trainer.is_compiled else 1
    trainer, columns = trainer.with_default_radius(family.default_radius), len(family.names())
    total, best, stability = Totals(columns), [], Stability(trainer.learner, trainer.loss)
    with ThreadPoolExecutor(threads) as pool:
        in_threads: Any = map if threads == 1 else pool.map
        for block in blocks:
            online = OnlineScores.zeros(block.sizes, columns)
            best.append(np.empty((len(block), columns)))
            for view in family.views(block):
                first = view.tasks.first - block.first
                place = (
                    slice(first, first + len(view.tasks)),
                    slice(view.first, view.first + len(view.masks)),
                )
                online.include(trainer.online_scores(view, in_threads), *place)
                best[-1][place] = _best_losses(view, trainer, threads, in_threads)
            stability.check(online.loss, block)
            total.add(online, block.sizes)
    loss, error_rate, by_row = total.result()
    radius = np.full(columns, trainer.radius)
    errors = error_rate if trainer.has_classes else None
    return Scores(loss, np.concatenate(best), errors, radius, by_row)


def _best_losses(view: View, trainer: Trainer, threads: int, in_threads: Any) -> Floats:
    """Each thread gets about as many of the rows. Tasks with starts come one at a time."""
    tasks = view.tasks

    def solve(part: Tasks) -> Floats:
        return best_losses(part, view.masks, trainer.radius, trainer.loss, view.starts)

    cuts = np.searchsorted(tasks.bounds, np.linspace(0, tasks.bounds[-1], threads + 1))
    parts = [tasks.part(start, stop) for start, stop in pairwise(np.unique(cuts))]
    best = np.concatenate(list(in_threads(solve, parts)))
    if view.swapped is not None:
        best[view.swapped] = best[view.swapped, ::-1]
    return best
