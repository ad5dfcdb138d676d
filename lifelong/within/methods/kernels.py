"""The compiled passes over a task's rows. Each learns for all the candidates of a grid at once."""

import math
from typing import get_args

import numpy as np
from numba import njit

from lifelong.arrays import Floats
from lifelong.within.losses import Loss

SQUARE, ABSOLUTE = (get_args(Loss).index(name) for name in ("square", "absolute"))


@njit(cache=True, error_model="numpy")
def descend(
    x: Floats, y: Floats, starts: Floats, phi: Floats, rates: Floats, fading: Floats,
    moves: Floats, squared_gradients: Floats, in_task: Floats, column_squares: Floats,
    earlier_rows: int, curvature: float, loss: int,
) -> Floats:  # fmt: skip
    """After k rows, w = phi - moves / (1 + k fading), where `moves` sums rates x gradient.

    The tables are (feature, candidate), so that the inner loops run along the processor's vector
    lanes. A `curvature` of 0 leaves the gradients as they are. The sums are updated in place.
    """
    d, count = phi.shape
    predictions, slopes, moved = np.empty((len(y), count)), np.empty(count), np.empty(count)
    all_squares = column_squares.sum()
    for i in range(len(y)):
        prediction, squares = predictions[i], 0.0
        for c in range(count):
            prediction[c], moved[c] = starts[i], 0.0
        for j in range(d):
            feature = x[i, j]
            squares += feature * feature
            column_squares[j] += feature * feature
            for c in range(count):
                prediction[c] += feature * phi[j, c]
                moved[c] += feature * moves[j, c]
        for c in range(count):
            prediction[c] -= moved[c] / (1 + in_task[0] * fading[c])

        in_task[0] += 1
        in_task[1] += squares
        all_squares += squares
        size = curvature * max(all_squares / (earlier_rows + i + 1), in_task[1] / in_task[0])
        for c in range(count):
            if loss == SQUARE:
                slope = 2 * (prediction[c] - y[i])
            elif loss == ABSOLUTE:
                slope = np.sign(prediction[c] - y[i])
            else:
                slope = 1 / (1 + math.exp(-prediction[c])) - y[i]
            slopes[c] = slope / size if size > 0 else slope
        for j in range(d):
            feature = x[i, j]
            for c in range(count):
                gradient = slopes[c] * feature
                moves[j, c] += rates[j, c] * gradient
                squared_gradients[j, c] += gradient * gradient
    return predictions


@njit(cache=True, error_model="numpy")
def filter_rows(
    x: Floats, y: Floats, starts: Floats, means: Floats, covariances: Floats, logistic: bool
) -> Floats:
    """Bayesian regression, row by row, with a Gaussian belief about the weights for each candidate.

    For numbers this is the Kalman filter with noise of variance 1: online ridge regression.
    For two classes it is assumed-density filtering, with MacKay's approximation to the predictive
    probability. The beliefs are updated in place.
    """
    count, d = means.shape
    predictions, spread = np.empty((len(y), count)), np.empty(d)
    for c in range(count):
        mean, covariance = means[c], covariances[c]
        for i in range(len(y)):
            spread[:] = 0
            for j in range(d):
                feature = x[i, j]
                if feature != 0:
                    for k in range(d):
                        spread[k] += feature * covariance[j, k]
            value, variance = starts[i], 0.0
            for j in range(d):
                value += x[i, j] * mean[j]
                variance += x[i, j] * spread[j]
            variance = max(variance, 0.0)
            # The slope and the curvature of the log probability of y, as a function of the value.
            if logistic:
                doubt = 1 / math.sqrt(1 + math.pi / 8 * variance)
                value *= doubt
                chance = 1 / (1 + math.exp(-value))
                slope, curvature = doubt * (y[i] - chance), doubt**2 * chance * (1 - chance)
            else:
                slope, curvature = (y[i] - value) / (1 + variance), 1 / (1 + variance)
            predictions[i, c], root = value, math.sqrt(curvature)
            for j in range(d):
                mean[j] += slope * spread[j]
                spread[j] *= root
            for j in range(d):
                share = spread[j]
                for k in range(d):
                    covariance[j, k] -= share * spread[k]
    return predictions
