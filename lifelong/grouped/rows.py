"""Methods that are not linear: they keep all rows, and fit them when first asked to predict."""

from abc import abstractmethod
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from lifelong.arrays import Bools, Floats, Ints
from lifelong.errors import LifelongError
from lifelong.likelihoods import Likelihood
from lifelong.transfer.base import NEW, TransferMethod
from lifelong.transfer.fits import Offset
from lifelong.transfer.packing import storable
from lifelong.transfer.saving import HAS_NO_ROWS, State


class Rows(NamedTuple):
    """Features without an intercept, targets, and each row's task by its place.

    A count comes as a rate, with its exposure as its weight, which gives the same Poisson loss.
    Rows with one number in `copies` stay together.
    """

    x: Floats
    y: Floats
    tasks: Ints
    weights: Floats | None = None
    copies: Ints | None = None

    @classmethod
    def joined(cls, parts: Iterable["Rows"]) -> "Rows":
        fields = zip(*parts, strict=True)
        return cls._make(None if field[0] is None else np.concatenate(field) for field in fields)

    def select(self, chosen: Bools | Ints) -> "Rows":
        return Rows._make(None if field is None else field[chosen] for field in self)


class Predictor(Protocol):
    def values(self, x: Floats, tasks: Ints) -> Floats:
        """The link of each row's predicted mean."""


@storable
class Constant:
    def __init__(self, y: Floats, family: Likelihood, weights: Floats | None = None) -> None:
        self._value = family.constant(y, weights)

    def values(self, x: Floats, tasks: Ints) -> Floats:
        return np.full(len(x), self._value)


@dataclass(eq=False, kw_only=True)
class RowMethod(TransferMethod):
    """Known tasks share one predictor. New tasks get another, which is not told the task."""

    offline = True
    linear = False
    takes_more_rows = True

    def get_state(self) -> State:
        return {"predictors": [self._predictor(for_new_tasks) for for_new_tasks in (False, True)]}

    def set_state(self, state: State) -> None:
        for for_new_tasks, predictor in zip((False, True), state["predictors"], strict=True):
            self._predictors[for_new_tasks] = predictor

    @abstractmethod
    def _fit(self, rows: Rows, for_new_tasks: bool) -> Predictor:
        """Fit rows that lie task by task, each task's in the order in which they came."""

    def _start(self) -> None:
        self._parts: list[Rows] = []
        self._predictors: dict[bool, Predictor] = {}

    def _learn(self, agent: int, x: Floats, y: Floats, offset: Offset = 0.0) -> None:
        self._learn_more(len(self._places), x, y, offset)

    def _learn_more(self, place: int, x: Floats, y: Floats, offset: Offset = 0.0) -> None:
        if self._places and not self._parts:
            raise LifelongError(HAS_NO_ROWS)
        rows = Rows(x[:, int(self.fit_intercept) :], y, np.full(len(y), place))
        if self.family.takes_exposure:
            exposure = np.exp(offset + np.zeros_like(y))
            rows = rows._replace(y=y / exposure, weights=exposure)
        self._parts.append(rows)
        self.numbers_sent_ += self._cost_of_centralising(x)
        self._predictors = {}

    def _coefficients(self, place: int) -> Floats:
        raise LifelongError(f"{type(self).__name__} is not linear, and has no coefficients")

    def _predictor(self, for_new_tasks: bool) -> Predictor:
        self._check_fitted()
        if for_new_tasks not in self._predictors:
            import sklearn.ensemble  # noqa: F401  (loads the thread pools that are limited below)
            from threadpoolctl import threadpool_limits

            rows = Rows.joined(sorted(self._parts, key=lambda part: part.tasks[0]))
            with threadpool_limits(1):  # or sums would depend on the number of threads
                self._predictors[for_new_tasks] = self._fit(rows, for_new_tasks)
        return self._predictors[for_new_tasks]

    def _values(self, x: Floats, task: Hashable) -> Floats:
        return self._values_by_row(x, [task], np.zeros(len(x), dtype=int))

    def _values_by_row(self, x: Floats, labels: list[Hashable], numbers: Ints) -> Floats:
        places, values = self._places_of_rows(labels, numbers), np.empty(len(x))
        for is_new in np.unique(places == NEW).tolist():
            rows = (places == NEW) == is_new
            features = x[rows, int(self.fit_intercept) :]
            values[rows] = self._predictor(is_new).values(features, places[rows])
        return values
