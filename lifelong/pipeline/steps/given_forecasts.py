"""Read a table of forecasts, with each expert's losses and the best convex mix."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from lifelong import netcdf
from lifelong.arrays import Floats, Ints
from lifelong.config.component import Component
from lifelong.errors import LifelongError
from lifelong.forecasting.best_mix import best_convex_weights, mix
from lifelong.forecasting.relative import mean_losses
from lifelong.meta.forecast_loss import ForecastLoss
from lifelong.pipeline.provenance import Provenance
from lifelong.tables.forecasts.rows import ForecastRows
from lifelong.tables.spelling import joined_name


def run(
    *, forecasts: Component, loss: dict[str, Any], output: Path, provenance: Provenance
) -> None:
    judge = ForecastLoss(**loss)
    quantile = judge.quantile if judge.name == "pinball" else 0.5
    rows: ForecastRows = forecasts.factory(**forecasts.arguments).load(quantile)
    observed = rows.observed[:, None]
    if judge.name == "percentage":
        _refuse_zeros(rows)
    series = rows.series.of_row if rows.series else np.zeros(len(observed), int)
    scales = _scales(rows, series, judge)
    variables = {
        "task": ("task", np.arange(1, len(observed) + 1)),
        "representation": ("representation", rows.names),
        "time": ("task", rows.times),
        "time_label": ("task", np.array(rows.time_labels, dtype=object)),
        "observed": ("task", rows.observed),
        "expert_forecast": ("task representation", rows.forecasts),
        "loss": ("task representation", judge.of(rows.forecasts - observed, observed)),
        "convex_weight": ("representation", _best_mix(rows, scales[series], judge)),
    }
    columns = {"target": rows.target, "time_column": rows.time_column, "dated": int(rows.dated)}
    if rows.series:
        columns["series_column"] = joined_name(rows.series.names)
        if len(rows.series.names) > 1:
            columns["series_columns"] = json.dumps(rows.series.names)
        variables |= {
            "series": ("series", np.array(rows.series.labels, dtype=object)),
            "series_scale": ("series", scales),
            "series_of_task": ("task", series),
            "row_in_table": ("task", rows.series.row_in_table),
        }
    if rows.lead:
        columns[rows.lead.key] = rows.lead.name
        label = "cutoff_label" if rows.lead.key == "cutoff_column" else "horizon_label"
        variables |= {
            label: ("task", np.array(rows.lead.labels, dtype=object)),
            "cutoff": ("task", rows.lead.cutoffs),
            "horizon": ("task", rows.lead.horizons),
        }
    netcdf.write(output, variables, provenance.attributes(rows.notes) | columns)


def _scales(rows: ForecastRows, series: Ints, judge: ForecastLoss) -> Floats:
    """What each series' losses are divided by when they are added to those of the others.

    It is the plain mean's mean loss, and so serves scores alone: no algorithm is shown it.
    """
    if not series.any():
        return np.ones(1)
    plain_mean = mix(np.ones(len(rows.names)), rows.forecasts)
    losses = mean_losses(plain_mean, rows.observed, series, judge)
    return np.where(losses > 0, losses, np.inf)


def _best_mix(rows: ForecastRows, scales: Floats, judge: ForecastLoss) -> Floats:
    scored = ~np.isnan(rows.observed)
    observed, units = rows.observed[scored, None], judge.in_units(scales[scored, None])
    rescaled = observed + (rows.forecasts[scored] - observed) / units
    return best_convex_weights(rescaled, observed[:, 0], judge)


def _refuse_zeros(rows: ForecastRows) -> None:
    if (is_zero := rows.observed == 0).any():
        row = is_zero.argmax()
        of = f" of {rows.series.labels[rows.series.of_row[row]]!r}" if rows.series else ""
        raise LifelongError(
            f"`loss: percentage` divides by the observation, and {rows.target!r}{of} is 0 at "
            f"{rows.time_column} {rows.time_labels[row]}. Use `loss: absolute`, or leave that "
            "cell empty."
        )
