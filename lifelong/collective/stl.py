"""Single-task learning."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from lifelong.arrays import Floats
from lifelong.likelihoods import LIKELIHOODS
from lifelong.parameters import Positive
from lifelong.transfer.base import PENALTIES, Grid, TransferMethod
from lifelong.transfer.fits import Offset, correction, fit_alone


@dataclass(eq=False, kw_only=True)
class STL(TransferMethod):
    """Each task alone: the mean loss plus gamma |w|^2, where gamma is `ridge`.

    Parameters
    ----------
    ridge
        gamma, the penalty on the squared slopes.
    penalise_intercept
        Shrinks the intercept too, which handicaps the fit when targets are off centre.
    n_agents
        How many agents take the tasks in turn.
    likelihood, classification
        The kind of target: one of `likelihoods`. `classification=True` is short for `bernoulli`.
    fit_intercept
        Whether each task has an intercept.
    random_state
        Every method takes a seed, but this one draws nothing.

    Examples
    --------
    >>> STL(ridge=1).partial_fit([[-1], [1]], [3, 7], task="a").predict([[1]], task="a")
    array([6.])
    """

    label = "STL"
    description = "Fits each task alone, and shares nothing."
    style = 5
    likelihoods = tuple(LIKELIHOODS)
    grid: ClassVar[Grid] = {"ridge": PENALTIES}

    ridge: Positive = 0.1
    penalise_intercept: bool = False

    def _start(self) -> None:
        self._penalty = np.eye(self._width) if self.penalise_intercept else self._penalised
        self._fits: list[Floats] = []
        self._corrections: list[float] = []

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__({"_corrections": [0.0] * len(state["_places"])} | state)  # version 1.1

    def _learn(self, agent: int, x: Floats, y: Floats, offset: Offset = 0.0) -> None:
        self._fits.append(fit_alone(x, y, self.ridge * self._penalty, self.family, offset))
        self._corrections.append(correction(x, y, self._fits[-1], self.family))

    def _coefficients(self, place: int) -> Floats:
        return self._fits[place]

    def _correction(self, place: int) -> float:
        return self._corrections[place]
