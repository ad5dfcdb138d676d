"""Learning a score for each of many classes within one task, for all of a grid's candidates."""

import numpy as np

from lifelong.arrays import Floats, Ints
from lifelong.likelihoods import MULTINOMIAL


def curvature(n_classes: int) -> float:
    """That of the log loss where all classes are equally likely.

    Learning soon narrows a row down to a few of them, so more than ten count as ten.
    """
    return 1 / min(n_classes, 10)


class ClassBelief:
    """Online Newton steps on the log loss, which are to classes what online ridge is to numbers.

    `means` are the weights to start from, as (candidate, class, feature). The `covariances` are the
    inverses of the penalties on moving them, and a candidate has the one at `place_of_candidate`.
    The loss's curvature is taken to be constant, after Böhning (1992), so all classes, and all
    candidates with one penalty, share a covariance.
    """

    def __init__(self, means: Floats, covariances: Floats, place_of_candidate: Ints) -> None:
        self.means, self._covariances = means, covariances
        self._place_of_candidate = place_of_candidate
        self._curvature = curvature(means.shape[1])

    def scores(self, x: Floats) -> Floats:
        """For one row, as (candidate, class)."""
        return self.means @ x

    def learn_row(self, x: Floats, label: float) -> Floats:
        """Returns the scores that it gave the row before."""
        scores, spreads = self.scores(x), self._covariances @ x
        gains = spreads / (1 + self._curvature * spreads @ x)[:, None]
        slopes = MULTINOMIAL.gradient(scores, np.array(label))
        self.means -= slopes[:, :, None] * gains[self._place_of_candidate, None, :]
        for covariance, gain, spread in zip(self._covariances, gains, spreads, strict=True):
            covariance -= np.outer(self._curvature * gain, spread)
        return scores
