"""The columns of a scenario's CSV files that have many rows, by their headings."""

import json
from typing import Any

import numpy as np

from lifelong.forecasting.scores import Scores, distinct
from lifelong.tables.task_labels import parts_of


def forecast_columns(forecasts: Scores) -> dict[str, Any]:
    """What names each row, its observation, and each algorithm's forecast and interval.

    Rows are in time order or, in a table of many series, in that table's own order.
    """
    result, added = forecasts.result, {}
    for algorithm in forecasts.algorithms:
        added[algorithm.name] = algorithm.values
        if algorithm.ends is not None:
            level = f"{forecasts.level:g}"
            added[f"{algorithm.name}-lo-{level}"] = algorithm.ends[0]
            added[f"{algorithm.name}-hi-{level}"] = algorithm.ends[1]
    own = {}
    if "series_column" in result.attributes:
        own = {name: labels[forecasts.series] for name, labels in _series_labels(forecasts).items()}
    for role in ("time", "cutoff", "horizon"):
        if f"{role}_label" in result:
            own[result.attributes[f"{role}_column"]] = result[f"{role}_label"]
    own[result.attributes["target"]] = forecasts.observed
    columns = dict(zip(distinct(list(own), added, "column"), own.values(), strict=True)) | added
    order = np.argsort(result["row_in_table"]) if "row_in_table" in result else slice(None)
    return {heading: values[order] for heading, values in columns.items()}


def series_columns(forecasts: Scores) -> dict[str, Any]:
    """Every forecast's scores in each series."""
    series, every = forecasts.series, forecasts.every
    losses = {forecast: forecasts.mean_losses(forecast, series) for forecast in every}
    relative = forecasts.relative(series, losses)
    scores = {
        "relative_error": [relative[forecast] for forecast in every],
        "loss": list(losses.values()),
        "rmse": [forecasts.rmse(forecast, series) for forecast in every],
        "coverage": [forecasts.coverage(forecast, series) for forecast in every],
        "rows": [forecasts.rows_forecast(forecast, series) for forecast in every],
        "interval_score": [forecasts.interval_score(forecast, series) for forecast in every],
    }
    return _long_form(forecasts, _series_labels(forecasts), scores)


def horizon_columns(forecasts: Scores) -> dict[str, Any]:
    """Every forecast's scores at each horizon."""
    horizons, relative = forecasts.relative_by_horizon(forecasts.every)
    groups, every = forecasts.horizons, forecasts.every
    scores = {
        "relative_error": [relative[forecast] for forecast in every],
        "coverage": [forecasts.coverage(forecast, groups)[horizons] for forecast in every],
        "rows": [forecasts.rows_forecast(forecast, groups)[horizons] for forecast in every],
        "interval_score": [forecasts.interval_score(each, groups)[horizons] for each in every],
    }
    return _long_form(forecasts, {"horizon": horizons}, scores)


def _series_labels(forecasts: Scores) -> dict[str, Any]:
    """Each series' label in each of the columns that name it, so that files join with the table."""
    attributes, names = forecasts.result.attributes, forecasts.series_names
    if "series_columns" not in attributes:
        return {attributes.get("series_column", "series"): np.array(names, dtype=object)}
    parts = np.array([parts_of(name) for name in names], dtype=object)
    return dict(zip(json.loads(attributes["series_columns"]), parts.T, strict=True))


def _long_form(forecasts: Scores, groups: dict[str, Any], scores: dict[str, Any]) -> dict[str, Any]:
    """A row for each group and forecast, from `scores` that are each (forecast, group).

    `groups` has the columns that label the groups.
    """
    count = len(next(iter(groups.values())))
    columns = {
        "name": [forecast.name for forecast in forecasts.every] * count,
        "kind": [forecast.kind for forecast in forecasts.every] * count,
        **{key: np.transpose(values).ravel() for key, values in scores.items()},
    }
    labels = [np.repeat(np.array(each, object), len(forecasts.every)) for each in groups.values()]
    return dict(zip(distinct(list(groups), columns, "column"), labels, strict=True)) | columns
