"""The members of a blend that build on the mixed model. They work on standardised rows."""

from copy import copy
from typing import Any

import numpy as np

from lifelong.arrays import Floats, Ints
from lifelong.grouped.boosting import Booster, Examples, task_categories
from lifelong.grouped.mixed import Mixed
from lifelong.grouped.rows import Rows
from lifelong.grouped.task_means import TaskMeans, look_up
from lifelong.likelihoods import Likelihood
from lifelong.transfer.base import NEW
from lifelong.transfer.packing import storable
from lifelong.transfer.saving import restored, state_of

MAX_BENT_FEATURES = 32
"""With more numeric features, curves would cost far more than lines and seldom gain."""

LEAST_VARIANCE = 1e-3
"""Of a label, so that one confident mistake cannot outweigh all other rows."""

Knots = list[tuple[int, float]]
"""A feature's column, and a value at which its line may bend."""


def tercile_knots(x: Floats) -> Knots:
    """Two knots for each feature that has more than three values."""
    numeric = [column for column in range(x.shape[1]) if len(np.unique(x[:, column])) > 3]
    if len(numeric) > MAX_BENT_FEATURES:
        return []
    return [
        (column, knot)
        for column in numeric
        for knot in np.unique(np.quantile(x[:, column], [1 / 3, 2 / 3]))
        if x[:, column].min() < knot < x[:, column].max()
    ]


@storable
class Lines:
    """The mixed model, with lines that bend at any `knots`. `options` are those of `Mixed`."""

    def __init__(
        self, rows: Rows, knots: Knots, family: Likelihood, sees_task: bool, **options: Any
    ) -> None:
        self._knots, self._sees_task = knots, sees_task
        if family.has_classes:  # the quickest fit serves, since weights come from held-out rows
            options["approximation"] = "pql"
        self.model = Mixed(likelihood=family.name, tolerance=3e-3, **options)
        self.model.fit_rows(rows._replace(x=self._features(rows.x)))

    def for_saving(self) -> "Lines":
        """The doubt about a task's weights moves a mean only under a link."""
        saved: Any = copy(self)
        needs_doubt = self._sees_task and not self.model.family.scales_target
        saved.model = {
            "parameters": self.model.get_params(),
            "tasks": np.array(self.model.tasks_),
            "state": state_of(self.model if needs_doubt else self.model.without_summaries()),
        }
        return saved

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if isinstance(saved := state["model"], dict):
            unfitted = Mixed(**saved["parameters"])
            self.model = restored(unfitted, saved["tasks"].tolist(), saved["state"])

    def values(self, x: Floats, tasks: Ints) -> Floats:
        task = tasks if self._sees_task else NEW
        return self.model.decision_function(self._features(x), task, allow_new=True)

    def _features(self, x: Floats) -> Floats:
        hinges = [np.maximum(x[:, column] - knot, 0) for column, knot in self._knots]
        return np.column_stack([x, *hinges])


@storable
class CorrectedLines:
    """Lines, plus boosted trees for what they miss.

    Residuals are measured in each task's own noise, so a pattern that is learned in a large task,
    such as a season, carries over to a small one. For two classes they are a Newton step,
    and for counts a ratio.
    """

    def __init__(self, lines: Lines, booster: Booster, rows: Rows, held_out: Rows | None) -> None:
        self._lines, self._sees_task = lines, booster.has_category
        self._categories = task_categories(rows.tasks)
        self._levels = TaskMeans(rows)
        self._noise = np.ones(len(self._categories))
        if self._sees_task and lines.model.family.has_noise:
            places = np.unique(rows.tasks)
            self._noise[places] = [lines.model.noise_deviation(place) for place in places]
        self._trees = booster.fit(self._residuals(rows), held_out and self._residuals(held_out))

    def values(self, x: Floats, tasks: Ints) -> Floats:
        correction = self._trees.values(self._features(x, tasks), tasks)
        return self._lines.values(x, tasks) + look_up(self._noise, tasks, 1) * correction

    def _residuals(self, rows: Rows) -> Examples:
        features, family = self._features(rows.x, rows.tasks), self._lines.model.family
        fitted = self._lines.values(rows.x, rows.tasks)
        if family.has_noise:
            return Examples(features, (rows.y - fitted) / look_up(self._noise, rows.tasks, 1))
        if rows.weights is not None:
            rates = family.mean(fitted)
            return Examples(features, rows.y / rates, rows.weights * rates)
        variances = np.maximum(family.curvature(fitted), LEAST_VARIANCE)
        return Examples(features, -family.gradient(fitted, rows.y) / variances, 4 * variances)

    def _features(self, x: Floats, tasks: Ints) -> Floats:
        if not self._sees_task:
            return x
        categories = look_up(self._categories, tasks, np.nan)
        return np.column_stack([categories, self._levels.of(tasks), x])
