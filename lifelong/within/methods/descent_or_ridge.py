"""The two ways in which `alone` and `reptile` learn a task from their start."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from lifelong.arrays import Floats, Ints
from lifelong.parameters import ParameterError, Positive
from lifelong.within.methods.base import PHI, GradientMethod
from lifelong.within.methods.belief import Belief
from lifelong.within.methods.many_classes import ClassBelief

USUAL_STEP = 0.1
PENALTIES = [0.001, 0.01, 0.032, 0.1, 0.32, 1.0, 3.2, 10.0, 100.0]
CLASS_PENALTIES = [0.0001, 0.00032, 0.001, 0.0032, 0.01, 0.032, 0.1, 0.32, 1.0, 10.0]
"""Scores of classes are several times as large as a standardised target, so these are lower."""


@dataclass(eq=False, kw_only=True)
class DescentOrRidge(GradientMethod):
    """Gradient descent with a `step`, by default 0.1, or with a `penalty` online ridge regression.

    The penalty is on |w - phi|^2. For classes, ridge's counterpart under their loss is used. With
    `normalise`, the penalty is a multiple of the mean of |x|^2 in the earlier tasks, or at first
    in the first row.
    """

    step: Positive | None = None
    penalty: Positive | None = None

    def _start(self) -> None:
        if self.step is not None and self.penalty is not None:
            raise ParameterError("step", "give either `step` or `penalty`, not both")
        super()._start()
        self._squares = 0.0

    def _steps(self) -> Any:
        return USUAL_STEP if self.step is None else self.step

    def begin_task(self) -> None:
        super().begin_task()
        self._ridge: Any = None

    def learn_rows(self, x: Floats, y: Floats, starts: Floats) -> Floats:
        if self.penalty is None:
            return super().learn_rows(x, y, starts)
        if self._ridge is None and (unit := self._unit(x)):
            self._ridge = self._belief(unit * np.resize(self.penalty, self._count))
        self._squares += np.vdot(x, x)
        if self._ridge is None:  # Rows of zeros teach nothing, and have no units.
            return super().learn_rows(x, y, starts)
        self._rows += len(y)
        if self.n_classes:
            return self._outcomes(self._ridge.learn_row, x, y)
        return self._ridge.learn_rows(x, y, starts)

    def _belief(self, penalties: Floats) -> Belief | ClassBelief:
        means = self._state[PHI, :, : self._count].T.copy()
        if self.n_classes:
            means = means.reshape(self._count, self.n_classes, -1)
            return ClassBelief(means, *self._class_covariances(penalties))
        belief = Belief(means, self.loss)
        belief.set_variances(1 / penalties)
        return belief

    def _class_covariances(self, penalties: Floats) -> tuple[Floats, Ints]:
        """The distinct covariances at the start of a task, and each candidate's place in them."""
        distinct, places = np.unique(penalties, return_inverse=True)
        return np.eye(self.n_features) / distinct[:, None, None], places

    def _unit(self, x: Floats) -> float:
        if not self.normalise:
            return 1.0
        if self._squares:
            return self._squares / self._rows
        return next((float(row @ row) for row in x if row.any()), 0.0)

    def _predict(self, x: Floats) -> Any:
        if self._ridge is None:
            return super()._predict(x)
        return self._ridge.scores(x)[0] if self.n_classes else self._ridge.predict(x)

    def _change(self) -> Floats:
        if self._ridge is None:
            return super()._change()
        change, ends = np.zeros_like(self._state[PHI]), self._ridge.means.reshape(self._count, -1)
        change[:, : self._count] = ends.T - self._state[PHI, :, : self._count]
        return change
