"""Which forecast is best, and whether its lead is more than chance."""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from lifelong.arrays import Floats, Ints
from lifelong.forecasting.relative import geometric_mean, relative_errors, total_losses
from lifelong.forecasting.scores import Forecast, Gathered, Scores

MOST_STRETCHES = 10
"""Neighbouring times err alike, so chance is judged over at most this many stretches of time."""
FEWEST_ROWS = 30
"""One series with fewer observed rows gets no verdict."""
LEAST_PART = 0.5
"""An expert can be named best if it forecast this share of the rows that the busiest one did."""
MOST_POINTS = 1000
MOST_RUNNING_CELLS = 1_000_000
"""Series x points of a running score."""


class Gain(NamedTuple):
    """By how much one forecast is better than another, on the rows that both forecast.

    For one series it is the mean loss saved. For many it is the mean over series of the logarithm
    of the other's error as a ratio to the first's.
    """

    mean: float
    standard_error: float
    degrees_of_freedom: int
    """It is 0 where there are too few rows, times or series to judge by."""
    ratio: float
    """The first's mean loss as a ratio to the other's or, for many series, its typical error."""

    def margin(self, comparisons: int) -> float:
        """Half the width of its 95% interval, widened as one of so many by Bonferroni's rule."""
        if not self.degrees_of_freedom:
            return math.nan
        return self.standard_error * stdtrit(self.degrees_of_freedom, 1 - 0.025 / comparisons)


