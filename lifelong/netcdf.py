"""The NetCDF files of a results folder, without the start-up cost of xarray."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import netCDF4
import numpy as np

from lifelong.atomic import atomic
from lifelong.errors import LifelongError

FORMAT_VERSION = 1

Variables = Mapping[str, tuple[str, Any]]
"""Values by name, each after its dimensions as one string: `{"loss": ("seed task", array)}`."""


@contextmanager
def create(path: Path, attributes: Mapping[str, Any]) -> Iterator[netCDF4.Dataset]:
    """Open a new file, which appears under its name only when complete."""
    with atomic(path) as partial, netCDF4.Dataset(partial, "w") as file:
        file.set_fill_off()
        file.setncatts({"format_version": FORMAT_VERSION, **attributes})
        yield file


def put(file: netCDF4.Dataset, variables: Variables) -> None:
    """Add whole variables, and any dimension that they are the first to use."""
    for name, (dimensions, values) in variables.items():
        array = np.asarray(values)
        for dimension, length in zip(dimensions.split(), array.shape, strict=True):
            if dimension not in file.dimensions:
                file.createDimension(dimension, length)
        is_text = array.dtype.kind in "OU"
        variable = file.createVariable(name, str if is_text else array.dtype, dimensions.split())
        variable[...] = array.astype(object) if is_text else array


def write(path: Path, variables: Variables, attributes: Mapping[str, Any]) -> None:
    """Write a file that fits in memory."""
    with create(path, attributes) as file:
        put(file, variables)


def open_file(path: Path) -> netCDF4.Dataset:
    """Open a file that the workflow wrote."""
    try:
        file = netCDF4.Dataset(path)
    except OSError as error:
        raise LifelongError(
            f"{path} is missing, truncated or damaged ({error.strerror}). "
            "Run again, and it will be recomputed."
        ) from error
    file.set_auto_mask(False)
    return file


def read(path: Path, *names: str) -> dict[str, Any]:
    """Those of the named variables that the file has."""
    with open_file(path) as file:
        return {name: file[name][...] for name in names if name in file.variables}


def read_notes(path: Path) -> list[str]:
    """What a job had to tell the user about its input, such as rows that it dropped."""
    with open_file(path) as file:
        return list(json.loads(getattr(file, "notes", "[]")))
