"""Learning from a start: a prediction for each row, to which the learner adds its own."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from lifelong.arrays import Floats
from lifelong.parameters import declared
from lifelong.tasks.stream import Tasks
from lifelong.within.losses import Loss


def with_starts(tasks: Tasks, starts: Floats | None) -> Iterator[tuple[Floats, Floats, Floats]]:
    """Each task's features, targets and starts, which are zero if there are none."""
    for first, (x, y) in zip(tasks.bounds, tasks, strict=False):
        yield x, y, np.zeros(len(y)) if starts is None else starts[first : first + len(y)]


def updater(
    learner: Any, loss: Loss, rng: np.random.Generator
) -> Callable[[Floats, float, float], None]:
    """An `update(x, y, start)` for any learner, even one that knows nothing of starts.

    Such a learner is given the target less the start. A label cannot be shifted, so there a row
    whose label the start expects is shown only with the chance exp(-|start|). Among the rows that
    are shown, the log odds are then the true ones less the start (Fithian and Hastie 2014).
    """

    def update(x: Floats, y: float, start: float) -> None:
        if is_told:
            learner.update(x, y, start=start)
        elif loss != "logistic":
            learner.update(x, y - start)
        elif (start > 0) != y or rng.random() < math.exp(-abs(start)):
            learner.update(x, y)

    is_told = "start" in declared(type(learner).update)
    return update
