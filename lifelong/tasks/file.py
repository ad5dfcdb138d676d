"""A stream as a NetCDF file: a CF contiguous ragged array, written and read in blocks."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from lifelong import netcdf
from lifelong.tasks.stream import Stream, Tasks

FLAGS = ("classification", "standardize", "intercept")


def write_tasks(
    path: Path,
    stream: Stream,
    attributes: Mapping[str, Any],
    progress: Callable[[list[Any]], Iterable[Any]] = iter,
) -> None:
    flags = {flag: int(getattr(stream, flag)) for flag in FLAGS}
    with netcdf.create(path, {**attributes, **flags, "notes": json.dumps(stream.notes)}) as file:
        netcdf.put(
            file,
            {
                "task": ("task", np.arange(1, len(stream.names) + 1)),
                "task_name": ("task", stream.names),
                "row_size": ("task", stream.sizes),
                "feature": ("feature", stream.feature_names),
            },
        )
        file["row_size"].sample_dimension = "sample"
        file.createDimension("sample", int(stream.sizes.sum()))
        x = file.createVariable(
            "x", "f4" if stream.single_precision else "f8", ("sample", "feature")
        )
        y = file.createVariable("y", "f8", ("sample",))
        written = 0
        for span in progress(stream.spans()):
            block = stream.read(*span)
            rows = slice(written, written + len(block.targets))
            x[rows], y[rows], written = block.features, block.targets, rows.stop


@contextmanager
def open_tasks(path: Path) -> Iterator[Stream]:
    with netcdf.open_file(path) as file:
        sizes = file["row_size"][:]
        bounds = np.concatenate([[0], np.cumsum(sizes)])

        def read(start: int, stop: int) -> Tasks:
            rows = slice(bounds[start], bounds[stop])
            features = file["x"][rows].astype(float, copy=False)
            return Tasks(features, file["y"][rows], sizes[start:stop], start)

        yield Stream(
            names=list(file["task_name"][:]),
            sizes=sizes,
            feature_names=list(file["feature"][:]),
            read=read,
            classification=bool(file.classification),
            standardize=bool(file.standardize),
            intercept=bool(file.intercept),
            notes=json.loads(file.notes),
        )
