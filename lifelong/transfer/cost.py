"""What a method tells the planner about a study before any of it runs."""

from typing import NamedTuple

from lifelong.errors import LifelongError


class StudySize(NamedTuple):
    """`rows` counts all tasks' rows, and `features` leaves out the intercept."""

    tasks: int
    rows: int
    features: int
    agents: int = 1


class Cost(NamedTuple):
    """The seconds of one fit on a slow machine, and the 8-byte values that it holds at most."""

    seconds: float
    values: float

    def plus(self, seconds: float, values: float) -> "Cost":
        return Cost(self.seconds + seconds, self.values + values)


class TooLargeError(LifelongError):
    """A method cannot hold a problem of this size with these parameters."""
