"""The tasks that a user's own function yields."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from io import BufferedRandom
from numbers import Real
from typing import Any

import numpy as np

from lifelong.arrays import Floats
from lifelong.datasets.class_codes import ask_about_classes, kind_of_targets
from lifelong.errors import LifelongError, listed
from lifelong.likelihoods import Likelihood, named
from lifelong.parameters import declared
from lifelong.tables.limits import MAX_CLASSES
from lifelong.tasks.limits import MAX_FEATURES, MAX_STUDY_VALUES, MAX_TASK_VALUES, MAX_TASKS
from lifelong.tasks.stream import Size, Stream, Tasks

MAX_VALUES = MAX_STUDY_VALUES  # rows x features in all. With MAX_TASKS, it stops an endless stream.


@dataclass(kw_only=True)
class Yielded:
    """How such tasks are treated. By default they are taken as they come.

    Unless `standardize` is given, the built-in gradient methods standardise the columns for
    themselves, since nothing is known of their units.

    Without a `likelihood`, it is `bernoulli` if all the targets together have two values.
    Further whole numbers that may stand for classes are refused, with a question. Under
    `multinomial` the targets may be any labels, and the classes are numbered in their order.
    """

    standardize: bool | None = None
    intercept: bool = False
    likelihood: str | None = None

    def __post_init__(self) -> None:
        named(self.likelihood)

    def size(self) -> Size:
        """A guess, since planning does not run the function."""
        return Size(1000, 1_000_000, 20)

    def gather(self, name: str, tasks: Any, spool: BufferedRandom) -> Stream:
        """Go once through the `tasks` that the function `name` gave.

        A stream must know its sizes, so the rows wait in the file `spool`, and not in memory.
        """
        labels: dict[Any, int] = {}
        sizes, columns, values = _write(name, tasks, named(self.likelihood), labels, spool)
        classes, place_of_code = _in_order(labels)
        if len(classes) == 1:
            raise LifelongError(
                f"{name}: every target is {classes[0]}, so there is nothing to learn."
            )
        bounds, width = np.concatenate([[0], np.cumsum(sizes)]), len(columns) + 1
        has_two_values = not self.likelihood and len(values) == 2
        recodes = has_two_values and values != {0, 1}

        def read(start: int, stop: int) -> Tasks:
            rows = np.empty((bounds[stop] - bounds[start], width))
            spool.seek(rows.itemsize * width * bounds[start])
            spool.readinto(rows.data)
            targets = 1.0 * (rows[:, -1] == max(values)) if recodes else rows[:, -1]
            if classes:
                targets = place_of_code[targets.astype(np.int64)]
            return Tasks(rows[:, :-1], targets, np.array(sizes[start:stop]), start)

        note = f"The targets are two classes: {min(values):g} becomes 0, and {max(values):g} 1."
        if classes:
            note = (
                f"The targets are {len(classes):,} classes, numbered from 0: {listed(classes, 10)}."
            )
        stream = Stream(
            names=[str(task + 1) for task in range(len(sizes))],
            sizes=np.array(sizes),
            feature_names=columns,
            read=read,
            likelihood=named(self.likelihood, has_two_values).name,
            standardize=bool(self.standardize),
            has_raw_units=self.standardize is None,
            intercept=self.intercept,
            notes=[note] if recodes or classes else [],
            class_names=classes,
        )
        if not self.likelihood and kind_of_targets(stream) != "amounts":
            raise ask_about_classes(name, stream)
        return stream


def split_options(function: Any, keys: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Split an entry's keys into those for `Yielded` and those for the user's function."""
    ours = declared(Yielded).keys() - declared(function).keys()
    options = {key: value for key, value in keys.items() if key in ours}
    return options, {key: value for key, value in keys.items() if key not in ours}


