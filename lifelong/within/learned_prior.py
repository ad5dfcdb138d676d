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
    """theta_t ~ N(mean, S), and y ~ N(x.theta_t, s2) or logistic, fitted to the tasks so far.

    A task starts from x.mean, and is learned on the columns S^(1/2) x / s. On those, `ridge` with
    its penalty of 1 is Bayesian regression under the prior. Under the logistic loss the columns are
    (d S)^(1/2) x, so that the learners' radius of 1 holds a typical task. A task counts `memory`
    times as much as the next one. The first task is learned as under `identity`.
    """

    n_features: int
    rng: Any = None
    _: KW_ONLY
    intercept: bool = False
    loss: Loss = "square"
    memory: UpToOne = 1.0

    adds_intercept: ClassVar[bool] = True  # since the prior covers it too

    def __post_init__(self) -> None:
        width = self.n_features + self.intercept
        family = named("bernoulli" if self.loss == "logistic" else "normal")
        self._prior = OnlinePrior(width, family, self.memory)
        self._mean, self._root = np.zeros(width), np.eye(width)

    def transform(self, X: Floats) -> Floats:
        return self._design(X) @ self._root

    def start(self, X: Floats) -> Floats:
        return self._design(X) @ self._mean

    def end_task(self, X: Floats, y: Floats) -> None:
        self._prior.learn(self._design(X), y)
        scale = len(self._mean) if self.loss == "logistic" else 1 / self._prior.noise
        values, vectors = np.linalg.eigh(scale * self._prior.covariance)
        self._root = (vectors * np.sqrt(np.maximum(values, 0))) @ vectors.T
        self._mean = self._prior.trust * self._prior.mean

    def _design(self, X: Floats) -> Floats:
        return np.column_stack([np.ones(len(X)), X]) if self.intercept else X
