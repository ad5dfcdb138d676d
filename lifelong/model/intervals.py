"""Prediction intervals, from a method's own model of its errors or from held-out errors.

An interval is the prediction plus or minus a scale times a factor. With a method's own
`predictive_deviation` as the scale, the factor is a normal quantile. Otherwise the scale is the
typical held-out error of the row's task, and the factor is a quantile of held-out errors divided
by their scales, as in cross-conformal prediction. Where rows have times, the scale grows with the
lead: the time since the task's last training row.

A new task's interval comes from the errors on whole tasks that were held out. Few tasks show little
of how tasks differ, so that part of the error gets the quantile of Student's t.

Where the mean is positive, all this happens on the scale on which the likelihood steadies the
errors, and the ends are then taken back to the target's units.
"""

from dataclasses import dataclass, replace
from itertools import product
from statistics import NormalDist
from typing import Any, Self

import numpy as np

from lifelong.arrays import Bools, Floats, Ints
from lifelong.errors import LifelongError
from lifelong.evaluation.data import TaskData
from lifelong.evaluation.protocol import NEW_TASK
from lifelong.evaluation.recipe import Recipe
from lifelong.features.scaling import Scaling
from lifelong.likelihoods import Likelihood
from lifelong.likelihoods.positive import PositiveMean
from lifelong.model.held_out import has_deviations, held_out_errors, last_times

LEVELS = np.arange(1, 200) / 200  # of the quantiles that stand for all the errors
SAMPLED_ROWS = 2000  # enough to tell a typical deviation
STEPS_OF_TIME = 20  # each task's last time is kept only to this share of the table's span


