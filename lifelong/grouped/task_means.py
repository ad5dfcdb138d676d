"""A task's mean target as a feature, for any number of tasks."""

import numpy as np

from lifelong.arrays import Floats, Ints
from lifelong.grouped.rows import Rows
from lifelong.seeding import generator
from lifelong.tasks.splits import INNER_FOLDS, dealt
from lifelong.transfer.packing import storable


@storable
class TaskMeans:
    """Each task's mean, with `pseudo_rows` of the overall mean. An unknown task has only that."""

    def __init__(self, rows: Rows, pseudo_rows: int = 1) -> None:
        weights = np.ones_like(rows.y) if rows.weights is None else rows.weights
        self._overall = float(np.average(rows.y, weights=rows.weights))
        prior = pseudo_rows * weights.mean()
        totals = np.bincount(rows.tasks, weights * rows.y) + prior * self._overall
        self._means = totals / (np.bincount(rows.tasks, weights) + prior)

    def of(self, tasks: Ints) -> Floats:
        return look_up(self._means, tasks, self._overall)


def out_of_fold_means(rows: Rows, seed: int) -> Floats:
    """For training rows. A mean that held the row's own target would be trusted too much."""
    rows = rows._replace(x=rows.x[:, :0])
    folds, means = dealt(rows.tasks, generator(seed, "task means"), rows.copies), rows.y.copy()
    for fold in range(INNER_FOLDS if folds.any() else 0):
        held = folds == fold
        means[held] = TaskMeans(rows.select(~held)).of(rows.tasks[held])
    return means


def look_up(by_task: Floats, tasks: Ints, otherwise: float) -> Floats:
    """Each row's entry of a table by place, which may lack the row's task."""
    known = (tasks >= 0) & (tasks < len(by_task))
    return np.where(known, by_task[tasks * known], otherwise)
