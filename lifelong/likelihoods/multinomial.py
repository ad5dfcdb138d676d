"""Many classes, numbered from 0. A model's values are a score for each class, on the last axis."""

import numpy as np

from lifelong.arrays import Bools, Floats
from lifelong.likelihoods.base import Likelihood, Metric

LEAST_PROBABILITY = 1e-15  # keeps the log loss finite where a model has ruled the true class out


def log_softmax(scores: Floats) -> Floats:
    """The log of each class's probability. A class with the score minus infinity has none."""
    shifted = scores - scores.max(axis=-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))


def log_loss(scores: Floats, classes: Floats) -> Floats:
    """Minus the log of the probability that each row's scores give to its true class.

    >>> np.exp(-log_loss(np.log([[1.0, 3.0]]), np.array([0])))
    array([0.25])
    """
    true_class = np.asarray(classes).astype(np.int64)[..., None]
    logs = np.take_along_axis(log_softmax(scores), true_class, axis=-1)[..., 0]
    return -np.maximum(logs, np.log(LEAST_PROBABILITY))


def accuracy(scores: Floats, classes: Floats) -> float:
    """The share of rows whose true class has the highest score."""
    return float(np.mean(scores.argmax(axis=-1) == classes))


METRICS = {
    "accuracy": Metric("accuracy", log_loss, by_rank=accuracy, higher_is_better=True),
    "log_loss": Metric("log loss", log_loss),
}


class Multinomial(Likelihood):
    """The curvature and its slope are those along each score, with the others held fixed."""

    name = "multinomial"
    targets = "the number of a class, from 0"
    metrics = METRICS
    boosting_loss = "log_loss"
    has_classes = True
    has_many_classes = True

    def loss(self, values: Floats, response: Floats) -> Floats:
        return log_loss(values, response)

    def mean(self, values: Floats) -> Floats:
        return np.exp(log_softmax(values))

    def link(self, means: Floats) -> Floats:
        return np.log(np.maximum(means, LEAST_PROBABILITY))

    def gradient(self, values: Floats, response: Floats) -> Floats:
        return self.mean(values) - (np.arange(values.shape[-1]) == np.asarray(response)[..., None])

    def curvature(self, values: Floats) -> Floats:
        probabilities = self.mean(values)
        return probabilities * (1 - probabilities)

    def curvature_slope(self, values: Floats) -> Floats:
        return self.curvature(values) * (1 - 2 * self.mean(values))

    def allows(self, targets: Floats) -> Bools:
        return np.isfinite(targets) & (targets >= 0) & (targets == np.floor(targets))

    def prediction(self, values: Floats) -> Floats:
        return values.argmax(axis=-1).astype(float)

    def answer(self, values: Floats) -> Floats:
        return values
