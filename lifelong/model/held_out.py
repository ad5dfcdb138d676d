"""The errors that a method makes on rows or tasks that it was not shown, for its intervals."""

from typing import Any, NamedTuple

import numpy as np

from lifelong.arrays import Bools, Floats, Ints
from lifelong.evaluation.data import TaskData
from lifelong.evaluation.protocol import answers_any_task
from lifelong.evaluation.recipe import Recipe
from lifelong.evaluation.trial import Trial
from lifelong.features.scaling import Scaling
from lifelong.likelihoods.positive import PositiveMean
from lifelong.tasks.splits import TaskSplit, validation_of_rows

ENOUGH_ERRORS = 20_000  # further folds are skipped once this many rows have been held out
ENOUGH_TASKS = 30  # and, for new tasks, this many tasks
FEWEST_RUNS = 4  # with fewer degrees of freedom, an interval would be too wide to be of use
PSEUDO_ERRORS = 4  # the weight of the typical task's error in the scale of each task


class Errors(NamedTuple):
    """Held-out errors: steadied, in a method's own deviations, or in the scaled target's units.

    Where rows have times, a row is predicted from each origin before it, and `is_next` marks the
    latest of those. `steadying` has the dispersion and the median error of a positive mean.
    """

    error: Floats
    row: Ints
    task: Ints
    lead: Floats
    is_next: Bools
    steadying: tuple[float, float] = (1, 0)

    @property
    def size(self) -> Floats:
        return np.abs(self.error)

    def deviation_beyond(self, known: "Errors") -> float:
        """The part of new tasks' errors that is due to their being new, as a deviation. It is at
        least what the errors of each task have in common."""
        if not len(self.error):
            return 0.0
        _, task, counts = np.unique(self.task, return_inverse=True, return_counts=True)
        in_common = np.mean((np.bincount(task, self.error) / counts) ** 2)
        of_known = np.mean(known.error[known.is_next] ** 2) if known.is_next.any() else 0
        return float(np.sqrt(max(np.mean(self.error**2) - of_known, in_common)))

    def persistence(self, scales: Floats, times: Floats) -> tuple[float, float]:
        """The correlation of an error with its task's next one, and how many independent errors
        all are worth, since they go in runs and tasks share the shocks of one time."""
        errors, follows = self.error / scales, (np.diff(self.task) == 0) & (np.diff(self.row) > 0)
        before, after = errors[:-1][follows], errors[1:][follows]
        if not (steps := after - before).any():
            return 0.0, len(errors)
        correlation = max(2 * (before @ after) / (before @ before + after @ after), 0)
        is_next = self.is_next[1:][follows]
        _, time = np.unique(times[self.row[1:][follows][is_next]], return_inverse=True)
        shocks, squares = np.bincount(time, steps[is_next]), steps[is_next] @ steps[is_next]
        shared = max(shocks @ shocks / squares, 1) if squares else 1
        runs = self.is_next.sum() * (1 - correlation**2) / (1 + correlation**2)
        return correlation, max(max(runs, len(np.unique(self.task))) / shared, FEWEST_RUNS)

    def task_scales(self, data: TaskData) -> tuple[Floats, Floats]:
        """Each task's scale, and that scale as it would be without each error, since a future error
        has no part in its own scale.

        A scale is the task's mean absolute error, shrunk toward the typical task's. Errors in time
        order go in runs, and a lucky run says little of the next. So their steps stand in for them.
        """
        order = np.flatnonzero(self.is_next)[np.argsort(self.row[self.is_next])]
        sizes, rows = self.size[order], self.row[order][None]
        if data.ordered:
            in_one_task = np.diff(self.task[order]) == 0
            sizes = np.abs(np.diff(self.error[order]))[in_one_task]
            rows = np.array([rows[0, :-1], rows[0, 1:]])[:, in_one_task]
        tasks, n_tasks, n_rows = data.task_of_row[rows[0]], len(data.tasks), len(data.task_of_row)
        totals = np.bincount(tasks, sizes, n_tasks).astype(float)
        counts = np.bincount(tasks, minlength=n_tasks)
        typical = 1.0
        if sizes.any():
            typical = np.median(totals[counts > 0] / counts[counts > 0]) or sizes.mean()
        totals, counts = totals + PSEUDO_ERRORS * typical, counts + PSEUDO_ERRORS
        own_total = np.bincount(rows.ravel(), np.tile(sizes, len(rows)), n_rows)[self.row]
        own_count = np.bincount(rows.ravel(), minlength=n_rows)[self.row]
        return totals / counts, (totals[self.task] - own_total) / (counts[self.task] - own_count)


def has_deviations(method: type) -> bool:
    return answers_any_task(method) and hasattr(method, "predictive_deviation")


def last_times(data: TaskData, rows: Bools | slice = slice(None)) -> Floats:
    """The latest time of each task among these rows, or minus infinity if it has none of them."""
    assert data.times is not None
    times = np.full(len(data.tasks), -np.inf)
    np.maximum.at(times, data.task_of_row[rows], data.times[rows])
    return times


def held_out_errors(recipe: Recipe, data: TaskData, scaling: Scaling, of_new_tasks: bool) -> Errors:
    """Fit the method again for each fold. In time, a fold predicts all rows after its origin."""
    family, times = data.family, None if of_new_tasks else data.times
    folds = list((TaskSplit(0.8) if of_new_tasks else validation_of_rows(data)).folds(data))
    if times is not None:  # The latest origin is the most alike, and the earliest sees farthest.
        folds = folds[:1] + folds[:0:-1]
    is_tested = np.zeros(len(data.task_of_row), dtype=bool)
    none = np.empty(0)
    parts: list[tuple[Any, ...]] = [(none, none, none.astype(int), none, none.astype(bool))]
    for number, fold in enumerate(folds):
        trial = Trial(data, fold if times is None else fold._replace(test=~fold.train))
        method = recipe.make(data)
        trial.teach(method, recipe.n_agents)
        rows, tasks, unit = trial.test_rows, trial.task_of_test_row, scaling.scale[-1] / trial.unit
        if has_deviations(recipe.method) and not isinstance(family, PositiveMean):
            unit = method.predictive_deviation(trial.test.features, tasks, allow_new=True)
        # A task that starts after a fold's origin is new to that fold.
        kept = np.isin(tasks, trial.learned, invert=of_new_tasks)
        means, targets = trial.answer(method) / unit, trial.test.targets / unit
        del trial, method  # before the next fold copies its rows
        leads = 0.0 * rows if times is None else times[rows] - last_times(data, fold.train)[tasks]
        parts.append((means[kept], targets[kept], rows[kept], leads[kept], fold.test[rows[kept]]))
        is_tested[rows[kept]] = True
        if of_new_tasks:
            is_varied = len(np.unique(data.task_of_row[is_tested])) >= ENOUGH_TASKS
        else:
            is_varied = times is None or number > 0
        if is_varied and is_tested.sum() >= ENOUGH_ERRORS:
            break
    means, targets, rows, leads, is_next = map(np.concatenate, zip(*parts, strict=True))
    errors = Errors(targets - means, rows, data.task_of_row[rows], leads, is_next)
    if not isinstance(family, PositiveMean) or not len(rows):
        return errors
    dispersion = family.dispersion(means, targets)
    steadied = family.steadied(means, dispersion)
    median = float(np.median(family.steadied(targets, dispersion) - steadied))
    middles = steadied + median
    edges = np.maximum(targets - family.slack, 0), targets + family.slack
    nearest = np.clip(middles, *(family.steadied(edge, dispersion) for edge in edges))
    return errors._replace(error=nearest - middles, steadying=(dispersion, median))