def _write(
    name: str, tasks: Any, family: Likelihood, labels: dict[Any, int], spool: BufferedRandom
) -> tuple[list[int], list[str], set[float]]:
    """Returns the tasks' sizes, the features' names, and the targets' values if they are few.

    The `labels` of many classes are filled in as they come, each with the code that is written.
    """
    sizes, columns, values, total = list[int](), list[str](), set[float](), 0
    for task in tasks if isinstance(tasks, Iterable) else ():
        try:
            rows = _as_rows(task, family, labels)
            columns = _same_columns(task[0], rows.shape[1] - 1, columns)
        except LifelongError as error:
            raise LifelongError(f"{name}, task {len(sizes) + 1:,}: {error}") from None
        total += len(rows) * len(columns)
        if len(sizes) == MAX_TASKS or total > MAX_VALUES:
            raise LifelongError(
                f"{name}, task {len(sizes) + 1:,}: a stream must end within {MAX_TASKS:,} tasks "
                f"and {MAX_VALUES:,} rows x features. Make it stop sooner."
            )
        spool.write(rows.data)
        sizes.append(len(rows))
        if len(values) <= 2:
            values.update(np.unique(rows[:, -1])[:3].tolist())
    if not sizes:
        raise LifelongError(f"{name} gave no tasks. It must `yield X, y` for each one.")
    return sizes, columns, values


def _as_rows(task: Any, family: Likelihood, labels: dict[Any, int]) -> Floats:
    """A task's features, with its targets as the last column."""
    if not isinstance(task, tuple | list) or len(task) != 2:
        length = f" and length {len(task)}" if isinstance(task, tuple | list) else ""
        raise LifelongError(
            f"found the type {type(task).__name__}{length}. Write `yield X, y` for each task."
        )
    x = _as_numbers("X", task[0])
    y = _as_codes(task[1], labels) if family.has_many_classes else _as_numbers("y", task[1])
    if x.ndim != 2 or not x.size or y.shape not in (x.shape[:1], (len(x), 1)):
        raise LifelongError(
            f"X has the shape {x.shape} and y has {y.shape}. X must be rows x features, with at "
            "least one of each, and y must have one target for each row."
        )
    if x.shape[1] > MAX_FEATURES or x.size > MAX_TASK_VALUES:
        raise LifelongError(
            f"X has the shape {x.shape}. A task may have at most {MAX_FEATURES:,} features, and "
            f"{MAX_TASK_VALUES:,} rows x features."
        )
    for label, array, fine in (("X", x, np.isfinite(x)), ("y", y, family.allows(y))):
        if not fine.all():
            place = np.argwhere(~fine)[0]
            must = family.targets if label == "y" else "a number"
            raise LifelongError(
                f"{label}[{listed(place)}] is {array[tuple(place)]}, and must be {must}."
            )
    return np.ascontiguousarray(np.column_stack([x, y]))


def _as_numbers(label: str, given: Any) -> Floats:
    try:
        array = np.asarray(given)
        if array.dtype.kind not in "biufO":
            raise TypeError(f"its type is {array.dtype}")
        array = array.astype(float, copy=False)
    except (TypeError, ValueError) as error:
        problem = f"{label} must be a dense array of real numbers ({error})."
        if label == "y":
            problem += " For labels of classes, give the dataset `likelihood: multinomial`."
        raise LifelongError(problem) from None
    return np.where(given.mask, np.nan, array) if np.ma.is_masked(given) else array


def _as_codes(given: Any, labels: dict[Any, int]) -> Floats:
    """A label is a word or a whole number. One that is new joins the `labels`."""
    targets: Any = np.ma.asarray(given, dtype=object).filled(np.nan).copy()
    for place, label in enumerate(targets.flat):
        is_whole = isinstance(label, Real | np.bool_) and float(label).is_integer()
        if not (is_whole or (isinstance(label, str) and label.strip())):
            raise LifelongError(
                f"y[{place}] is {label!r}, and a class must be a word or a whole number."
            )
        targets.flat[place] = labels.setdefault(int(label) if is_whole else label, len(labels))
    if len(labels) > MAX_CLASSES:
        raise LifelongError(f"the targets may have at most {MAX_CLASSES:,} classes.")
    return targets.astype(float)


def _in_order(labels: dict[Any, int]) -> tuple[list[str], Floats]:
    """The classes' names, with numbers before words, and the place among them of each code."""
    ordered = sorted(labels, key=lambda label: (isinstance(label, str), label))
    return list(map(str, ordered)), np.argsort([labels[label] for label in ordered]).astype(float)


def _same_columns(x: Any, width: int, earlier: list[str]) -> list[str]:
    """The features' names, which a data frame brings with it."""
    columns = list(map(str, getattr(x, "columns", ()))) or [f"x{j + 1}" for j in range(width)]
    if earlier and columns != earlier:
        raise LifelongError(
            f"X has {width} features ({listed(columns, 8)}), where the earlier tasks have "
            f"{len(earlier)} ({listed(earlier, 8)}). All tasks must have the same, in one order."
        )
    return columns
