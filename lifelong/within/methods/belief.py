"""Bayesian regression within one task, which is online ridge regression under a plain prior."""

from dataclasses import dataclass

import numpy as np

from lifelong.arrays import Floats
from lifelong.likelihoods import named
from lifelong.within.losses import Loss


@dataclass
class Belief:
    """For each candidate, the mean of the weights, and their covariance over the noise's variance.

    Under the absolute `loss` it learns as under the square loss.
    """

    means: Floats
    covariances: Floats
    loss: Loss

    def predict(self, x: Floats) -> float:
        """The first candidate's prediction. Doubt about the weights draws log odds toward zero."""
        value = x @ self.means[0]
        if self.loss == "logistic":
            value = named("bernoulli").averaged(value, np.maximum(x @ self.covariances[0] @ x, 0))
        return float(value)

    def learn_rows(self, x: Floats, y: Floats, starts: Floats) -> Floats:
        from lifelong.within.methods.kernels import filter_rows  # numba is slow to import

        return filter_rows(x, y, starts, self.means, self.covariances, self.loss == "logistic")
