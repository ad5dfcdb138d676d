"""ARUBA: learn the start, and a step for each weight, from the earlier tasks."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from lifelong.arrays import Floats
from lifelong.logistic import LOG_ODDS_VARIANCE
from lifelong.parameters import Positive
from lifelong.within.methods.base import (
    FEWER_STEPS,
    MEMORIES,
    PHI,
    SQUARED_GRADIENTS,
    GradientMethod,
    Memory,
)


@dataclass(eq=False, kw_only=True)
class ARUBA(GradientMethod):
    """Reptile's start phi, and the step sqrt(b / G) for each weight.

    It follows Khodak, Balcan and Talwalkar (2019). At first b = epsilon^2 and G = `zeta`^2, where
    epsilon is `step` x `zeta`, so that the first task has that step. After task t, b gains
    epsilon^2 / (t + 1) + (phi - w)^2 / 2, and G gains zeta^2 / (t + 1) + the sum of g^2. A larger
    `zeta` thus keeps the first step for longer. With `normalise`, its unit is the size of a
    typical g when nothing has been learned. `memory` makes the start forget, as for `Reptile`.
    """

    label = "ARUBA"
    description = "Learns Reptile's start, and takes longer steps in weights on which tasks differ."
    style = 3
    grid: ClassVar[Any] = {"step": FEWER_STEPS, "zeta": [0.32, 1.0, 3.2, 10.0, 32.0, 100.0]}
    class_grid: ClassVar[Any] = {
        "step": FEWER_STEPS[3:],
        "zeta": [1.0, 10.0, 100.0],
        "memory": MEMORIES,
    }
    side_by_side = ("step", "zeta", "memory")

    step: Positive = 0.1
    zeta: Positive = 10.0
    memory: Memory = 1.0

    def _start(self) -> None:
        super()._start()
        self._first, self._sums = np.zeros((2, 2, *self._state[PHI].shape))  # of b, and of G
        self._first[0], self._first[1] = (self.step * self.zeta) ** 2, self.zeta**2
        self._harmonic = 1.0  # the sum of 1 / (t + 1), from t = 0
        self._target_squares, self._tasks = 0.0, 0

    def learn_rows(self, x: Floats, y: Floats, starts: Floats) -> Floats:
        has_classes = self.n_classes or self.loss == "logistic"
        self._target_squares += LOG_ODDS_VARIANCE * len(y) if has_classes else float(y @ y)
        return super().learn_rows(x, y, starts)

    def _steps(self) -> Any:
        unit, used = 1.0, np.count_nonzero(self._column_squares)
        if self.normalise and self._target_squares and used:
            unit = self._target_squares / float(self._column_squares.sum() * used)
        b, g = self._harmonic * unit * self._first + self._sums
        return np.sqrt(b / g)

    def end_task(self) -> None:
        change = self._change()
        self._tasks += 1
        self._average_into_start(change, self.memory)
        self._harmonic += 1 / (self._tasks + 1)
        self._sums[0] += change**2 / 2
        self._sums[1] += self._state[SQUARED_GRADIENTS]
