"""A task's mean target as a feature, for any number of tasks."""

import numpy as np

from lifelong.arrays import Floats, Ints
from lifelong.seeding import generator
from lifelong.tasks.splits import INNER_FOLDS, dealt


class TaskMeans:
    """Each task's mean, with one pseudo-row of the overall mean. An unknown task has only that."""

    def __init__(self, y: Floats, tasks: Ints) -> None:
        self._overall = y.mean()
        self._means = (np.bincount(tasks, y) + self._overall) / (np.bincount(tasks) + 1)

    def of(self, tasks: Ints) -> Floats:
        return look_up(self._means, tasks, self._overall)


def out_of_fold_means(y: Floats, tasks: Ints, seed: int) -> Floats:
    """For training rows. A mean that held the row's own target would be trusted too much."""
    folds, means = dealt(tasks, generator(seed, "task means")), np.full(len(y), y.mean())
    for fold in range(INNER_FOLDS if len(y) > 1 else 0):
        held = folds == fold
        means[held] = TaskMeans(y[~held], tasks[~held]).of(tasks[held])
    return means


def look_up(by_task: Floats, tasks: Ints, otherwise: float) -> Floats:
    """Each row's entry of a table by place, which may lack the row's task."""
    known = (tasks >= 0) & (tasks < len(by_task))
    return np.where(known, by_task[tasks * known], otherwise)
