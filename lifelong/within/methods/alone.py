"""Learning each task alone: the rival that any way of carrying knowledge must beat."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from lifelong.arrays import Floats
from lifelong.parameters import ParameterError, Positive
from lifelong.within.methods.base import STEPS, GradientMethod
from lifelong.within.methods.belief import Belief

USUAL_STEP = 0.1


@dataclass(eq=False, kw_only=True)
class Alone(GradientMethod):
    """Start every task from w = 0, and learn by gradient descent or by online ridge regression.

    `step` is that of gradient descent, by default 0.1. A `penalty` on |w|^2 asks for ridge
    regression instead, or for two classes its Bayesian counterpart. With `normalise`, the penalty
    is a multiple of the mean of |x|^2 in the earlier tasks, or at first in the first row.

    >>> alone = Alone(1, penalty=1)
    >>> alone.update([1], 3)
    >>> round(alone.predict([1]), 6)
    1.5
    """

    label = "Alone"
    description = "Learns each task from nothing, by gradient descent or online ridge regression."
    style = 0
    grid: ClassVar[Any] = [
        {"step": STEPS},
        {"penalty": [0.001, 0.01, 0.032, 0.1, 0.32, 1.0, 3.2, 10.0, 100.0]},
    ]
    side_by_side = ("step", "penalty")

    step: Positive | None = None
    penalty: Positive | None = None

    def _start(self) -> None:
        if self.step is not None and self.penalty is not None:
            raise ParameterError("step", "give either `step` or `penalty`, not both")
        super()._start()
        self._squares = 0.0

    def _steps(self) -> Any:
        return USUAL_STEP if self.step is None else self.step

    def begin_task(self) -> None:
        super().begin_task()
        self._ridge: Belief | None = None

    def learn_rows(self, x: Floats, y: Floats, starts: Floats) -> Floats:
        if self.penalty is None:
            return super().learn_rows(x, y, starts)
        if self._ridge is None and (unit := self._unit(x)):
            self._ridge = Belief(np.zeros((self._count, self.n_features)), self.loss)
            self._ridge.set_variances(1 / (unit * np.atleast_1d(self.penalty)[: self._count]))
        self._squares += np.vdot(x, x)
        self._rows += len(y)
        if self._ridge is None:  # Rows of zeros teach nothing, and have no units.
            return np.tile(starts[:, None], self._count)
        return self._ridge.learn_rows(x, y, starts)

    def _unit(self, x: Floats) -> float:
        if not self.normalise:
            return 1.0
        if self._squares:
            return self._squares / self._rows
        return next((float(row @ row) for row in x if row.any()), 0.0)

    def end_task(self) -> None:
        pass

    def _predict(self, x: Floats) -> float:
        return self._ridge.predict(x) if self._ridge else super()._predict(x)
