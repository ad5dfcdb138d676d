"""A stream as a NetCDF file, written and read in blocks.

The tasks' rows lie end to end, and `row_size` counts each task's rows. That is the layout of CF's
contiguous ragged arrays, though the file does not follow the CF conventions as a whole.
"""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from lifelong import netcdf
from lifelong.likelihoods import USUAL
from lifelong.tables.schema import Schema
from lifelong.tasks.stream import Stream, Tasks

FLAGS = ("standardize", "intercept", "ordered", "incomplete", "has_raw_units")
OPTIONAL = {
    "times": ("time", "sample"),
    "text_of_row": ("text_of_row", "sample"),
    "exposure": ("exposure", "sample"),
    "row_in_table": ("row_in_table", "sample"),
    "is_test": ("is_test", "sample"),
    "class_names": ("class_name", "class"),
    "agent_of_task": ("agent_of_task", "task"),
    "texts": ("texts", "text"),
    "agent_names": ("agent_name", "agent"),
    "feature_columns": ("feature_column", "feature"),
    "coded": ("coded", "coded_feature"),
}
"""The fields that only some streams have, each with its variable and that variable's dimension."""


def write_tasks(
    path: Path,
    stream: Stream,
    attributes: Mapping[str, Any],
    progress: Callable[[list[Any]], Iterable[Any]] = iter,
) -> None:
    flags = {flag: int(getattr(stream, flag)) for flag in FLAGS}
    flags["classification"] = int(stream.likelihood == "bernoulli")  # all that earlier files have
    described: dict[str, Any] = {"likelihood": stream.likelihood, "notes": json.dumps(stream.notes)}
    if stream.target_unit:
        described["target_unit"] = stream.target_unit
    if stream.schema:
        described["schema"] = stream.schema.to_json()
    with netcdf.create(path, {**attributes, **flags, **described}) as file:
        netcdf.put(
            file,
            {
                "task": ("task", np.arange(1, len(stream.names) + 1)),
                "task_name": ("task", stream.names),
                "row_size": ("task", stream.sizes),
                "feature": ("feature", np.array(stream.feature_names, dtype=object)),
            },
        )
        file["row_size"].sample_dimension = "sample"
        file.createDimension("sample", int(stream.sizes.sum()))
        for name, (variable, dimension) in OPTIONAL.items():
            if (values := getattr(stream, name)) is not None and len(values):
                netcdf.put(file, {variable: (dimension, values)})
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
def open_tasks(path: Path, *, as_stored: bool = False) -> Iterator[Stream]:
    """With `as_stored`, features that are kept in single precision are not converted to double."""
    with netcdf.open_file(path) as file:
        sizes = file["row_size"][:]
        bounds = np.concatenate([[0], np.cumsum(sizes)])

        def read(start: int, stop: int) -> Tasks:
            rows = slice(bounds[start], bounds[stop])
            features = file["x"][rows] if as_stored else file["x"][rows].astype(float, copy=False)
            return Tasks(features, file["y"][rows], sizes[start:stop], start)

        fields: dict[str, Any] = {f: bool(getattr(file, f)) for f in FLAGS if f in file.ncattrs()}
        for name, (variable, dimension) in OPTIONAL.items():
            if variable in file.variables:
                values = file[variable][:]
                fields[name] = values if dimension in ("sample", "task") else values.tolist()
        yield Stream(
            names=list(file["task_name"][:]),
            sizes=sizes,
            feature_names=list(file["feature"][:]),
            read=read,
            likelihood=getattr(file, "likelihood", USUAL[file.classification]),
            single_precision=file["x"].dtype == "f4",
            notes=json.loads(file.notes),
            target_unit=getattr(file, "target_unit", None),
            schema=Schema.from_json(file.schema) if "schema" in file.ncattrs() else None,
            **fields,
        )
