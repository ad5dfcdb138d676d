"""A number with normal noise."""

import numpy as np

from lifelong.arrays import Floats
from lifelong.likelihoods.base import Likelihood, Metric

ERRORS = {
    "rmse": Metric("RMSE", lambda answers, y: (answers - y) ** 2, is_root=True, has_units=True),
    "mae": Metric("MAE", lambda answers, y: np.abs(answers - y), has_units=True),
}


class Normal(Likelihood):
    name = "normal"
    targets = "a number"
    metrics = ERRORS
    boosting_loss = "squared_error"
    has_noise = True
    scales_target = True

    def loss(self, values: Floats, response: Floats) -> Floats:
        return (values - response) ** 2 / 2

    def curvature(self, values: Floats) -> Floats:
        return np.ones_like(values)

    def curvature_slope(self, values: Floats) -> Floats:
        return np.zeros_like(values)
