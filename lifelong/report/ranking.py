"""Which entry is best, and whether its lead is more than chance."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from lifelong.report.intervals import Estimate, estimate
from lifelong.report.tables import Bold, Cell
from lifelong.report.words import joined

ROUNDING = 1e-9
"""A smaller difference than this share of the costs is rounding error."""

NEGLIGIBLE = 1e-3
"""A smaller difference than this share of the best's cost is a tie, however steady it is."""

MOST_LEVEL_RATIO = 2
"""An entry with more than this many times the best's cost is never called level with it."""

FEW_SEEDS = 5
FEW_TASKS = 10
"""With fewer than these, a tie says more about the sample than about the entries."""

BOLD = "Any value in bold is better than every one that is not, by more than chance."


class Ranking:
    """From costs as (entry, unit), where a unit is a seed, a task or a series and less is better.

    Entries are ordered by their mean cost, or by `means` where those are given. One is ahead of
    another by more than chance if the interval of their paired difference lies above zero. That
    interval allows for one entry being compared with every other.

    The `best` merely has the least mean. Its `rivals` are those that it is not ahead of by more
    than chance. Those that are not far behind in the mean are, like itself, `level`.
    """

    def __init__(
        self, names: Sequence[str], costs: ArrayLike, means: ArrayLike | None = None
    ) -> None:
        costs = np.asarray(costs, dtype=float)
        means = costs.mean(axis=1) if means is None else np.asarray(means)
        places = np.argsort(means, kind="stable")
        self.order = [names[k] for k in places]
        self.best, self._costs, self._means = self.order[0], costs[places], means[places]
        self._negligible = NEGLIGIBLE * abs(least := self._means[0])
        self._gaps = gaps = self._gaps_to(0)
        self.rivals = self._chosen(~self._is_clear(gaps))[1:]
        # A single unit gives no interval, and then only a negligible difference is a tie.
        close = (gaps.low <= 0) | (gaps.mean <= self._negligible)
        far = (self._means > MOST_LEVEL_RATIO * least) & (least > 0)
        self.level = self._chosen(close & ~far)

    @cached_property
    def leaders(self) -> list[str]:
        """The fewest entries that are each ahead of all the rest by more than chance, if any."""
        place, count = 0, 1
        while place < count < len(self.order):
            not_behind = np.flatnonzero(~self._is_clear(self._gaps_to(place)))
            place, count = place + 1, max(count, not_behind[-1] + 1)
        return self.order[:count] if count < len(self.order) else []

    def behind(self, name: str) -> Estimate | None:
        """How much more an entry costs than the best, which itself gets None."""
        place = self.order.index(name)
        return Estimate(*(end[place] for end in self._gaps)) if place else None

    def marked(self, name: str, cell: Cell) -> Cell:
        """The cell, in bold if the entry is one of the leaders."""
        return Bold(cell) if name in self.leaders else cell

    def in_words(self, label: Callable[[str], str], honour: str) -> str:
        """A sentence that gives the best of several entries its due, and no more.

        >>> Ranking("abc", [[1, 2], [2, 1], [1, 4]]).in_words(str.upper, "the least loss")
        'A and B tie for the least loss, and the lead over C may be chance.'
        """
        tied = self._chosen(self._means - self._means[0] <= ROUNDING * np.abs(self._means))
        first = f"{joined([*map(label, tied)])} {'tie for' if tied[1:] else 'has'} {honour}"
        if others := [label(name) for name in self.rivals if name not in tied]:
            link = "and" if tied[1:] else "but"
            is_steady = (self._gaps.low[len(tied) :] > 0).all()
            doubt = "is negligible" if is_steady else "may be chance"
            return f"{first}, {link} the lead over {joined(others)} {doubt}."
        return f"{first}." if self.rivals else f"{first}, by more than chance."

    def _gaps_to(self, place: int) -> Estimate:
        differences = self._costs - self._costs[place]
        differences[np.abs(differences) <= ROUNDING * np.abs(self._costs)] = 0
        return estimate(differences, axis=1, comparisons=len(self.order) - 1)

    def _is_clear(self, gaps: Estimate) -> np.ndarray:
        return (gaps.low > 0) & (gaps.mean > self._negligible)

    def _chosen(self, mask: np.ndarray) -> list[str]:
        return [self.order[k] for k in np.flatnonzero(mask)]
