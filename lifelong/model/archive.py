"""The model file's container: arrays and one JSON description in NetCDF, with a checksum."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import netCDF4
import numpy as np
import xxhash

from lifelong import netcdf
from lifelong.errors import LifelongError

MODEL_FORMAT = 3


def write_archive(
    path: Path,
    description: Mapping[str, Any],
    variables: netcdf.Variables,
    attributes: Mapping[str, Any],
) -> None:
    """A path among the description's values is kept as {"$path": text}."""
    text = json.dumps(description, default=_plain)
    arrays = {name: np.asarray(values) for name, (_, values) in variables.items()}
    own = {"model_format": MODEL_FORMAT, "model": text, "model_checksum": _checksum(text, arrays)}
    netcdf.write(path, variables, {**attributes, **own})


def read_archive(path: Path) -> tuple[dict[str, Any], dict[str, Any]]:
    """The description with its `format`, and the arrays, exactly as they were written."""
    if not path.is_file():
        raise LifelongError(f"There is no model file {path}.")
    try:
        with netCDF4.Dataset(path) as file:
            file.set_auto_mask(False)
            attributes = {name: file.getncattr(name) for name in file.ncattrs()}
            _check_format(path, attributes)
            arrays = {name: np.asarray(values[...]) for name, values in file.variables.items()}
    except (OSError, RuntimeError, AttributeError, UnicodeError) as error:
        raise LifelongError(
            f"{path} is not a model file, or is truncated or damaged ({error}). A model is the "
            "NetCDF file that a study's `model` key or an estimator's save() writes."
        ) from None
    text = str(attributes.get("model"))
    if attributes.get("model_checksum") != _checksum(text, arrays):
        raise LifelongError(
            f"{path} is damaged or was edited: its checksum does not match. Copy it again, or "
            "delete it and fit the model again."
        )
    return json.loads(text, object_hook=_restored) | {"format": attributes["model_format"]}, arrays


def _check_format(path: Path, attributes: Mapping[str, Any]) -> None:
    if "model_format" not in attributes:
        raise LifelongError(
            f"{path} is a NetCDF file, but not a model. A study with `model: best` saves one as "
            "models/<study>.nc in its results."
        )
    if str(attributes["model_format"]) not in map(str, range(1, MODEL_FORMAT + 1)):
        raise LifelongError(
            f"{path} has model format {attributes['model_format']}, and this version of lifelong "
            f"reads formats up to {MODEL_FORMAT}. Upgrade lifelong."
        )


def _checksum(text: str, arrays: Mapping[str, Any]) -> str:
    digest = xxhash.xxh3_128(text.encode())
    for name, array in sorted(arrays.items()):
        digest.update(f"{name} {array.shape}".encode())
        digest.update(np.ascontiguousarray(array, array.dtype.newbyteorder("<")).ravel().data)
    return digest.hexdigest()


def _plain(value: Any) -> Any:
    if isinstance(value, Path):
        return {"$path": str(value)}
    if isinstance(value, np.generic):
        return value.item()
    raise LifelongError(
        f"The model cannot be saved, because its settings hold {value!r}. A model file has no "
        "pickle, so give only numbers, text, lists and dicts. A scikit-learn estimator is given "
        'by name, as in {"kind": "sklearn", "estimator": "sklearn.linear_model.Ridge", "alpha": 3}.'
    )


def _restored(entries: dict[str, Any]) -> Any:
    return Path(entries["$path"]) if entries.keys() == {"$path"} else entries
