"""Gather the final value at each point of a sweep."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, TypedDict

import numpy as np
import xarray as xr

from lifelong import netcdf
from lifelong.arrays import Floats
from lifelong.errors import LifelongError, listed
from lifelong.meta.forecast_loss import ForecastLoss
from lifelong.pipeline.gathering import write_dataset
from lifelong.pipeline.joined_losses import column_names, read_joined
from lifelong.pipeline.provenance import Provenance
from lifelong.report.words import spelt


class Point(TypedDict):
    """Each entry's files by seed and, if the loss is wanted, each seed's files of losses."""

    runs: dict[str, list[Path]]
    losses: list[list[Path]]


def run(
    *,
    points: list[Point],
    axes: dict[str, list[Any]],
    quantity: str,
    of_study: bool,
    namings: list[list[str | None]] | None,
    forecast_losses: list[dict[str, Any]],
    gathered: Path,
    seeds: list[int],
    provenance: Provenance,
) -> None:
    """With each point's `namings`, the methods or representations are compared too."""
    names = list(points[0]["runs"])  # A point whose entries are of other kinds has another order.
    columns = _columns(points, namings, names) if namings else []
    axis = "representation" if columns else "method" if of_study else "algorithm"
    coordinates = {
        **{f"setting_{n}": _coordinate(values) for n, values in enumerate(axes.values(), 1)},
        axis: [*columns, *names],
        "seed": seeds,
    }
    found: dict[str, Any] = {}
    if quantity != "loss":
        last = cache(lambda path: _last_value(path, quantity))
        found[quantity] = [[list(map(last, p["runs"][name])) for name in names] for p in points]
    if forecast_losses and points[0]["losses"]:
        found["loss"] = [
            [[_forecast_loss(point, name, ForecastLoss(**loss))] * len(seeds) for name in names]
            for point, loss in zip(points, forecast_losses, strict=True)
        ]
    elif points[0]["losses"]:
        found["loss"] = [_mean_losses(point, names, bool(columns)) for point in points]
    shape = list(map(len, coordinates.values()))
    variables = {name: (list(coordinates), np.reshape(each, shape)) for name, each in found.items()}

    attributes = provenance.attributes()
    if of_study:
        attributes |= _metric_and_split([point["runs"][names[0]][0] for point in points])
    elif forecast_losses:  # Forecasts are combined once for all seeds.
        attributes["same_split"] = 1
    write_dataset(gathered, xr.Dataset(variables, coordinates), attributes)


def _last_value(path: Path, quantity: str) -> float:
    """A quantity is one number, or a curve over the tasks."""
    value = np.ravel(netcdf.read(path, quantity).get(quantity, np.nan))[-1]
    if np.isnan(value):
        raise LifelongError(
            f"The job {path.stem} has no value of `{quantity}`, which does not apply to its data "
            "or its split. Choose another `quantity` for the sweep."
        )
    return value


def _mean_losses(point: Point, algorithms: list[str], with_columns: bool) -> Floats:
    """As (entry, seed). An algorithm's loss on a task is the mean under its weights."""
    by_seed = []
    for seed, paths in enumerate(point["losses"]):
        losses = read_joined(paths, "loss")["loss"]
        weights = (netcdf.read(point["runs"][n][seed], "weight")["weight"] for n in algorithms)
        played = [np.nansum(weight * losses) / len(losses) for weight in weights]
        by_seed.append([*np.nanmean(losses, axis=0), *played] if with_columns else played)
    return np.transpose(by_seed)


def _forecast_loss(point: Point, algorithm: str, judge: ForecastLoss) -> float:
    """Among many series, each one's losses are relative to those of its experts' plain mean."""
    given = netcdf.read(point["losses"][0][0], "observed", "series_scale", "series_of_task")
    forecast = netcdf.read(point["runs"][algorithm][0], "forecast")["forecast"]
    losses = judge.of(forecast - given["observed"], given["observed"])
    scales = given["series_scale"][given["series_of_task"]] if "series_scale" in given else 1
    return float(np.nanmean(losses / scales))


def _columns(
    points: list[Point], namings: list[list[str | None]], algorithms: list[str]
) -> list[str]:
    """A column whose name states the swept value goes by its kind and place."""
    each = [column_names(p["losses"][0], n) for p, n in zip(points, namings, strict=True)]
    if len(counts := sorted(set(map(len, each)))) > 1:
        raise LifelongError(
            f"The sweep's points have {listed(counts)} representations, which cannot be compared. "
            "List some `algorithms`, whose loss is then followed."
        )
    columns = []
    for place, names in enumerate(zip(*each, strict=True)):
        kinds = {name.partition(",")[0] for name in names}
        steady = f"{kinds.pop() if len(kinds) == 1 else 'representation'} ({place + 1})"
        is_own = len(set(names)) == 1 and names[0] not in algorithms
        columns.append(names[0] if is_own else steady)
    return columns


def _metric_and_split(runs: Sequence[Path]) -> dict[str, Any]:
    """From one run of each point of a study."""
    metrics, same_split = set(), False
    for path in runs:
        with netcdf.open_file(path) as file:
            metrics.add(file.metric)
            same_split |= bool(file.same_split)
    if len(metrics) > 1:
        raise LifelongError(
            f"The sweep's points are scored by {listed(sorted(metrics))}, which cannot be "
            "compared. Give the study one `metric`, or make a sweep for each."
        )
    return {"metric": metrics.pop(), "same_split": int(same_split)}


def _coordinate(values: list[Any]) -> list[Any]:
    numeric = all(type(value) in (int, float) for value in values)
    return values if numeric else [spelt(value) for value in values]
