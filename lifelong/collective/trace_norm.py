"""Multi-task learning with the trace norm."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from lifelong.arrays import Floats
from lifelong.collective.penalised import PenalisedMethod
from lifelong.parameters import NonNegative
from lifelong.transfer.base import PENALTIES, Grid


@dataclass(eq=False, kw_only=True)
class TraceNorm(PenalisedMethod):
    """The trace-norm baseline of MALSAR (Zhou, Chen and Ye 2011), taken about the tasks' mean.

    The norm is the sum of the singular values of the weights less their mean, so tasks differ in
    few directions. The mean's slopes cost `ridge` x their square.
    """

    label = "Trace norm"
    description = "Lets the tasks' linear models differ from their average in only a few ways."
    style = 14
    grid: ClassVar[Grid] = {"penalty": PENALTIES, "ridge": PENALTIES}

    ridge: NonNegative = 0.01

    def _shrink(self, weights: Floats, strength: float, rho: float) -> Floats:
        mean = weights.mean(axis=0)
        left, values, right = np.linalg.svd(weights - mean, full_matrices=False)
        mean /= 1 + 2 * self.ridge / rho * self._penalised.diagonal()
        return mean + (left * np.maximum(values - strength / rho, 0)) @ right
