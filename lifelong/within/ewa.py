"""Exponentially weighted aggregation within a task."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from annotated_types import Interval
from numpy.typing import ArrayLike

from lifelong.arrays import Floats
from lifelong.parameters import Positive
from lifelong.within.base import Learner, checked_row
from lifelong.within.losses import loss_value

VALUES_AT_ONCE = 2**16


@dataclass(eq=False, kw_only=True)
class EWA(Learner):
    """EWA over a finite class: `predictors` linear ones, drawn uniformly from |theta| <= `radius`.

    It predicts their mean, weighted by exp(-eta L) for their losses L so far; eta is
    `learning_rate`. A finite class covers the ball in few dimensions only.

    >>> ewa = EWA(1, 10, np.random.default_rng(0), learning_rate=1000)
    >>> ewa.update([1], 0.5)
    >>> round(ewa.predict([1]), 1)
    0.5
    """

    radius: Positive = 1.0
    predictors: Annotated[int, Interval(ge=1, le=100_000)] = 1000
    learning_rate: Positive = 1.0

    @staticmethod
    def seconds_per_row(n_features: int, **parameters: Any) -> float:
        """An upper estimate, from which a cluster is asked for time."""
        return parameters.get("predictors", EWA.predictors) * (1e-7 + 1e-9 * n_features)

    def predict(self, x: ArrayLike) -> float:
        return float(self._average(self._thetas @ checked_row(self, x), self._totals))

    def update(self, x: ArrayLike, y: float, start: float = 0.0) -> None:
        advice = self._thetas @ checked_row(self, x, y)
        self._totals: Floats = self._totals + loss_value(self.loss, start + advice, y)

    def _predictions(self, features: Floats, targets: Floats, starts: Floats) -> Floats:
        """Predict and learn each row in turn, many rows at a time."""
        predictions = np.empty(len(targets))
        at_once = max(1, VALUES_AT_ONCE // self.predictors)
        for start in range(0, len(targets), at_once):
            rows = slice(start, start + at_once)
            advice = features[rows] @ self._thetas.T
            losses = loss_value(self.loss, starts[rows, None] + advice, targets[rows, None])
            totals = np.cumsum(np.vstack([self._totals, losses]), axis=0)
            predictions[rows], self._totals = self._average(advice, totals[:-1]), totals[-1]
        return predictions

    def _start(self) -> None:
        directions = self.rng.standard_normal((self.predictors, self.n_features))
        lengths = self.radius * self.rng.random((self.predictors, 1)) ** (1 / self.n_features)
        self._thetas = directions * lengths / np.linalg.norm(directions, axis=1, keepdims=True)
        self._totals = np.zeros(self.predictors)

    def _average(self, advice: Floats, totals: Floats) -> Floats:
        weights = np.exp(-self.learning_rate * (totals - totals.min(axis=-1, keepdims=True)))
        return (weights * advice).sum(axis=-1) / weights.sum(axis=-1)