@dataclass(frozen=True)
class Calibration:
    """What intervals need to know of held-out errors. It holds no row's own error.

    Attributes:
        known: Evenly spaced quantiles of the absolute errors of known tasks, divided by their
            scales. There are none if a method's own deviations are trusted.
        new: The same for new tasks, in the scaled target's units.
        task_scale: The scale of each task, or of a method with deviations its typical one.
        steadying: For a positive mean, a row for known tasks and one for new tasks, each with the
            dispersion and the median steadied error.
        floor: 0 if no target was negative.
        n_tasks: How many tasks showed how tasks differ.
        between_tasks: The part of a new task's held-out errors that is due to that, as a deviation.
        growth: The share by which a scale grows for each unit of lead.
        power: Of that straight line, which is 1/2 if errors grow as a random walk does.
        runs: How many independent errors those of the future were worth.
        usual_lead: The lead of a row whose time is not known.
        task_ends: The time of each task's last training row, roughly.
    """

    known: Floats
    new: Floats
    task_scale: Floats
    steadying: Floats | None = None
    floor: float | None = None
    n_tasks: int | None = None
    between_tasks: float = 0.0
    growth: float = 0.0
    power: float = 1.0
    runs: float | None = None
    usual_lead: float = 0.0
    task_ends: Floats | None = None

    def ends(self, family: Likelihood, means: Floats, half_widths: Floats, is_new: Bools) -> Floats:
        """The low and high end for each row. They hold the mean, unless it is below the `floor`."""
        sides = half_widths[:, None] * [-1, 1]
        if self.steadying is None or not isinstance(family, PositiveMean):
            floor = -np.inf if self.floor is None else self.floor
            return np.maximum(np.maximum(means, floor)[:, None] + sides, floor)
        ends = np.empty_like(sides)
        for rows, (dispersion, median) in zip((~is_new, is_new), self.steadying, strict=True):
            middles = family.steadied(means[rows, None], dispersion) + median
            ends[rows] = family.unsteadied(middles + sides[rows], dispersion)
        return np.column_stack([np.minimum(ends[:, 0], means), np.maximum(ends[:, 1], means)])

    def half_widths(
        self, method: Any, x: Floats, tasks: Ints, times: Floats | None, level: float
    ) -> Floats:
        """In the scaled target's units, for scaled rows."""
        stretch = (1 + self.growth * self._leads(tasks, times)) ** self.power
        if self.runs is not None:
            stretch *= _student_quantile(level, self.runs) / _normal_quantile(level)
        if self.steadying is None and has_deviations(type(method)):
            deviations = method.predictive_deviation(x, tasks, allow_new=True)
            return self._from_deviations(deviations, tasks == NEW_TASK, stretch, level)
        return self._from_errors(tasks, stretch, level)

    def after_learning(self, more: TaskData) -> Self:
        """For a model that learns further rows, and cannot measure its errors again."""
        floor = None if (more.tasks.targets < 0).any() else self.floor
        ends, are_own_deviations = self.task_ends, not len(self.new)
        if ends is not None:
            ends = np.pad(ends, (0, len(more.tasks) - len(ends)), constant_values=-np.inf)
            ends = np.maximum(ends, _rough_ends(more))
        n_tasks = len(more.tasks) if self.n_tasks and are_own_deviations else self.n_tasks
        return replace(self, floor=floor, n_tasks=n_tasks, task_ends=ends)

    def _leads(self, tasks: Ints, times: Floats | None) -> Floats:
        """A new task's lead counts from the last time of all."""
        if times is None or self.task_ends is None:
            return np.full(len(tasks), self.usual_lead)
        leads = times - np.where(tasks == NEW_TASK, self.task_ends.max(), self.task_ends[tasks])
        return np.where(np.isnan(leads), self.usual_lead, np.maximum(leads, 0))

    def _from_deviations(
        self, deviations: Floats, is_new: Bools, stretch: Floats, level: float
    ) -> Floats:
        normal, typical = _normal_quantile(level), self.task_scale.sum()
        factor = stretch * (_quantile(self.known, level) if len(self.known) else normal)
        # What the future adds to a known task's errors, it adds to a new task's too.
        squares = (normal * deviations) ** 2 + np.maximum(factor**2 - normal**2, 0) * typical**2
        squares += self._doubt(level) * np.maximum(deviations**2 - typical**2, 0)
        return np.where(is_new, np.sqrt(squares), factor * deviations)

    def _from_errors(self, tasks: Ints, stretch: Floats, level: float) -> Floats:
        # Where no task could spare a row, none is known much better than a new one.
        is_new = (tasks == NEW_TASK) | (not len(self.known))
        if is_new.any() and not len(self.new):
            raise LifelongError(
                "This method's intervals come from held-out errors, and it was fitted to one task, "
                "which is too few to hold any out. Fit it to more tasks, or use `mixed` with "
                "the normal likelihood."
            )
        # A task that was learned after the calibration has the typical scale.
        tasks = np.minimum(tasks, len(self.task_scale))
        factor = _quantile(self.known, level) if len(self.known) else 0.0
        widths = factor * np.append(self.task_scale, self.task_scale.mean())
        if not is_new.any():
            return stretch * widths[tasks]
        squares = max(_quantile(self.new, level), widths.mean()) ** 2
        squares += self._doubt(level) * self.between_tasks**2 + (stretch**2 - 1) * widths[-1] ** 2
        return np.where(is_new, np.sqrt(squares), stretch * widths[tasks])

    def _doubt(self, level: float) -> float:
        """By how much the square of Student's quantile exceeds that of the normal one."""
        if self.n_tasks is None:
            return 0.0
        return (
            _student_quantile(level, max(self.n_tasks - 1, 1)) ** 2 - _normal_quantile(level) ** 2
        )


