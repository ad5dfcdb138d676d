"""A method fitted to all rows, with its scaling, that works in the target's own units."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from lifelong.arrays import Floats, Ints
from lifelong.errors import LifelongError
from lifelong.evaluation.data import TaskData
from lifelong.evaluation.protocol import (
    NEW_TASK,
    answer,
    answer_for_agents,
    answer_new_task,
    answers_any_task,
    as_log_odds,
    teach,
)
from lifelong.evaluation.recipe import Recipe, is_linear
from lifelong.evaluation.scores import choose_metric
from lifelong.features.label_means import LabelMeans, with_label_means
from lifelong.features.scaling import Scaling
from lifelong.likelihoods.positive import PositiveMean
from lifelong.model.intervals import Calibration, calibrate
from lifelong.tasks.splits import validation_of_rows
from lifelong.transfer.inputs import rows_by_task

FAR_ABOVE = 10  # times the greatest training target


@dataclass(eq=False)
class FittedMethod:
    """Tasks are numbered from 0, and any greater number than the last is a new task.

    `data` holds the training rows. It has none if the method `is_self_contained`. Under a
    logarithm, `greatest_rate` is the greatest target that was learned, per unit of exposure.
    """

    recipe: Recipe
    data: TaskData
    scaling: Scaling
    method: Any
    calibration: Calibration | None = None
    label_means: LabelMeans | None = None
    greatest_rate: float | None = None

    @classmethod
    def fit(cls, data: TaskData, recipe: Recipe, metric: str | None = None) -> Self:
        """Tune the method, and then fit it to all rows."""
        metric = choose_metric(metric, data.likelihood)
        data = data.suited_to(recipe.method).tamed()
        recipe = recipe.tune(data, validation_of_rows(data), metric)
        label_means, encoded = data.encoded()
        scaling = encoded.fit_scaling()
        fitted = cls(recipe, data, scaling, fit_method(recipe, encoded, scaling), None, label_means)
        if isinstance(data.family, PositiveMean):
            fitted.greatest_rate = float(np.max(data.tasks.targets / data.weights))
        if is_self_contained(recipe.method):
            fitted.ensure_calibrated()
            fitted.data = data.without_rows()
        return fitted

    @property
    def n_tasks(self) -> int:
        return len(self.data.tasks)

    def predict(
        self,
        features: Floats,
        tasks: Ints,
        exposure: Floats | None = None,
        agents: Ints | None = None,
    ) -> Floats:
        """The target's mean, which for two classes is the probability of the label 1.

        `agents` has each row's agent, or -1. A new task may start from its agent's other tasks.
        """
        x, tasks, family = self._scaled(features), self._known_or_new(tasks), self.data.family
        answers = self._answers(x, tasks)
        if agents is not None and (owners := self.data.agent_of_task) is not None:
            agents = np.where(tasks == NEW_TASK, agents, -1)
            answer_for_agents(answers, self.method, x, agents, owners, family)
        if family.has_classes:
            return family.mean(as_log_odds(self.method, answers))
        return self.scaling.original_targets(answers) * (1 if exposure is None else exposure)

    def cautions(self, means: Floats, exposure: Floats | None) -> list[str]:
        """What the user should know of these predictions. A logarithm's slopes can run away."""
        if not self.greatest_rate:
            return []
        rates = means if exposure is None else means / exposure
        if not (count := np.count_nonzero(rates > FAR_ABOVE * self.greatest_rate)):
            return []
        unit = "" if exposure is None else " per unit of exposure"
        return [
            f"{count:,} row(s) are predicted at over {FAR_ABOVE} times the greatest training "
            f"target{unit}, which is {self.greatest_rate:.6g}. Do not trust them. If a feature "
            "measures a task's size, make it the exposure, take its logarithm, or leave it out of "
            "`varying`."
        ]

    def interval(
        self,
        features: Floats,
        tasks: Ints,
        level: float,
        exposure: Floats | None = None,
        agents: Ints | None = None,
    ) -> Floats:
        """For each row, the low and high ends of an interval that holds `level` of the targets."""
        if not 0 < level < 1:
            raise LifelongError(f"The level must be between 0 and 1, such as 0.9; found {level}.")
        self.ensure_calibrated()
        assert self.calibration is not None, "a classifier has no intervals"
        means = self.predict(features, tasks, exposure, agents)
        x, tasks = self._scaled(features), self._known_or_new(tasks)
        widths = self.calibration.half_widths(self.method, x, tasks, level) * self.scaling.scale[-1]
        return self.calibration.ends(self.data.family, means, widths, tasks == NEW_TASK)

    def ensure_calibrated(self) -> None:
        """Measure held-out errors. That takes further fits, so it waits until it is needed."""
        if self.calibration is None and not self.data.family.has_classes:
            self.calibration = calibrate(self.method, self.recipe, self.data, self.scaling)

    def add_rows(self, more: TaskData) -> None:
        """Learn rows of known or new tasks. The scaling and the tuned values stay as they are."""
        more = more.tamed()
        if self.greatest_rate is not None:
            rates = more.tasks.targets / more.weights
            self.greatest_rate = float(rates.max(initial=self.greatest_rate))
        if is_self_contained(self.recipe.method):
            x = with_label_means(more.tasks.features, self.label_means or {})
            training = replace(more, tasks=replace(more.tasks, features=x)).training(self.scaling)
            tasks = np.flatnonzero(more.tasks.sizes)
            teach(self.method, training, tasks, self.recipe.n_agents, more.agent_of_task)
            self.data = more.without_rows()
        else:
            data = replace(self.data.joined(more), wild=None)  # no row is set aside unannounced
            label_means, encoded = data.encoded()
            self.method = fit_method(self.recipe, encoded, self.scaling)
            self.data, self.label_means, self.calibration = data, label_means, None

    def _scaled(self, features: Floats) -> Floats:
        return self.scaling.features(with_label_means(features, self.label_means or {}))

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
    """A fresh model that has learned every task of `data`, whose labels are encoded."""
    method, tasks = recipe.make(data), np.arange(len(data.tasks))
    teach(method, data.training(scaling), tasks, recipe.n_agents, data.agent_of_task)
    # An offline method solves when it is first asked, and its errors and its time belong here.
    answer(method, scaling.features(data.tasks.features[:1]), 0, data.family)
    return method


def is_self_contained(method: type) -> bool:
    """Whether its plain arrays are all that it needs to predict and to go on learning."""
    return is_linear(method) and getattr(method, "takes_more_rows", False)
