"""What `trees` and `blend` share: standardised rows, and inner folds that settle their choices."""

from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from lifelong.arrays import Bools, Floats, Ints
from lifelong.collective.nonlinear.rows import Predictor, RowMethod, Rows
from lifelong.features.scaling import Scaling
from lifelong.seeding import generator
from lifelong.tasks.folds import Layout, until_enough
from lifelong.tasks.splits import inner_folds
from lifelong.tasks.stream import Tasks

ENOUGH_ROWS = 20_000  # further folds are skipped once this many rows have been held out

DECIMALS = 8
"""Standardised values are rounded, or a change of units could tip a row across a tree's split."""

Splits = Iterable[tuple[Rows, Rows]]
"""For each inner fold, the rows to fit and the rows to predict."""


@dataclass(eq=False, kw_only=True)
class ValidatedMethod(RowMethod):
    """With `time_ordered`, each task's rows come in time order, and the inner folds go forward."""

    time_ordered: bool = False

    @abstractmethod
    def _fit_standardised(self, rows: Rows, splits: Splits, for_new_tasks: bool) -> Predictor:
        """Make every choice on the `splits`, and then fit all `rows`."""

    def _fit(self, rows: Rows, for_new_tasks: bool) -> Predictor:
        scaling = Scaling.fit([(rows.x, rows.y)], scales_target=self.family.scales_target)
        x, y = scaling.features(rows.x).round(DECIMALS), scaling.targets(rows.y).round(DECIMALS)
        varies = x.any(axis=0)
        rows = rows._replace(x=x[:, varies], y=y)
        layout = Layout(tasks=Tasks(rows.x, y, np.bincount(rows.tasks)), ordered=self.time_ordered)
        folds = inner_folds(layout, for_new_tasks, generator(self.random_state, "inner folds"))
        splits = (
            (rows.select(f.train), rows.select(f.test)) for f in until_enough(folds, ENOUGH_ROWS)
        )
        return InUnits(scaling, varies, self._fit_standardised(rows, splits, for_new_tasks))


@dataclass(frozen=True)
class InUnits:
    """A predictor of standardised rows, for rows in the caller's units."""

    scaling: Scaling
    varies: Bools
    standardised: Predictor

    def values(self, x: Floats, tasks: Ints) -> Floats:
        x = self.scaling.features(x)[:, self.varies].round(DECIMALS)
        return self.scaling.original_targets(self.standardised.values(x, tasks))
