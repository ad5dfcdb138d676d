"""Choosing hyperparameters by validation within the training rows."""

import math
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import numpy as np

from lifelong.evaluation.data import TaskData
from lifelong.evaluation.trial import Trial
from lifelong.tasks.folds import until_enough
from lifelong.tasks.splits import InterleavedSplit, Split
from lifelong.transfer.base import Grid

ENOUGH_ROWS = 1000  # further folds are skipped once this many rows have been held out
WORTHWHILE = 1e-3  # the relative gain for which the search moves
PATIENCE = 2  # steps across level ground, as where a penalty zeroes every code


def search(
    grid: Grid, start: Mapping[str, Any], error: Callable[[dict[str, Any]], float]
) -> dict[str, Any]:
    """Walk along one parameter's candidates at a time, until no step to a neighbour helps.

    >>> search({"a": range(10)}, {"a": 2}, lambda chosen: 1 + abs(chosen["a"] - 7))
    {'a': 7}
    """
    candidates = [list(values) for values in grid.values()]

    def chosen(point: tuple[int, ...]) -> dict[str, Any]:
        return {name: values[i] for name, values, i in zip(grid, candidates, point, strict=True)}

    measure = cache(lambda point: error(chosen(point)))
    best = tuple(
        values.index(start[name]) if start.get(name) in values else len(values) // 2
        for name, values in zip(grid, candidates, strict=True)
    )
    while True:
        before = best
        for axis, values in enumerate(candidates):
            for stride in (-1, 1):
                place = best[axis] + stride
                while 0 <= place < len(values) and abs(place - best[axis]) <= PATIENCE:
                    point = (*best[:axis], place, *best[axis + 1 :])
                    if measure(point) > measure(best) * (1 + WORTHWHILE):
                        break
                    if measure(point) < measure(best) * (1 - WORTHWHILE):
                        best = point
                    place += stride
        if best == before:
            return chosen(best)


class Validation:
    """Holds out training rows as `split` says, and scores each task just after it is learned."""

    def __init__(self, training: TaskData, split: Split, n_agents: int, metric: str) -> None:
        self._n_tasks, self._n_agents = len(training.tasks), n_agents
        self._metric = training.family.metrics[metric]
        # Interleaved folds are all alike, so they share one scaling. Any other fold is scaled by
        # its own training rows, which keeps later rows and held-out tasks out of it.
        is_shared = isinstance(split, InterleavedSplit) and not training.coded
        shared = training.fit_scaling() if is_shared else None
        folds = until_enough(split.folds(training), ENOUGH_ROWS)
        self._trials = [Trial(training, fold, shared) for fold in folds]

    def __len__(self) -> int:
        """The number of folds, which is 0 if the rows are too few to hold any out."""
        return len(self._trials)

    def error(self, make_model: Callable[[], Any]) -> float:
        """The mean over tasks of the held-out metric. The log loss stands in for AUC."""
        totals, counts = np.zeros(self._n_tasks), np.zeros(self._n_tasks)
        for trial in self._trials:
            answers, targets = trial.rehearse(make_model(), self._n_agents), trial.test.targets
            unit = trial.unit / self._trials[0].unit
            losses = self._metric.losses(answers * unit, targets * unit)
            totals += np.bincount(trial.task_of_test_row, losses, self._n_tasks)
            counts += trial.test.sizes
        means = totals[counts > 0] / counts[counts > 0]
        return math.fsum(self._metric.of_mean(means)) / len(means)
