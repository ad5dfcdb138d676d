"""Reptile: start each task where the earlier ones ended."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from lifelong.arrays import Floats, Ints
from lifelong.parameters import ParameterError, UpToOne
from lifelong.within.methods.base import CLASS_STEPS, MEMORIES, STEPS, Memory
from lifelong.within.methods.descent_or_ridge import CLASS_PENALTIES, DescentOrRidge
from lifelong.within.methods.many_classes import curvature


@dataclass(eq=False, kw_only=True)
class Reptile(DescentOrRidge):
    """Gradient descent with a constant `step`, from phi, the mean of the past tasks' final w.

    That is Reptile (Nichol, Achiam and Schulman 2018) with the outer step 1 / t after task t. With
    a `memory` below 1 the start forgets: in that mean, a task counts so many times as much as the
    next.

    For many classes, a `penalty` on |w - phi|^2 in place of the step asks for online Newton steps.
    `consolidation` adds the earlier tasks' curvature to that penalty, so that w stays near phi
    where they settled it. The last task counts so much, the one before it the square of that, and
    so on. This is online elastic weight consolidation (Schwarz et al. 2018).

    >>> reptile = Reptile(1, step=0.5)
    >>> reptile.update([1], 4)
    >>> reptile.end_task()
    >>> reptile.begin_task()
    >>> reptile.predict([1])
    2.0
    """

    label = "Reptile"
    description = "Starts gradient descent from the mean of the earlier tasks' final weights."
    style = 1
    grid: ClassVar[Any] = {"step": STEPS}
    class_grid: ClassVar[Any] = [
        {"penalty": CLASS_PENALTIES, "memory": MEMORIES},
        {"penalty": CLASS_PENALTIES[3:8], "memory": [0.0], "consolidation": [0.1, 0.3, 1.0]},
        {"step": CLASS_STEPS, "memory": MEMORIES},
    ]
    side_by_side = ("step", "penalty", "memory", "consolidation")

    memory: Memory = 1.0
    consolidation: UpToOne | None = None

    def _start(self) -> None:
        if self.penalty is not None and not self.n_classes:
            raise ParameterError("penalty", "is only for many classes; try `learned_prior`")
        super()._start()
        if self.consolidation is None:
            return
        if self.penalty is None:
            raise ParameterError("consolidation", "needs a `penalty`, and many classes")
        self._shares, self._share_of_candidate = np.unique(
            np.resize(self.consolidation, self._count), return_inverse=True
        )
        self._task_curvature = np.zeros((self.n_features, self.n_features))
        self._past_curvatures = np.zeros((len(self._shares), *self._task_curvature.shape))

    def learn_rows(self, x: Floats, y: Floats, starts: Floats) -> Floats:
        if self.consolidation is not None:
            self._task_curvature += curvature(self.n_classes) * x.T @ x
        return super().learn_rows(x, y, starts)

    def _class_covariances(self, penalties: Floats) -> tuple[Floats, Ints]:
        if self.consolidation is None:
            return super()._class_covariances(penalties)
        precisions = penalties[:, None, None] * np.eye(self.n_features)
        precisions += self._past_curvatures[self._share_of_candidate]
        return np.linalg.inv(precisions), np.arange(self._count)

    def end_task(self) -> None:
        self._average_into_start(self._change(), self.memory)
        if self.consolidation is not None:
            self._past_curvatures += self._task_curvature
            self._past_curvatures *= self._shares[:, None, None]
            self._task_curvature[:] = 0
