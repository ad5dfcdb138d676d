"""Which entry is best, and which others cannot be told apart from it."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from lifelong.report.intervals import Estimate, estimate
from lifelong.report.tables import Bold, Cell

ROUNDING = 1e-9
"""A smaller difference than this share of the costs is rounding error."""

NEGLIGIBLE = 1e-3
"""A smaller difference than this share of the best's cost is a tie, however steady it is."""

MOST_LEVEL_RATIO = 2
"""An entry with more than this many times the best's cost is never called level with it."""

FEW_SEEDS = 5
FEW_TASKS = 10
"""With fewer than these, a tie says more about the sample than about the entries."""

BOLD = "Bold marks the best, and those that cannot be told apart from it."


class Ranking:
    """From costs as (entry, unit), where a unit is a seed or a task and less is better.

    Entries are ordered by their mean cost, or by `means` where those are given. An entry is
    `level` with the best unless the interval of their paired difference lies above zero. That
    interval allows for the best being compared with every other entry. One that is far behind
    in the mean, though its interval includes zero, is not level but `unsettled`.
    """

    def __init__(
        self, names: Sequence[str], costs: ArrayLike, means: ArrayLike | None = None
    ) -> None:
        costs = np.asarray(costs, dtype=float)
        means = costs.mean(axis=1) if means is None else np.asarray(means)
        places = np.argsort(means, kind="stable")
        differences = costs - costs[places[0]]
        differences[np.abs(differences) <= ROUNDING * np.abs(costs)] = 0
        gaps = estimate(differences, axis=1, comparisons=len(names) - 1)
        self._gaps = {names[k]: Estimate(*(end[k] for end in gaps)) for k in places}
        self.order = list(self._gaps)
        self.best = self.order[0]
        least = means[places[0]]
        # A single unit gives no interval, and then only a negligible difference is a tie.
        close = [
            n for n, g in self._gaps.items() if g.low <= 0 or g.mean <= NEGLIGIBLE * abs(least)
        ]
        far = {names[k] for k in places if means[k] > MOST_LEVEL_RATIO * least > 0}
        self.level = [name for name in close if name not in far]
        self.unsettled = [name for name in close if name in far]
        self._level = set(self.level)

    def behind(self, name: str) -> Estimate | None:
        """How much more an entry costs than the best, which itself gets None."""
        return None if name == self.best else self._gaps[name]

    def marked(self, name: str, cell: Cell) -> Cell:
        """The cell, in bold if the entry is the best or is level with it."""
        return Bold(cell) if name in self._level else cell
