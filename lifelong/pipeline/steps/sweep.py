"""Gather the final value at each point of a sweep."""

from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from lifelong import netcdf
from lifelong.pipeline.gathering import write_dataset
from lifelong.pipeline.provenance import Provenance
from lifelong.pipeline.steps.study import share_one_split
from lifelong.report.result import Result
from lifelong.report.words import spelt


def run(
    *,
    points: list[dict[str, list[Path]]],
    axes: dict[str, list[Any]],
    quantity: str,
    gathered: Path,
    seeds: list[int],
    provenance: Provenance,
) -> None:
    names = list(points[0])  # A point whose entries are of other kinds has another order.
    files = [path for point in points for name in names for path in point[name]]
    finals = {path: netcdf.read(path, quantity)[quantity].ravel()[-1] for path in set(files)}
    coordinates = {
        **{f"setting_{n}": _coordinate(axis) for n, axis in enumerate(axes.values(), 1)},
        "method" if quantity == "score" else "algorithm": names,
        "seed": seeds,
    }
    values = np.reshape([finals[path] for path in files], list(map(len, coordinates.values())))
    data = xr.Dataset({quantity: (list(coordinates), values)}, coordinates)
    attributes = provenance.attributes()
    if quantity == "score":
        attributes["metric"] = Result(files[0]).attributes["metric"]
        attributes["same_split"] = int(any(share_one_split(point[names[0]]) for point in points))
    elif len(set(points[0][names[0]])) < len(seeds):  # Forecasts are combined once for all seeds.
        attributes["same_split"] = 1
    write_dataset(gathered, data, attributes)


def _coordinate(values: list[Any]) -> list[Any]:
    numeric = all(type(value) in (int, float) for value in values)
    return values if numeric else [spelt(value) for value in values]
