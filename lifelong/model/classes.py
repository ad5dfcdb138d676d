"""A model of many classes. It needs no task column, and takes new classes without its old rows."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from lifelong.arrays import Floats, Ints
from lifelong.collective.classes.base import ClassMethod, as_array, sorted_labels
from lifelong.errors import LifelongError, listed
from lifelong.evaluation.classes import (
    class_scores,
    scalings_by_task,
    teach_classes,
    tuned_on_first_task,
)
from lifelong.evaluation.data import TaskData
from lifelong.evaluation.recipe import Recipe
from lifelong.features.arrival import ArrivalScaling
from lifelong.features.scaling import Scaling
from lifelong.features.sheets import as_in_training
from lifelong.model.fitted import FittedMethod
from lifelong.model.table_model import Columns, EncodedRows, TableModel, typed_labels
from lifelong.tables.cells.labels import task_key
from lifelong.tables.limits import MAX_CLASSES
from lifelong.tables.sheet import Sheet
from lifelong.transfer.packing import storable

storable(ArrivalScaling)


@dataclass(eq=False)
class FittedClasses(FittedMethod):
    """Classes are numbered from 0. `class_sizes` counts the different rows that each has had."""

    class_sizes: Ints = field(default_factory=lambda: np.empty(0, dtype=np.int64))

    @classmethod
    def fit(cls, data: TaskData, recipe: Recipe, metric: str | None = None) -> Self:
        recipe, scaling = tuned_on_first_task(recipe, data), scalings_by_task(data)[-1]
        fitted = cls(recipe, data, scaling, fit_classes(recipe, data, scaling))
        fitted._count(data)
        return fitted

    def predict(self, features: Floats, *unused: Any, **also_unused: Any) -> Floats:
        """A column of probabilities for each class. No task is needed."""
        classes = np.arange(len(self.class_sizes))
        scores = class_scores(self.method, self.scaling.features(features), classes, len(classes))
        return self.data.family.mean(scores)

    def add_rows(self, more: TaskData) -> None:
        """Learn one further task. A method that cannot go on from its state starts again."""
        assert isinstance(self.scaling, ArrivalScaling)
        scaling = self.scaling.after(more.tasks.features)
        data = self.data.joined(more) if self.has_rows else more.without_rows()
        if getattr(self.method, "learns_from_state", False):
            list(teach_classes(self.method, self.recipe, more, scaling))
        else:
            self.method = fit_classes(self.recipe, data, scaling)
        self.data, self.scaling = data, scaling
        self._count(more)

    def _count(self, data: TaskData) -> None:
        rows = np.column_stack([data.tasks.targets, data.tasks.features])
        classes = pd.DataFrame(rows).drop_duplicates()[0].to_numpy(np.int64)
        sizes = np.bincount(classes, minlength=len(self.class_sizes))
        sizes[: len(self.class_sizes)] += self.class_sizes
        self.class_sizes = sizes


def fit_classes(recipe: Recipe, data: TaskData, scaling: Scaling) -> Any:
    """A fresh method that has learned every task of `data`."""
    method = recipe.make(data)
    list(teach_classes(method, recipe, data, scaling))
    return method


@dataclass(eq=False)
class ClassModel(TableModel):
    """`columns.classes` are in order of arrival, and `classes` are the same labels, sorted."""

    fitted: FittedClasses

    @classmethod
    def of(
        cls, kind: str, columns: Columns, task_names: list[str], data: TaskData, recipe: Recipe
    ) -> Self:
        """Fitted to the tasks in turn. New rows will need no column for the task or the agent."""
        columns = replace(columns, task=[], agent=None, agent_names=())
        data = replace(data, agent_of_task=None, times=None)
        return cls(kind, columns, task_names, FittedClasses.fit(data, recipe))

    @classmethod
    def of_all_rows(
        cls, kind: str, columns: Columns, data: TaskData, recipe: Recipe, names: Sequence[str]
    ) -> Self:
        """A study's rows as one task, since all of them are at hand."""
        data = replace(data, tasks=replace(data.tasks, sizes=data.tasks.sizes.sum(keepdims=True)))
        columns = replace(columns, classes=typed_labels(list(names)))
        return cls.of(kind, columns, ["all rows"], data, recipe)

    @property
    def classes(self) -> Any:
        return as_array(sorted_labels(self.columns.classes))

    def encode(self, sheet: Sheet) -> EncodedRows:
        features = self.columns.features(as_in_training(sheet, self.columns.encoder))
        tasks = np.zeros(len(sheet), dtype=np.int64)
        return EncodedRows(features, tasks, tasks == 0, None, None, None)

    def predict(self, rows: EncodedRows) -> Floats:
        """A column of probabilities for each of `classes`."""
        place = {label: k for k, label in enumerate(self.columns.classes)}
        return self.fitted.predict(rows.features)[:, [place[x] for x in sorted_labels(place)]]

    def labels(self, probabilities: Floats) -> Any:
        return self.classes[probabilities.argmax(axis=1)]

    def add_classes(self, sheet: Sheet, labels: pd.Series) -> None:
        """Learn these rows as a further task."""
        self.fitted.check_can_learn()
        targets, classes = number_classes(labels, self.columns.classes)
        features, tasks = self.encode(sheet).features, np.full(len(sheet), len(self.task_names))
        self.fitted.add_rows(self.fitted.data.with_rows(features, targets, tasks, None))
        self.columns = replace(self.columns, classes=classes)
        self.task_names = [*self.task_names, f"task {len(self.task_names) + 1}"]

    def coefficients(self) -> pd.DataFrame:
        raise LifelongError("A model of many classes has no table of coefficients.")

    def hide_rows(self) -> None:
        """Get ready to be saved. Whatever a model knows of a class with one row is that row."""
        sizes = zip(self.columns.classes, self.fitted.class_sizes, strict=True)
        if lone := [repr(label) for label, size in sizes if size == 1]:
            raise LifelongError(
                f"The model was not saved. The class(es) {listed(lone)} have only one row each, "
                "which could be read from the file. Give them more rows or leave them out, or, if "
                "all who get the file may see the training rows, set `keep_rows` to true."
            )
        if isinstance(method := self.fitted.method, ClassMethod):
            method.blur(int(self.fitted.class_sizes.sum()))


def number_classes(labels: pd.Series, known: list[Any]) -> tuple[Floats, list[Any]]:
    """Each row's place among the `known` classes followed by the new ones, and all of those.

    A file and a data frame may spell one class as 7, 7.0 or "7".

    >>> number_classes(pd.Series(["new", "7"]), [3, 7])
    (array([2., 1.]), [3, 7, 'new'])
    """
    codes, found = pd.factorize(labels)
    if found.dtype.kind == "f" and (found % 1 != 0).any() and 2 * len(found) > len(labels):
        raise LifelongError("y holds continuous numbers, and no classes. Use TransferRegressor.")
    classes, places = list(known), {task_key(str(label)): k for k, label in enumerate(known)}
    for label in sorted_labels(found.tolist()):
        if places.setdefault(task_key(str(label)), len(classes)) == len(classes):
            classes.append(label)
    if len(classes) > MAX_CLASSES:
        raise LifelongError(f"There are {len(classes):,} classes; the limit is {MAX_CLASSES:,}.")
    return np.array([places[task_key(str(x))] for x in found.tolist()], float)[codes], classes
