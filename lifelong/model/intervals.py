"""Prediction intervals, from a method's own model of its errors or from held-out errors.

An interval is the prediction plus or minus a scale times a factor. With a method's own
`predictive_deviation` as the scale, the factor is a normal quantile. Otherwise the scale is the
typical held-out error of the row's task, and the factor is a quantile of held-out errors divided
by their scales, as in cross-conformal prediction. A new task's interval comes from the errors on
whole tasks that were held out. Where the mean is positive, all this happens on the scale on which
the likelihood steadies the errors, and the ends are then taken back to the target's units.
"""

from dataclasses import dataclass
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np

from lifelong.arrays import Bools, Floats, Ints
from lifelong.errors import LifelongError
from lifelong.evaluation.data import TaskData
from lifelong.evaluation.protocol import NEW_TASK, answers_any_task
from lifelong.evaluation.recipe import Recipe
from lifelong.evaluation.trial import Trial
from lifelong.features.scaling import Scaling
from lifelong.likelihoods import Likelihood
from lifelong.likelihoods.positive import PositiveMean
from lifelong.tasks.splits import TaskSplit, validation_of_rows

ENOUGH_ERRORS = 20_000  # further folds are skipped once this many rows have been held out
PSEUDO_ERRORS = 4  # the weight of the typical task's error in the scale of each task
KEPT_ERRORS = 2000  # evenly spaced order statistics, which stand for all the errors


@dataclass(frozen=True)
class Calibration:
    """`known` and `new` are sorted absolute errors, of which `known` are divided by their scales.

    `task_scale` has an entry for each task. For a method with deviations of its own it has at most
    one, the typical deviation. For a positive mean, `steadying` has a row for known tasks and one
    for new tasks, each with the dispersion and the median steadied error.
    """

    known: Floats
    new: Floats
    task_scale: Floats
    steadying: Floats | None = None

    def ends(self, family: Likelihood, means: Floats, half_widths: Floats, is_new: Bools) -> Floats:
        """The low and high end for each row, which always hold its mean between them."""
        sides = half_widths[:, None] * [-1, 1]
        if self.steadying is None or not isinstance(family, PositiveMean):
            return means[:, None] + sides
        ends = np.empty_like(sides)
        for rows, (dispersion, median) in zip((~is_new, is_new), self.steadying, strict=True):
            middles = family.steadied(means[rows, None], dispersion) + median
            ends[rows] = family.unsteadied(middles + sides[rows], dispersion)
        return np.column_stack([np.minimum(ends[:, 0], means), np.maximum(ends[:, 1], means)])

    def half_widths(self, method: Any, x: Floats, tasks: Ints, level: float) -> Floats:
        """In the scaled target's units, for scaled rows."""
        if self.steadying is None and _has_deviations(type(method)):
            deviations = method.predictive_deviation(x, tasks, allow_new=True)
            return self._from_deviations(deviations, tasks == NEW_TASK, level)
        return self._from_errors(tasks, level)

    def _from_deviations(self, deviations: Floats, is_new: Bools, level: float) -> Floats:
        normal = NormalDist().inv_cdf((1 + level) / 2)
        if not len(self.known):
            return normal * deviations
        factor = _quantile(self.known, level)
        # What the future adds to a known task's errors, it adds to a new task's too.
        excess = np.sqrt(max(factor**2 - normal**2, 0)) * self.task_scale[0]
        return np.where(is_new, np.hypot(normal * deviations, excess), factor * deviations)

    def _from_errors(self, tasks: Ints, level: float) -> Floats:
        is_new = tasks == NEW_TASK
        # A task that was learned after the calibration has the typical scale.
        tasks = np.minimum(tasks, len(self.task_scale))
        if not len(self.known) or (is_new.any() and not len(self.new)):
            raise LifelongError(
                "This method's intervals come from held-out errors, and it was fitted to one task, "
                "which is too few to hold any out. Fit it to more tasks, or use `mixed` with "
                "the normal likelihood."
            )
        widths = _quantile(self.known, level) * np.append(self.task_scale, self.task_scale.mean())
        if not is_new.any():
            return widths[tasks]
        return np.where(is_new, max(_quantile(self.new, level), widths.mean()), widths[tasks])


class _Errors(NamedTuple):
    size: Floats
    task: Ints
    steadying: tuple[float, float]


