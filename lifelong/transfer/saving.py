"""A fitted method as what it needs to predict, which is never its rows, and back.

A method is stored through two calls. `get_state()` gives a dict of anything that `packing` takes,
and `set_state(state)` makes an unfitted method with the same parameters predict from that. A linear
method of lifelong's needs neither, since its coefficients are its state. A method that can go on
learning after `set_state` says so with `learns_from_state`.
"""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from lifelong.arrays import Floats
from lifelong.errors import LifelongError
from lifelong.likelihoods import LIKELIHOODS
from lifelong.transfer.base import TransferMethod
from lifelong.transfer.packing import storable

State = Mapping[str, Any]

HAS_NO_ROWS = (
    "This model was saved without its rows, so it cannot learn more. Fit it again on all rows, "
    "and save it with `keep_rows` set to true. `mixed` can learn more without them."
)

for _family in LIKELIHOODS.values():
    storable(type(_family))


def needs_rows(method: type, parameters: Mapping[str, Any]) -> bool:
    """Whether a method can be stored only as its rows, to which it is fitted again on loading.

    A user's class must define both calls itself, since it may hold more than what it inherits.
    """
    if _is_built_in(method) and issubclass(method, TransferMethod):
        return method.needs_rows(parameters)
    calls = [getattr(method, name, None) for name in ("get_state", "set_state")]
    return not all(call and not _is_built_in(call) for call in calls)


def needed_modules(kind: str, parameters: Mapping[str, Any], text_kind: str) -> list[str]:
    """The outside modules that a model with this method and this encoder of text imports."""
    needed = ["sentence_transformers"] if text_kind == "encoder" else []
    if kind == "sklearn":
        needed.append(str(parameters["estimator"]).replace(":", ".").rpartition(".")[0])
    return needed


def refusal_without_rows(method: object) -> str:
    return (
        f"{method} can be saved only with the training rows, and is fitted to them again on "
        "loading. If all who get the file may see those rows, set `keep_rows` to true. Or else "
        "save another method, or give a class of your own a `get_state` and a `set_state`."
    )


def state_of(method: Any) -> dict[str, Any]:
    """What `restored` needs to predict as this method does."""
    state = dict(method.get_state() if hasattr(method, "get_state") else _linear_state(method))
    if isinstance(method, TransferMethod):
        state |= {"width": method._width, "greatest_value": method.greatest_value_}
    return state


def restored(unfitted: Any, tasks: Sequence[Hashable], state: State) -> Any:
    """The saved method, from a fresh one with the same parameters, and its `tasks` in order."""
    method = unfitted
    if not hasattr(method, "set_state"):
        method = SavedCoefficients(
            likelihood=unfitted.family.name, fit_intercept=unfitted.fit_intercept
        )
        method.agents_differ = getattr(unfitted, "agents_differ", False)
    if isinstance(method, TransferMethod):
        method._begin(state["width"])
        method._places = {task: place for place, task in enumerate(tasks)}
        method.greatest_value_ = state["greatest_value"]
    method.set_state(state)
    return method


def _linear_state(method: TransferMethod) -> State:
    coefficients = method._all_coefficients()
    corrections = np.array([method._correction(place) for place in range(len(coefficients))])
    return {"coefficients": coefficients, "corrections": corrections}


def _is_built_in(code: Any) -> bool:
    return str(code.__module__).startswith("lifelong.")


@dataclass(eq=False, kw_only=True)
class SavedCoefficients(TransferMethod):
    """Each task's weights, without the state that the method needed to learn them."""

    likelihoods = tuple(LIKELIHOODS)
    agents_differ = False

    def set_state(self, state: State) -> None:
        self._weights: Floats = state["coefficients"]
        self._corrections = state.get("corrections", np.empty(0))  # which version 1.1 did not save

    def _start(self) -> None:
        """There is no state but the weights, which `set_state` sets."""

    def _learn(self, agent: int, x: Floats, y: Floats) -> None:
        raise LifelongError(HAS_NO_ROWS)

    def _coefficients(self, place: int) -> Floats:
        return self._weights[place]

    def _correction(self, place: int) -> float:
        return self._corrections[place] if self.family.takes_logs else 0.0
