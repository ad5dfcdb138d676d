"""Projected online gradient descent."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lifelong.arrays import Floats
from lifelong.parameters import ParameterError, Positive
from lifelong.tasks.stream import Tasks
from lifelong.within.base import Learner, checked_row
from lifelong.within.family import View
from lifelong.within.losses import loss_slope
from lifelong.within.scores import OnlineScores


@dataclass(eq=False, kw_only=True)
class OGD(Learner):
    """Algorithm 6 of Parul (2018), with the projection onto |theta| <= B that its step assumes.

    B is `radius` and m is `n_samples`. The step is `step`, or B / (L sqrt(2 m)) for a `lipschitz`
    constant L. With neither it follows q, the mean of |x|^2 over the task's rows so far:
    1 / (q sqrt(m)) for the square loss, and B / sqrt(2 q m) for the others.

    >>> ogd = OGD(2, 10, step=0.25)
    >>> ogd.update([1, 0], 1)
    >>> ogd.predict([1, 1])
    0.5
    """

    radius: Positive = 1.0
    lipschitz: Positive | None = None
    step: Positive | None = None

    @staticmethod
    def seconds_per_row(n_features: int, **parameters: Any) -> float:
        """An upper estimate, from which a cluster is asked for time."""
        return 4e-9 * n_features

    def predict(self, x: ArrayLike) -> float:
        return float(self._theta @ checked_row(self, x))

    def update(self, x: ArrayLike, y: float, start: float = 0.0) -> None:
        x = checked_row(self, x, y)
        self._seen += 1
        self._squared_norms += float(x @ x)
        step = self._base_step()
        if self._adapts and self._squared_norms:
            step /= (self._squared_norms / self._seen) ** (1 if self.loss == "square" else 0.5)
        self._theta -= step * loss_slope(self.loss, start + self.predict(x), y) * x
        self._theta *= self.radius / max(self.radius, float(np.linalg.norm(self._theta)))

    def __setstate__(self, state: dict[str, Any]) -> None:
        renamed = {"_energy": "_squared_norms"}  # since the pickles of version 1.0
        vars(self).update({renamed.get(name, name): value for name, value in state.items()})

    def _online_scores(self, view: View, **options: Any) -> OnlineScores:
        """How fresh copies of this learner do on many tasks under many masks, by the kernel."""
        from lifelong.within.kernel import descend  # numba is slow to import

        sizes, of_task = np.unique(view.tasks.sizes, return_inverse=True)
        steps = np.array([replace(self, n_samples=size)._base_step() for size in sizes])
        settings: Any = {"adapts": self._adapts, "radius": self.radius, "loss": self.loss}
        return descend(view, steps[of_task], **settings, **options)

    def _predictions(self, features: Floats, targets: Floats, starts: Floats) -> Floats:
        """What a fresh copy of this learner adds to the start of each row, by the kernel."""
        view = View.whole(Tasks(features, targets, np.array([len(targets)])), starts)
        predictions = np.empty((len(targets), 1))
        self._online_scores(view, has_classes=False, predictions=predictions)
        return predictions[:, 0] - starts

    def _start(self) -> None:
        if self.step and self.lipschitz:
            raise ParameterError("step", "give either `step` or `lipschitz`, not both")
        self._adapts = not (self.step or self.lipschitz)
        self._theta = np.zeros(self.n_features)
        self._seen, self._squared_norms = 0, 0.0

    def _base_step(self) -> float:
        if self._adapts and self.loss == "square":
            return 1 / math.sqrt(self.n_samples)
        return self.step or self.radius / ((self.lipschitz or 1) * math.sqrt(2 * self.n_samples))
