"""A method fitted to all rows, with its scaling, that works in the target's own units."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from lifelong.arrays import Floats, Ints
from lifelong.collective.inputs import rows_by_task
from lifelong.errors import LifelongError
from lifelong.evaluation.data import TaskData
from lifelong.evaluation.protocol import (
    NEW_TASK,
    answer,
    answer_new_task,
    answers_any_task,
    as_log_odds,
    teach,
)
from lifelong.evaluation.recipe import Recipe, is_linear
from lifelong.evaluation.scores import choose_metric
from lifelong.features.scaling import Scaling
from lifelong.model.intervals import Calibration, calibrate
from lifelong.tasks.splits import validation_of_rows


@dataclass(eq=False)
class FittedMethod:
    """Tasks are numbered from 0, and any greater number than the last is a new task.

    `data` holds the training rows. It has none if the method `is_self_contained`.
    """

    recipe: Recipe
    data: TaskData
    scaling: Scaling
    method: Any
    calibration: Calibration | None = None

    @classmethod
    def fit(cls, data: TaskData, recipe: Recipe, metric: str | None = None) -> Self:
        """Tune the method, and then fit it to all rows."""
        metric = choose_metric(metric, data.likelihood)
        recipe = recipe.tune(data, validation_of_rows(data), metric)
        scaling = data.fit_scaling()
        fitted = cls(recipe, data, scaling, fit_method(recipe, data, scaling))
        if is_self_contained(recipe.method):
            fitted.ensure_calibrated()
            fitted.data = data.without_rows()
        return fitted

    @property
    def n_tasks(self) -> int:
        return len(self.data.tasks)

    def predict(self, features: Floats, tasks: Ints) -> Floats:
        """The predicted target, or for two classes the probability of the label 1."""
        answers = self._answers(self.scaling.features(features), self._known_or_new(tasks))
        if self.data.family.has_classes:
            return self.data.family.mean(as_log_odds(self.method, answers))
        return self.scaling.original_targets(answers)

    def half_widths(self, features: Floats, tasks: Ints, level: float) -> Floats:
        """How far on each side of a prediction the interval that holds `level` of targets goes."""
        if not 0 < level < 1:
            raise LifelongError(f"The level must be between 0 and 1, such as 0.9; found {level}.")
        self.ensure_calibrated()
        assert self.calibration is not None, "a classifier has no intervals"
        x, tasks = self.scaling.features(features), self._known_or_new(tasks)
        return self.calibration.half_widths(self.method, x, tasks, level) * self.scaling.scale[-1]

    def ensure_calibrated(self) -> None:
        """Measure held-out errors. That takes further fits, so it waits until it is needed."""
        if self.calibration is None and not self.data.family.has_classes:
            self.calibration = calibrate(self.method, self.recipe, self.data, self.scaling)

    def add_rows(self, more: TaskData) -> None:
        """Learn rows of known or new tasks. The scaling and the tuned values stay as they are."""
        if is_self_contained(self.recipe.method):
            tasks = np.flatnonzero(more.tasks.sizes)
            teach(self.method, list(more.scaled(self.scaling)), tasks, self.recipe.n_agents)
            self.data = more.without_rows()
        else:
            data = self.data.joined(more)
            self.method = fit_method(self.recipe, data, self.scaling)
            self.data, self.calibration = data, None

    def _known_or_new(self, tasks: Ints) -> Ints:
        return np.where(tasks < self.n_tasks, tasks, NEW_TASK)

    def _answers(self, x: Floats, tasks: Ints) -> Floats:
        family = self.data.family
        if answers_any_task(type(self.method)):
            return answer(self.method, x, tasks, family)
        answers = np.empty(len(x))
        for task, rows in rows_by_task(tasks).items():
            answers[rows] = (
                answer_new_task(self.method, x[rows], range(self.n_tasks), family)
                if task == NEW_TASK
                else answer(self.method, x[rows], task, family)
            )
        return answers


def fit_method(recipe: Recipe, data: TaskData, scaling: Scaling) -> Any:
    """A fresh model that has learned every task of `data`."""
    method, training = recipe.make(data), list(data.scaled(scaling))
    teach(method, training, np.arange(len(training)), recipe.n_agents)
    # An offline method solves when it is first asked, and its errors and its time belong here.
    answer(method, training[0][0][:1], 0, data.family)
    return method


def is_self_contained(method: type) -> bool:
    """Whether its plain arrays are all that it needs to predict and to go on learning."""
    return is_linear(method) and getattr(method, "takes_more_rows", False)
