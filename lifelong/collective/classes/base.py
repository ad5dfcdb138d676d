"""What the methods for many classes share: their labels, their steps and their calibration."""

from abc import abstractmethod
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lifelong.arrays import Floats, Ints
from lifelong.errors import LifelongError
from lifelong.likelihoods import MULTINOMIAL
from lifelong.likelihoods.multinomial import log_softmax
from lifelong.parameters import ParameterError
from lifelong.tables.limits import MAX_CLASSES
from lifelong.transfer import inputs
from lifelong.transfer.base import TransferMethod
from lifelong.transfer.packing import storable
from lifelong.transfer.saving import HAS_NO_ROWS

FACTORS = np.logspace(-2, 4, 121)  # the candidates for the inverse of the temperature
CALIBRATION_ROWS = 300  # of each task, at most


class Batch(NamedTuple):
    """One task's rows at one agent. Classes are numbered in order of arrival."""

    agent: int
    x: Floats
    classes: Ints


@storable
@dataclass(eq=False)
class Temperature:
    """Temperature scaling: the factor on the scores under which held-out rows are likeliest.

    The log loss under each of the `FACTORS` is a sum over rows, so no row need be kept. `margins`
    sums how far the true class's score is above the row's mean score.
    """

    losses: Floats = field(default_factory=lambda: np.zeros(len(FACTORS)))
    margins: float = 0.0
    rows: float = 0.0

    def add(self, scores: Floats, classes: Ints, weight: float) -> None:
        """Count held-out rows, each as `weight` rows."""
        true = np.arange(len(classes)), classes
        self.losses = self.losses - [weight * log_softmax(f * scores)[true].sum() for f in FACTORS]
        self.margins += weight * float((scores[true] - scores.mean(axis=1)).sum())
        self.rows += weight * len(classes)

    @property
    def factor(self) -> float:
        """One row is taken to be of any class alike, so that no error means no certainty."""
        if not self.margins:
            return 1.0
        return float(FACTORS[np.argmin(self.losses + FACTORS * self.margins / (self.rows + 1))])


