"""The keys of a scenario that combines forecasts."""

from pathlib import Path
from typing import Annotated, Any, get_args

from pydantic import Field

from lifelong.config.datasets import Dataset, resolve_source
from lifelong.config.kinds import Role
from lifelong.config.sections import Section, unknown, validate
from lifelong.datasets.electric_load import ElectricLoad
from lifelong.datasets.table import ForecastTable
from lifelong.errors import LifelongError
from lifelong.meta.forecast_loss import ForecastLoss, LossName

FORECASTS = Role({"table": ForecastTable, "electric_load": ElectricLoad})


class _Quantile(Section):
    quantile: Annotated[float, Field(gt=0, lt=1)] = ForecastLoss.quantile


def resolve_forecasts(name: str, given: str | dict[str, Any], key: str, folder: Path) -> Dataset:
    """Text alone is the name of a published table or, if it has a suffix, a path."""
    entry = {"path" if "." in given else "kind": given} if isinstance(given, str) else given
    return resolve_source(FORECASTS, name, entry, "table", key, folder)


def resolve_forecast_loss(given: Any, key: str) -> ForecastLoss:
    if isinstance(given, dict):
        if set(given) != {"pinball"} or not isinstance(given["pinball"], dict | None):
            raise LifelongError(
                f"{key}: expected the name of a loss, or {{pinball: {{quantile: 0.9}}}}; "
                f"found {given}"
            )
        pinball = validate(_Quantile, given["pinball"], key, "pinball")
        return ForecastLoss("pinball", pinball.quantile)
    if given not in (None, *get_args(LossName)):
        raise LifelongError(f"{key}: {unknown('loss', given, get_args(LossName))}")
    return ForecastLoss(given or "square")
