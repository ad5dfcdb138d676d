"""What every built-in within-task learner shares."""

from abc import ABC, abstractmethod
from dataclasses import KW_ONLY, dataclass, field
from typing import get_args

import numpy as np
from numpy.typing import ArrayLike

from lifelong.parameters import Count, ParameterError, check_ranges
from lifelong.within.losses import Loss


@dataclass(eq=False)
class Learner(ABC):
    """Learns one task of `n_samples` rows: call `predict(x)`, then `update(x, y)`, for each."""

    n_features: Count
    n_samples: Count
    rng: np.random.Generator = field(default_factory=np.random.default_rng, repr=False)
    _: KW_ONLY
    loss: Loss = "square"

    def __post_init__(self) -> None:
        check_ranges(type(self), vars(self))
        if self.loss not in get_args(Loss):
            raise ParameterError("loss", f"must be one of {get_args(Loss)}, found {self.loss!r}")
        self._start()

    @abstractmethod
    def predict(self, x: ArrayLike) -> float:
        """The prediction for one row. Changes no state."""

    @abstractmethod
    def update(self, x: ArrayLike, y: float) -> None:
        """Learn from one row."""

    @abstractmethod
    def _start(self) -> None:
        """Set the state before the first row."""
