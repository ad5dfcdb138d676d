"""Scores that are free of scale, so that series in unlike units can be averaged."""

import numpy as np

from lifelong.arrays import Floats, Ints
from lifelong.meta.forecast_loss import ForecastLoss

ROUNDING = 1e-12
"""A smaller error than this share of the observation is rounding, as in a constant series."""
MOST_RATIO = 100
"""Without a limit, one series that is forecast exactly would decide a geometric mean."""


def mean_losses(forecast: Floats, observed: Floats, groups: Ints, loss: ForecastLoss) -> Floats:
    """For each group, over its rows with an observation. It is NaN if there are none."""
    errors, scored = forecast - observed, ~np.isnan(observed)
    errors[np.abs(errors) <= ROUNDING * np.abs(observed)] = 0
    totals = np.bincount(groups, np.where(scored, loss.of(errors, observed), 0))
    with np.errstate(invalid="ignore"):
        return totals / np.bincount(groups, scored)


def relative_errors(losses: Floats, baseline: Floats, loss: ForecastLoss) -> Floats:
    """The ratios of mean losses or, for the square loss, of RMSEs.

    >>> relative_errors(np.array([1.0, 0, 0, 3]), np.array([4.0, 0, 5, 0]), ForecastLoss()).tolist()
    [0.5, 1.0, 0.01, 100.0]
    """
    with np.errstate(invalid="ignore", divide="ignore"):
        ratios = np.where(losses == baseline, 1, loss.in_units(losses / baseline))
    return ratios.clip(1 / MOST_RATIO, MOST_RATIO)