@dataclass(eq=False, kw_only=True)
class ClassMethod(TransferMethod):
    """One classifier for all tasks. Labels may be any names or numbers, and new ones may come.

    The `task` arguments are there to match the other transfer methods, and change no prediction.
    """

    likelihoods = (MULTINOMIAL.name,)
    linear = False
    takes_more_rows = True
    learns_from_state = True
    saved: ClassVar[tuple[str, ...]]  # the attributes that `get_state` holds

    likelihood: str | None = MULTINOMIAL.name

    def __post_init__(self) -> None:
        super().__post_init__()
        self._labels: dict[Hashable, int] = {}
        self._waiting: list[Batch] = []
        self._temperature = Temperature()
        self._can_learn = True

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = True
        return tags

    def partial_fit(  # type: ignore[override]
        self, X: ArrayLike, y: Any, task: Hashable = None, agent: int | None = None
    ) -> Self:
        """Learn a task's rows, of known classes or new ones. An `agent` gets them out of turn."""
        if not self._can_learn:
            raise LifelongError(HAS_NO_ROWS)
        if agent is not None and agent not in range(self.n_agents):
            raise ParameterError("agent", f"must be from 0 to {self.n_agents - 1}, found {agent!r}")
        inputs.check_label(task)
        x, (labels, numbers) = self._design(X), _read_labels(y)
        if len(numbers) != len(x) or not x.size:
            raise LifelongError("A task needs some rows, each with features and with one label")
        if (count := len(self._labels.keys() | labels)) > MAX_CLASSES:
            raise LifelongError(f"y brings the classes to {count:,}; the limit is {MAX_CLASSES:,}")
        if not self._places:
            self._columns = inputs.column_names(X) or self._columns
            self._begin(x.shape[1])
        self._places.setdefault(task, len(self._places))
        places = np.array([self._labels.setdefault(label, len(self._labels)) for label in labels])
        self._learn(self._in_step if agent is None else agent, x, places[numbers])
        self._in_step += 1
        if self._in_step == self.n_agents:
            self.end_step()
        return self

    def fit(  # type: ignore[override]
        self, X: ArrayLike, y: Any, tasks: Iterable[Hashable] | None = None
    ) -> Self:
        """Start afresh and learn a whole table, at once or as its `tasks` come."""
        x, (labels, numbers) = inputs.features(X, None), _read_labels(y)
        names, places = inputs.number_labels([None] * len(x) if tasks is None else tasks)
        if not len(x) == len(numbers) == len(places):
            raise LifelongError("X, y and tasks must have the same length")
        self.__post_init__()
        self._columns = inputs.column_names(X)
        for place, rows in inputs.rows_by_task(places).items():
            self.partial_fit(x[rows], [labels[k] for k in numbers[rows]], names[place])
        self.end_step()
        return self

    @property
    def classes_(self) -> NDArray[Any]:
        """The labels so far, sorted. Scores and probabilities have their columns in this order."""
        return as_array(sorted_labels(self._labels))

    @property
    def numbers_kept_(self) -> int:
        """How many numbers the learner holds between tasks."""
        self.end_step()
        return self._numbers_kept() if self._places else 0

    def decision_function(  # type: ignore[override]
        self, X: ArrayLike, task: Any = None
    ) -> Floats:
        """A score for each row and class, whose softmax is the probability."""
        self._check_fitted()
        self.end_step()
        order = [self._labels[label] for label in sorted_labels(self._labels)]
        return self._temperature.factor * self._scores(self._design(X))[:, order]

    def predict(self, X: ArrayLike, task: Any = None) -> NDArray[Any]:  # type: ignore[override]
        """The likeliest of all the classes so far."""
        return self.classes_[self.decision_function(X).argmax(axis=1)]

    def predict_proba(self, X: ArrayLike, task: Any = None) -> Floats:  # type: ignore[override]
        """A column of calibrated probabilities for each of `classes_`."""
        return MULTINOMIAL.mean(self.decision_function(X))

    def blur(self, n_rows: int) -> None:
        """Before saving, drop whatever would give back the `n_rows` different rows so far.

        No prediction changes.
        """

    def get_state(self) -> dict[str, Any]:
        self.end_step()
        own = {name: getattr(self, name) for name in self.saved}
        return {"labels": list(self._labels), "temperature": self._temperature, **own}

    def set_state(self, state: Mapping[str, Any]) -> None:
        self._labels = {label: place for place, label in enumerate(state["labels"])}
        self._temperature, self._can_learn = state["temperature"], self.learns_from_state
        vars(self).update({name: state[name] for name in self.saved})

    @abstractmethod
    def _learn_step(self, batches: list[Batch]) -> None:
        """Learn the tasks of one step, and add held-out scores to the temperature."""

    @abstractmethod
    def _scores(self, x: Floats) -> Floats:
        """Before calibration, with the classes in order of arrival."""

    @abstractmethod
    def _numbers_kept(self) -> int: ...

    def _learn(self, agent: int, x: Floats, y: Any) -> None:
        self._waiting.append(Batch(agent, x.copy(), y))

    def _communicate(self) -> None:
        batches, self._waiting = self._waiting, []
        self._learn_step(batches)

    def _coefficients(self, place: int) -> Floats:
        raise LifelongError(f"{type(self).__name__} has no coefficients for single tasks")

    def _begin(self, width: int) -> None:
        self._width = width
        self._start()

    def _design(self, X: ArrayLike) -> Floats:
        x = inputs.features(X, self._columns)
        if self._places and x.shape[1] != self._width:
            raise LifelongError(f"X has {x.shape[1]} features, and earlier tasks had {self._width}")
        return x

    def _with_new_classes(self, by_class: NDArray[Any]) -> NDArray[Any]:
        """An array with a row for each class, after zeros are added for those that are new."""
        shape = len(self._labels) - len(by_class), *by_class.shape[1:]
        return np.concatenate([by_class, np.zeros(shape, by_class.dtype)])


def sorted_labels(labels: Iterable[Any]) -> list[Any]:
    """Numbers first, and then words.

    >>> sorted_labels(["b", 10, "a", 9])
    [9, 10, 'a', 'b']
    """
    return sorted(labels, key=lambda x: (0, x) if isinstance(x, int | float) else (1, str(x)))


def as_array(labels: list[Any]) -> NDArray[Any]:
    """An array in which each label keeps its type, even if some are words and others numbers."""
    for kind in (str, int | float):
        if all(isinstance(label, kind) for label in labels):
            return np.array(labels)
    return np.fromiter(labels, dtype=object)


def _read_labels(y: Any) -> tuple[list[Hashable], Ints]:
    try:
        labels, numbers = inputs.number_labels(y)
    except LifelongError:
        labels = [None]
    if None in labels:
        raise LifelongError("y must hold one name or number for each row, and none may be missing")
    return [
        x.item() if isinstance(x, np.number | np.str_ | np.bool_) else x for x in labels
    ], numbers
