"""A paper's claim as inequalities between measured quantities, and its verdict."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from lifelong.arrays import Floats
from lifelong.report.intervals import Estimate, estimate

FACTOR = 2
"""What separates "much better" from "almost as good"."""


class Quantity(NamedTuple):
    """What was measured, in words, and its value for each seed."""

    words: str
    values: Floats

    def __str__(self) -> str:
        return f"{self.words} ({estimate(self.values)})"


@dataclass(frozen=True)
class Inequality:
    """`lesser` is below `factor` times `greater`. `relation` says that in words."""

    lesser: Quantity
    greater: Quantity
    factor: float = 1
    relation: str = "below"

    @property
    def room(self) -> Estimate:
        """How far the inequality is from failing, paired by seed."""
        return estimate(self.factor * self.greater.values - self.lesser.values)

    def __str__(self) -> str:
        return f"{self.lesser} must be {self.relation} {self.greater}."


@dataclass(frozen=True)
class Claim:
    """It holds if all of its inequalities do. `source` is its place in the paper."""

    statement: str
    source: str
    inequalities: Sequence[Inequality]

    @property
    def weakest(self) -> Inequality:
        """The inequality that decides the verdict."""
        return min(self.inequalities, key=lambda each: (not each.room.high < 0, each.room.low))

    @property
    def verdict(self) -> str:
        room = self.weakest.room
        return "holds" if room.low > 0 else "does not hold" if room.high < 0 else "undecided"
