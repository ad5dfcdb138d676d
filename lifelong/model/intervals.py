"""Prediction intervals, from a method's own model of its errors or from held-out errors.

An interval is the prediction plus or minus a scale times a factor. With a method's own
`predictive_deviation` as the scale, the factor is a normal quantile. Otherwise the scale is the
typical held-out error of the row's task, and the factor is a quantile of held-out errors divided
by their scales, as in cross-conformal prediction. A new task's interval comes from the errors on
whole tasks that were held out.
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
from lifelong.tasks.splits import TaskSplit, validation_of_rows

ENOUGH_ERRORS = 20_000  # further folds are skipped once this many rows have been held out
PSEUDO_ERRORS = 4  # the weight of the typical task's error in the scale of each task
KEPT_ERRORS = 2000  # evenly spaced order statistics, which stand for all the errors


@dataclass(frozen=True)
class Calibration:
    """`known` and `new` are sorted absolute errors, of which `known` are divided by their scales.

    `task_scale` has an entry for each task. For a method with deviations of its own it has at most
    one, the typical deviation.
    """

    known: Floats
    new: Floats
    task_scale: Floats

    def half_widths(self, method: Any, x: Floats, tasks: Ints, level: float) -> Floats:
        """In the scaled target's units, for scaled rows."""
        if _has_deviations(type(method)):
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
        if not len(self.known) or (is_new.any() and not len(self.new)):
            raise LifelongError(
                "This method's intervals come from held-out errors, and it was fitted to one task, "
                "which is too few to hold any out. Fit it to more tasks, or use `mixed`."
            )
        widths = _quantile(self.known, level) * self.task_scale
        if not is_new.any():
            return widths[tasks]
        return np.where(is_new, max(_quantile(self.new, level), widths.mean()), widths[tasks])


class _Errors(NamedTuple):
    size: Floats
    task: Ints


def calibrate(method: Any, recipe: Recipe, data: TaskData, scaling: Scaling) -> Calibration:
    """Hold out rows, which are the latest if they are in time order, and then whole tasks.

    A method's own deviations are trusted, unless rows are in time order: it takes their errors to
    be independent, and those of the future seldom are.
    """
    none = np.empty(0)
    if _has_deviations(recipe.method) and not data.ordered:
        return Calibration(none, none, none)
    known = _held_out_errors(recipe, data, scaling, of_new_tasks=False)
    if _has_deviations(recipe.method):
        sample = slice(None, None, 1 + len(data.task_of_row) // KEPT_ERRORS)
        x, tasks = scaling.features(data.tasks.features[sample]), data.task_of_row[sample]
        typical = np.sqrt(np.mean(method.predictive_deviation(x, tasks) ** 2, keepdims=True))
        return Calibration(_thinned(known.size), none, typical)
    new = _held_out_errors(recipe, data, scaling, of_new_tasks=True)
    if not len(known.size):  # No task can spare a row, so none is known much better than a new one.
        return Calibration(_thinned(new.size), _thinned(new.size), np.ones(len(data.tasks)))
    task_scale, scale_of_error = _task_scales(known, len(data.tasks))
    return Calibration(_thinned(known.size / scale_of_error), _thinned(new.size), task_scale)


def _has_deviations(method: type) -> bool:
    return answers_any_task(method) and hasattr(method, "predictive_deviation")


def _held_out_errors(
    recipe: Recipe, data: TaskData, scaling: Scaling, of_new_tasks: bool
) -> _Errors:
    """Absolute errors: in the method's own deviations, or else in the units of `scaling`."""
    parts = [(np.empty(0), np.empty(0, dtype=np.int64))]
    split = TaskSplit(0.8) if of_new_tasks else validation_of_rows(data)
    for fold in split.folds(data):
        trial, method = Trial(data, fold), recipe.make(data)
        trial.teach(method, recipe.n_agents)
        size, tasks = np.abs(trial.answer(method) - trial.test.targets), trial.task_of_test_row
        if _has_deviations(recipe.method):
            size /= method.predictive_deviation(trial.test.features, tasks, allow_new=True)
        else:
            size *= trial.unit / scaling.scale[-1]
        # A task that starts after a fold's origin is new to that fold.
        kept = np.isin(tasks, trial.learned, invert=of_new_tasks)
        parts.append((size[kept], tasks[kept]))
        if sum(len(part[0]) for part in parts) >= ENOUGH_ERRORS:
            break
    return _Errors(*map(np.concatenate, zip(*parts, strict=True)))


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
