"""Classes that arrive: a method learns task after task, and is tested on all classes so far.

Nothing here looks ahead or back. The scaling grows with the tasks, and tuning sees only the first.
"""

import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any

import numpy as np

from lifelong.arrays import Bools, Floats, Ints
from lifelong.errors import LifelongError, listed
from lifelong.evaluation.data import TaskData
from lifelong.evaluation.protocol import taught_in_steps
from lifelong.evaluation.recipe import NOT_TUNED, Recipe
from lifelong.evaluation.tuning import search
from lifelong.features.arrival import ArrivalScaling
from lifelong.features.scaling import Scaling
from lifelong.likelihoods import MULTINOMIAL, check_taken
from lifelong.parameters import build, declared
from lifelong.transfer.inputs import rows_by_task

MAX_TASKS = 1000  # since every task is tested again after each later one
TUNING_FRACTION = 0.8


@dataclass(frozen=True)
class ClassOutcome:
    """`scores` has each metric's sum over a task's test rows, as (after task, task). That is NaN
    for a task still to come, and after a task that did not end a step. `seconds` are those of
    learning, and `predictions` the final classes of the test `rows`."""

    scores: dict[str, Floats]
    test_sizes: Ints
    seconds: Floats
    rows: Ints
    predictions: Ints
    recipe: Recipe
    model: Any


def evaluate_classes(data: TaskData, recipe: Recipe, is_test: Bools) -> ClassOutcome:
    """Teach the rows that are not for the test, and score the others after every step."""
    train, test, n_tasks = data.select(~is_test), data.select(is_test), len(data.tasks)
    if n_tasks > MAX_TASKS:
        raise LifelongError(
            f"There are {n_tasks:,} tasks, and a study of classes takes at most {MAX_TASKS:,}. "
            "Raise `classes_per_task`."
        )
    if recipe.n_agents > n_tasks:
        raise LifelongError(f"`agents` is {recipe.n_agents}, but there are {n_tasks} tasks.")
    if not is_test.any():
        raise LifelongError("No class can be scored, since none has two rows in a task.")
    recipe, scalings = tuned_on_first_task(recipe, train), scalings_by_task(train)
    model, n_classes = recipe.make(data), int(data.tasks.targets.max()) + 1
    sums = {name: np.full((n_tasks, n_tasks), np.nan) for name in MULTINOMIAL.metrics}
    seconds, start = np.zeros(n_tasks), time.process_time()
    for last in teach_classes(model, recipe, train, scalings[-1]):
        seconds[last] = time.process_time() - start
        so_far, seen = test.tasks.part(0, last + 1), train.tasks.part(0, last + 1).targets
        x = scalings[last].features(so_far.features)
        scores = class_scores(model, x, np.unique(seen).astype(np.int64), n_classes)
        by_row = {
            "accuracy": scores.argmax(axis=1) == so_far.targets,
            "log_loss": MULTINOMIAL.loss(scores, so_far.targets),
        }
        for name, values in by_row.items():
            sums[name][last, : last + 1] = np.bincount(test.task_of_row[: len(x)], values, last + 1)
        start = time.process_time()
    if not _way_to_score(model):
        sums["log_loss"][:] = np.nan
    rows = np.flatnonzero(is_test)
    return ClassOutcome(sums, test.tasks.sizes, seconds, rows, scores.argmax(axis=1), recipe, model)


def rows_to_test(data: TaskData, train_fraction: float) -> Bools:
    """The later rows of each class in each task. Every class trains, and copies stay together."""
    firsts = np.unique(data.original)
    groups = data.task_of_row * (int(data.tasks.targets.max()) + 1) + data.tasks.targets.astype(int)
    is_test = np.zeros(len(groups), dtype=bool)
    for rows in rows_by_task(groups[firsts]).values():
        wanted = int(len(rows) * train_fraction + 0.5)
        is_test[firsts[rows[max(1, min(wanted, len(rows) - 1)) :]]] = True
    return is_test[data.original]


def scalings_by_task(data: TaskData) -> list[ArrivalScaling]:
    """The scaling after each task. The last gives every task's rows what its own scaling does."""
    width = data.tasks.features.shape[1]
    if not width:
        raise LifelongError("The classes cannot be told apart, since there is no feature or text.")
    if data.coded:
        raise LifelongError(
            f"The column {listed(repr(data.feature_names[k]) for k in data.coded)} has too many "
            "labels to be a feature for many classes. Leave it out of `features`, or if it holds "
            "sentences make it the `text_column`."
        )
    blank = ArrivalScaling.blank(width, width - data.text_width if data.standardize else 0)
    return list(accumulate((x for x, _ in data.tasks), ArrivalScaling.after, initial=blank))[1:]