class Comparison(Scores):
    """A forecast's `score` is the geometric mean over series of its relative error.

    `ranked` has the best first, and the experts that hardly took part last.
    """

    def __init__(self, result: Gathered) -> None:
        super().__init__(result)
        self.times: Floats = result["time"]
        self.learned_nothing = not result["rows_informed"].any()
        self.rows = {f: int(np.count_nonzero(self.scored_for(f))) for f in self.every}
        least = LEAST_PART * max(self.rows[expert] for expert in self.experts)
        self.contenders = [expert for expert in self.experts if self.rows[expert] >= least]
        self.series_losses = {f: self.mean_losses(f, self.series) for f in self.every}
        self.by_series = self.relative(self.series, self.series_losses)
        self.score = {f: geometric_mean(ratios) for f, ratios in self.by_series.items()}

        def place(forecast: Forecast) -> tuple[bool, float, float]:
            """Where the plain mean is ruined, all ratios are at their limit, and losses decide."""
            losses = geometric_mean(self.series_losses[forecast] + np.finfo(float).tiny)
            score = self.score[forecast] if self.rows[forecast] else math.inf
            return self.rows[forecast] < least, score, losses

        self.ranked = sorted(self.every, key=place)
        self.best = next(each for each in self.ranked if each.kind == "algorithm")
        self.best_expert = next(each for each in self.ranked if each.kind == "expert")
        self._cell_totals: dict[tuple[Forecast | None, Forecast], Floats] = {}

    def gain(self, forecast: Forecast, other: Forecast, rows_of: Forecast | None = None) -> Gain:
        """On the rows that `rows_of` forecast, by default `other`. `forecast` has no gaps."""
        rows_of = rows_of or (other if other.has_gaps else self.uniform)
        own, theirs = self._totals(forecast, rows_of), self._totals(other, rows_of)
        counts = self._totals(None, rows_of)
        if self.many:
            return self._gain_in_many(own, theirs, counts)
        saved, stretches = (theirs - own)[0] / counts[0], counts.shape[1]
        enough = counts.sum() >= FEWEST_ROWS and stretches > 1
        with np.errstate(divide="ignore"):
            ratio = 1.0 if own.sum() == theirs.sum() else own.sum() / theirs.sum()
        return Gain(
            (theirs.sum() - own.sum()) / counts.sum(),
            saved.std(ddof=1) / math.sqrt(stretches) if enough else math.nan,
            stretches - 1 if enough else 0,
            ratio,
        )

    def saved(self, other: Forecast) -> tuple[float, float, float]:
        """What the best algorithm saves, and the ends of its interval: a mean loss or, for many
        series, a percentage of the error.

        The lower end allows for that algorithm having been picked afterwards, and the upper end
        for an expert having been.
        """
        gain, picked_from = self.gain(self.best, other), len(self.algorithms)
        low = gain.mean - gain.margin(picked_from)
        if other.kind == "expert":
            picked_from = max(picked_from, len(self.contenders))
        ends = np.array([gain.mean, low, gain.mean + gain.margin(picked_from)])
        mean, low, high = -100 * np.expm1(-ends) if self.many else ends
        return mean, low, high

    def stretches(self, forecast: Forecast) -> int:
        """Into how many stretches of time the rows that it forecast are cut."""
        return int(self._stretch_of_rows(forecast).max()) + 1

    def gains_by_series(self, other: Forecast) -> Floats:
        """The percentage of the other's error that the best algorithm saves in each series."""
        own = self.mean_losses(self.best, self.series, rows_of=other)
        return 100 * (1 - relative_errors(own, self.series_losses[other], self.loss))

    def running_scores(self, forecasts: list[Forecast]) -> tuple[Floats, list[Floats]]:
        """Some times, up to the last, and each forecast's `score` on the rows until then."""
        count, times = len(self.series_names), np.unique(self.times[self.scored])
        points = min(len(times), MOST_POINTS, max(MOST_RUNNING_CELLS // count, 2))
        times = times[np.linspace(len(times) - 1, 0, points).round().astype(int)[::-1]]
        cells = self.series * points + np.searchsorted(times, self.times).clip(max=points - 1)

        def so_far(values: Floats, observed: Floats) -> Floats:
            totals = total_losses(values, observed, cells, self.loss, count * points)
            return totals.reshape(count, points).cumsum(axis=1)

        def running(forecast: Forecast) -> Floats:
            observed = self.observed_for(forecast)
            own, plain = so_far(forecast.values, observed), so_far(self.uniform.values, observed)
            rows = np.bincount(cells, ~np.isnan(observed), count * points).reshape(count, points)
            ratios = np.where(rows.cumsum(axis=1), relative_errors(own, plain, self.loss), np.nan)
            return geometric_mean(ratios)

        return times, [running(forecast) for forecast in forecasts]

    def _gain_in_many(self, own: Floats, theirs: Floats, counts: Floats) -> Gain:
        """Series differ, and a shock can hit them all at once, so both are sources of chance.

        The variance is the two-way one of Cameron, Gelbach and Miller (2011): that over series,
        plus that over stretches of time, less that over single cells, which both include. The
        last two come from leaving out one stretch at a time.
        """
        observed = counts.any(axis=1)
        own, theirs, counts = own[observed], theirs[observed], counts[observed]
        series, stretches = counts.shape
        gains = np.log(relative_errors(theirs.sum(axis=1), own.sum(axis=1), self.loss))
        if min(series, stretches) < 2:
            return Gain(gains.mean(), math.nan, 0, math.exp(-gains.mean()))

        others = 1 - np.eye(stretches)
        without = np.log(relative_errors(theirs @ others, own @ others, self.loss))
        remains = counts @ others > 0
        shifts = np.where(remains, without - gains.mean(), 0) / remains.sum(axis=0)
        shifts -= shifts.mean(axis=1, keepdims=True)
        over_times = np.square(shifts.sum(axis=0)).sum() * (1 - 1 / stretches)
        over_cells = np.square(shifts).sum() * (1 - 1 / stretches)
        over_series = gains.var(ddof=1) / series
        variance = max(over_series, over_times, over_series + over_times - over_cells)
        degrees = min(series, stretches) - 1
        return Gain(gains.mean(), math.sqrt(variance), degrees, math.exp(-gains.mean()))

    def _stretch_of_rows(self, forecast: Forecast) -> Ints:
        """For each row that it is scored on. A stretch is at least as long as the longest horizon,
        since forecasts whose windows overlap err alike, and grows with the number of times."""
        rows = self.scored_for(forecast)
        times = self.times[rows]
        places = np.cumsum(np.diff(times, prepend=times[0]) > 0)
        count = int(places[-1]) + 1
        wanted = min(max(4, math.ceil(math.sqrt(count))), MOST_STRETCHES)
        stretches = min(wanted, count // max(int(self.horizons[rows].max()), 1))
        return places * max(stretches, 1) // count

    def _totals(self, forecast: Forecast | None, rows_of: Forecast) -> Floats:
        """Series x stretch: the total loss on the rows that `rows_of` forecast, or their number."""
        if (forecast, rows_of) not in self._cell_totals:
            rows, stretch = self.scored_for(rows_of), self._stretch_of_rows(rows_of)
            shape = len(self.series_names), int(stretch.max()) + 1
            cells, size = self.series[rows] * shape[1] + stretch, math.prod(shape)
            if forecast is None:
                totals = np.bincount(cells, minlength=size).astype(float)
            else:
                values, observed = forecast.values[rows], self.observed[rows]
                totals = total_losses(values, observed, cells, self.loss, size)
            self._cell_totals[forecast, rows_of] = totals.reshape(shape)
        return self._cell_totals[forecast, rows_of]
