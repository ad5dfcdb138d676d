"""What every built-in meta-algorithm shares."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from lifelong.arrays import Floats
from lifelong.errors import LifelongError
from lifelong.parameters import Count, Positive, check_ranges


@dataclass(eq=False)
class MetaAlgorithm(ABC):
    """Call `weights()` before each task and `update(losses)` after it.

    A subclass declares any further parameters as fields.

    Parameters
    ----------
    n_representations
        K, the number of options that are weighed.
    n_tasks
        T, the number of tasks to expect. Some algorithms set their learning rate by it.
    rng
        A NumPy generator, or an integer that seeds one. Only randomised algorithms draw from it.
    """

    label: ClassVar[str]
    """The published name, for figures and tables."""
    description: ClassVar[str]
    """One plain sentence for the report."""
    style: ClassVar[int]
    """The place in the palette and in tables."""
    randomised: ClassVar[bool] = False
    """Whether two plays on the same losses can differ."""
    uses_n_tasks: ClassVar[bool] = False
    """Whether its weights depend on T."""

    n_representations: Count
    n_tasks: Count
    rng: Any = field(default_factory=np.random.default_rng, repr=False)

    def __post_init__(self) -> None:
        check_ranges(type(self), vars(self))
        if self.rng is None or isinstance(self.rng, int | np.integer):
            self.rng = np.random.default_rng(self.rng)
        self._start()

    @abstractmethod
    def weights(self) -> Floats:
        """The distribution over representations for the next task. Changes no state."""

    def update(self, losses: ArrayLike) -> None:
        """Learn from every representation's loss on the task just ended."""
        losses = np.asarray(losses, dtype=float)
        if losses.shape != (self.n_representations,) or not np.isfinite(losses).all():
            raise LifelongError(f"Expected {self.n_representations} finite losses, found {losses}")
        self._learn(losses)

    def _start(self) -> None:
        """Set the state before the first task: by default, the cumulative losses L."""
        self._totals = np.zeros(self.n_representations)

    def _start_side_by_side(self, plays: int) -> None:
        """Give the state a column for each of many independent plays, if it is randomised."""
        self._totals = np.zeros((self.n_representations, plays))

    def _learn(self, losses: Floats) -> None:
        self._totals += losses


@dataclass(eq=False, kw_only=True)
class ScaledAlgorithm(MetaAlgorithm):
    """An algorithm tuned to losses in [0, C].

    C is `loss_bound`. Without one it is the width of the smallest interval that holds zero and
    any one task's losses so far, which for centred losses is their largest spread.
    """

    loss_bound: Positive | None = None

    def __post_init__(self) -> None:
        self._scale = self.loss_bound or 0.0
        super().__post_init__()

    def _track_scale(self, losses: Floats) -> None:
        low, high = float(losses.min()), float(losses.max())
        if self.loss_bound is None:
            self._scale = max(self._scale, max(high, 0.0) - min(low, 0.0))
        elif low < 0 or high > self.loss_bound:
            raise LifelongError(
                f"Losses from {low:g} to {high:g} leave [0, loss_bound = {self.loss_bound:g}]"
            )

    def _learn(self, losses: Floats) -> None:
        self._track_scale(losses)
        super()._learn(losses)

    def _per_scale(self, rate: float) -> float:
        """A learning rate for losses in [0, 1], in the losses' own units."""
        return rate / self._scale if self._scale else np.inf


class SecondOrderAlgorithm(ScaledAlgorithm):
    """Keeps each representation's R = sum of r and V = sum of r^2, with r = (w.loss - loss) / C.

    When no `loss_bound` is stated and C grows, both sums are restated in the new unit.
    """

    def _start(self) -> None:
        self._regret = np.zeros(self.n_representations)
        self._variance = np.zeros(self.n_representations)

    def _learn(self, losses: Floats) -> None:
        weights, unit = self.weights(), self._scale
        self._track_scale(losses)
        if self._scale > unit:
            self._change_unit(unit / self._scale)
        if self._scale:
            scaled = losses / self._scale
            self._accumulate(weights @ scaled - scaled)

    def _change_unit(self, factor: float) -> None:
        self._regret *= factor
        self._variance *= factor**2

    def _accumulate(self, regret: Floats) -> None:
        self._regret += regret
        self._variance += regret**2
