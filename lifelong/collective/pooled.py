"""One model for all tasks."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from lifelong.arrays import Floats
from lifelong.collective.base import PENALTIES, Grid
from lifelong.collective.fits import fit_alone
from lifelong.collective.offline import OfflineMethod
from lifelong.parameters import Positive


@dataclass(eq=False, kw_only=True)
class Pooled(OfflineMethod):
    """A single ridge or logistic fit to the rows of every task, as if they were one."""

    label = "Pooled"
    description = "Fits one linear model to all rows, and ignores the tasks."
    style = 8
    grid: ClassVar[Grid] = {"ridge": PENALTIES}

    ridge: Positive = 0.1

    def _solve(self) -> Floats:
        x, y = (np.concatenate(parts) for parts in zip(*self._tasks, strict=True))
        theta = fit_alone(x, y, self.ridge * self._penalised, self.family)
        return np.broadcast_to(theta, (len(self._tasks), self._width))
