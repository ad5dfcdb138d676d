"""Combine a table's forecasts with one meta-algorithm."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from lifelong import netcdf
from lifelong.arrays import Floats, Ints
from lifelong.config.component import Component
from lifelong.forecasting.combining import combine_table
from lifelong.forecasting.guarding import OBSERVATION, GuardedTable
from lifelong.forecasting.intervals import interval_ends
from lifelong.forecasting.schedule import Schedule
from lifelong.meta.forecast_loss import ForecastLoss
from lifelong.meta.regret import regret_of
from lifelong.parameters import build
from lifelong.pipeline.provenance import Provenance
from lifelong.progress import Progress

GIVEN = (
    "task", "representation", "time", "cutoff", "horizon", "series_of_task", "series_scale",
    "expert_forecast", "observed", "loss",
)  # fmt: skip
MOST_NAMED_SLIPS = 10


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
    schedule = Schedule.of(series, given["time"], given.get("cutoff"), delay, given.get("horizon"))
    make = partial(build, algorithm.factory, if_declared={"loss_bound": None})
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
        "rows_informed": ("", combined.rows_informed),
    }
    if level:
        lower, upper = interval_ends(combined.forecast, combined.table, schedule, level / 100)
        variables |= {
            "lower": ("task", lower),
            "upper": ("task", upper),
            "half_width": ("task", (upper - lower) / 2),
        }
    notes = _name_slips(combined.table, losses, series, given["time"]) + combined.notes
    netcdf.write(output, variables, provenance.attributes(notes))


def _name_slips(table: GuardedTable, losses: Path, series: Ints, times: Floats) -> list[str]:
    """A note on the cells that the guard left out as slips, if there are any."""
    cells: dict[tuple[Any, ...], tuple[int, int]] = {}
    for row, expert in zip(*table.slips(series), strict=True):
        # An observation stands in one row for each horizon, and is named once.
        key = (series[row], times[row]) if expert == OBSERVATION else (row,)
        cells.setdefault(key, (int(row), int(expert)))
    if not cells:
        return []
    with netcdf.open_file(losses) as file:
        worst = list(cells.values())[:MOST_NAMED_SLIPS]
        named = "; ".join(_slip_in_words(table, file, row, expert) for row, expert in worst)
    if len(cells) == 1:
        return [
            f"One value is far from the rest of its row, and may be a slip: {named}. It is neither "
            "combined nor learned from, but the scores use it as given."
        ]
    which = "They are" if len(cells) <= MOST_NAMED_SLIPS else f"The farthest {MOST_NAMED_SLIPS} are"
    return [
        f"{len(cells):,} values are far from the rest of their rows, and may be slips. They are "
        f"neither combined nor learned from, but the scores use them as given. {which}: {named}."
    ]


def _slip_in_words(table: GuardedTable, file: Any, row: int, expert: int) -> str:
    if expert == OBSERVATION:
        column, value = file.target, table.observed[row]
    else:
        column, value = file["representation"][expert], table.forecasts[row, expert]
    words = f"{column!r} is {value:,.10g} at {file.time_column} {file['time_label'][row]}"
    if "series" in file.variables:
        words += f" in {file['series'][int(file['series_of_task'][row])]!r}"
    if "row_in_table" in file.variables:
        words += f" (row {int(file['row_in_table'][row])})"
    return words
