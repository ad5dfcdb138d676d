"""What a model file holds, and how a model is rebuilt from it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from lifelong import netcdf
from lifelong.arrays import Floats, Ints
from lifelong.atomic import atomic
from lifelong.errors import LifelongError
from lifelong.evaluation.data import TaskData
from lifelong.evaluation.recipe import Recipe
from lifelong.features.encoder import Encoder
from lifelong.model import earlier_formats
from lifelong.model.archive import read_archive, write_archive
from lifelong.model.classes import ClassModel, FittedClasses, fit_classes
from lifelong.model.coefficients import needs_resampling
from lifelong.model.fitted import FittedMethod, fit_method
from lifelong.model.intervals import Calibration
from lifelong.model.kinds import Allowed, check_imports, find_class
from lifelong.model.table_model import Columns, TableModel
from lifelong.seeding import generator
from lifelong.tasks.stream import Tasks
from lifelong.text.kinds import text_encoder
from lifelong.transfer.packing import pack, storable, unpack
from lifelong.transfer.saving import needs_rows, refusal_without_rows, restored, state_of

DATA_OPTIONS: tuple[str, ...] = ("likelihood", "standardize", "intercept", "ordered", "text_width")
DATA_OPTIONS += ("feature_names", "coded", "own_target")
DATA_ARRAYS = {"times": "time", "exposure": "exposure", "copies": "copy_number"}
SAMPLED_ROWS = 20
REFITTED_DIFFERENTLY = (
    "The model was fitted again on loading, and its predictions differ from those when it was "
    "saved. Its method's code or a library has changed, or the method draws unseeded numbers."
)
DIFFERS_BETWEEN_FITS = (
    "This method is fitted again whenever the file is loaded, and a second fit predicts otherwise "
    "than the first. Draw its random numbers from its `random_state`, or give it a `get_state` and "
    "a `set_state`."
)
CHECKED_ROWS = 500

storable(Calibration)


def save_model(
    path: Path, model: TableModel, attributes: Mapping[str, Any], keep_rows: bool = False
) -> list[str]:
    """Write the file, unless it would predict otherwise than the model. Returns any note."""
    fitted, recipe = model.fitted, model.fitted.recipe
    is_refitted = needs_rows(recipe.method, {**recipe.parameters, **recipe.tuned})
    if is_refitted and not keep_rows:
        raise LifelongError(refusal_without_rows(recipe.parameters.get("estimator", model.kind)))
    if keep_rows:
        fitted.check_can_learn()
    elif isinstance(model, ClassModel):
        model.hide_rows()
    elif needs_resampling(fitted):
        model.coefficients()  # Their standard errors are then known, and go in the file.
    fitted.hide_rows()
    fitted.ensure_calibrated()

    has_state = not (is_refitted and fitted.has_rows)
    outline, arrays = pack(_fitted_parts(fitted, has_state), "")
    if not has_state:
        arrays["sample_prediction"] = _sample_predictions(fitted)
    variables = {name: (_own_dimensions(name, array), array) for name, array in arrays.items()}
    variables |= _training_rows(fitted.data) if keep_rows else {}
    description = _description(model) | {"fitted": outline}
    with atomic(path) as partial:
        write_archive(partial, description, variables, {"method": model.kind, **attributes})
        is_same = _predict_alike(fitted, _restore(recipe.method, *read_archive(partial)))
        if has_state and not is_same:
            raise LifelongError(
                f"{path} was not written, because it would not predict what the model does. The "
                f"saved state of {model.kind} lacks something, or comes from a version of "
                "scikit-learn that lifelong does not know."
            )
    return [] if is_same else [DIFFERS_BETWEEN_FITS]


def load_model(path: Path, allow: Allowed) -> tuple[TableModel, list[str]]:
    """The model, and any note that the user should see."""
    description, arrays = read_archive(path)
    kind, columns, allow = description["kind"], description["columns"], list(allow)
    text = columns["text_encoder"]
    try:
        columns["text_encoder"] = text and text_encoder(text)
        settings = description["recipe"]["parameters"] | description["recipe"]["tuned"]
        check_imports(kind, settings, text["kind"] if text else "", allow)
        fitted = _restore(find_class(kind, allow), description, arrays)
    except LifelongError as error:
        raise LifelongError(f"{path}: {error}") from None
    columns["encoder"] = Encoder.from_json(columns["encoder"])
    model_class: type[TableModel] = ClassModel if isinstance(fitted, FittedClasses) else TableModel
    model = model_class(kind, Columns(**columns), description["task_names"], fitted)
    sample = arrays.get("sample_prediction")
    is_same = sample is None or np.allclose(_sample_predictions(fitted), sample, atol=0)
    return model, [] if is_same else [REFITTED_DIFFERENTLY]


def _description(model: TableModel) -> dict[str, Any]:
    fitted, columns, recipe = model.fitted, model.columns, model.fitted.recipe
    return {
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


def _fitted_parts(fitted: FittedMethod, has_state: bool) -> dict[str, Any]:
    """Every field of a `FittedMethod` but its recipe and its rows."""
    others = vars(fitted).keys() - {"recipe", "data", "method"}
    return {name: getattr(fitted, name) for name in sorted(others)} | {
        "label_means": {str(place): means for place, means in (fitted.label_means or {}).items()},
        "agent_of_task": fitted.data.agent_of_task,
        "state": state_of(fitted.method) if has_state else None,
    }


def _restore(method: type, description: dict[str, Any], arrays: Any) -> FittedMethod:
    """A method comes back from its state. Without one, it is fitted again to the saved rows."""
    if description["format"] < 3:
        earlier_formats.migrate(description)
        parts = earlier_formats.fitted_parts(arrays)
    else:
        parts = unpack(description["fitted"], arrays)
    recipe, n_tasks = Recipe(method, **description["recipe"]), len(description["task_names"])
    tasks = Tasks(
        arrays.get("x", np.empty((0, len(parts["scaling"].centre) - 1))),
        arrays.get("y", np.empty(0)),
        arrays.get("row_size", np.zeros(n_tasks, dtype=np.int64)),
    )
    more = {field: arrays.get(name) for field, name in DATA_ARRAYS.items()}
    owners = parts.pop("agent_of_task")
    data = TaskData(tasks=tasks, agent_of_task=owners, **more, **description["data"])
    has_many = data.family.has_many_classes
    if (state := parts.pop("state")) is None:
        learned = (fit_classes if has_many else fit_method)(
            recipe, data.encoded()[1], parts["scaling"]
        )
    else:
        learned = restored(recipe.make(data), range(n_tasks), state)
    parts["label_means"] = {int(place): means for place, means in parts["label_means"].items()}
    fitted = (FittedClasses if has_many else FittedMethod)(recipe, data, method=learned, **parts)
    if fitted.hides_rows:
        fitted.hide_rows()
    return fitted


def _predict_alike(model: FittedMethod, saved: FittedMethod) -> bool:
    """For rows of known tasks, and for the same rows as a new task's."""
    features, tasks = _some_rows(model)
    features, tasks = np.tile(features, (2, 1)), np.append(tasks, 0 * tasks + model.n_tasks)
    expected, found = model.predict(features, tasks), saved.predict(features, tasks)
    return np.allclose(found, expected, rtol=1e-7, atol=1e-7 * expected.std())


def _some_rows(fitted: FittedMethod) -> tuple[Floats, Ints]:
    """Training rows or, for a model that has none, rows near their centre."""
    rng, data, scaling = generator(0, "check of a file"), fitted.data, fitted.scaling
    if fitted.has_rows:
        rows = rng.permutation(len(data.task_of_row))[:CHECKED_ROWS]
        return data.tasks.features[rows], data.task_of_row[rows]
    steps = rng.uniform(-0.5, 0.5, (CHECKED_ROWS, len(scaling.centre) - 1))
    features = scaling.centre[:-1] + scaling.scale[:-1] * steps
    features[:, list(data.coded)] = 0
    return features, rng.integers(fitted.n_tasks, size=CHECKED_ROWS)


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


def _own_dimensions(name: str, array: Any) -> str:
    return " ".join(f"{name}_{axis}" for axis in range(array.ndim))
