"""Online ridge regression."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lifelong.arrays import Floats
from lifelong.parameters import ParameterError, Positive
from lifelong.within.base import Learner, checked_row

ROWS_AT_ONCE = 64


@dataclass(eq=False, kw_only=True)
class OnlineRidge(Learner):
    """Predict with the minimiser of the past rows' summed square loss plus `penalty` |theta|^2.

    >>> ridge = OnlineRidge(1, 10, penalty=1)
    >>> ridge.update([1], 3)
    >>> round(ridge.predict([1]), 6)
    1.5
    """

    penalty: Positive = 1.0

    @staticmethod
    def seconds_per_row(n_features: int, **parameters: Any) -> float:
        """An upper estimate, from which a cluster is asked for time."""
        return 1e-5 + 1e-6 * n_features + 2e-9 * n_features**2

    def predict(self, x: ArrayLike) -> float:
        return float(self._theta @ checked_row(self, x))

    def update(self, x: ArrayLike, y: float, start: float = 0.0) -> None:
        self._absorb(checked_row(self, x, y)[None], np.array([y - start], dtype=float))

    def _predictions(self, features: Floats, targets: Floats, starts: Floats) -> Floats:
        """Predict and learn each row in turn, many rows at a time."""
        cuts = range(ROWS_AT_ONCE, len(targets), ROWS_AT_ONCE)
        parts = zip(np.split(features, cuts), np.split(targets - starts, cuts), strict=True)
        return np.concatenate([self._absorb(x, y) for x, y in parts])

    def _start(self) -> None:
        if self.loss == "logistic":
            raise ParameterError("kind", "ridge is for regression; use `ogd` or `ewa` to classify")
        self._theta = np.zeros(self.n_features)
        self._covariance = np.eye(self.n_features) / self.penalty

    def _absorb(self, x: Floats, y: Floats) -> Floats:
        # A Kalman step. The Cholesky factor is triangular, so each row's error is conditioned
        # on the rows above it and on no others.
        cross_covariance = x @ self._covariance
        factor = np.linalg.cholesky(cross_covariance @ x.T + np.eye(len(y)))
        whitened = np.linalg.solve(factor, np.column_stack([y - x @ self._theta, cross_covariance]))
        errors, gain = whitened[:, 0], whitened[:, 1:]
        self._theta += errors @ gain
        self._covariance -= gain.T @ gain
        return y - factor.diagonal() * errors
