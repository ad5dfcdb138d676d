"""The NetCDF files of a results folder, without the start-up cost of xarray."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import netCDF4
import numpy as np

from lifelong.atomic import atomic, writing
from lifelong.errors import LifelongError

FORMAT_VERSION = 1

Variables = Mapping[str, tuple[str, Any]]
"""Values by name, each after its dimensions as one string: `{"loss": ("seed task", array)}`."""

_FOLDERS_IN_MEMORY: dict[Path, dict[Path, memoryview]] = {}


@contextmanager
def in_memory(folder: Path) -> Iterator[dict[Path, memoryview]]:
    """Within this, the files of `folder` are kept in the yielded dict, and never reach the disk."""
    try:
        yield _FOLDERS_IN_MEMORY.setdefault(folder, {})
    finally:
        del _FOLDERS_IN_MEMORY[folder]


def _memory_for(path: Path) -> dict[Path, memoryview] | None:
    holders = (files for top, files in _FOLDERS_IN_MEMORY.items() if Path(path).is_relative_to(top))
    return next(holders, None)


@contextmanager
def _new_file(path: Path) -> Iterator[netCDF4.Dataset]:
    if (memory := _memory_for(path)) is None:
        with atomic(path) as partial, netCDF4.Dataset(partial, "w") as file:
            yield file
        return
    file = netCDF4.Dataset(path, "w", memory=1)
    try:
        yield file
    finally:
        memory[Path(path)] = file.close()


@contextmanager
def spool_for(path: Path) -> Iterator[Any]:
    """A nameless binary file, where `path` will be, for values that wait to be written there."""
    if _memory_for(path) is not None:
        yield BytesIO()
        return
    with writing(path), TemporaryFile(dir=path.parent) as spool:
        yield spool


@contextmanager
def create(path: Path, attributes: Mapping[str, Any]) -> Iterator[netCDF4.Dataset]:
    """Open a new file, which appears under its name only when complete."""
    with _new_file(path) as file:
        file.set_fill_off()
        file.setncatts({"format_version": FORMAT_VERSION, **attributes})
        yield file


def put(file: netCDF4.Dataset, variables: Variables) -> None:
    """Add whole variables, and any dimension that they are the first to use.

    All are defined before any is written, since each change between the two flushes the file.
    """
    contents = {}
    for name, (dimensions, values) in variables.items():
        array = np.asarray(values)
        for dimension, length in zip(dimensions.split(), array.shape, strict=True):
            if dimension not in file.dimensions:
                file.createDimension(dimension, length)
        is_text = array.dtype.kind in "OU"
        file.createVariable(name, str if is_text else array.dtype, dimensions.split())
        contents[name] = array.astype(object) if is_text else array
    for name, array in contents.items():
        file.variables[name][...] = array


def write(path: Path, variables: Variables, attributes: Mapping[str, Any]) -> None:
    """Write a file that fits in memory."""
    with create(path, attributes) as file:
        put(file, variables)


def open_file(path: Path) -> netCDF4.Dataset:
    """Open a file that the workflow wrote."""
    memory: Any = (_memory_for(path) or {}).get(Path(path))
    try:
        file = netCDF4.Dataset(path, memory=memory)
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