def calibrate(method: Any, recipe: Recipe, data: TaskData, scaling: Scaling) -> Calibration:
    """Hold out rows, which are the latest if they are in time order, and then whole tasks.

    A method's own deviations are trusted, unless rows are in time order or have copies: it takes
    their errors to be independent, and those of the future seldom are.
    """
    none, is_positive = np.empty(0), isinstance(data.family, PositiveMean)
    floor = 0.0 if (data.tasks.targets >= 0).all() else None
    found = Calibration(none, none, none, floor=floor, n_tasks=len(data.tasks))
    in_deviations = has_deviations(recipe.method) and not is_positive
    if in_deviations:
        sample = slice(None, None, 1 + len(data.task_of_row) // SAMPLED_ROWS)
        x, tasks = data.encoded()[1].tasks.features[sample], data.task_of_row[sample]
        typical = method.predictive_deviation(scaling.features(x), tasks).mean(keepdims=True)
        found = replace(found, task_scale=typical)
        if not data.ordered and data.copies is None:
            return found

    known = held_out_errors(recipe, data, scaling, of_new_tasks=False)
    scale_of_error: Floats = np.ones(len(known.error))
    if not in_deviations:
        new = held_out_errors(recipe, data, scaling, of_new_tasks=True)
        found = replace(
            found,
            new=_quantiles(new.size),
            n_tasks=len(np.unique(new.task)),
            between_tasks=new.deviation_beyond(known),
        )
        task_scale, scale_of_error = known.task_scales(data)
        of_known = known.steadying if len(known.error) else new.steadying
        steadying = np.array([of_known, new.steadying]) if is_positive else None
        found = replace(found, task_scale=task_scale, steadying=steadying)
    if data.times is None or not known.lead.any():
        return replace(found, known=_quantiles(known.size / scale_of_error))

    sizes, (correlation, runs) = (
        known.size / scale_of_error,
        known.persistence(scale_of_error, data.times),
    )
    if not in_deviations:
        # A series that wanders strays from a fit by the root of the length of its past, and that is
        # about half of its error. A method's own deviations grow in that way by themselves.
        origins = data.times[known.row] - known.lead
        share_of_past = (origins.mean() - data.times.min()) / np.ptp(data.times)
        sizes = sizes / max(share_of_past, 0.5) ** (correlation / 4)
    growth, power = _growth(sizes, known.lead)
    return replace(
        found,
        known=_quantiles(sizes / (1 + growth * known.lead) ** power),
        growth=growth,
        power=power,
        runs=float(runs),
        usual_lead=float(known.lead[known.is_next].mean()),
        task_ends=_rough_ends(data),
    )


def _growth(sizes: Floats, leads: Floats) -> tuple[float, float]:
    """The likeliest g and p, if errors follow a Laplace law whose scale is (1 + g lead)^p."""

    def misfit(candidate: tuple[float, float]) -> float:
        stretch = (1 + candidate[0] * leads) ** candidate[1]
        return np.log(np.mean(sizes / stretch) + np.finfo(float).tiny) + np.log(stretch).mean()

    growths = np.append(0, np.geomspace(0.05, 100, 50)) / leads.max()
    return min(product(growths.tolist(), (1.0, 0.5)), key=misfit)


def _rough_ends(data: TaskData) -> Floats:
    """Each task's last time, rounded so that it does not give away the time of a row."""
    assert data.times is not None
    last, step = data.times.max(), (np.ptp(data.times) or 1) / STEPS_OF_TIME
    return last - step * np.floor((last - last_times(data)) / step + 0.5)


def _quantiles(errors: Floats) -> Floats:
    errors = np.sort(errors)
    return np.array([_quantile(errors, level) for level in LEVELS]) if len(errors) else errors


def _quantile(errors: Floats, level: float) -> float:
    """A further error falls below the k-th of n sorted errors with probability k / (n + 1).

    Past the greatest error, it grows as a normal quantile does.
    """
    reach = len(errors) / (len(errors) + 1)
    if level > reach:
        return float(errors[-1]) * _normal_quantile(level) / _normal_quantile(reach)
    place = max(level * (len(errors) + 1) - 1, 0)
    below, above = errors[int(place)], errors[min(int(place) + 1, len(errors) - 1)]
    return float(below + place % 1 * (above - below))


def _student_quantile(level: float, freedom: float) -> float:
    from scipy.special import stdtrit  # slow to import

    return float(stdtrit(freedom, (1 + level) / 2))


def _normal_quantile(level: float) -> float:
    return NormalDist().inv_cdf((1 + level) / 2)
