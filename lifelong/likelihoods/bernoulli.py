"""Two classes, with the labels 0 and 1. A model's values are the log odds of the label 1."""

import numpy as np

from lifelong.arrays import Bools, Floats
from lifelong.likelihoods.base import Likelihood, Metric
from lifelong.logistic import logistic_loss, logit, sigmoid


def auc(scores: Floats, labels: Floats) -> float:
    """The chance that a positive row outscores a negative one, with ties counting half.

    It is undefined, and so NaN, unless both classes are present.

    >>> auc(np.array([0.1, 0.4, 0.4, 0.8]), np.array([0, 0, 1, 1]))
    0.875
    """
    negatives, positives = np.sort(scores[labels == 0]), scores[labels == 1]
    if not len(negatives) or not len(positives):
        return np.nan
    below = np.searchsorted(negatives, positives) + np.searchsorted(negatives, positives, "right")
    return float(below.mean() / (2 * len(negatives)))


METRICS = {
    "auc": Metric("AUC", logistic_loss, by_rank=auc, higher_is_better=True),
    "log_loss": Metric("log loss", logistic_loss),
}


class Bernoulli(Likelihood):
    name = "bernoulli"
    targets = "one of two classes, 0 and 1"
    metrics = METRICS
    boosting_loss = "log_loss"
    has_classes = True

    def loss(self, values: Floats, response: Floats) -> Floats:
        return logistic_loss(values, response)

    def mean(self, values: Floats) -> Floats:
        return sigmoid(values)

    def link(self, means: Floats) -> Floats:
        return logit(means)

    def curvature(self, values: Floats) -> Floats:
        probabilities = sigmoid(values)
        return probabilities * (1 - probabilities)

    def curvature_slope(self, values: Floats) -> Floats:
        return self.curvature(values) * (1 - 2 * sigmoid(values))

    def allows(self, targets: Floats) -> Bools:
        return (targets == 0) | (targets == 1)

    def averaged(self, values: Floats, variances: Floats) -> Floats:
        """MacKay's approximation."""
        return values / np.sqrt(1 + np.pi / 8 * variances)

    def constant(self, response: Floats, weights: Floats | None = None) -> float:
        """Half a row of each class keeps the log odds finite."""
        return float(logit((response.sum() + 0.5) / (len(response) + 1)))

    def prediction(self, values: Floats) -> Floats:
        return (values > 0).astype(float)

    def answer(self, values: Floats) -> Floats:
        """The log odds, which keep their precision where a probability would round to 1."""
        return values
