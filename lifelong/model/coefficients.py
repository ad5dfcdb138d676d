"""A linear model's coefficients and their standard errors, in the units of the table."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lifelong.arrays import Floats, Ints
from lifelong.errors import LifelongError
from lifelong.evaluation.recipe import is_linear
from lifelong.features.scaling import ROUNDING
from lifelong.model.fitted import FittedMethod, fit_method
from lifelong.seeding import generator
from lifelong.tasks.stream import Tasks

RESAMPLES = 40
INTERCEPT = "(intercept)"
OVERALL = "(overall)"


class Coefficients(NamedTuple):
    """Each array's last axis goes along `names`. `spread` is the standard deviation between tasks.

    For two classes, the unit is the log odds of the positive class. For a positive mean, it is the
    mean's logarithm.
    """

    names: list[str]
    overall: Floats
    overall_error: Floats
    spread: Floats
    by_task: Floats
    by_task_error: Floats

    def to_frame(self, task_names: Sequence[str]) -> pd.DataFrame:
        """A row for each task and feature, after the rows of the task `OVERALL`."""
        no_spread = np.full(self.by_task.size, np.nan)
        return pd.DataFrame(
            {
                "task": np.repeat([OVERALL, *_told_apart(task_names, OVERALL)], len(self.names)),
                "feature": self.names * (1 + len(task_names)),
                "coefficient": np.append(self.overall, self.by_task),
                "standard_error": np.append(self.overall_error, self.by_task_error),
                "deviation_between_tasks": np.append(self.spread, no_spread),
            }
        )


def coefficients_of(
    fitted: FittedMethod, feature_names: Sequence[str], label_groups: Sequence[list[int]]
) -> Coefficients:
    """`label_groups` has the places of the indicators of each column of labels. Features past
    `feature_names` are those of an encoded text, which mean nothing one by one and are left out."""
    if not is_linear(fitted.recipe.method):
        raise LifelongError(
            f"{fitted.recipe.method.__name__} is not a built-in linear method, so it has no "
            "coefficients. Use `mixed` to get them."
        )
    intercept, method = fitted.data.intercept, fitted.method
    names = [INTERCEPT] * intercept + _told_apart(feature_names, INTERCEPT)
    to_table = _to_table_units(fitted, label_groups)[: len(names)]
    shift = (
        fitted.shifts[0] if fitted.shifts is not None and fitted.data.family.scales_target else 0
    )
    offset = np.eye(len(names))[0] * (fitted.scaling.centre[-1] + shift)
    by_task = _task_weights(method, fitted.n_tasks) @ to_table.T

    def deviations(covariance: Floats) -> Floats:
        return np.sqrt(np.abs(np.vecdot(to_table @ covariance, to_table)))

    if not needs_resampling(fitted):
        overall_error = deviations(method.population_covariance())
        spread = deviations(method.between_task_covariance())
        covariances = map(method.coefficient_covariance, range(fitted.n_tasks))
        by_task_error = np.array([deviations(covariance) for covariance in covariances])
    else:
        if fitted.coefficient_errors is None:
            fitted.coefficient_errors = list(_bootstrap_errors(fitted, to_table))
        overall_error, by_task_error = fitted.coefficient_errors
        spread = by_task.std(axis=0)
    overall = to_table @ method.population_coefficients() + offset
    found = overall, overall_error, spread, by_task + offset, by_task_error
    scales = np.append([1] * intercept, fitted.scaling.scale[:-1])[: len(names)]
    noise = ROUNDING * np.maximum(fitted.scaling.scale[-1] / scales, np.abs(overall))
    return Coefficients(names, *(np.where(np.abs(each) < noise, 0, each) for each in found))


def needs_resampling(fitted: FittedMethod) -> bool:
    """Whether the standard errors of its coefficients can be had only from the rows."""
    return is_linear(fitted.recipe.method) and not hasattr(fitted.method, "coefficient_covariance")


def _told_apart(names: Sequence[str], ours: str) -> list[str]:
    """A user's names, of which one that equals `ours` is marked as the table's.

    >>> _told_apart(["a", "(overall)"], "(overall)")
    ['a', '(overall) (input)']
    """
    marked = ours
    while marked in names:
        marked += " (input)"
    return [marked if name == ours else name for name in names]


def _to_table_units(fitted: FittedMethod, label_groups: Sequence[list[int]]) -> Floats:
    """The matrix that turns weights of scaled features into weights of the table's own."""
    scaling = fitted.scaling
    slopes = np.diag(scaling.scale[-1] / scaling.scale[:-1])
    if not fitted.data.intercept:
        return slopes
    intercept = -scaling.centre[:-1] @ slopes
    # A column's indicators sum to 1, so the data fix only the differences between their weights.
    # Each is given as the difference from the average label, which joins the intercept.
    for group in label_groups:
        average = scaling.fill[group] @ slopes[group]
        slopes[group] -= average
        intercept += average
    return np.block([[scaling.scale[-1], intercept], [np.zeros((len(slopes), 1)), slopes]])


def _task_weights(method: Any, n_tasks: int) -> Floats:
    return np.array([method.coefficients(task) for task in range(n_tasks)])


def _bootstrap_errors(fitted: FittedMethod, to_table: Floats) -> tuple[Floats, Floats]:
    """Standard errors from fits to resampled tasks, and from fits to each task's resampled rows."""
    data, rng = fitted.data.encoded()[1], generator(fitted.recipe.seed, "bootstrap")
    tasks, owners = data.tasks, data.agent_of_task

    def fit_to(rows: Ints, chosen: Ints) -> Any:
        resampled = replace(
            data,
            tasks=Tasks(tasks.features[rows], tasks.targets[rows], tasks.sizes[chosen]),
            exposure=None if data.exposure is None else data.exposure[rows],
            agent_of_task=None if owners is None else owners[chosen],
        )
        return fit_method(fitted.recipe, resampled, fitted.scaling)

    overall, by_task = [], []
    for _ in range(RESAMPLES):
        chosen = rng.integers(len(tasks), size=len(tasks))
        rows = np.concatenate([np.arange(*tasks.bounds[task : task + 2]) for task in chosen])
        overall.append(fit_to(rows, chosen).population_coefficients() @ to_table.T)
        rows = tasks.bounds[data.task_of_row] + rng.integers(tasks.sizes[data.task_of_row])
        refitted = fit_to(rows, np.arange(len(tasks)))
        by_task.append(_task_weights(refitted, len(tasks)) @ to_table.T)
    by_task_error = np.std(by_task, axis=0, ddof=1)
    by_task_error[tasks.sizes < 2] = np.nan  # resampling one row says nothing
    return np.std(overall, axis=0, ddof=1), by_task_error
