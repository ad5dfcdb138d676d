"""A paper's claim as inequalities between measured quantities, and its verdict."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lifelong.arrays import Floats
from lifelong.report.intervals import Estimate, estimate

FACTOR = 2
"""What separates "much better" from "almost as good"."""

FAILS, UNDECIDED, HOLDS = VERDICTS = "does not hold", "undecided", "holds"
NOT_JUDGED = "not judged"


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
        allowed = (self.factor - 1) * np.abs(self.greater.values)  # A regret can be negative.
        return estimate(self.greater.values + allowed - self.lesser.values)

    @property
    def verdict(self) -> str:
        if (room := self.room).low == room.high == 0:  # What is equal is as good, and not better.
            return HOLDS if self.factor > 1 else FAILS
        return HOLDS if room.low > 0 else FAILS if room.high < 0 else UNDECIDED

    def __str__(self) -> str:
        return f"{self.lesser} must be {self.relation} {self.greater}."


@dataclass(frozen=True)
class Claim:
    """It holds if all of its inequalities do. `source` is its place in the paper.

    A claim with no inequalities cannot be judged on the run, and `needs` says what is missing.
    One that `depends_on_the_reading` has another verdict if the paper is read in another way.
    """

    statement: str
    source: str
    inequalities: Sequence[Inequality]
    needs: str = ""
    depends_on_the_reading: bool = False

    @property
    def weakest(self) -> Inequality:
        """The inequality that decides the verdict."""
        return min(
            self.inequalities, key=lambda each: (VERDICTS.index(each.verdict), each.room.low)
        )

    @property
    def verdict(self) -> str:
        return self.weakest.verdict if self.inequalities else NOT_JUDGED
