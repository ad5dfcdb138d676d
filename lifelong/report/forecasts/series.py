"""Every forecast of a gathered scenario: the algorithms', the experts' and two fixed mixes."""

from typing import Literal, NamedTuple

import numpy as np

from lifelong.arrays import Floats
from lifelong.meta.best_mix import mix
from lifelong.meta.forecast_loss import ForecastLoss
from lifelong.report.result import Result


class Series(NamedTuple):
    """One forecast for each row, NaN where an expert is absent. `name` is its key in files."""

    name: str
    label: str
    kind: Literal["algorithm", "expert", "oracle"]
    values: Floats


def is_forecast(result: Result) -> bool:
    return "observed" in result


class Forecasts:
    """Only the rows with an observation are `scored`. Those from `first_ahead` on have none."""

    def __init__(self, result: Result) -> None:
        self.result = result
        self.target: str = result.attributes["target"]
        self.time_column: str = result.attributes["time_column"]
        self.loss = ForecastLoss(**result.settings["loss"])
        observed = result["observed"]
        self.rows, self.scored = len(observed), np.flatnonzero(~np.isnan(observed))
        self.observed, self.first_ahead = observed[self.scored], int(self.scored[-1]) + 1

        self.algorithms = [
            Series(name, result.label(name), "algorithm", values)
            for name, values in zip(result.entries, result["forecast"][:, 0], strict=True)
        ]
        table, names = result["expert_forecast"], list(result["representation"])
        self.experts = [
            Series(name, name, "expert", values)
            for name, values in zip(names, table.T, strict=True)
        ]
        self.convex_weights = result["convex_weight"]
        self.uniform = Series("uniform", "Uniform mix", "oracle", mix(np.ones(len(names)), table))
        self.best_convex = Series(
            "best_convex", "Best convex mix", "oracle", mix(self.convex_weights, table)
        )

    @property
    def loss_words(self) -> str:
        at = f" at quantile {self.loss.quantile:g}" if self.loss.name == "pinball" else ""
        return f"{self.loss.name} loss{at}"

    def errors(self, series: Series) -> Floats:
        return series.values[self.scored] - self.observed

    def losses(self, series: Series) -> Floats:
        return self.loss.of(self.errors(series), self.observed)

    def best_algorithm(self) -> Series:
        return min(self.algorithms, key=lambda series: self.losses(series).mean())

    def best_expert(self) -> Series:
        """The one that does best against the uniform mix, on the rows where it is present.

        An expert that is present far less often than another could win by luck, and is left out.
        """
        uniform = self.losses(self.uniform)
        excess = [self.losses(expert) - uniform for expert in self.experts]
        rows = np.array([np.count_nonzero(~np.isnan(each)) for each in excess])
        often_present = np.flatnonzero(2 * rows >= rows.max())
        return self.experts[min(often_present, key=lambda k: np.nanmean(excess[k]))]
