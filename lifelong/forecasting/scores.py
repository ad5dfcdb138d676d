"""Every forecast of a gathered scenario, with its scores in any grouping of the rows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, Protocol

import numpy as np

from lifelong.arrays import Bools, Floats, Ints
from lifelong.forecasting.best_mix import mix
from lifelong.forecasting.relative import group_means, mean_losses, medians, relative_errors
from lifelong.meta.forecast_loss import ForecastLoss


class Gathered(Protocol):
    """A scenario's result: its variables by name, and what it says of itself."""

    name: str
    attributes: dict[str, Any]
    settings: dict[str, Any]

    @property
    def entries(self) -> dict[str, Any]: ...
    def label(self, name: str) -> str: ...
    def part(self, variable: str, *index: Any) -> Any: ...
    def __contains__(self, variable: str) -> bool: ...
    def __getitem__(self, variable: str) -> Any: ...


@dataclass(eq=False)
class Forecast:
    """A value for each row, NaN where an expert is absent. `name` is its key in files."""

    name: str
    label: str
    kind: Literal["algorithm", "expert", "baseline", "oracle"]
    values: Floats
    ends: tuple[Floats, Floats] | None = None
    """The lower and upper end of each row's interval."""

    @cached_property
    def has_gaps(self) -> bool:
        return bool(np.isnan(self.values).any())


class Scores:
    """Rows are in time order, and only those with an observation are `scored`.

    An expert is scored on the rows that it forecast, against the plain mean on the same rows.
    """

    def __init__(self, result: Gathered) -> None:
        self.result = result
        self.target: str = result.attributes["target"]
        self.time_column: str = result.attributes["time_column"]
        self.loss = ForecastLoss(**result.settings["loss"])
        self.level: float | None = result.settings.get("level")
        self.observed: Floats = result["observed"]
        self.scored, rows = ~np.isnan(self.observed), len(self.observed)

        named = "series" in result
        self.series_names: list[str] = list(result["series"]) if named else [self.target]
        self.series: Ints = result["series_of_task"] if named else np.zeros(rows, int)
        self.horizons: Ints = result["horizon"] if "horizon" in result else np.ones(rows, int)
        self.scored_series = np.flatnonzero(np.bincount(self.series, self.scored))
        self.many = len(self.series_names) > 1

        self.algorithms = [
            Forecast(
                name,
                result.label(name),
                "algorithm",
                result.part("forecast", k, 0),
                (result.part("lower", k, 0), result.part("upper", k, 0)) if self.level else None,
            )
            for k, name in enumerate(result.entries)
        ]
        table, names = result["expert_forecast"], list(result["representation"])
        self.convex_weights = result["convex_weight"]
        plain, convex = mix(np.ones(len(names)), table), mix(self.convex_weights, table)
        self.uniform = Forecast("uniform", "Plain mean", "baseline", plain)
        self.median = Forecast("median", "Median", "baseline", medians(table))
        self.best_convex = Forecast("best_convex", "Best convex mix", "oracle", convex)
        self.experts = [Forecast(n, n, "expert", v) for n, v in zip(names, table.T, strict=True)]
        self.every = [*self.algorithms, self.uniform, self.median, self.best_convex, *self.experts]
        for k, forecast in enumerate(self.every):
            taken = (other.name for other in self.every[:k])
            (forecast.name,) = distinct([forecast.name], taken, forecast.kind)

    def scored_for(self, forecast: Forecast) -> Bools:
        return self.scored & ~np.isnan(forecast.values) if forecast.has_gaps else self.scored

    def observed_for(self, forecast: Forecast) -> Floats:
        """The observations, with NaN on the rows that it did not forecast."""
        if not forecast.has_gaps:
            return self.observed
        return np.where(np.isnan(forecast.values), np.nan, self.observed)

    def mean_losses(
        self, forecast: Forecast, groups: Ints, rows_of: Forecast | None = None
    ) -> Floats:
        """In each group, on its own rows, or on those that `rows_of` forecast."""
        return mean_losses(
            forecast.values, self.observed_for(rows_of or forecast), groups, self.loss
        )

    def rmse(self, forecast: Forecast, groups: Ints) -> Floats:
        observed = self.observed_for(forecast)
        return np.sqrt(mean_losses(forecast.values, observed, groups, ForecastLoss()))

    def relative(self, groups: Ints, losses: dict[Forecast, Floats]) -> dict[Forecast, Floats]:
        """From their `mean_losses` in the groups, forecasts' errors over the plain mean's."""
        on_all_rows = self.mean_losses(self.uniform, groups)
        return {
            forecast: relative_errors(
                own,
                self.mean_losses(self.uniform, groups, forecast)
                if forecast.has_gaps
                else on_all_rows,
                self.loss,
            )
            for forecast, own in losses.items()
        }

    def relative_by_horizon(self, forecasts: list[Forecast]) -> tuple[Ints, dict[Forecast, Floats]]:
        """The scored horizons, and at each the geometric mean over series of `relative`."""
        count = len(self.series_names)
        tracks, track_of_row = np.unique(self.horizons * count + self.series, return_inverse=True)
        horizons = np.unique(tracks[np.bincount(track_of_row, self.scored) > 0] // count)
        losses = {forecast: self.mean_losses(forecast, track_of_row) for forecast in forecasts}
        return horizons, {
            forecast: np.exp(group_means(np.log(ratios), tracks // count)[horizons])
            for forecast, ratios in self.relative(track_of_row, losses).items()
        }

    def rows_forecast(self, forecast: Forecast, groups: Ints) -> Ints:
        """How many of each group's scored rows have a value of the forecast's own."""
        return np.bincount(groups, self.scored_for(forecast)).astype(int)

    def coverage(self, forecast: Forecast, groups: Ints) -> Floats:
        """For each group, the percentage of intervals that hold their observation."""
        if forecast.ends is None:
            return np.full(groups.max() + 1, np.nan)
        return 100 * group_means(1 - np.sign(self._misses(*forecast.ends)), groups)

    def interval_score(self, forecast: Forecast, groups: Ints) -> Floats:
        """For each group, the mean interval score of Gneiting and Raftery (2007).

        It is the width plus 2 / alpha times any miss, where alpha is the share that is to miss.
        """
        if forecast.ends is None or self.level is None:
            return np.full(groups.max() + 1, np.nan)
        (lower, upper), alpha = forecast.ends, 1 - self.level / 100
        return group_means(upper - lower + 2 / alpha * self._misses(lower, upper), groups)

    def _misses(self, lower: Floats, upper: Floats) -> Floats:
        """How far outside its interval each observation is. It is NaN without either of them."""
        return np.maximum(np.maximum(lower - self.observed, self.observed - upper), 0)

    def ahead(self) -> Ints:
        """The rows after their series' last observation: series by series, and in time order."""
        rows, last = np.arange(len(self.series)), np.full(len(self.series_names), -1)
        np.maximum.at(last, self.series[self.scored], rows[self.scored])
        ahead = rows[rows > last[self.series]]
        return ahead[np.argsort(self.series[ahead], kind="stable")]


def distinct(names: Sequence[str], taken: Iterable[str], kind: str) -> list[str]:
    """The names, with their kind added to those that are taken.

    >>> distinct(["arima", "boa"], ["boa"], "expert")
    ['arima', 'boa (expert)']
    """
    used = set(taken)
    return [f"{name} ({kind})" if name in used else name for name in names]
