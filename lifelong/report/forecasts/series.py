"""Every forecast of a gathered scenario: the algorithms', the experts' and two fixed mixes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from lifelong.arrays import Floats, Ints
from lifelong.forecasting.best_mix import mix
from lifelong.forecasting.relative import mean_losses, relative_errors
from lifelong.meta.forecast_loss import ForecastLoss
from lifelong.report.result import Result


@dataclass(eq=False)
class Forecast:
    """A value for each row, NaN where an expert is absent. `name` is its key in files."""

    name: str
    label: str
    kind: Literal["algorithm", "expert", "baseline", "oracle"]
    values: Floats
    half_widths: Floats | None = None


def is_forecast(result: Result) -> bool:
    return "observed" in result


class Forecasts:
    """Rows are in time order, and only those with an observation are `scored`.

    Every forecast is scored on all of those: the plain mean stands in for an absent expert.
    """

    def __init__(self, result: Result) -> None:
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
                result.part("half_width", k, 0) if self.level else None,
            )
            for k, name in enumerate(result.entries)
        ]
        table, names = result["expert_forecast"], list(result["representation"])
        self.convex_weights = result["convex_weight"]
        plain, convex = mix(np.ones(len(names)), table), mix(self.convex_weights, table)
        self.uniform = Forecast("uniform", "Plain mean", "baseline", plain)
        self.best_convex = Forecast("best_convex", "Best convex mix", "oracle", convex)
        self.experts = [Forecast(n, n, "expert", v) for n, v in zip(names, table.T, strict=True)]
        self.every = [*self.algorithms, self.uniform, self.best_convex, *self.experts]
        for k, forecast in enumerate(self.every):
            taken = (other.name for other in self.every[:k])
            (forecast.name,) = distinct([forecast.name], taken, forecast.kind)

    @property
    def loss_words(self) -> str:
        at = f" at quantile {self.loss.quantile:g}" if self.loss.name == "pinball" else ""
        return f"{self.loss.name} loss{at}"

    @property
    def error_words(self) -> str:
        """What a relative error is the ratio of."""
        return "RMSE" if self.loss.name == "square" else f"mean {self.loss_words}"

    @property
    def shown_unit(self) -> tuple[float, str]:
        """What a loss is multiplied by for readers, and the words that say so in a heading."""
        return (100, " (%)") if self.loss.name == "percentage" else (1, "")

    def filled(self, forecast: Forecast) -> Floats:
        return np.where(np.isnan(forecast.values), self.uniform.values, forecast.values)

    def losses(self, forecast: Forecast) -> Floats:
        """On each scored row."""
        return self.loss.of(self.filled(forecast) - self.observed, self.observed)[self.scored]

    def mean_losses(self, forecast: Forecast, groups: Ints) -> Floats:
        return mean_losses(self.filled(forecast), self.observed, groups, self.loss)

    def rmse(self, forecast: Forecast, groups: Ints) -> Floats:
        return np.sqrt(mean_losses(self.filled(forecast), self.observed, groups, ForecastLoss()))

    def relative(self, groups: Ints) -> dict[Forecast, Floats]:
        """Each forecast's error in each group of rows, as a ratio to that of the plain mean."""
        means = {forecast: self.mean_losses(forecast, groups) for forecast in self.every}
        return {f: relative_errors(means[f], means[self.uniform], self.loss) for f in self.every}

    def relative_by_horizon(self) -> tuple[Ints, dict[Forecast, Floats]]:
        """The scored horizons, and at each the geometric mean over series of `relative`."""
        count = len(self.series_names)
        tracks, track_of_row = np.unique(self.horizons * count + self.series, return_inverse=True)
        scored = np.bincount(track_of_row, self.scored) > 0
        horizons, places, sizes = np.unique(
            tracks[scored] // count, return_inverse=True, return_counts=True
        )
        return horizons, {
            forecast: np.exp(np.bincount(places, np.log(ratios[scored])) / sizes)
            for forecast, ratios in self.relative(track_of_row).items()
        }

    def rows_forecast(self, forecast: Forecast, groups: Ints) -> Ints:
        """How many of each group's scored rows have a value of the forecast's own."""
        return np.bincount(groups, self.scored & ~np.isnan(forecast.values)).astype(int)

    def coverage(self, forecast: Forecast, groups: Ints) -> Floats:
        """For each group, the percentage of intervals that hold their observation."""
        widths = np.nan if forecast.half_widths is None else forecast.half_widths
        room = widths - np.abs(forecast.values - self.observed)
        with np.errstate(invalid="ignore"):
            return 100 * np.bincount(groups, room >= 0) / np.bincount(groups, ~np.isnan(room))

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
