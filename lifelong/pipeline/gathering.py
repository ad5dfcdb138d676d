"""Joining the files of many jobs into one labelled dataset."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import xarray as xr
from xarray.backends import NetCDF4DataStore

from lifelong import netcdf


def stack(files: Sequence[Any], names: Iterable[str], **coordinates: Sequence[Any]) -> xr.Dataset:
    """The named variables of files, under new outer dimensions in the order of `coordinates`.

    `files` is nested in lists as those dimensions are. A variable that only some files have is NaN
    in the others. Files are read with netCDF4, which opens one five times as fast as xarray does.
    """
    paths, labels = np.array(files, dtype=object), dict(coordinates)
    variables: dict[str, tuple[list[str], Any]] = {}
    for place, path in np.ndenumerate(paths):
        with netcdf.open_file(path) as file:
            for name in (name for name in names if name in file.variables):
                inner, values = file[name].dimensions, np.asarray(file[name][...])
                if name not in variables:
                    blank = np.nan if values.dtype.kind == "f" else 0
                    whole = np.full(paths.shape + values.shape, blank, values.dtype)
                    variables[name] = ([*coordinates, *inner], whole)
                    labels |= {axis: file[axis][...] for axis in inner if axis in file.variables}
                variables[name][1][place] = values
    return xr.Dataset(variables, labels)


class Large(NamedTuple):
    """A variable that may not fit in memory, so that it is copied from one file at a time."""

    name: str
    dimensions: list[str]
    files: Sequence[Any]


def write_dataset(
    path: Path, data: xr.Dataset, attributes: Mapping[str, Any], large: Iterable[Large] = ()
) -> None:
    """Write a gathered file, which appears under its name only when it is complete."""
    with netcdf.create(path, attributes) as file:
        no_fill_values = {name: {"_FillValue": None} for name in data.variables}
        data.dump_to_store(NetCDF4DataStore(file), encoding=no_fill_values)
        for name, dimensions, files in large:
            variable = file.createVariable(name, float, dimensions)
            for place, source in np.ndenumerate(np.array(files, dtype=object)):
                variable[place] = netcdf.read(source, name)[name]


def read_dataset(path: Path) -> xr.Dataset:
    """A gathered file, as `xarray.load_dataset` gives it."""
    return xr.load_dataset(NetCDF4DataStore(netcdf.open_file(path)))
