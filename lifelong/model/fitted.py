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
    answer_rows,
    as_log_odds,
    teach,
)
from lifelong.evaluation.recipe import Recipe, is_linear
from lifelong.evaluation.scores import choose_metric
from lifelong.features.label_means import LabelMeans, with_label_means
from lifelong.features.scaling import Scaling
from lifelong.likelihoods.positive import PositiveMean
from lifelong.model.intervals import Calibration, calibrate
from lifelong.seeding import generator
from lifelong.tasks.splits import validation_of_rows
from lifelong.transfer.base import TransferMethod
from lifelong.transfer.means import balancing_shift
from lifelong.transfer.saving import HAS_NO_ROWS

SAMPLED_ROWS = 5000  # enough to tell the mean prediction for a new task, which can be slow to make


@dataclass(eq=False)
class FittedMethod:
    """Tasks are numbered from 0, and any greater number than the last is a new task.

    `data` holds the training rows. It has none once saved without them and loaded. A linear method
    that shrinks its intercepts, or fits logarithms, can miss the mean of skewed targets. Its
    `shifts` mend that: one is added to the link of the mean for known tasks, and one for new ones.
    """

    recipe: Recipe
    data: TaskData
    scaling: Scaling
    method: Any
    calibration: Calibration | None = None
    label_means: LabelMeans | None = None
    shifts: Floats | None = None
    coefficient_errors: list[Floats] | None = None  # from resampling, once they are asked for
    hides_rows: bool = False
    target_range: float = np.inf  # of the first fit's targets, rounded up to a power of two

    @classmethod
    def fit(cls, data: TaskData, recipe: Recipe, metric: str | None = None) -> Self:
        """Tune the method, and then fit it to all rows."""
        metric = choose_metric(metric, data.likelihood)
        data = data.suited_to(recipe.method)
        recipe = recipe.tune(data, validation_of_rows(data), metric)
        label_means, encoded = data.encoded()
        scaling = encoded.fit_scaling()
        fitted = cls(recipe, data, scaling, fit_method(recipe, encoded, scaling), None, label_means)
        if spread := np.ptp(data.tasks.targets):
            fitted.target_range = float(2 ** np.ceil(np.log2(spread)))
        fitted.hide_rows()
        if is_linear(recipe.method) and data.intercept:
            fitted._balance()
        return fitted

    @property
    def n_tasks(self) -> int:
        return len(self.data.tasks)

    @property
    def has_rows(self) -> bool:
        return len(self.data.tasks.targets) > 0

    def check_can_learn(self) -> None:
        if not (self.has_rows or getattr(self.method, "learns_from_state", False)):
            raise LifelongError(HAS_NO_ROWS)

    def hide_rows(self) -> None:
        """Predict as a file without rows will. A model of version 1.2 does so only once saved."""
        self.hides_rows = True
        if isinstance(self.method, TransferMethod):
            self.method.hide_rows()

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
        answers = answer_rows(self.method, x, tasks, range(self.n_tasks), family)
        if agents is not None and (owners := self.data.agent_of_task) is not None:
            agents = np.where(tasks == NEW_TASK, agents, -1)
            answer_for_agents(answers, self.method, x, agents, owners, family)
        if family.has_classes:
            values = as_log_odds(self.method, answers)
            return family.mean(values + self._shift(tasks))
        means = self.scaling.original_targets(answers) * (1 if exposure is None else exposure)
        shift = self._shift(tasks)
        return means + shift if family.scales_target else means * np.exp(shift)

    def interval(
        self,
        features: Floats,
        tasks: Ints,
        level: float,
        exposure: Floats | None = None,
        agents: Ints | None = None,
        times: Floats | None = None,
    ) -> Floats:
        """For each row, the low and high ends of an interval that holds `level` of the targets.

        Rows without `times` are taken to come soon after the training rows.
        """
        if not 0 < level < 1:
            raise LifelongError(f"The level must be between 0 and 1, such as 0.9; found {level}.")
        self.ensure_calibrated()
        assert self.calibration is not None, "a classifier has no intervals"
        means = self.predict(features, tasks, exposure, agents)
        x, tasks = self._scaled(features), self._known_or_new(tasks)
        widths = self.calibration.half_widths(self.method, x, tasks, times, level)
        widths = widths * self.scaling.scale[-1]
        return self.calibration.ends(self.data.family, means, widths, tasks == NEW_TASK)

    def ensure_calibrated(self) -> None:
        """Measure held-out errors. That takes further fits, so it waits until it is needed."""
        if self.calibration is None and not self.data.family.has_classes:
            self.calibration = calibrate(self.method, self.recipe, self.data, self.scaling)

    def add_rows(self, more: TaskData) -> None:
        """Learn rows of known or new tasks. The scaling and the tuned values stay as they are."""
        if not self.has_rows:
            x = with_label_means(more.tasks.features, self.label_means or {})
            training = replace(more, tasks=replace(more.tasks, features=x)).training(self.scaling)
            tasks = np.flatnonzero(more.tasks.sizes)
            teach(self.method, training, tasks, self.recipe.n_agents, more.agent_of_task)
            self.data = more.without_rows()
            self.calibration = self.calibration and self.calibration.after_learning(more)
        else:
            data = self.data.joined(more)
            label_means, encoded = data.encoded()
            self.method = fit_method(self.recipe, encoded, self.scaling)
            self.data, self.label_means, self.calibration = data, label_means, None
            self.coefficient_errors = None
            if self.hides_rows:
                self.hide_rows()
            if self.shifts is not None:
                self._balance()

    def _balance(self) -> None:
        """Set the `shifts`. Only under a logarithm does a new task need one of its own."""
        data, family, self.shifts = self.data, self.data.family, None
        features, targets, tasks = data.tasks.features, data.tasks.targets, data.task_of_row
        values = family.link(self.predict(features, tasks))
        known = new = balancing_shift(family, values, targets, tasks, data.exposure)
        if isinstance(family, PositiveMean):
            rows = generator(0, "balance").permutation(len(tasks))[:SAMPLED_ROWS]
            rates = self.predict(features[rows], np.full(len(rows), self.n_tasks))
            values = family.link(np.full(len(tasks), np.average(rates, weights=data.weights[rows])))
            new = balancing_shift(family, values, targets, tasks, data.exposure)
        self.shifts = np.array([known, new])

    def _shift(self, tasks: Ints) -> Floats | float:
        return 0.0 if self.shifts is None else self.shifts[(tasks == NEW_TASK).astype(int)]

    def _scaled(self, features: Floats) -> Floats:
        return self.scaling.features(with_label_means(features, self.label_means or {}))

    def _known_or_new(self, tasks: Ints) -> Ints:
        return np.where(tasks < self.n_tasks, tasks, NEW_TASK)


def fit_method(recipe: Recipe, data: TaskData, scaling: Scaling) -> Any:
    """A fresh model that has learned every task of `data`, whose labels are encoded."""
    method, tasks = recipe.make(data), np.arange(len(data.tasks))
    teach(method, data.training(scaling), tasks, recipe.n_agents, data.agent_of_task)
    # An offline method solves when it is first asked, and its errors and its time belong here.
    answer(method, scaling.features(data.tasks.features[:1]), 0, data.family)
    return method
