"""Bayesian regression under a prior that is learned from the earlier tasks."""

from copy import deepcopy
from dataclasses import dataclass

import numpy as np

from lifelong.arrays import Floats
from lifelong.gaussian.online import OnlinePrior
from lifelong.likelihoods import named
from lifelong.parameters import UpToOne
from lifelong.within.methods.base import OnlineMethod
from lifelong.within.methods.belief import Belief

UNKNOWN_LEVEL = 1e8
"""The variance of the level in the first task, over that of the noise: the first row sets it."""


@dataclass(eq=False, kw_only=True)
class LearnedPrior(OnlineMethod):
    """Each task's weights are drawn from N(mean, S), which is fitted to the tasks so far.

    A task counts `memory` times as much as the next one. The method standardises the columns for
    itself and has a level of its own, so their units do not matter and nothing needs tuning.
    """

    label = "Learned prior"
    description = "Bayesian regression under a Gaussian prior that is fitted to the earlier tasks."
    style = 4
    side_by_side = ()

    memory: UpToOne = 1.0

    def _start(self) -> None:
        family = named("bernoulli" if self.loss == "logistic" else "normal")
        self._prior = OnlinePrior(self.n_features, family, self.memory)

    def begin_task(self) -> None:
        mean, covariance = self._prior.for_new_task()
        if self._prior.is_new and self.loss != "logistic":
            covariance[0, 0] = UNKNOWN_LEVEL
        self._belief = Belief(mean[None], self.loss)
        self._belief.set_covariance(covariance)
        self._columns = self._prior.standardiser()
        self._rows: list[Floats] = []

    def learn_rows(self, x: Floats, y: Floats, starts: Floats) -> Floats:
        self._rows.append(np.column_stack([x, y, starts]))
        return self._belief.learn_rows(self._columns.apply(x), y, starts)

    def end_task(self) -> None:
        if self._rows:
            rows = np.concatenate(self._rows)
            self._prior.learn(rows[:, :-2], rows[:, -2], rows[:, -1])

    def _predict(self, x: Floats) -> float:
        return self._belief.predict(deepcopy(self._columns).apply(x[None])[0])
