"""Medians and mean losses of a table, and ratios that let series in unlike units be averaged."""

from typing import Any

import numpy as np

from lifelong.arrays import Floats, Ints
from lifelong.meta.forecast_loss import ROUNDING, ForecastLoss

MOST_RATIO = 100
"""Without a limit, one series that is forecast exactly would decide a geometric mean."""


def sorted_rows(forecasts: Floats) -> tuple[Floats, Ints]:
    """Each row's forecasts in order, with the absent last, and how many are present."""
    ordered = np.sort(forecasts, axis=1)
    present, gaps = np.full(len(ordered), ordered.shape[1]), np.isnan(ordered[:, -1])
    present[gaps] -= np.isnan(ordered[gaps]).sum(axis=1)
    return ordered, present


def medians(forecasts: Floats) -> Floats:
    """As `np.nanmedian` of each row, which is several times as slow.

    >>> medians(np.array([[4.0, 1, 9, 2], [4, np.nan, 9, 2]]))
    array([3., 4.])
    """
    (ordered, present), rows = sorted_rows(forecasts), np.arange(len(forecasts))
    return (ordered[rows, (present - 1) // 2] + ordered[rows, present // 2]) / 2


def total_losses(
    forecast: Floats, observed: Floats, groups: Ints, loss: ForecastLoss, count: int = 0
) -> Floats:
    """For each of at least `count` groups, over its rows with an observation."""
    errors = forecast - observed
    errors[np.abs(errors) <= ROUNDING * np.abs(observed)] = 0
    losses = np.where(np.isnan(observed), 0, loss.of(errors, observed))
    return np.bincount(groups, losses, count).astype(float, copy=False)


def mean_losses(forecast: Floats, observed: Floats, groups: Ints, loss: ForecastLoss) -> Floats:
    """For each group, over its rows with an observation. It is NaN if there are none."""
    totals = total_losses(forecast, observed, groups, loss)
    with np.errstate(invalid="ignore"):
        return totals / np.bincount(groups, ~np.isnan(observed))


def group_means(values: Floats, groups: Ints) -> Floats:
    """For each group, over its values that are not NaN. It is NaN if there are none."""
    known = ~np.isnan(values)
    with np.errstate(invalid="ignore"):
        return np.bincount(groups, np.where(known, values, 0)) / np.bincount(groups, known)


def geometric_mean(values: Floats) -> Any:
    """Along the first axis, over the values that are not NaN. It is NaN if there are none."""
    with np.errstate(invalid="ignore"):
        return np.exp(np.nansum(np.log(values), axis=0) / (~np.isnan(values)).sum(axis=0))


def relative_errors(losses: Floats, baseline: Floats, loss: ForecastLoss) -> Floats:
    """The ratios of mean losses or, for the square loss, of RMSEs.

    >>> relative_errors(np.array([1.0, 0, 0, 3]), np.array([4.0, 0, 5, 0]), ForecastLoss()).tolist()
    [0.5, 1.0, 0.01, 100.0]
    """
    with np.errstate(invalid="ignore", divide="ignore"):
        ratios = np.where(losses == baseline, 1, loss.in_units(losses / baseline))
    return ratios.clip(1 / MOST_RATIO, MOST_RATIO)
