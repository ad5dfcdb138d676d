"""Whether a column of numbers tracks the observations, as even a poor forecast does.

A price or a model's scale does not. The tests use medians, so that a few wild cells decide nothing.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from lifelong.arrays import Floats, Ints
from lifelong.tables.counters import has_pattern

FEWEST_FOR_LEAK = 5  # different observations; fewer could be forecast exactly by luck
FEWEST_FOR_SPREAD = 3  # times
ONE_SIDED = 0.85  # the share of a series' errors that must have one sign
OFF_SCALE = 3  # the factor by which a column must be too large or too small
FAR = 4  # how many times the error of its best rival a column must have


@dataclass
class Trial:
    """A column's `values` on some observed rows, beside the `rivals`, which are (row, column)."""

    values: Floats
    observed: Floats
    rivals: Floats
    series: Ints
    times: Floats

    def why_no_forecast(self, off_scale: float = OFF_SCALE) -> str | None:
        if len(np.unique(self.observed)) >= FEWEST_FOR_LEAK:
            if np.allclose(self.values, self.observed, rtol=1e-6, atol=0):
                return "repeats the observations"
            if self._is_an_error():
                return "is the error of another column"
        if not self.observed.any() or self._moves_in_step():
            return None
        if self._is_off_scale(off_scale) or self._is_far_and_unrelated():
            return "does not track the observations"
        return None

    def is_a_match_for_its_rivals(self) -> bool:
        return bool(self.observed.any()) and self._error <= (FAR - 1) * self._best_error

    def is_related(self) -> bool:
        """Whether the column is high where the observations are."""
        return self._rank_correlation > 0.5

    def _is_an_error(self) -> bool:
        sizes, errors = np.abs(self.values[:, None]), np.abs(self.rivals - self.observed[:, None])
        # Two forecasts could add up to the observation, but then an error would not be the smaller.
        matches = np.abs(sizes - errors).sum(axis=0) < 0.02 * sizes.sum()
        matches &= 2 * sizes.sum() < np.abs(self.rivals).sum(axis=0)
        return bool(matches.any() and sizes.sum() < np.abs(self.values - self.observed).sum())

    def _stays_on_one_side(self) -> bool:
        """A forecast that is only noisy is sometimes too high and sometimes too low."""
        signs = np.sign(self.values - self.observed)
        agreeing = (np.abs(np.bincount(self.series, signs)).sum() + np.abs(signs).sum()) / 2
        return bool(agreeing >= ONE_SIDED * len(signs))

    def _ignores_the_level(self) -> bool:
        """Whether its slope on the observations is below 1 by three standard errors."""
        most = self._rank_correlation + 3 / np.sqrt(len(np.unique(self.observed)))
        return bool(most * _deviation(self.values) < _deviation(self.observed))

    def _moves_in_step(self) -> bool:
        """A forecast that is only biased rises and falls by as much as the observations."""
        return 2 * _deviation(self.values - self.observed) < _deviation(self.observed)

    def _is_off_scale(self, factor: float) -> bool:
        ratios = self.values[self.observed != 0] / self.observed[self.observed != 0]
        share = max((np.abs(ratios) < 1 / factor).mean(), (ratios > factor).mean())
        # Where demand is mostly zero, every forecast is far below the demands that do occur.
        least = max(1 / OFF_SCALE, 2 * np.fmin(self._best_error, self._spread))
        return bool(share >= 0.75 and self._error > least and self._stays_on_one_side())

    def _is_far_and_unrelated(self) -> bool:
        is_far = self._error > max(1 / FAR, FAR * np.fmax(self._best_error, self._spread))
        is_unrelated = has_pattern(self.values) or not self.is_related()
        return is_far and is_unrelated and (self._stays_on_one_side() or self._ignores_the_level())

    @cached_property
    def _rank_correlation(self) -> float:
        if not (np.ptp(self.values) and np.ptp(self.observed)):
            return 0.0
        return float(pd.Series(self.values).rank().corr(pd.Series(self.observed).rank()))

    @cached_property
    def _levels(self) -> Floats:
        """The size of each row's series, in units of which errors are compared. NaN for zero."""
        sizes = pd.Series(np.abs(self.observed)).where(self.observed != 0)
        return np.asarray(sizes.groupby(self.series).transform("median"))

    @cached_property
    def _error(self) -> float:
        return float(np.nanmedian(np.abs(self.values - self.observed) / self._levels))

    @cached_property
    def _best_error(self) -> float:
        """That of the best column that has most of the rows and is no copy of the observations."""
        errors = np.abs(np.vstack([self.values, self.rivals.T]) - self.observed) / self._levels
        counts = (~np.isnan(errors)).sum(axis=1)
        means = [_mean_but_for_slips(each) for each in errors[2 * counts >= counts[0]]]
        return min((mean for mean in means if mean > 1e-6), default=0.0)

    @cached_property
    def _spread(self) -> float:
        """The error of the best constant for each series, or NaN if there are too few times."""
        if len(np.unique(self.times)) < FEWEST_FOR_SPREAD:
            return np.nan
        middles = pd.Series(self.observed).groupby(self.series).transform("median").to_numpy()
        return _mean_but_for_slips(np.abs(self.observed - middles) / self._levels)


def _deviation(values: Floats) -> float:
    return float(np.median(np.abs(values - np.median(values))))


def _mean_but_for_slips(errors: Floats) -> float:
    """A median would be zero for intermittent demand. This mean leaves out the largest 2%."""
    ordered = np.sort(errors[~np.isnan(errors)])
    kept = ordered[: len(ordered) - 1 - len(ordered) // 50] if len(ordered) > 2 else ordered
    return float(kept.mean())
