"""Made-up tables of forecasts, and every way of combining one."""

import warnings
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pytest

from lifelong import meta
from lifelong.config.algorithms import ALGORITHM
from lifelong.forecasting.combining import combine_table
from lifelong.forecasting.intervals import interval_ends
from lifelong.forecasting.schedule import Schedule
from lifelong.meta.forecast_loss import ForecastLoss

SQUARE = ForecastLoss()
ALGORITHMS = ALGORITHM.kinds | {"boa with ranges": partial(meta.BOA, range_per_expert=True)}
IN_A_COMBINER = "Combiner"
"""Stands for ML-Poly in a `Combiner` for each series, which is fed one row at a time."""

every_algorithm = pytest.mark.parametrize("kind", ALGORITHMS.values(), ids=ALGORITHMS)
every_way = pytest.mark.parametrize(
    "kind", [*ALGORITHMS.values(), IN_A_COMBINER], ids=[*ALGORITHMS, IN_A_COMBINER]
)


@dataclass
class Table:
    """Rows in time order, each forecast one step ahead."""

    series: np.ndarray
    times: np.ndarray
    forecasts: np.ndarray
    observed: np.ndarray

    @classmethod
    def made_up(cls, count=1, length=100, noise=(1, 2, 4, 8), seed=0):
        """The observations are near 100, and each expert errs with its own `noise`."""
        rng = np.random.default_rng(seed)
        times, series = np.divmod(np.arange(count * length), count)
        observed = rng.normal(100, 5, len(times))
        errors = rng.normal(0, noise, (len(times), len(noise)))
        return cls(series, times, observed[:, None] + errors, observed)

    def rows(self, kept):
        return Table(*(values[kept].copy() for values in vars(self).values()))

    def copy(self):
        return self.rows(slice(None))

    def mapped(self, change):
        return replace(self, forecasts=change(self.forecasts), observed=change(self.observed))

    def schedule(self):
        return Schedule.of(self.series, self.times * 1.0)

    def combine(self, kind, loss=SQUARE, **options):
        options = {"draws": 20} | options
        return combine_table(kind, self.forecasts, self.observed, self.schedule(), loss, **options)

    def forecast(self, kind):
        return self._row_by_row() if kind == IN_A_COMBINER else self.combine(kind).forecast

    def with_intervals(self, kind, coverage=0.9):
        """The forecasts, and the two ends of their intervals."""
        combined = self.combine(kind)
        ends = interval_ends(combined.forecast, combined.table, self.schedule(), coverage)
        return np.array([combined.forecast, *ends])

    def rmse(self, forecast, rows):
        return np.sqrt(np.mean((forecast - self.observed)[rows] ** 2))

    def _row_by_row(self):
        experts, found = self.forecasts.shape[1], []
        combiners = {series: meta.Combiner(meta.MLPoly(experts, 1)) for series in set(self.series)}
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", UserWarning)
            for series, row, value in zip(self.series, self.forecasts, self.observed, strict=True):
                found.append(combiners[series].predict(row))
                combiners[series].update(row, value)
        return np.array(found)
