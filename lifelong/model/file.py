"""What a model file holds, and how a model is rebuilt from it."""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from lifelong import netcdf
from lifelong.arrays import Floats
from lifelong.errors import LifelongError
from lifelong.evaluation.data import TaskData
from lifelong.evaluation.recipe import Recipe, is_linear
from lifelong.features.encoder import Encoder
from lifelong.features.scaling import Scaling
from lifelong.model.archive import read_archive, write_archive
from lifelong.model.fitted import FittedMethod, fit_method
from lifelong.model.intervals import Calibration
from lifelong.model.kinds import Allowed, check_imports, find_class
from lifelong.model.table_model import Columns, TableModel
from lifelong.tasks.stream import Tasks
from lifelong.text.kinds import text_encoder
from lifelong.transfer.base import TransferMethod
from lifelong.transfer.saving import from_arrays, to_arrays

DATA_OPTIONS: tuple[str, ...] = ("likelihood", "standardize", "intercept", "ordered", "text_width")
DATA_OPTIONS += ("feature_names", "coded", "keep_wild_targets", "own_target")
DATA_ARRAYS = {"times": "time", "exposure": "exposure", "copies": "copy_number"}
SAMPLED_ROWS = 20
REFITTED_DIFFERENTLY = (
    "The model was fitted again on loading, and its predictions differ from those when it was "
    "saved. Its method's code or a library has changed, or the method draws unseeded numbers."
)


def save_model(path: Path, model: TableModel, attributes: Mapping[str, Any]) -> None:
    fitted, columns, recipe = model.fitted, model.columns, model.fitted.recipe
    fitted.ensure_calibrated()
    greatest_value = getattr(fitted.method, "greatest_value_", np.inf)
    description = {
        "kind": model.kind,
        "recipe": {name: value for name, value in vars(recipe).items() if name != "method"},
        "columns": {
            **vars(columns),
            "encoder": columns.encoder.to_json(),
            "text_encoder": columns.text_encoder and columns.text_encoder.settings(),
        },
        "data": {name: getattr(fitted.data, name) for name in DATA_OPTIONS},
        "task_names": model.task_names,
    }
    variables = {
        **_group("scaling", asdict(fitted.scaling)),
        **_group("calibration", asdict(fitted.calibration) if fitted.calibration else {}),
        **_group("state", to_arrays(fitted.method) if is_linear(recipe.method) else {}),
        **_group("labels", {str(k): v for k, v in (fitted.label_means or {}).items()}),
        **_group("mean", {"shifts": fitted.shifts, "greatest_value": greatest_value}),
        **_group("agent", {"of_task": fitted.data.agent_of_task}),
        **_training_rows(fitted.data),
        "sample_prediction": ("sampled_row", _sample_predictions(fitted)),
    }
    write_archive(path, description, variables, {"method": model.kind, **attributes})


def load_model(path: Path, allow: Allowed) -> tuple[TableModel, list[str]]:
    """The model, and any note that the user should see."""
    description, arrays = read_archive(path)
    if description["format"] == 1:
        _migrate(description)
    if "mean_greatest_value" not in arrays and description["kind"] in ("mixed", "trees", "blend"):
        description["recipe"]["parameters"]["balanced"] = False  # as version 1.2 fitted
    kind, columns, allow = description["kind"], description["columns"], list(allow)
    text = columns["text_encoder"]
    try:
        columns["text_encoder"] = text and text_encoder(text)
        settings = description["recipe"]["parameters"] | description["recipe"]["tuned"]
        check_imports(kind, settings, text["kind"] if text else "", allow)
        recipe = Recipe(find_class(kind, allow), **description["recipe"])
        fitted = _restore(recipe, description, arrays)
    except LifelongError as error:
        raise LifelongError(f"{path}: {error}") from None
    columns["encoder"] = Encoder.from_json(columns["encoder"])
    model = TableModel(kind, Columns(**columns), description["task_names"], fitted)
    is_same = np.allclose(_sample_predictions(fitted), arrays["sample_prediction"], atol=0)
    return model, [] if is_same else [REFITTED_DIFFERENTLY]


def _migrate(description: dict[str, Any]) -> None:
    """Say in the present terms how version 1.1 fitted, so that the model predicts as it did."""
    data, kind = description["data"], description["kind"]
    data["likelihood"] = "bernoulli" if data.pop("classification") else "normal"
    if kind in ("trees", "blend"):
        description["recipe"]["parameters"]["group_copies"] = False
    if kind == "mixed" and data["likelihood"] == "bernoulli":
        description["recipe"]["parameters"]["approximation"] = "pql"


def _restore(recipe: Recipe, description: Mapping[str, Any], arrays: Any) -> FittedMethod:
    """A linear method comes back from its arrays. Any other is fitted again to the saved rows."""
    scaling, n_tasks = Scaling(**_ungroup("scaling", arrays)), len(description["task_names"])
    tasks = Tasks(
        arrays.get("x", np.empty((0, len(scaling.centre) - 1))),
        arrays.get("y", np.empty(0)),
        arrays.get("row_size", np.zeros(n_tasks, dtype=np.int64)),
    )
    more = {field: arrays.get(name) for field, name in DATA_ARRAYS.items()}
    data = TaskData(
        tasks=tasks, agent_of_task=arrays.get("agent_of_task"), **more, **description["data"]
    )
    if is_linear(recipe.method):
        method = from_arrays(recipe.make(data), range(n_tasks), _ungroup("state", arrays))
    else:
        method = fit_method(recipe, data.encoded()[1], scaling)
    calibration = (
        None if data.family.has_classes else Calibration(**_ungroup("calibration", arrays))
    )
    label_means = {int(place): means for place, means in _ungroup("labels", arrays).items()}
    if isinstance(method, TransferMethod):
        method.greatest_value_ = float(arrays.get("mean_greatest_value", np.inf))
    shifts = arrays.get("mean_shifts")
    return FittedMethod(recipe, data, scaling, method, calibration, label_means, shifts)


def _sample_predictions(fitted: FittedMethod) -> Floats:
    """Predictions for a few training rows, which tell whether a later fit is the same model."""
    data = fitted.data
    rows = slice(None, None, 1 + len(data.tasks.targets) // SAMPLED_ROWS)
    return fitted.predict(data.tasks.features[rows], data.task_of_row[rows])


def _training_rows(data: TaskData) -> netcdf.Variables:
    if not len(data.tasks.targets):
        return {}
    more = {name: getattr(data, field) for field, name in DATA_ARRAYS.items()}
    return {
        "row_size": ("task", data.tasks.sizes),
        "x": ("sample feature", data.tasks.features),
        "y": ("sample", data.tasks.targets),
        **{name: ("sample", values) for name, values in more.items() if values is not None},
    }


def _group(prefix: str, arrays: Mapping[str, Any]) -> netcdf.Variables:
    """Arrays as variables whose names share a prefix, each with dimensions of its own."""
    named = {f"{prefix}_{name}": array for name, array in arrays.items() if array is not None}
    return {
        name: (" ".join(f"{name}_{axis}" for axis in range(np.ndim(array))), array)
        for name, array in named.items()
    }


def _ungroup(prefix: str, arrays: Mapping[str, Any]) -> dict[str, Any]:
    start = f"{prefix}_"
    return {name[len(start) :]: array for name, array in arrays.items() if name.startswith(start)}
