"""What an estimator is given in Python, checked and put in the form that a model reads."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.sparse import issparse
from sklearn.utils.validation import check_array, column_or_1d

from lifelong.arrays import Floats
from lifelong.errors import LifelongError, listed
from lifelong.evaluation.data import TaskData
from lifelong.features.sheets import fit_encoder
from lifelong.likelihoods import Likelihood, named
from lifelong.model.table_model import Columns
from lifelong.parameters import ParameterError
from lifelong.tables.cells.times import read_time
from lifelong.tables.file import check_exposure
from lifelong.tables.grouped.feature_columns import read_features
from lifelong.tables.sheet import Sheet
from lifelong.tables.task_labels import match_tasks
from lifelong.tasks.stream import Tasks
from lifelong.text.kinds import KINDS, TextEncoder, text_encoder


def has_names(X: Any) -> bool:
    """Whether X is a data frame, a dict of columns or a list of records, and not an array."""
    first = X[0] if isinstance(X, list) and X else X
    return (isinstance(first, Mapping) and not issparse(X)) or hasattr(X, "columns")


def as_sheet(X: Any) -> Sheet:
    """A data frame, or anything that makes one. An array's columns are named by position."""
    try:
        if not has_names(X):
            array = check_array(X, dtype=None, ensure_all_finite=False)
            X = X if isinstance(X, list) else array  # a list keeps the type of each column
        frame = pd.DataFrame(X, copy=False)
    except ValueError as error:
        problem = (
            "X must be a table with a column for the task, even for one row: frame.iloc[[row]]"
        )
        raise LifelongError(f"{problem} ({error})") from None
    if not len(frame):
        raise LifelongError("X has no rows.")
    is_all_text = isinstance(X, np.ndarray) and X.dtype.kind == "U"  # so it is cells with no type
    return replace(Sheet.of(frame), typed=not is_all_text)


def read_training_rows(
    sheet: Sheet,
    targets: Floats,
    classes: list[Any],
    *,
    task_column: str | int | Sequence[str | int],
    features: Sequence[str] | None,
    categorical: Sequence[str],
    time_column: str | None,
    text_column: str | None,
    representation: str | Mapping[str, Any],
    bad_rows: str,
    likelihood: str,
    exposure_column: str | int | None = None,
    keep_wild_targets: bool = False,
) -> tuple[Columns, list[str], TaskData]:
    """The columns that an estimator's arguments name, the tasks' names, and the encoded rows."""
    if bad_rows not in ("error", "fill"):
        raise ParameterError("bad_rows", f"must be 'error' or 'fill', found {bad_rows!r}")
    tasks = sheet.find_all(task_column, "task_column")
    task = tasks if len(tasks) > 1 else tasks[0]
    time = None if time_column is None else sheet.find(str(time_column), "time_column")
    text = None if text_column is None else sheet.find(str(text_column), "text_column")
    check_exposure(exposure_column, named(likelihood))
    exposure = (
        None if exposure_column is None else sheet.find(str(exposure_column), "exposure_column")
    )
    chosen = None if features is None else _names(features)
    times = read_time(sheet, time) if time else None
    frame = read_features(sheet, chosen, _names(categorical), [*tasks, text, exposure], times)
    if frame.columns.empty and text is None:
        problem = f"X has no feature column beside the task column {task!r}"
        raise LifelongError(" ".join([f"{problem} (n_features={len(sheet.names)}).", *sheet.notes]))
    cautions = list(sheet.notes)
    columns = Columns(
        task=task,
        encoder=fit_encoder(sheet, frame, fill=bad_rows == "fill"),
        classes=classes,
        time=time,
        text=text,
        exposure=exposure,
        text_encoder=None if text is None else _text_encoder(representation),
    )
    task_of_row, task_names = match_tasks(sheet, task, known=[])
    x = columns.features(sheet, frame)
    empty = TaskData(
        tasks=Tasks(x[:0], targets[:0], np.zeros(0, dtype=np.int64)),
        likelihood=likelihood,
        feature_names=columns.encoder.feature_columns,
        coded=columns.encoder.coded,
        keep_wild_targets=keep_wild_targets,
        ordered=time is not None,
        text_width=x.shape[1] - len(columns.encoder.feature_names),
    )
    data = columns.with_rows(empty, sheet, x, targets, task_of_row)
    sheet.notes += (of_rows := data.notes(task_names))
    for note in cautions + of_rows:
        warnings.warn(note, stacklevel=4)
    return columns, task_names, data


def target_column(y: ArrayLike, n_rows: int) -> pd.Series:
    if y is None:
        raise LifelongError("The estimator requires y to be passed, but the target y is None.")
    y = y if isinstance(y, pd.Series | pd.DataFrame | list) else np.asarray(y)
    if np.ndim(y) not in (1, 2) or np.shape(y)[1:] not in ((), (1,)):
        raise LifelongError(f"y must be one column, and its shape is {np.shape(y)}.")
    column_or_1d(np.empty(np.shape(y)), warn=True)  # scikit-learn's warning of a column vector
    if len(y) != n_rows:
        raise LifelongError(f"X and y need the same number of rows; found {n_rows} and {len(y)}.")
    column = pd.DataFrame(y).squeeze(axis="columns")
    if (missing := column.isna()).any():
        raise LifelongError(f"y, row {missing.idxmax()}: the target is missing. Drop such rows.")
    return column


def class_labels(y: ArrayLike) -> list[Any]:
    """The two labels in `y`, sorted."""
    labels = pd.Series(y).drop_duplicates().tolist()
    if len(labels) != 2:
        raise LifelongError(
            "Only binary classification is supported. lifelong predicts a number or one of two "
            f"classes, and y has {len(labels)} class(es): "
            f"{listed(map(repr, labels), most=6)}. With more than two, fit one class against the "
            "rest; for a continuous number, use TransferRegressor."
        )
    return sorted(labels)


def numeric_targets(column: pd.Series, classes: list[Any], family: Likelihood) -> Floats:
    """The targets as numbers. If there are `classes`, those are 0 and 1."""
    if classes:
        values = column.astype(object).map({classes[0]: 0, classes[1]: 1}).to_numpy(float)
    else:
        values = pd.to_numeric(column, errors="coerce").to_numpy(float, na_value=np.nan)
    if (bad := ~family.allows(values)).any():
        expected = " or ".join(map(repr, classes))
        expected = expected or f"{family.targets} (for labels, use TransferClassifier)"
        row = bad.argmax()
        raise LifelongError(
            f"y, row {column.index[row]}: expected {expected}, found {column.tolist()[row]!r}."
        )
    return values


def _names(names: Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else [str(name) for name in names]


def _text_encoder(representation: str | Mapping[str, Any]) -> TextEncoder:
    """A kind's name, {"kind": name, ...} or {name: {...}}, as in a config."""
    entry: dict[str, Any]
    entry = {"kind": representation} if isinstance(representation, str) else dict(representation)
    if "kind" not in entry and len(entry) == 1:
        ((kind, parameters),) = entry.items()
        entry = {"kind": kind, **(parameters or {})}
    if entry.get("kind") not in KINDS:
        problem = f"must be of the kind {' or '.join(KINDS)}, found {representation!r}"
        raise ParameterError("representation", problem)
    try:
        return text_encoder(entry)
    except TypeError as error:  # a parameter is unknown or missing
        raise ParameterError("representation", str(error)) from None
