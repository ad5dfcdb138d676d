"""Joining the variables of many jobs' files. It needs no xarray, which is slow to import."""

from collections.abc import Iterable, Sequence
from typing import Any

import netCDF4
import numpy as np

from lifelong import netcdf


def stacked(
    files: Any, names: Iterable[str], **coordinates: Sequence[Any]
) -> dict[str, tuple[str, Any]]:
    """The named variables of files, under new outer dimensions in the order of `coordinates`.

    `files` is nested in lists as those dimensions are. A variable that only some files have is NaN
    in the others. The labels of the dimensions are among the variables that are returned.
    """
    paths = np.array(files, dtype=object)
    variables: dict[str, tuple[str, Any]] = {
        axis: (axis, labels) for axis, labels in coordinates.items()
    }
    for place, path in np.ndenumerate(paths):
        with netcdf.open_file(path) as file:
            for name in (name for name in names if name in file.variables):
                inner, values = file[name].dimensions, np.asarray(file[name][...])
                if name not in variables:
                    blank = np.nan if values.dtype.kind == "f" else 0
                    whole = np.full(paths.shape + values.shape, blank, values.dtype)
                    variables[name] = (" ".join([*coordinates, *inner]), whole)
                    variables |= {a: (a, file[a][...]) for a in inner if a in file.variables}
                variables[name][1][place] = values
    return variables


def copy_stacked(target: netCDF4.Dataset, name: str, dimensions: str, files: Sequence[Any]) -> None:
    """Add a variable that may not fit in memory, from one of the nested `files` at a time."""
    variable = target.createVariable(name, float, dimensions.split())
    for place, source in np.ndenumerate(np.array(files, dtype=object)):
        variable[place] = netcdf.read(source, name)[name]
