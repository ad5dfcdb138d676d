"""A public table of forecasts, fetched on first use."""

from dataclasses import dataclass

import numpy as np

from lifelong.datasets.published import HOST, fetch
from lifelong.tables.forecasts.rows import ForecastRows

FOLDER = f"{HOST}/Dralliag/opera-python/f79ba56993651a42eff2f6cbff1bc03b5ec9537e/data"
EXPERTS_SHA256 = "165af412cd2c5649e56fe5595fd36fd46cb832aa43ceb3ca8e3063325ab903ca"
TARGETS_SHA256 = "3da6e4a966cf01f0cf096906c5be7d50174cc0ee7b43050084d1d75b54c4396d"


@dataclass(kw_only=True)
class ElectricLoad:
    """112 weeks of French electricity load, from the opera package of Gaillard and Goude.

    The experts are a generalised additive model, an autoregression and a boosted model.
    """

    def size(self) -> int:
        return 112 * 3

    def load(self, quantile: float = 0.5) -> ForecastRows:
        """The experts are the same for any `quantile`."""
        experts = fetch(f"{FOLDER}/experts.csv", EXPERTS_SHA256)
        observed = np.loadtxt(fetch(f"{FOLDER}/targets.csv", TARGETS_SHA256), skiprows=1)
        weeks = np.arange(1, len(observed) + 1)
        return ForecastRows(
            time_column="week",
            time_labels=[str(week) for week in weeks],
            times=weeks.astype(float),
            dated=False,
            target="load",
            observed=observed,
            names=["gam.forecast", "ar.forecast", "gbm.forecast"],
            forecasts=np.loadtxt(experts, delimiter=",", skiprows=1),
            notes=[],
        )
