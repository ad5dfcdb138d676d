"""Loss matrices that are made directly, to test meta-algorithms without a within-task learner."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from annotated_types import Interval

from lifelong.arrays import Ints
from lifelong.parameters import Count, ParameterError
from lifelong.seeding import generator
from lifelong.tasks.limits import MAX_LOSSES, MAX_TASKS
from lifelong.tasks.stream import LossMatrix

Tasks = Annotated[int, Interval(ge=1, le=MAX_TASKS)]


@dataclass(kw_only=True)
class Gap:
    """Losses of 0 or 1 by coin toss. The first representation's mean is lower by `gap`."""

    tasks: Tasks = 1000
    representations: Annotated[int, Interval(ge=1, le=10_000)] = 10
    gap: Annotated[float, Interval(ge=0, le=1)] = 0.1

    def __post_init__(self) -> None:
        if self.size() > MAX_LOSSES:
            raise ParameterError("tasks", f"tasks x representations may be at most {MAX_LOSSES:,}")

    def size(self) -> int:
        return self.tasks * self.representations

    def load(self, seed: int) -> LossMatrix:
        is_best = np.arange(self.representations) == self._best()[:, None]
        chance = 0.5 + np.where(is_best, -self.gap, self.gap) / 2
        losses = generator(seed, "losses").random(chance.shape) < chance
        return LossMatrix([f"g{k + 1}" for k in range(self.representations)], losses * 1.0, [])

    def _best(self) -> Ints:
        return np.zeros(self.tasks, dtype=np.int64)


@dataclass(kw_only=True)
class Switching(Gap):
    """As `Gap`, but the lead passes to the next representation at `switches` even intervals."""

    switches: Count = 4

    def _best(self) -> Ints:
        return np.arange(self.tasks) * (self.switches + 1) // self.tasks % self.representations


@dataclass(kw_only=True)
class Deterministic:
    """The four sequences of de Rooij et al. (2014), for two representations.

    After the first task, the losses are (1, 0) or (0, 1), whichever brings L_1 - L_2 closer to
    f(t): 0, 1.5, t^0.4 or t^0.6.
    """

    sequence: Literal[1, 2, 3, 4]
    tasks: Tasks = 1000

    def size(self) -> int:
        return 2 * self.tasks

    def load(self, seed: int) -> LossMatrix:
        factor, power = {1: (0, 0), 2: (1.5, 0), 3: (1, 0.4), 4: (1, 0.6)}[self.sequence]
        losses = np.zeros((self.tasks, 2))
        losses[0, 0] = lead = 0.5 if self.sequence == 1 else 1.0
        for t in range(2, self.tasks + 1):
            behind = lead < factor * t**power
            losses[t - 1, 0 if behind else 1] = 1
            lead += 1 if behind else -1
        return LossMatrix(["g1", "g2"], losses, [])
