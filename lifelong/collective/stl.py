"""Single-task learning."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from lifelong.arrays import Floats
from lifelong.collective.base import PENALTIES, Grid, TransferMethod
from lifelong.collective.fits import fit_alone
from lifelong.parameters import Positive


@dataclass(eq=False, kw_only=True)
class STL(TransferMethod):
    """Each task alone: the mean square or logistic loss plus gamma |w|^2, where gamma is `ridge`.

    `penalise_intercept` shrinks the intercept too, which handicaps it when targets are off centre.

    >>> STL(ridge=1).partial_fit([[-1], [1]], [3, 7], task="a").predict([[1]], task="a")
    array([6.])
    """

    label = "STL"
    description = "Fits each task alone, and shares nothing."
    style = 5
    grid: ClassVar[Grid] = {"ridge": PENALTIES}

    ridge: Positive = 0.1
    penalise_intercept: bool = False

    def _start(self) -> None:
        self._penalty = np.eye(self._width) if self.penalise_intercept else self._penalised
        self._fits: list[Floats] = []

    def _learn(self, agent: int, x: Floats, y: Floats) -> None:
        self._fits.append(fit_alone(x, y, self.ridge * self._penalty, self.family))

    def _coefficients(self, place: int) -> Floats:
        return self._fits[place]
