"""What an estimator is given in Python, checked and put in the form that a model reads."""

import warnings
from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.sparse import issparse
from sklearn.utils.validation import check_array, column_or_1d

from lifelong.arrays import Floats
from lifelong.datasets.table import stream_of_table
from lifelong.errors import LifelongError, listed
from lifelong.evaluation.data import TaskData
from lifelong.likelihoods import Likelihood, named
from lifelong.model.table_model import Columns
from lifelong.parameters import ParameterError
from lifelong.tables.file import ROLES, GroupedFile, Grouping, check_exposure
from lifelong.tables.grouped.rows import Targets, read_grouped
from lifelong.tables.sheet import Sheet
from lifelong.tables.spelling import as_names, folded
from lifelong.tasks.stream import Recorded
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
    sheet: Sheet, targets: Floats, classes: list[Any], arguments: Mapping[str, Any]
) -> tuple[Columns, list[str], TaskData]:
    """The columns that an estimator's `arguments` name, the tasks' names, and the encoded rows.

    They are read as a study reads a table, except that nothing is shuffled.
    """
    grouping = _grouping(arguments)
    table = read_grouped(grouping, sheet, Targets(targets, [str(label) for label in classes]))
    stream = stream_of_table(table, grouping, Recorded(shuffle=False), seed=0)
    stream = replace(stream, ordered=stream.times is not None)
    encoder = _text_encoder(arguments["representation"]) if stream.texts else None
    data = TaskData.from_stream(stream, encoder.encode(stream.texts) if encoder else None)
    sheet.notes += (of_rows := data.notes())
    for note in table.cautions + of_rows:
        warnings.warn(note, stacklevel=4)
    return replace(Columns.of(stream, encoder), classes=classes), stream.names, data


def _grouping(arguments: Mapping[str, Any]) -> Grouping:
    """An array's columns are named by numbers, and `features` may list the task column too."""
    if (bad_rows := arguments["bad_rows"]) not in ("error", "fill"):
        raise ParameterError("bad_rows", f"must be 'error' or 'fill', found {bad_rows!r}")
    check_exposure(arguments.get("exposure_column"), named(arguments["likelihood"]))
    given: dict[str, Any] = {key.name: arguments.get(key.name) for key in fields(Grouping)}
    given = {key: value for key, value in given.items() if value is not None}
    for key in given.keys() & {*GroupedFile.column_keys}:
        names = as_names(given[key])
        given[key] = names[0] if key in ROLES and len(names) == 1 else names
    if "features" in given:
        others = ("task_column", "text_column")
        taken = {folded(name) for role in others for name in as_names(given.get(role, []))}
        given["features"] = [n for n in dict.fromkeys(given["features"]) if folded(n) not in taken]
    return Grouping(**given)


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
            "Only binary classification is supported by this method, which predicts one of two "
            f"classes, and y has {len(labels)} class(es): {listed(map(repr, labels), most=6)}. "
            'For more than two, use method="class_sums"; for a continuous number, use '
            "TransferRegressor."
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
