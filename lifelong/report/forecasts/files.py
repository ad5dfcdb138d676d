"""The columns of a scenario's CSV files that have many rows, by their headings."""

from typing import Any

import numpy as np

from lifelong.report.forecasts.series import Forecasts, distinct


def forecast_columns(forecasts: Forecasts) -> dict[str, Any]:
    """What names each row, its observation, and each algorithm's forecast and interval.

    Rows are in time order or, in a table of many series, in that table's own order.
    """
    result, added = forecasts.result, {}
    for algorithm in forecasts.algorithms:
        added[algorithm.name] = algorithm.values
        if algorithm.half_widths is not None:
            level = f"{forecasts.level:g}"
            added[f"{algorithm.name}-lo-{level}"] = algorithm.values - algorithm.half_widths
            added[f"{algorithm.name}-hi-{level}"] = algorithm.values + algorithm.half_widths
    given = {
        "series_column": np.array(forecasts.series_names, dtype=object)[forecasts.series],
        "time_column": result["time_label"],
        "cutoff_column": result["cutoff_label"] if "cutoff" in result else None,
        "target": forecasts.observed,
    }
    own = {result.attributes[key]: given[key] for key in given if key in result.attributes}
    columns = dict(zip(distinct(list(own), added, "column"), own.values(), strict=True)) | added
    order = np.argsort(result["row_in_table"]) if "row_in_table" in result else slice(None)
    return {heading: values[order] for heading, values in columns.items()}


def series_columns(forecasts: Forecasts) -> dict[str, Any]:
    """Every forecast's scores in each series."""
    series, every = forecasts.series, forecasts.every
    relative = forecasts.relative(series)
    scores = {
        "relative_error": [relative[forecast] for forecast in every],
        "loss": [forecasts.mean_losses(forecast, series) for forecast in every],
        "rmse": [forecasts.rmse(forecast, series) for forecast in every],
        "coverage": [forecasts.coverage(forecast, series) for forecast in every],
        "rows": [forecasts.rows_forecast(forecast, series) for forecast in every],
    }
    heading = forecasts.result.attributes.get("series_column", "series")
    return _long_form(forecasts, heading, forecasts.series_names, scores)


def horizon_columns(forecasts: Forecasts) -> dict[str, Any]:
    """Every forecast's scores at each horizon."""
    horizons, relative = forecasts.relative_by_horizon()
    groups, every = forecasts.horizons, forecasts.every
    scores = {
        "relative_error": [relative[forecast] for forecast in every],
        "coverage": [forecasts.coverage(forecast, groups)[horizons] for forecast in every],
        "rows": [forecasts.rows_forecast(forecast, groups)[horizons] for forecast in every],
    }
    return _long_form(forecasts, "horizon", horizons, scores)


def _long_form(
    forecasts: Forecasts, heading: str, groups: Any, scores: dict[str, Any]
) -> dict[str, Any]:
    """A row for each group and forecast, from `scores` that are each (forecast, group)."""
    columns = {
        "name": [forecast.name for forecast in forecasts.every] * len(groups),
        "kind": [forecast.kind for forecast in forecasts.every] * len(groups),
        **{key: np.transpose(values).ravel() for key, values in scores.items()},
    }
    (heading,) = distinct([heading], columns, "column")
    return {heading: np.repeat(np.array(groups, dtype=object), len(forecasts.every)), **columns}
