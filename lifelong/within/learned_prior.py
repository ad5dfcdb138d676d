"""A Gaussian prior over the tasks' weights, as a representation and a start."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar

import numpy as np

from lifelong.arrays import Floats
from lifelong.gaussian.online import OnlinePrior
from lifelong.likelihoods import named
from lifelong.parameters import UpToOne
from lifelong.within.losses import Loss


@dataclass(eq=False)
class LearnedPrior:
    """theta_t ~ N(mean, S), and y ~ N(z.theta_t, s2) or logistic, fitted to the tasks so far.

    z is a 1 and the standardised features. A task starts from z.mean, and is learned on the columns
    S^(1/2) z / s. On those, `ridge` with its penalty of 1 is Bayesian regression under the prior.
    Under the logistic `loss` the columns are (d S)^(1/2) z, so that the learners' radius of 1 holds
    a typical task. A task counts `memory` times as much as the next one.
    """

    n_features: int
    rng: Any = None
    _: KW_ONLY
    loss: Loss = "square"
    memory: UpToOne = 1.0

    adds_intercept: ClassVar[bool] = True  # since the prior covers it too

    def __post_init__(self) -> None:
        family = named("bernoulli" if self.loss == "logistic" else "normal")
        self._prior = OnlinePrior(self.n_features, family, self.memory)
        self._take_prior()

    def transform(self, X: Floats) -> Floats:
        return self._prior.standardiser().apply(X) @ self._root

    def start(self, X: Floats) -> Floats:
        return self._prior.standardiser().apply(X) @ self._mean

    def end_task(self, X: Floats, y: Floats) -> None:
        self._prior.learn(X, y)
        self._take_prior()

    def _take_prior(self) -> None:
        self._mean, covariance = self._prior.for_new_task()
        scale = len(covariance) if self.loss == "logistic" else 1
        values, vectors = np.linalg.eigh(scale * covariance)
        self._root = (vectors * np.sqrt(np.maximum(values, 0))) @ vectors.T