def calibrate(method: Any, recipe: Recipe, data: TaskData, scaling: Scaling) -> Calibration:
    """Hold out rows, which are the latest if they are in time order, and then whole tasks.

    A method's own deviations are trusted, unless rows are in time order or have copies: it takes
    their errors to be independent, and those of the future seldom are.
    """
    none, is_positive = np.empty(0), isinstance(data.family, PositiveMean)
    has_deviations = _has_deviations(recipe.method) and not is_positive
    if has_deviations and not data.ordered and data.copies is None:
        return Calibration(none, none, none)
    known = _held_out_errors(recipe, data, scaling, of_new_tasks=False)
    if has_deviations:
        sample = slice(None, None, 1 + len(data.task_of_row) // KEPT_ERRORS)
        x, tasks = data.encoded()[1].tasks.features[sample], data.task_of_row[sample]
        typical = np.sqrt(
            np.mean(method.predictive_deviation(scaling.features(x), tasks) ** 2, keepdims=True)
        )
        return Calibration(_thinned(known.size), none, typical)
    new = _held_out_errors(recipe, data, scaling, of_new_tasks=True)
    if len(known.size):
        task_scale, scale_of_error = _task_scales(known, len(data.tasks))
    else:  # No task can spare a row, so none is known much better than a new one.
        known, task_scale, scale_of_error = new, np.ones(len(data.tasks)), np.ones(1)
    steadying = np.array([known.steadying, new.steadying]) if is_positive else None
    return Calibration(
        _thinned(known.size / scale_of_error), _thinned(new.size), task_scale, steadying
    )


def _has_deviations(method: type) -> bool:
    return answers_any_task(method) and hasattr(method, "predictive_deviation")


def _held_out_errors(
    recipe: Recipe, data: TaskData, scaling: Scaling, of_new_tasks: bool
) -> _Errors:
    """Absolute errors: steadied, in the method's own deviations, or in the units of `scaling`."""
    family, parts = data.family, [(np.empty(0), np.empty(0), np.empty(0, dtype=np.int64))]
    split = TaskSplit(0.8) if of_new_tasks else validation_of_rows(data)
    for fold in split.folds(data):
        trial, method = Trial(data, fold), recipe.make(data)
        trial.teach(method, recipe.n_agents)
        tasks, unit = trial.task_of_test_row, scaling.scale[-1] / trial.unit
        if _has_deviations(recipe.method) and not isinstance(family, PositiveMean):
            unit = method.predictive_deviation(trial.test.features, tasks, allow_new=True)
        # A task that starts after a fold's origin is new to that fold.
        kept = np.isin(tasks, trial.learned, invert=of_new_tasks)
        means, targets = trial.answer(method) / unit, trial.test.targets / unit
        del trial, method  # before the next fold copies its rows
        parts.append((means[kept], targets[kept], tasks[kept]))
        if sum(len(part[0]) for part in parts) >= ENOUGH_ERRORS:
            break
    means, targets, tasks = map(np.concatenate, zip(*parts, strict=True))
    if not isinstance(family, PositiveMean) or not len(tasks):
        return _Errors(np.abs(targets - means), tasks, (1, 0))
    dispersion = family.dispersion(means, targets)
    steadied = family.steadied(means, dispersion)
    median = float(np.median(family.steadied(targets, dispersion) - steadied))
    middles = steadied + median
    edges = np.maximum(targets - family.slack, 0), targets + family.slack
    nearest = np.clip(middles, *(family.steadied(edge, dispersion) for edge in edges))
    return _Errors(np.abs(nearest - middles), tasks, (dispersion, median))


def _task_scales(errors: _Errors, n_tasks: int) -> tuple[Floats, Floats]:
    """Each task's mean error, shrunk toward the typical task's; and that scale as it would be
    without each error, since a future error has no part in its own scale."""
    totals = np.bincount(errors.task, errors.size, n_tasks)
    counts = np.bincount(errors.task, minlength=n_tasks)
    typical = np.median(totals[counts > 0] / counts[counts > 0]) or errors.size.mean() or 1.0
    totals, counts = totals + PSEUDO_ERRORS * typical, counts + PSEUDO_ERRORS
    return totals / counts, (totals[errors.task] - errors.size) / (counts[errors.task] - 1)


def _thinned(errors: Floats) -> Floats:
    if len(errors) <= KEPT_ERRORS:
        return np.sort(errors)
    return np.quantile(errors, np.arange(1, KEPT_ERRORS + 1) / (KEPT_ERRORS + 1))


def _quantile(errors: Floats, level: float) -> float:
    """A further error falls below the k-th of n sorted errors with probability k / (n + 1).

    Past the greatest error, it grows as a normal quantile does.
    """
    reach = len(errors) / (len(errors) + 1)
    if level <= reach:
        return float(np.quantile(errors, level, method="weibull"))
    normal = NormalDist().inv_cdf
    return float(errors[-1]) * normal((1 + level) / 2) / normal((1 + reach) / 2)