def teach_classes(model: Any, recipe: Recipe, data: TaskData, scaling: Scaling) -> Iterator[int]:
    """Teach each task that has rows, with its classes as integers. Yields each step's last task."""
    training: Any = [(scaling.features(x), y.astype(np.int64)) for x, y in data.tasks]
    order = np.flatnonzero(data.tasks.sizes)
    return map(max, taught_in_steps(model, training, order, recipe.n_agents, data.agent_of_task))


def tuned_on_first_task(recipe: Recipe, data: TaskData) -> Recipe:
    """Choose what a method's `grid` leaves open, before it has given up any row."""
    check_taken(recipe.method, MULTINOMIAL.name)
    if (owners := data.agent_of_task) is not None:
        recipe = replace(recipe, n_agents=int(owners.max()) + 1)
    grid = getattr(recipe.method, "grid", {})
    if not (grid := {name: each for name, each in grid.items() if name not in recipe.parameters}):
        return recipe
    defaults = {name: parameter.default for name, parameter in declared(recipe.method).items()}
    first = data.select(data.task_of_row == 0)
    is_held, seen = rows_to_test(first, TUNING_FRACTION), np.unique(first.tasks.targets).astype(int)
    if not is_held.any() or len(seen) < 2:
        return replace(recipe, tuned=search(grid, defaults, lambda _: 1), notes=[NOT_TUNED])
    train, held, scaling = first.select(~is_held), first.select(is_held), scalings_by_task(first)[0]

    def error(candidate: dict[str, Any]) -> float:
        model = replace(recipe, tuned=candidate).make(data)
        list(teach_classes(model, recipe, train, scaling))
        scores = class_scores(model, scaling.features(held.tasks.features), seen, seen[-1] + 1)
        return float(MULTINOMIAL.loss(scores, held.tasks.targets).mean())

    return replace(recipe, tuned=search(grid, defaults, error))


def class_scores(model: Any, x: Floats, seen: Ints, n_classes: int) -> Floats:
    """A score for each row and class, which is minus infinity unless the class has been `seen`.

    A method's columns are its `classes_`, or else the classes so far in order, or else all classes.
    """
    scores, name = np.full((len(x), n_classes), -np.inf), _way_to_score(model) or "predict"
    if not len(x):
        return scores
    call, where = getattr(model, name), f"{type(model).__name__}.{name}"
    output = np.asarray(build(call, x.copy(), if_declared={"task": None}))
    if name == "predict":
        if output.shape != (len(x),) or not np.isin(output, seen).all():
            raise LifelongError(
                f"{where}: expected one of the classes so far for each of {len(x)} rows, found "
                f"{output!r}"
            )
        scores[np.arange(len(x)), output.astype(np.int64)] = 0
        return scores
    columns = np.asarray(getattr(model, "classes_", seen), dtype=np.int64)
    if output.ndim == 2 and output.shape[1] != len(columns) and output.shape[1] > seen[-1]:
        columns = np.arange(output.shape[1])
    is_whole = output.shape == (len(x), len(columns)) and np.isin(seen, columns).all()
    if not (is_whole and np.isfinite(output := output[:, np.isin(columns, seen)]).all()):
        raise LifelongError(
            f"{where}: expected {len(x)} rows of finite numbers, with a column for each of the "
            f"{len(seen)} classes so far; found {output!r}"
        )
    is_chance = name == "predict_proba"
    scores[:, columns[np.isin(columns, seen)]] = MULTINOMIAL.link(output) if is_chance else output
    return scores


def numbers_kept(model: Any) -> int:
    """What a method says that it keeps, or else the numbers in all the arrays that it holds."""
    if hasattr(model, "numbers_kept_"):
        return int(model.numbers_kept_)
    total, waiting, met = 0, [model], {}
    while waiting:
        if id(value := waiting.pop()) in met or isinstance(value, type):
            continue
        met[id(value)] = value
        if hasattr(value, "shape") and hasattr(value, "ndim"):  # of NumPy, PyTorch and the like
            total += int(np.prod(value.shape))
        elif isinstance(value, list | tuple | set):
            waiting += value
        else:
            parts = value if isinstance(value, Mapping) else getattr(value, "__dict__", {})
            waiting += [] if "__spec__" in parts else parts.values()  # A module is not its own.
    return total


def _way_to_score(model: Any) -> str | None:
    return next((n for n in ("predict_proba", "decision_function") if hasattr(model, n)), None)
