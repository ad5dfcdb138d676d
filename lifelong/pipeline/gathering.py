"""Gathered results as labelled datasets: joining, writing and reading them."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import xarray as xr
from xarray.backends import NetCDF4DataStore

from lifelong import netcdf
from lifelong.pipeline.stacking import stacked


def stack(files: Sequence[Any], names: Iterable[str], **coordinates: Sequence[Any]) -> xr.Dataset:
    """What `stacked` gives, as a dataset."""
    variables = stacked(files, names, **coordinates)
    return xr.Dataset({name: (axes.split(), values) for name, (axes, values) in variables.items()})


def write_dataset(path: Path, data: xr.Dataset, attributes: Mapping[str, Any]) -> None:
    """Write a gathered file, which appears under its name only when it is complete."""
    with netcdf.create(path, attributes) as file:
        no_fill_values = {name: {"_FillValue": None} for name in data.variables}
        data.dump_to_store(NetCDF4DataStore(file), encoding=no_fill_values)


def read_dataset(path: Path) -> xr.Dataset:
    """A gathered file, as `xarray.load_dataset` gives it."""
    return xr.load_dataset(NetCDF4DataStore(netcdf.open_file(path)))
