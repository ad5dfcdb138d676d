"""Bayesian regression within one task, which is online ridge regression under a plain prior."""

import numpy as np

from lifelong.arrays import Floats
from lifelong.likelihoods import named
from lifelong.within.losses import Loss
from lifelong.within.methods.base import in_whole_vectors, kernels


class Belief:
    """For each candidate, the mean of the weights, and their covariance over the noise's variance.

    Under the absolute `loss` it learns as under the square loss.
    """

    def __init__(self, means: Floats, loss: Loss) -> None:
        count, d = means.shape
        self.means, self._covariances = means, np.zeros((count, d, in_whole_vectors(d)))
        self._is_logistic = loss == "logistic"

    def set_variances(self, variances: Floats) -> None:
        """Give each candidate's weights one variance, and no correlation."""
        count, _, padded = self._covariances.shape
        self._covariances.reshape(count, -1)[:, :: padded + 1] = variances[:, None]

    def set_covariance(self, covariance: Floats) -> None:
        self._covariances[..., : len(covariance)] = covariance

    def predict(self, x: Floats) -> float:
        """The first candidate's prediction. Doubt about the weights draws log odds toward zero."""
        value = x @ self.means[0]
        if self._is_logistic:
            variance = x @ self._covariances[0, :, : len(x)] @ x
            value = named("bernoulli").averaged(value, np.maximum(variance, 0))
        return float(value)

    def learn_rows(self, x: Floats, y: Floats, starts: Floats) -> Floats:
        belief = (self.means, self._covariances, self._is_logistic)
        return kernels().filter_rows(x, y, starts, *belief)
