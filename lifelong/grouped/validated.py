"""What `trees` and `blend` share: standardised rows, and inner folds that settle their choices."""

from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from lifelong.arrays import Bools, Floats, Ints
from lifelong.features.scaling import Scaling
from lifelong.grouped.balance import damped, fit_damping
from lifelong.grouped.rows import Predictor, RowMethod, Rows
from lifelong.grouped.task_means import TaskMeans
from lifelong.likelihoods import LIKELIHOODS, Likelihood, named
from lifelong.seeding import generator
from lifelong.tasks.copies import find_copies
from lifelong.tasks.folds import Layout, until_enough
from lifelong.tasks.splits import inner_folds
from lifelong.tasks.stream import Tasks
from lifelong.transfer.means import balancing_shift
from lifelong.transfer.packing import storable

ENOUGH_ROWS = 20_000  # further folds are skipped once this many rows have been held out

SMEARING_ROWS = 20  # the weight of all tasks' errors in the correction of each task's logarithms

DECIMALS = 8
"""Standardised values are rounded, or a change of units could tip a row across a tree's split."""

Splits = Iterable[tuple[Rows, Rows]]
"""For each inner fold, the rows to fit and the rows to predict."""

storable(Scaling)


@dataclass(eq=False, kw_only=True)
class ValidatedMethod(RowMethod):
    """With `time_ordered`, each task's rows come in time order, and the inner folds go forward.

    `group_copies` keeps the copies of a row in one fold. `balanced` shifts the predictions so that
    they average to the targets.
    """

    likelihoods = tuple(LIKELIHOODS)

    time_ordered: bool = False
    group_copies: bool = True
    balanced: bool = True

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Version 1.1 did not group copies, and what version 1.2 fitted was not balanced.
        super().__setstate__({"group_copies": False, "balanced": not state["_places"]} | state)

    @abstractmethod
    def _fit_standardised(
        self, rows: Rows, splits: Splits, family: Likelihood, for_new_tasks: bool
    ) -> tuple[Predictor, list[Rows]]:
        """Make every choice on the `splits`, and then fit all `rows`. Also give the held-out rows,
        with their predicted values as `x`."""

    def _fit(self, rows: Rows, for_new_tasks: bool) -> Predictor:
        fitted, family = self._fit_in_units(rows, for_new_tasks), self.family
        if not self.balanced:
            return fitted
        targets = family.mean(rows.y) if family.takes_logs else rows.y
        targets = targets if rows.weights is None else targets * rows.weights
        values = fitted.values(rows.x, rows.tasks)
        if for_new_tasks and family.takes_logs:  # The lines that fit counts are damped already.
            level, bend, damping = fit_damping(targets, 0.0, values)
            return replace(fitted, shift=level, bend=bend, damping=damping)
        shift = balancing_shift(
            family, self._levelled_off(values), targets, rows.tasks, rows.weights
        )
        return replace(fitted, shift=shift)

    def _fit_in_units(self, rows: Rows, for_new_tasks: bool) -> "InUnits":
        family = named("normal") if self.family.has_noise else self.family
        copies = find_copies(rows.x, rows.y, rows.tasks) if self.group_copies else None
        scaling = Scaling.fit([(rows.x, rows.y)], scales_target=family.scales_target)
        x, y = scaling.features(rows.x).round(DECIMALS), scaling.targets(rows.y).round(DECIMALS)
        varies = np.count_nonzero(x, axis=0) > 0
        rows = rows._replace(x=x[:, varies], y=y if family.has_noise else rows.y, copies=copies)
        tasks = Tasks(rows.x, rows.y, np.bincount(rows.tasks))
        layout = Layout(tasks=tasks, ordered=self.time_ordered, copies=copies)
        folds = inner_folds(layout, for_new_tasks, generator(self.random_state, "inner folds"))
        splits = (
            (rows.select(f.train), rows.select(f.test)) for f in until_enough(folds, ENOUGH_ROWS)
        )
        predictor, tried = self._fit_standardised(rows, splits, family, for_new_tasks)
        if not (self.family.takes_logs and tried):
            return InUnits(scaling, varies, predictor)
        held = Rows.joined(tried)
        errors = (held.y - held.x) * scaling.scale[-1]
        ratios = self.family.mean(errors - errors.mean())
        return InUnits(
            scaling, varies, predictor, TaskMeans(held._replace(y=ratios), SMEARING_ROWS)
        )


@storable
@dataclass(frozen=True)
class InUnits:
    """A predictor of standardised rows, for rows in the caller's units.

    After a fit to logarithms, `smearing` has the mean ratio of held-out targets to the fit, and
    new tasks are `damped` above a `bend`. The `shift` is added last, and makes the means average to
    the training targets.
    """

    scaling: Scaling
    varies: Bools
    standardised: Predictor
    smearing: TaskMeans | None = None
    shift: float = 0.0
    bend: float = 0.0
    damping: float = 0.0

    def __setstate__(self, state: dict[str, Any]) -> None:
        if units := state.pop("units", None):  # version 1.1's, which began with a column of ones
            state |= {
                "scaling": Scaling(units.centre[1:], units.scale[1:]),
                "varies": units.kept[1:],
            }
        vars(self).update(state)

    def values(self, x: Floats, tasks: Ints) -> Floats:
        x = self.scaling.features(x)[:, self.varies].round(DECIMALS)
        values = self.scaling.original_targets(self.standardised.values(x, tasks))
        if self.smearing:
            values = values + np.log(self.smearing.of(tasks))
        return damped(values, self.bend, self.damping) + self.shift
