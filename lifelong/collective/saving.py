"""A fitted linear method as plain arrays, and back."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from lifelong.arrays import Floats
from lifelong.collective.base import TransferMethod
from lifelong.errors import LifelongError

Arrays = Mapping[str, NDArray[Any]]


def to_arrays(method: TransferMethod) -> Arrays:
    """What `from_arrays` needs to predict as this `linear` method does."""
    if hasattr(method, "_to_arrays"):
        return method._to_arrays()
    return {"coefficients": method._all_coefficients()}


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
    method._begin(arrays["coefficients"].shape[1])
    method._places = {task: place for place, task in enumerate(tasks)}
    method._from_arrays(arrays)
    return method


@dataclass(eq=False, kw_only=True)
class SavedCoefficients(TransferMethod):
    """Each task's weights, without the state that the method needed to learn them."""

    def _start(self) -> None:
        """There is no state but the weights, which `_from_arrays` sets."""

    def _from_arrays(self, arrays: Arrays) -> None:
        self._weights: Floats = arrays["coefficients"]

    def _learn(self, agent: int, x: Floats, y: Floats) -> None:
        raise LifelongError(
            "This model was saved as coefficients, so it cannot learn more. Fit it again on all "
            "the rows."
        )

    def _coefficients(self, place: int) -> Floats:
        return self._weights[place]
