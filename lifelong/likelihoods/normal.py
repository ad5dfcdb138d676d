"""A number with normal noise."""

import numpy as np

from lifelong.arrays import Floats
from lifelong.likelihoods.base import Likelihood, Metric


def rmse(predictions: Floats, targets: Floats) -> float:
    return float(np.sqrt(np.mean((predictions - targets) ** 2)))


def mae(predictions: Floats, targets: Floats) -> float:
    return float(np.mean(np.abs(predictions - targets)))


ERRORS = {"rmse": Metric("RMSE", rmse, has_units=True), "mae": Metric("MAE", mae, has_units=True)}


class Normal(Likelihood):
    name = "normal"
    targets = "a number"
    metrics = ERRORS
    has_noise = True
    scales_target = True

    def loss(self, values: Floats, response: Floats) -> Floats:
        return (values - response) ** 2 / 2

    def curvature(self, values: Floats) -> Floats:
        return np.ones_like(values)

    def curvature_slope(self, values: Floats) -> Floats:
        return np.zeros_like(values)
