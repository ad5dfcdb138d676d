"""A fitted linear method as plain arrays, and back."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifelong.arrays import Floats
from lifelong.errors import LifelongError
from lifelong.likelihoods import LIKELIHOODS
from lifelong.transfer.base import TransferMethod

Arrays = Mapping[str, NDArray[Any]]


def to_arrays(method: TransferMethod) -> Arrays:
    """What `from_arrays` needs to predict as this `linear` method does."""
    if hasattr(method, "_to_arrays"):
        return method._to_arrays()
    coefficients = method._all_coefficients()
    corrections = np.array([method._correction(place) for place in range(len(coefficients))])
    return {"coefficients": coefficients, "corrections": corrections}


def from_arrays(
    unfitted: TransferMethod, tasks: Sequence[Hashable], arrays: Arrays
) -> TransferMethod:
    """The saved method, from a fresh one with the same parameters, and its `tasks_` in order.

    A method that `takes_more_rows` goes on learning. Any other only predicts.
    """
    method: Any = unfitted
    if not hasattr(method, "_from_arrays"):
        method = SavedCoefficients(
            likelihood=unfitted.family.name, fit_intercept=unfitted.fit_intercept
        )
        method.agents_differ = getattr(unfitted, "agents_differ", False)
    method._begin(arrays["coefficients"].shape[1])
    method._places = {task: place for place, task in enumerate(tasks)}
    method._from_arrays(arrays)
    return method


@dataclass(eq=False, kw_only=True)
class SavedCoefficients(TransferMethod):
    """Each task's weights, without the state that the method needed to learn them."""

    likelihoods = tuple(LIKELIHOODS)

    def _start(self) -> None:
        """There is no state but the weights, which `_from_arrays` sets."""

    def _from_arrays(self, arrays: Arrays) -> None:
        self._weights: Floats = arrays["coefficients"]
        self._corrections = arrays.get("corrections", np.empty(0))  # which version 1.1 did not save

    def _learn(self, agent: int, x: Floats, y: Floats) -> None:
        raise LifelongError(
            "This model was saved as coefficients, so it cannot learn more. Fit it again on all "
            "the rows."
        )

    def _coefficients(self, place: int) -> Floats:
        return self._weights[place]

    def _correction(self, place: int) -> float:
        return self._corrections[place] if self.family.takes_logs else 0.0
