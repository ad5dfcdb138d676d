"""Boosted trees that are told the task."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from lifelong.arrays import Floats, Ints
from lifelong.grouped.boosting import (
    Booster,
    Examples,
    boosting_seconds,
    task_categories,
)
from lifelong.grouped.rows import Predictor, Rows
from lifelong.grouped.task_means import TaskMeans, look_up, out_of_fold_means
from lifelong.grouped.validated import Splits, ValidatedMethod
from lifelong.likelihoods import Likelihood
from lifelong.tasks.splits import INNER_FOLDS
from lifelong.transfer.cost import Cost, StudySize
from lifelong.transfer.packing import storable


@dataclass(eq=False, kw_only=True)
class Trees(ValidatedMethod):
    """Gradient-boosted trees on the features, the task as a category, and its mean target.

    Inner folds choose the number of trees, and there is nothing else to tune. A new task is
    predicted by trees on the features alone.

    Parameters
    ----------
    time_ordered
        Whether each task's rows come in time order, so that inner folds go forward.
    group_copies
        Keeps the copies of a row in one inner fold.
    balanced
        Corrects the predictions so that they average to the targets.
    n_agents
        How many agents take the tasks in turn.
    likelihood, classification
        The kind of target: one of `likelihoods`. `classification=True` is short for `bernoulli`.
    fit_intercept
        Whether each task has an intercept.
    random_state
        Seeds the inner folds and the trees.
    """

    label = "Boosted trees"
    description = "Fits boosted trees to all rows, with the task as one more feature."
    style = 11

    @classmethod
    def cost(cls, size: StudySize, parameters: Mapping[str, Any]) -> Cost:
        return super().cost(size, parameters).plus((INNER_FOLDS + 1) * boosting_seconds(size), 0)

    def _fit_standardised(
        self, rows: Rows, splits: Splits, family: Likelihood, for_new_tasks: bool
    ) -> tuple[Predictor, list[Rows]]:
        booster = Booster(family, not for_new_tasks, self.random_state)
        tried = [
            held._replace(x=TaskTrees(booster, kept, held).values(held.x, held.tasks))
            for kept, held in splits
        ]
        return TaskTrees(booster, rows, None), tried


@storable
class TaskTrees:
    """One fit of the trees. They see the task only if the booster has a category for it."""

    def __init__(self, booster: Booster, rows: Rows, held_out: Rows | None) -> None:
        self._sees_task = booster.has_category
        self._categories, self._means = task_categories(rows.tasks), TaskMeans(rows)
        means = out_of_fold_means(rows, booster.seed)
        self._trees = booster.fit(
            Examples(self._features(rows.x, rows.tasks, means), rows.y, rows.weights),
            held_out
            and Examples(self._features(held_out.x, held_out.tasks), held_out.y, held_out.weights),
        )

    def values(self, x: Floats, tasks: Ints) -> Floats:
        return self._trees.values(self._features(x, tasks), tasks)

    def _features(self, x: Floats, tasks: Ints, means: Floats | None = None) -> Floats:
        if not self._sees_task:
            return x
        means = self._means.of(tasks) if means is None else means
        return np.column_stack([look_up(self._categories, tasks, np.nan), means, x])
