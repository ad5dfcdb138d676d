"""What is kept of the losses that a learner or a method suffers row by row."""

from typing import NamedTuple, Self

import numpy as np

from lifelong.arrays import Floats, Ints
from lifelong.errors import LifelongError
from lifelong.parameters import declared
from lifelong.tasks.stream import Tasks
from lifelong.within.losses import Loss, error_value, loss_value

MAX_PLACES = 100_000
"""The loss at each place in a task is kept for so many of its first rows."""

DIVERGED = 1e6
"""A learner has diverged when it loses this many times as much as predicting zero."""


class OnlineScores(NamedTuple):
    """For some tasks under some representations, which are the last axis of each array."""

    loss: Floats  # each task's mean online loss
    error_rate: Floats  # for classes, the share of each task's rows put in the wrong one
    sums_by_row: Floats  # the loss at each place in a task, summed over the tasks

    @classmethod
    def zeros(cls, sizes: Ints, columns: int) -> Self:
        """For tasks with these numbers of rows."""
        places = min(sizes.max(), MAX_PLACES)
        loss, error_rate = np.zeros((2, len(sizes), columns))
        return cls(loss, error_rate, np.zeros((places, columns)))

    def record(self, task: int, column: int, loss: Loss, predictions: Floats, y: Floats) -> None:
        with np.errstate(over="ignore", invalid="ignore"):  # reported later, as divergence
            losses = loss_value(loss, predictions, y)
            self.loss[task, column] = losses.mean()
            self.error_rate[task, column] = error_value(loss, predictions, y).mean()
            self.sums_by_row[: len(y), column] += losses[:MAX_PLACES]

    def include(self, part: "OnlineScores", tasks: slice, columns: slice) -> None:
        """Take in the scores of some of the tasks under some of the representations."""
        self.loss[tasks, columns], self.error_rate[tasks, columns] = part.loss, part.error_rate
        self.sums_by_row[: len(part.sums_by_row), columns] += part.sums_by_row


class Totals:
    """Collects the scores of one block after another."""

    def __init__(self, columns: int) -> None:
        self._blocks: list[tuple[Floats, Floats, Ints]] = []
        self._sums_by_row: Floats = np.zeros((0, columns))

    def add(self, scores: OnlineScores, sizes: Ints) -> None:
        self._blocks.append((scores.loss, scores.error_rate, sizes))
        shorter, longer = sorted([self._sums_by_row, scores.sums_by_row], key=len)
        longer[: len(shorter)] += shorter
        self._sums_by_row = longer

    def result(self) -> tuple[Floats, Floats, Floats]:
        """Each task's loss and error rate, and the mean loss at each place in a task."""
        loss, error_rate, sizes = map(np.concatenate, zip(*self._blocks, strict=True))
        return loss, error_rate, self._sums_by_row / tasks_by_row(sizes)[:, None]


class Stability:
    """Stops a run whose losses mean nothing, since its learner or method has diverged."""

    def __init__(self, learner: type, loss: Loss, n_classes: int = 0) -> None:
        self.learner, self.loss = learner, loss
        self._cost_of_zero = float(np.log(max(n_classes, 1)))

    def check(self, losses: Floats, block: Tasks) -> None:
        extremes = np.array([block.targets.min(), block.targets.max()])
        self._cost_of_zero = max(self._cost_of_zero, loss_value(self.loss, 0.0, extremes).max())
        unstable = np.argwhere(~(losses < DIVERGED * (self._cost_of_zero or np.inf)))
        if len(unstable):
            task, column = unstable[0]
            settings = [f"`{key}`" for key in ("step", "radius") if key in declared(self.learner)]
            raise LifelongError(
                f"{self.learner.__name__} diverged on task {block.first + task + 1}: its mean "
                f"loss is {losses[task, column]:.3g}, where predicting zero costs at most "
                f"{self._cost_of_zero:.3g}. Lower its {' or '.join(settings) or 'step'}, or give "
                "the dataset `standardize: true`."
            )


def tasks_by_row(sizes: Ints) -> Ints:
    """How many tasks have a first row, a second, and so on.

    >>> tasks_by_row(np.array([3, 1, 3]))
    array([3, 2, 2])
    """
    return len(sizes) - np.cumsum(np.bincount(np.minimum(sizes, MAX_PLACES)))[:-1]
