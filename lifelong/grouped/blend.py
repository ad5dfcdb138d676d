"""A weighted mean of mixed models and boosted trees."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from lifelong.arrays import Floats, Ints
from lifelong.grouped.boosting import Booster, boosting_seconds
from lifelong.grouped.members import (
    MAX_BENT_FEATURES,
    CorrectedLines,
    Lines,
    tercile_knots,
)
from lifelong.grouped.mixed import Mixed
from lifelong.grouped.rows import Predictor, Rows
from lifelong.grouped.trees import TaskTrees
from lifelong.grouped.validated import Splits, ValidatedMethod
from lifelong.likelihoods import Likelihood, named
from lifelong.tasks.splits import INNER_FOLDS
from lifelong.transfer.cost import Cost, StudySize
from lifelong.transfer.packing import storable

MEMBERS = ("lines", "curves", "trees", "corrected lines")

EVENNESS = 5
"""A penalty on uneven weights, in units of log likelihood. It decides only where rows are few."""

MAX_BENT_VALUES_OF_COUNTS = 2_000_000
"""Rows times features. Models of counts keep every row, and bends would double their memory."""


@dataclass(eq=False, kw_only=True)
class Blend(ValidatedMethod):
    """Four models, with weights that are non-negative, sum to 1, and suit held-out rows.

    They are the mixed model, the same with lines that bend at each feature's terciles, `Trees`, and
    the mixed model with trees for its residuals. Log odds and log rates are averaged as such. New
    tasks get weights of their own, from held-out tasks. There is nothing to tune.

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

    label = "Blend"
    description = "Averages mixed models and boosted trees, weighted by how well each predicts."
    style = 12

    _hides_rows = False

    @classmethod
    def cost(cls, size: StudySize, parameters: Mapping[str, Any]) -> Cost:
        bent = size._replace(features=size.features + 2 * min(size.features, MAX_BENT_FEATURES))
        lines, curves = Mixed.cost(size, {}), Mixed.cost(bent, {})
        seconds = (INNER_FOLDS + 1) * (lines.seconds + curves.seconds + 2 * boosting_seconds(size))
        return Cost(seconds, lines.values + curves.values)

    def member_weights(self, for_new_tasks: bool = False) -> dict[str, float]:
        """The share of each model in the predictions for known tasks, or for new ones."""
        fitted: Any = self._predictor(for_new_tasks)
        return dict(zip(MEMBERS, fitted.standardised.weights.tolist(), strict=True))

    def hide_rows(self) -> None:
        self._hides_rows = True

    def _predictor(self, for_new_tasks: bool) -> Predictor:
        fitted: Any = super()._predictor(for_new_tasks)
        for member in fitted.standardised.members:
            if self._hides_rows and isinstance(member, Lines):
                member.model.hide_rows()
        return fitted

    def _fit_standardised(
        self, rows: Rows, splits: Splits, family: Likelihood, for_new_tasks: bool
    ) -> tuple[Predictor, list[Rows]]:
        sees_task = not for_new_tasks
        for_targets = Booster(family, sees_task, self.random_state)
        of_residuals = named("normal") if family.has_classes else family
        for_residuals = Booster(of_residuals, sees_task, self.random_state)
        # A task's own slopes can carry a count far astray, so then only the curves have them.
        plain = {"varying": [], "shrinkage": False} if family.takes_exposure else {}
        options = {"balanced": self.balanced}
        bends = not family.takes_exposure or rows.x.size <= MAX_BENT_VALUES_OF_COUNTS

        def members(kept: Rows, held_out: Rows | None) -> list[Predictor]:
            lines = Lines(kept, [], family, sees_task, **options, **plain)
            knots = tercile_knots(kept.x) if bends else []
            return [
                lines,
                Lines(kept, knots, family, sees_task, **options) if knots or plain else lines,
                TaskTrees(for_targets, kept, held_out),
                CorrectedLines(lines, for_residuals, kept, held_out),
            ]

        tried = [
            held._replace(x=_side_by_side(members(kept, held), held.x, held.tasks))
            for kept, held in splits
        ]
        weights = np.full(len(MEMBERS), 1 / len(MEMBERS))
        if tried:
            weights = best_weights(Rows.joined(tried), family)
        blended = [held._replace(x=held.x @ weights) for held in tried]
        return _Weighted(members(rows, None), weights), blended


def best_weights(predictions: Rows, family: Likelihood) -> Floats:
    """The convex mix of the columns of `predictions.x` that is closest to their targets."""
    from scipy.optimize import minimize

    x, y, tasks, exposure, _ = predictions
    even = np.full(x.shape[1], 1 / x.shape[1])
    row_weights = _row_weights((x @ even - y) ** 2, tasks) if family.has_noise else 1.0
    if exposure is not None:  # counts that scatter more than Poisson's law say less
        scatter = exposure * family.gradient(x @ even, y) ** 2 / family.curvature(x @ even)
        row_weights = exposure / max(scatter.mean(), 1)
    floor = family.loss(x @ even, y)  # taken off, or large counts would leave little precision

    def objective(weights: Floats) -> tuple[float, Floats]:
        values, uneven = x @ weights, weights - even
        loss = np.sum(row_weights * (family.loss(values, y) - floor))
        gradient = (row_weights * family.gradient(values, y)) @ x + 2 * EVENNESS * uneven
        return (loss + EVENNESS * uneven @ uneven) / len(y), gradient / len(y)

    sums_to_one = {"type": "eq", "fun": lambda weights: weights.sum() - 1}
    bounds = [(0, 1)] * len(even)
    return minimize(objective, even, jac=True, bounds=bounds, constraints=sums_to_one, tol=1e-10).x


def _row_weights(squared_errors: Floats, tasks: Ints) -> Floats:
    """One over the task's RMSE, as in the gradient of the mean of the tasks' RMSEs.

    Each RMSE has two pseudo-rows of the median task's. The weighted squared errors average 1.
    """
    _, tasks, sizes = np.unique(tasks, return_inverse=True, return_counts=True)
    totals = np.bincount(tasks, squared_errors + np.finfo(float).eps)
    weights = ((totals + 2 * np.median(totals / sizes)) / (sizes + 2)) ** -0.5
    return weights[tasks] * len(tasks) / (weights @ totals)


def _side_by_side(members: list[Predictor], x: Floats, tasks: Ints) -> Floats:
    return np.column_stack([member.values(x, tasks) for member in members])


@storable
@dataclass(frozen=True)
class _Weighted:
    members: list[Predictor]
    weights: Floats

    def values(self, x: Floats, tasks: Ints) -> Floats:
        return np.vecdot(_side_by_side(self.members, x, tasks), self.weights)
