"""Intervals around a forecast, from the past errors of its own series and horizon.

An interval starts as Student's, on the root mean square of the recent errors. Real errors drift
and have heavy tails, so a factor then grows with each miss and shrinks with each hit, and settles
only where the share of misses is the one asked for: the quantile tracking of Angelopoulos, Candes
and Tibshirani (2023), on a log scale.
"""

import math

import numpy as np
from numba import njit
from scipy.special import stdtrit

from lifelong.arrays import Floats
from lifelong.forecasting.schedule import Schedule

MEMORY = 0.8
"""The weight of an error, as a share of that of the next one."""
STEP = 0.2
"""A miss adds this, times the coverage, to the factor's logarithm."""
LONGEST_COUNT = 50
"""Errors. With this many, the oldest have no weight left."""


def half_widths(errors: Floats, schedule: Schedule, coverage: float) -> Floats:
    """How far each row's interval reaches to either side. `errors` are NaN with no observation.

    It is NaN for a row whose track has no error by its cutoff.
    """
    weights = MEMORY ** np.arange(LONGEST_COUNT)
    degrees_of_freedom = np.cumsum(weights) ** 2 / np.cumsum(weights**2)
    quantiles = stdtrit(degrees_of_freedom, (1 + coverage) / 2)
    return _follow(np.array(errors, float), schedule, quantiles, 1 - coverage)


@njit(cache=True)
def _follow(errors: Floats, schedule: Schedule, quantiles: Floats, miss_rate: float) -> Floats:
    tracks = schedule.tracks.max() + 1
    squares, weights, log_factors = np.zeros(tracks), np.zeros(tracks), np.zeros(tracks)
    seen, waiting, overlap = np.zeros((3, tracks), np.int64)
    widths = np.full(len(errors), np.nan)
    for event, row in enumerate(schedule.rows):
        track, size = schedule.tracks[row], abs(errors[row])
        waiting[track] += -1 if schedule.arrives[event] else 1
        # Forecasts that wait for their observations together err alike, and so count as one.
        overlap[track] = max(overlap[track], waiting[track])
        if not schedule.arrives[event]:
            if seen[track]:
                quantile = quantiles[min((seen[track] - 1) // overlap[track], len(quantiles) - 1)]
                typical = math.sqrt(squares[track] / weights[track])
                widths[row] = quantile * typical * math.exp(log_factors[track])
        elif not math.isnan(size):
            if size > 0 and widths[row] > 0:  # Otherwise no factor would have changed the outcome.
                log_factors[track] += STEP * ((size > widths[row]) - miss_rate)
            squares[track] = MEMORY * squares[track] + size**2
            weights[track] = MEMORY * weights[track] + 1
            seen[track] += 1
    return widths
