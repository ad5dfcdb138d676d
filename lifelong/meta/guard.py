"""Telling a slip in a row of forecasts from a surprise that is real."""

import math
from typing import Any, NamedTuple

import numpy as np

from lifelong.arrays import Floats
from lifelong.meta.forecast_loss import ROUNDING

WIDTH = 2.5
"""A value may lie this many times as far out as the farthest of the recent past."""
WARM_UP = 3.0
"""After n rows the width is larger by the share WARM_UP / (n + 1), since little has been seen."""
MEMORY = 0.98
"""The share of a past distance that still counts one row later."""
SLIP = 3.0
"""A value that is this many times as far out as its limit is a slip."""


class Judged(NamedTuple):
    """An observed row, as far as it is believed."""

    forecasts: Floats
    """NaN for an expert that is absent or left out."""
    observed: float
    """Moved back to its limit, if it lay beyond."""
    slipped_experts: list[int]
    observation_slipped: bool


class Guard:
    """Follows one series, and keeps values that lie far out from what is forecast and learned.

    Distances are taken from a row's *centre*, the median of its forecasts. Of an even number, the
    last observation chooses between the middle two, so even two experts can be told apart.

    A forecast is left out of its row if it lies more than `WIDTH` times as far out as all of these:
    twice the row's median distance, the recent observations, and the expert's own recent forecasts.
    Once the row's observation is known, its distance counts too. So an expert who was right alone
    is learned from, and may go as far again at any later time.

    Before anything is observed, an expert may simply be unlike the rest. So the second largest
    distance then takes the place of the median, and only a slip is left out of the forecast.

    An observation is believed up to `WIDTH` times as far beyond the forecasts as all of these: the
    range of the forecasts, the recent observations' distances, and the previous one's distance,
    believed or not. So a jump in level is believed from its second row.

    `lifelong.forecasting.guarding` is the same rule, compiled for a whole table.

    >>> guard = Guard()
    >>> guard.learn(np.array([99.0, 100, 102]), observed=101).observed
    101.0
    >>> guard.believed(np.array([98.0, 1e9, 103]))
    array([ 98.,  nan, 103.])
    """

    def __init__(self) -> None:
        self.rows = 0
        self._last_observed = math.nan
        self._last_surprise = self._recent_surprise = 0.0
        self._recent_reach, self._proven_reach = np.zeros((2, 0))

    def believed(self, forecasts: Floats) -> Floats:
        """The forecasts of a row that is not yet observed, with NaN for those left out."""
        centre = _centre(forecasts, self._last_observed)
        distances = np.abs(forecasts - centre)
        limits = self._limits(distances, centre, 0.0) * (1 if self.rows else SLIP)
        return np.where(distances > limits, np.nan, forecasts)

    def learn(self, forecasts: Floats, observed: float) -> Judged:
        """Judge an observed row, and remember how far out its values were."""
        centre = _centre(forecasts, self._last_observed if self.rows else observed)
        distances, surprise = np.abs(forecasts - centre), abs(observed - centre)
        limits = self._limits(distances, centre, surprise)
        kept = distances <= limits
        was_doubted = kept & (distances > self._limits(distances, centre, 0.0))
        right_alone = was_doubted & (np.abs(forecasts - observed) < surprise / 2)
        slipped = distances > SLIP * limits

        recent, proven = self._reaches(len(forecasts))
        reached = np.where(slipped, 0, np.minimum(distances, limits))
        self._recent_reach = np.fmax(MEMORY * recent, reached)
        self._proven_reach = np.where(right_alone, distances, proven)

        low, high = forecasts[kept].min(), forecasts[kept].max()
        scale = max(self._recent_surprise, self._last_surprise, high - low)
        limit = self._limit(scale, centre)
        bounded = float(min(max(observed, low - limit), high + limit))
        # A series that has never erred has no scale to grow from, so its first surprise sets one.
        counted = abs(bounded - centre) if scale > ROUNDING * abs(centre) else surprise
        self._recent_surprise = max(MEMORY * self._recent_surprise, counted)
        self._last_observed, self._last_surprise, self.rows = bounded, surprise, self.rows + 1
        return Judged(
            np.where(kept, forecasts, np.nan),
            bounded,
            np.flatnonzero(slipped).tolist(),
            bool(max(observed - high, low - observed) > SLIP * limit),
        )

    def _limits(self, distances: Floats, centre: float, surprise: float) -> Floats:
        """How far from the centre each expert's forecast may lie."""
        ordered = np.sort(distances[~np.isnan(distances)])
        second_largest = max(len(ordered) - 2, 0)
        typical = ordered[min(len(ordered) // 2, second_largest) if self.rows else second_largest]
        scale = max(2 * typical, self._recent_surprise, surprise)
        reaches = np.maximum(*self._reaches(len(distances)))
        return self._limit(np.maximum(reaches, scale), centre)

    def _limit(self, scale: Any, centre: float) -> Any:
        """On the first row, a scale of zero means that there is nothing to judge by."""
        limit = WIDTH * (1 + WARM_UP / (self.rows + 1)) * scale + ROUNDING * abs(centre)
        return limit if self.rows else np.where(scale > ROUNDING * abs(centre), limit, np.inf)

    def _reaches(self, experts: int) -> tuple[Floats, Floats]:
        """An expert that has just been added has none."""
        none = np.zeros(experts - len(self._recent_reach))
        return np.concatenate([self._recent_reach, none]), np.concatenate(
            [self._proven_reach, none]
        )


def _centre(forecasts: Floats, last_observed: float) -> float:
    ordered = np.sort(forecasts[~np.isnan(forecasts)])
    low, high = ordered[(len(ordered) - 1) // 2], ordered[len(ordered) // 2]
    return (low + high) / 2 if math.isnan(last_observed) else min(max(last_observed, low), high)
