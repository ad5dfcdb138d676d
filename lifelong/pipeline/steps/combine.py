"""Combine a table's forecasts with one meta-algorithm."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from lifelong import netcdf
from lifelong.config.component import Component
from lifelong.forecasting.combining import combine_table
from lifelong.forecasting.schedule import Schedule
from lifelong.meta.forecast_loss import ForecastLoss
from lifelong.meta.regret import regret_of
from lifelong.parameters import build
from lifelong.pipeline.provenance import Provenance
from lifelong.progress import Progress

GIVEN = (
    "task", "representation", "time", "cutoff", "series_of_task", "series_scale",
    "expert_forecast", "observed", "loss",
)  # fmt: skip


def run(
    *,
    losses: Path,
    algorithm: Component,
    loss: dict[str, Any],
    gradient: bool,
    delay: int,
    level: float | None,
    draws: int | None,
    output: Path,
    seed: int,
    provenance: Provenance,
    progress: Progress,
) -> None:
    given = netcdf.read(losses, *GIVEN)
    table, observed, judge = given["expert_forecast"], given["observed"], ForecastLoss(**loss)
    series = given.get("series_of_task", np.zeros(len(table), int))
    schedule = Schedule.of(series, given["time"], given.get("cutoff"), delay)
    make = partial(build, algorithm.factory, table.shape[1], if_declared={"loss_bound": None})
    combined = combine_table(
        partial(make, **algorithm.arguments),
        table,
        observed,
        schedule,
        judge,
        gradient=gradient,
        seed=seed,
        draws=draws,
        progress=progress,
    )
    errors, scales = combined.forecast - observed, given.get("series_scale", np.ones(1))[series]
    suffered = np.nan_to_num(judge.of(errors, observed))
    regret = regret_of(suffered / scales, given["loss"] / scales[:, None])
    variables = {
        "task": ("task", given["task"]),
        "representation": ("representation", given["representation"]),
        "weight": ("task representation", combined.weights),
        "forecast": ("task", combined.forecast),
        "meta_regret": ("task", regret),
        "realised_regret": ("task", regret),  # No expert is drawn: the mix itself is played.
        "draws": ("", combined.draws),
    }
    if level:
        from lifelong.forecasting.intervals import half_widths  # numba is slow to import

        variables["half_width"] = ("task", half_widths(errors, schedule, level / 100))
    netcdf.write(output, variables, provenance.attributes(combined.notes))
