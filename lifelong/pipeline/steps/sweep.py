"""Gather the final value at each point of a sweep."""

from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from lifelong import netcdf
from lifelong.errors import LifelongError, listed
from lifelong.pipeline.gathering import write_dataset
from lifelong.pipeline.provenance import Provenance
from lifelong.report.words import spelt


def run(
    *,
    points: list[dict[str, list[Path]]],
    axes: dict[str, list[Any]],
    quantity: str,
    of_study: bool,
    gathered: Path,
    seeds: list[int],
    provenance: Provenance,
) -> None:
    names = list(points[0])  # A point whose entries are of other kinds has another order.
    files = [path for point in points for name in names for path in point[name]]
    finals = {path: _last_value(path, quantity) for path in set(files)}
    coordinates = {
        **{f"setting_{n}": _coordinate(axis) for n, axis in enumerate(axes.values(), 1)},
        "method" if of_study else "algorithm": names,
        "seed": seeds,
    }
    values = np.reshape([finals[path] for path in files], list(map(len, coordinates.values())))
    data = xr.Dataset({quantity: (list(coordinates), values)}, coordinates)
    attributes = provenance.attributes()
    if of_study:
        found = [_attributes(point[names[0]][0]) for point in points]
        if len(metrics := {each["metric"] for each in found}) > 1:
            raise LifelongError(
                f"The sweep's points are scored by {listed(sorted(metrics))}, which cannot be "
                "compared. Give the study one `metric`, or make a sweep for each."
            )
        attributes["metric"] = metrics.pop()
        attributes["same_split"] = int(any(each["same_split"] for each in found))
    elif len(set(points[0][names[0]])) < len(seeds):  # Forecasts are combined once for all seeds.
        attributes["same_split"] = 1
    write_dataset(gathered, data, attributes)


def _last_value(path: Path, quantity: str) -> float:
    """A quantity is one number, or a curve over the tasks."""
    value = np.ravel(netcdf.read(path, quantity).get(quantity, np.nan))[-1]
    if np.isnan(value):
        raise LifelongError(
            f"The job {path.stem} has no value of `{quantity}`, which does not apply to its data "
            "or its split. Choose another `quantity` for the sweep."
        )
    return value


def _attributes(path: Path) -> dict[str, Any]:
    with netcdf.open_file(path) as file:
        return {name: file.getncattr(name) for name in ("metric", "same_split")}


def _coordinate(values: list[Any]) -> list[Any]:
    numeric = all(type(value) in (int, float) for value in values)
    return values if numeric else [spelt(value) for value in values]
