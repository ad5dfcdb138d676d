"""The logistic model, for log odds of the label 1 and labels of 0 or 1."""

import numpy as np

from lifelong.arrays import Floats

LOG_ODDS_VARIANCE = np.pi**2 / 3  # of the logistic distribution


def sigmoid(log_odds: Floats) -> Floats:
    return (1 + np.tanh(log_odds / 2)) / 2


def logistic_loss(log_odds: Floats, labels: Floats) -> Floats:
    return np.logaddexp(0, (1 - 2 * labels) * log_odds)


def logit(probabilities: Floats) -> Floats:
    """The inverse of `sigmoid`. Certainty has infinite log odds, so it counts as 1 - 1e-15."""
    inside = np.clip(probabilities, 1e-15, 1 - 1e-15)
    return np.log(inside) - np.log1p(-inside)
