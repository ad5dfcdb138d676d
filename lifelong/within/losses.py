"""Losses of a real-valued prediction. For the logistic loss it is the log odds of the label 1."""

from typing import Any, Literal

import numpy as np

from lifelong.arrays import Floats
from lifelong.logistic import logistic_loss, sigmoid

Loss = Literal["square", "absolute", "logistic"]


def loss_value(loss: Loss, prediction: Any, target: Any) -> Floats:
    """The loss, element by element."""
    if loss == "logistic":
        return logistic_loss(prediction, target)
    return np.square(prediction - target) if loss == "square" else np.abs(prediction - target)


def loss_slope(loss: Loss, prediction: Any, target: Any) -> Floats:
    """The loss's derivative in the prediction."""
    if loss == "logistic":
        return sigmoid(prediction) - target
    return 2 * (prediction - target) if loss == "square" else np.sign(prediction - target)
