"""One model for all tasks."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from lifelong.arrays import Floats
from lifelong.collective.offline import OfflineMethod
from lifelong.likelihoods import LIKELIHOODS
from lifelong.parameters import Positive
from lifelong.transfer.base import PENALTIES, Grid
from lifelong.transfer.fits import Offset, correction, fit_alone


@dataclass(eq=False, kw_only=True)
class Pooled(OfflineMethod):
    """A single penalised fit to the rows of every task, as if they were one.

    Parameters
    ----------
    ridge
        The penalty on the squared slopes, beside the mean loss.
    n_agents
        How many agents take the tasks in turn.
    likelihood, classification
        The kind of target: one of `likelihoods`. `classification=True` is short for `bernoulli`.
    fit_intercept
        Whether each task has an intercept.
    random_state
        Every method takes a seed, but this one draws nothing.
    """

    label = "Pooled"
    description = "Fits one linear model to all rows, and ignores the tasks."
    style = 8
    likelihoods = tuple(LIKELIHOODS)
    grid: ClassVar[Grid] = {"ridge": PENALTIES}

    ridge: Positive = 0.1

    def _start(self) -> None:
        super()._start()
        self._offsets: list[Floats] = []

    def _learn(self, agent: int, x: Floats, y: Floats, offset: Offset = 0.0) -> None:
        if self.family.takes_exposure:
            self._offsets.append(offset + np.zeros_like(y))
        super()._learn(agent, x, y)

    def _solve(self) -> Floats:
        x, y = (np.concatenate(parts) for parts in zip(*self._tasks, strict=True))
        offset = np.concatenate(self._offsets) if self.family.takes_exposure else 0.0
        theta = fit_alone(x, y, self.ridge * self._penalised, self.family, offset)
        self._shared_correction = correction(x, y, theta, self.family)
        return np.broadcast_to(theta, (len(self._tasks), self._width))

    def _correction(self, place: int) -> float:
        return self._shared_correction if self.family.takes_logs else 0.0
