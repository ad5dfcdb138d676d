"""Checks of the features, targets and task labels that a caller hands to a transfer method."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lifelong.arrays import Floats, Ints
from lifelong.errors import LifelongError, listed
from lifelong.likelihoods import Likelihood


def column_names(X: Any) -> list[str] | None:
    """The names of a data frame's columns. An array has none, and numbers do not count as names."""
    names = list(getattr(X, "columns", ()))
    return names if names and all(isinstance(name, str) for name in names) else None


def features(X: Any, fitted_names: Sequence[str] | None) -> Floats:
    """X as a matrix. A data frame's columns are put in the order in which they were fitted."""
    if fitted_names and (names := column_names(X)) and names != fitted_names:
        if missing := [name for name in fitted_names if name not in names]:
            raise LifelongError(f"X lacks the fitted columns {listed(map(repr, missing))}")
        X = X[fitted_names]
    matrix = _numbers(X, "X")
    if matrix.ndim != 2 or not all_finite(matrix):
        raise LifelongError("X must be a rows x features array of finite numbers")
    return matrix


def targets(y: ArrayLike) -> Floats:
    """A copy of y as a vector. It may come as a table of one column."""
    return _one_column(_numbers(y, "y"), "y").copy()


def exposure(values: ArrayLike, n_rows: int, family: Likelihood) -> Floats:
    if not family.takes_exposure:
        raise LifelongError(f"An exposure is for counts, and the likelihood is {family.name}")
    vector = _one_column(_numbers(values, "exposure"), "exposure")
    if vector.shape != (n_rows,) or not all_finite(vector) or (vector <= 0).any():
        raise LifelongError(f"exposure must hold a number above 0 for each of the {n_rows} rows")
    return vector


def all_finite(values: Floats) -> bool:
    """Tuning checks thousands of tiny arrays, on which counting is much faster than `all`."""
    return np.count_nonzero(np.isfinite(values)) == values.size


def check_label(task: Any) -> None:
    """Refuse what cannot name a task. NaN, NaT and pandas' NA are not equal to themselves."""
    if isinstance(task, int | str):
        return
    if not isinstance(task, Hashable):
        raise LifelongError(f"A task's label must be one name or number, found {task!r}")
    same = task == task
    if not (isinstance(same, bool | np.bool_) and same):
        raise LifelongError(f"A task's label is missing ({task}). Fill it in, or drop its rows.")


def number_labels(tasks: Iterable[Hashable]) -> tuple[list[Hashable], Ints]:
    """The distinct labels in order of appearance, and each row's place among them.

    >>> number_labels(["b", "a", "b"])
    (['b', 'a'], array([0, 1, 0]))
    """
    places: dict[Hashable, int] = {}
    try:
        numbers = [places.setdefault(task, len(places)) for task in _one_column(tasks, "tasks")]
    except TypeError:
        raise LifelongError("tasks must hold one name or number for each row") from None
    for task in places:
        check_label(task)
    return list(places), np.array(numbers, dtype=np.int64)


def rows_by_task(places: Ints) -> dict[int, Ints]:
    """The rows that each task has, in their order.

    >>> rows_by_task(np.array([4, 0, 4]))
    {0: array([1]), 4: array([0, 2])}
    """
    order = np.argsort(places, kind="stable")
    present, starts = np.unique(places[order], return_index=True)
    return dict(zip(present.tolist(), np.split(order, starts)[1:], strict=True))


def _numbers(values: Any, name: str) -> Floats:
    try:
        return np.asarray(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise LifelongError(f"{name} must hold only numbers ({error})") from None


def _one_column(values: Any, name: str) -> Any:
    if isinstance(values, list) and values and isinstance(values[0], list):
        values = np.array(values, dtype=object)
    if getattr(values, "ndim", 1) == 1:
        return values
    if values.shape[1:] != (1,):
        raise LifelongError(f"{name} must be one column, and its shape is {values.shape}")
    return np.asarray(values)[:, 0]
