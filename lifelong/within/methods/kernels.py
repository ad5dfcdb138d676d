"""The compiled passes over a task's rows. Each learns for all the candidates of a grid at once.

A table's last two axes hold one axis of the mathematics, cut into vectors of eight `lanes`.
"""

import math
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numba import njit

from lifelong.arrays import Floats
from lifelong.within import kernel, lanes
from lifelong.within.kernel import loss_and_slope
from lifelong.within.lanes import WIDTH, load, spread, store


def _compile(sources: bytes) -> tuple[Callable[..., Floats], Callable[..., Floats]]:
    # numba's cache sees edits to this file and to a closure's variables, but not to its imports.
    @njit(cache=True, error_model="numpy")
    def descend(
        x: Floats, y: Floats, starts: Floats, state: Floats, fading: Floats, in_task: Floats,
        column_squares: Floats, earlier_rows: int, curvature: float, loss: int,
    ) -> Floats:  # fmt: skip
        """After k rows, w = phi - moves / (1 + k fading), where `moves` sums steps x gradient.

        The `state` is phi, the steps, the moves and the summed squared gradients, each as (feature,
        candidate). A `curvature` of 0 leaves the gradients as they are. Sums are updated in place.
        """
        _ = sources
        d, count = state.shape[1:]
        tables = state.reshape(4, d, count // WIDTH, WIDTH)
        phi, steps, moves, squared_gradients = tables[0], tables[1], tables[2], tables[3]
        fadings = fading.reshape(1, count // WIDTH, WIDTH)
        predictions = np.empty((len(y), count // WIDTH, WIDTH))
        all_squares, one = column_squares.sum(), spread(1.0)
        for i in range(len(y)):
            squares, done = 0.0, spread(in_task[0])
            for j in range(d):
                squares += x[i, j] * x[i, j]
                column_squares[j] += x[i, j] * x[i, j]
            in_task[0] += 1
            in_task[1] += squares
            all_squares += squares
            size = curvature * max(all_squares / (earlier_rows + i + 1), in_task[1] / in_task[0])
            per_size = spread(1 / size if size > 0 else 1.0)
            for c in range(count // WIDTH):
                prediction, moved = spread(starts[i]), spread(0.0)
                for j in range(d):
                    prediction = prediction + spread(x[i, j]) * load(phi, j, c)
                    moved = moved + spread(x[i, j]) * load(moves, j, c)
                prediction = prediction - moved / (one + done * load(fadings, 0, c))
                store(predictions, i, c, prediction)
                slope = loss_and_slope(loss, prediction, spread(y[i]))[1] * per_size
                for j in range(d):
                    g = slope * spread(x[i, j])
                    store(moves, j, c, load(moves, j, c) + load(steps, j, c) * g)
                    store(squared_gradients, j, c, load(squared_gradients, j, c) + g * g)
        return predictions.reshape(len(y), count)

    @njit(cache=True, error_model="numpy")
    def filter_rows(
        x: Floats, y: Floats, starts: Floats, means: Floats, covariances: Floats, logistic: bool
    ) -> Floats:
        """Bayesian regression, with a Gaussian belief about the weights for each candidate.

        For numbers this is the Kalman filter with noise of variance 1: online ridge regression.
        For two classes it is assumed-density filtering, with MacKay's approximation to the
        predictive probability. The beliefs are updated in place.
        """
        _ = sources
        count, d, padded = covariances.shape
        predictions, gain = np.empty((len(y), count)), np.empty(padded)
        gains = gain.reshape(1, padded // WIDTH, WIDTH)
        for c in range(count):
            covariance = covariances[c].reshape(d, padded // WIDTH, WIDTH)
            for i in range(len(y)):
                gain[:] = 0
                for j in range(d):
                    feature = spread(x[i, j])
                    for k in range(padded // WIDTH):
                        store(gains, 0, k, load(gains, 0, k) + feature * load(covariance, j, k))
                value, variance = starts[i], 0.0
                for j in range(d):
                    value += x[i, j] * means[c, j]
                    variance += x[i, j] * gain[j]
                variance = max(variance, 0.0)
                # The slope and the curvature of the log probability of y, in the value.
                if logistic:
                    doubt = 1 / math.sqrt(1 + math.pi / 8 * variance)
                    value *= doubt
                    chance = 1 / (1 + math.exp(-value))
                    slope, curvature = doubt * (y[i] - chance), doubt**2 * chance * (1 - chance)
                else:
                    slope, curvature = (y[i] - value) / (1 + variance), 1 / (1 + variance)
                predictions[i, c], root = value, math.sqrt(curvature)
                for j in range(d):
                    means[c, j] += slope * gain[j]
                    gain[j] *= root
                for j in range(d):
                    share = spread(gain[j])
                    for k in range(padded // WIDTH):
                        store(covariance, j, k, load(covariance, j, k) - share * load(gains, 0, k))
        return predictions

    return descend, filter_rows


descend, filter_rows = _compile(
    Path(lanes.__file__).read_bytes() + Path(kernel.__file__).read_bytes()
)
