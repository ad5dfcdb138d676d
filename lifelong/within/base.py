"""What every built-in within-task learner shares."""

import math
from abc import ABC, abstractmethod
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, get_args

import numpy as np
from numpy.typing import ArrayLike

from lifelong.arrays import Floats
from lifelong.errors import LifelongError
from lifelong.parameters import Count, ParameterError, check_ranges
from lifelong.within.losses import Loss


@dataclass(eq=False)
class Learner(ABC):
    """Learns one task of `n_samples` rows: call `predict(x)`, then `update(x, y)`, for each.

    `rng` is a NumPy generator, or an integer that seeds one. A row that holds NaN or infinity is
    refused, and leaves the learner as it was.
    """

    n_features: Count
    n_samples: Count
    rng: Any = field(default_factory=np.random.default_rng, repr=False)
    _: KW_ONLY
    loss: Loss = "square"

    def __post_init__(self) -> None:
        check_ranges(type(self), vars(self))
        if self.loss not in get_args(Loss):
            raise ParameterError("loss", f"must be one of {get_args(Loss)}, found {self.loss!r}")
        if self.rng is None or isinstance(self.rng, int | np.integer):
            self.rng = np.random.default_rng(self.rng)
        self._start()

    @abstractmethod
    def predict(self, x: ArrayLike) -> float:
        """The prediction for one row. Changes no state."""

    @abstractmethod
    def update(self, x: ArrayLike, y: float, start: float = 0.0) -> None:
        """Learn from one row, whose whole prediction is `start` plus the learner's own."""

    @abstractmethod
    def _start(self) -> None:
        """Set the state before the first row."""


def checked_row(learner: Any, x: ArrayLike, y: float = 0.0) -> Floats:
    """The features as an array, once they and any target are known to be usable by the learner."""
    row, name = np.asarray(x, dtype=float), type(learner).__name__
    if row.shape != (learner.n_features,):
        raise LifelongError(
            f"{name} takes one row of {learner.n_features} features at a time, "
            f"but was given an array of shape {row.shape}."
        )
    if not np.isfinite(row).all():
        j = np.isfinite(row).argmin()
        raise LifelongError(f"{name} was given x[{j}] = {row[j]}. Fill it in, or skip the row.")
    if not math.isfinite(y):
        raise LifelongError(f"{name} was given the target {y}. Skip the row.")
    return row
