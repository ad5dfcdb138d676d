"""Losses of a real-valued prediction. For the logistic loss it is the log odds of the label 1.

For many classes a prediction is a score for each, and the logistic loss is their log loss.
"""

from typing import Any, Literal

import numpy as np

from lifelong.arrays import Floats
from lifelong.errors import LifelongError
from lifelong.likelihoods import MULTINOMIAL, USUAL, named

Loss = Literal["square", "absolute", "logistic"]
BERNOULLI = named("bernoulli")


def loss_for(likelihood: str, asked: Loss | None) -> Loss:
    """The loss under which a scenario learns such targets."""
    if likelihood == MULTINOMIAL.name:
        if asked not in (None, "logistic"):
            raise LifelongError(
                f"`loss: {asked}` would treat the labels of many classes as amounts. Leave `loss` "
                "out, and they are scored by the log loss."
            )
        return "logistic"
    if likelihood not in USUAL:
        raise LifelongError(
            f"A scenario learns numbers or classes, and the dataset's likelihood is "
            f"{likelihood}. Use a study, or a dataset with `likelihood: normal` and no exposure."
        )
    if asked == "logistic" and likelihood != BERNOULLI.name:
        raise LifelongError("`loss: logistic` needs a target with exactly two values.")
    return asked or ("logistic" if likelihood == BERNOULLI.name else "square")


def loss_value(loss: Loss, prediction: Any, target: Any) -> Floats:
    """The loss, element by element."""
    if loss == "logistic":
        return BERNOULLI.loss(prediction, target)
    return np.square(prediction - target) if loss == "square" else np.abs(prediction - target)


def class_threshold(loss: Loss) -> float:
    """The prediction above which the label 1 is predicted."""
    return 0.0 if loss == "logistic" else 0.5


def error_value(loss: Loss, prediction: Floats, label: Floats) -> Floats:
    """1 for a wrong class and 0 for the right one. A tie counts 1/2, as tossing a coin would.

    >>> error_value("logistic", np.array([2.0, -2.0, 0.0]), np.ones(3))
    array([0. , 1. , 0.5])
    """
    return np.abs(np.heaviside(prediction - class_threshold(loss), 0.5) - label)


def class_outcomes(scores: Floats, labels: Any) -> Floats:
    """The log loss and the error of the scores of many classes, along a last axis of two.

    A tie counts as drawing lots would. Scores that have overflowed have the loss NaN.

    >>> class_outcomes(np.zeros((1, 4)), 2).round(3)
    array([[1.386, 0.75 ]])
    """
    labels = np.broadcast_to(labels, len(scores)).astype(np.int64)
    is_highest = scores == scores.max(axis=1, keepdims=True)
    right = is_highest[np.arange(len(scores)), labels] / np.maximum(is_highest.sum(axis=1), 1)
    return np.column_stack([MULTINOMIAL.loss(scores, labels), 1 - right])


def loss_slope(loss: Loss, prediction: Any, target: Any) -> Floats:
    """The loss's derivative in the prediction."""
    if loss == "logistic":
        return BERNOULLI.gradient(prediction, target)
    return 2 * (prediction - target) if loss == "square" else np.sign(prediction - target)
