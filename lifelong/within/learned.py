"""A linear feature map that is learned from past tasks."""

from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

from lifelong.arrays import Floats
from lifelong.parameters import Positive


@dataclass(eq=False)
class Learned:
    """Online feature learning after Denevi, Stamos, Ciliberto and Pontil (2019).

    The state is a matrix D >= 0 of trace 1, at first I / d, and a task is learned online under
    g(x) = (d D)^(1/2) x. Afterwards D takes a projected gradient step on that task's
    min over w of mean (x.w - y)^2 + lambda w'(d D)^+ w, where lambda is `penalty` times the mean
    square of a feature. This variant takes the exact gradient, not the inner learner's estimate
    of it, and its step is `learning_rate` over the root of the summed squared gradient norms.
    """

    n_features: int
    rng: Any = None
    _: KW_ONLY
    intercept: bool = False
    penalty: Positive = 1.0
    learning_rate: Positive = 0.1

    def __post_init__(self) -> None:
        d = self.n_features
        self._matrix, self._root = np.eye(d) / d, np.eye(d)
        self._squared_gradients = 0.0

    def transform(self, x: Floats) -> Floats:
        return x @ self._root

    def end_task(self, x: Floats, y: Floats) -> None:
        if self.intercept:
            x, y = x - x.mean(axis=0), y - y.mean()
        d, gram, cross = x.shape[1], x.T @ x / len(y), y @ x / len(y)
        if not cross.any():
            return
        penalty = self.penalty * np.trace(gram) / d
        dual = np.linalg.solve(d * gram @ self._matrix + penalty * np.eye(d), cross)
        descent = d * penalty * np.outer(dual, dual)
        self._squared_gradients += float((descent**2).sum())
        step = self.learning_rate / np.sqrt(self._squared_gradients)
        values, vectors = np.linalg.eigh(self._matrix + step * descent)
        values = _onto_simplex(values)
        self._matrix = (vectors * values) @ vectors.T
        self._root = (vectors * np.sqrt(d * values)) @ vectors.T


def _onto_simplex(ascending: Floats) -> Floats:
    thresholds = (np.cumsum(ascending[::-1]) - 1) / np.arange(1, ascending.size + 1)
    return np.maximum(ascending - thresholds.max(), 0)
