"""What every built-in transfer method shares."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Annotated, Any, ClassVar, Self

import numpy as np
from annotated_types import Interval
from numpy.typing import ArrayLike

from lifelong.arrays import Floats, Ints
from lifelong.errors import LifelongError
from lifelong.likelihoods import USUAL, Likelihood, check_taken, named
from lifelong.likelihoods.positive import PositiveMean
from lifelong.parameters import ParameterError, check_ranges
from lifelong.transfer import inputs
from lifelong.transfer.cost import Cost, StudySize
from lifelong.transfer.course import Course
from lifelong.transfer.means import levelled_off

MAX_AGENTS = 2000
Grid = Mapping[str, Sequence[Any]]
TaskOfRows = Hashable | Iterable[Hashable]
"""One task's label for all rows, or an array or list with a label for each row."""

PENALTIES = tuple(float(f"{digit}e{power}") for power in range(-5, 5) for digit in (1, 3))
"""The candidates for a penalty: 1e-5, 3e-5, 1e-4, ... 3e4."""

NEW = -1
"""The place of a task that has not been fitted. The others are numbered in order of arrival."""


@dataclass(eq=False, kw_only=True)
class TransferMethod(ABC):
    """A model for each task, in scikit-learn's manner, with the task as a further argument.

    Tasks are dealt to `n_agents` in turn, and a step ends when each has had one. `likelihood` is
    one of the method's `likelihoods`, and `classification=True` is short for `bernoulli`. `grid`
    lists, in order, the candidates for each tunable parameter, and an `offline` method is scored
    only once it has seen every task. A `linear` method has coefficients, and one that
    `takes_more_rows` lets `partial_fit` add to a task that it knows.
    """

    label: ClassVar[str]
    description: ClassVar[str]
    style: ClassVar[int]
    grid: ClassVar[Grid] = {}
    likelihoods: ClassVar[Sequence[str]] = USUAL
    offline: ClassVar[bool] = False
    linear: ClassVar[bool] = True
    takes_more_rows: ClassVar[bool] = False
    learns_from_state: ClassVar[bool] = False  # see `saving`

    n_agents: Annotated[int, Interval(ge=1, le=MAX_AGENTS)] = 1
    classification: bool = False
    likelihood: str | None = None
    fit_intercept: bool = True
    random_state: int = 0

    # Under a logarithm, means level off above this log of the greatest target per unit of exposure.
    # Models of version 1.2 did not record it, and have no such limit.
    greatest_value_ = np.inf

    def __post_init__(self) -> None:
        check_ranges(type(self), vars(self))
        check_taken(type(self), self.family.name)
        self._places: dict[Hashable, int] = {}
        self._columns: list[str] | None = None
        self._in_step = 0
        self.numbers_sent_ = 0
        if isinstance(self.family, PositiveMean):
            self.greatest_value_ = -np.inf

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({"_columns": None} | state)  # version 1.0 kept no column names

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, RegressorTags, Tags, TargetTags

        target = TargetTags(required=True)
        if self.family.has_classes:
            return Tags("classifier", target, classifier_tags=ClassifierTags(multi_class=False))
        return Tags("regressor", target, regressor_tags=RegressorTags())

    def __sklearn_is_fitted__(self) -> bool:
        return bool(self._places)

    @property
    def family(self) -> Likelihood:
        """The likelihood as an object."""
        return named(self.likelihood, self.classification)

    @classmethod
    def cost(cls, size: StudySize, parameters: Mapping[str, Any]) -> Cost:
        """An estimate for one fit with the `parameters` that a config gives."""
        width = size.features + 1
        seconds = size.tasks * (1e-3 + 1e-9 * width**3) + 1e-8 * size.rows * width**2
        return Cost(seconds, 16.0 * size.rows * width + 8 * width**2)

    @classmethod  # noqa: B027
    def check_size(cls, size: StudySize, parameters: Mapping[str, Any]) -> None:
        """Raise `TooLargeError` for a study that is past the method's limits."""

    @classmethod
    def needs_rows(cls, parameters: Mapping[str, Any]) -> bool:
        """Whether, with these parameters, it can be saved only as its rows. See `saving`."""
        return not (cls.linear or hasattr(cls, "get_state"))

    def hide_rows(self) -> None:  # noqa: B027
        """From now on, predict as the saved state will, in a method whose state blurs something."""

    def partial_fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        task: Hashable,
        agent: int | None = None,
        exposure: ArrayLike | None = None,
    ) -> Self:
        """Learn a new task, or further rows of a known one if the method `takes_more_rows`.

        An `agent` gets the task out of turn. A count's mean is proportional to its `exposure`.
        """
        if agent is not None and agent not in range(self.n_agents):
            raise ParameterError("agent", f"must be from 0 to {self.n_agents - 1}, found {agent!r}")
        inputs.check_label(task)
        x, y = self._design(X), inputs.targets(y)
        if task in self._places and not self.takes_more_rows:
            raise LifelongError(f"The task {task!r} has been fitted already")
        if y.shape != (len(x),) or not len(x) or not inputs.all_finite(y):
            raise LifelongError(f"The task {task!r} needs some rows, each with one finite target")
        family = self.family
        if np.count_nonzero(family.allows(y)) < len(y):
            found = y[~family.allows(y)][0]
            raise LifelongError(
                f"The task {task!r} has the target {found:g}, and each must be {family.targets}"
            )
        more = {}
        if exposure is not None:  # only a method that takes counts need have this parameter
            more["offset"] = np.log(inputs.exposure(exposure, len(y), family))
        self._note_greatest(y, **more)
        y = family.response(y)
        if task in self._places:
            self._learn_more(self._places[task], x, y, **more)
            return self
        if not self._places:
            self._columns = inputs.column_names(X) or self._columns
            self._begin(x.shape[1])
        self._learn(self._in_step if agent is None else agent, x, y, **more)
        self._places[task] = len(self._places)
        self._in_step += 1
        if self._in_step == self.n_agents:
            self.end_step()
        return self

    def end_step(self) -> None:
        """End a step in which only some agents have had a task."""
        if self._in_step:
            self._communicate()
            self._in_step = 0

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        tasks: Iterable[Hashable],
        exposure: ArrayLike | None = None,
    ) -> Self:
        """Start afresh and learn a whole table, whose `tasks` name each row's task."""
        matrix, y = inputs.features(X, None), inputs.targets(y)
        labels, places = inputs.number_labels(tasks)
        if not len(matrix) == len(y) == len(places):
            raise LifelongError("X, y and tasks must have the same length")
        each = None if exposure is None else inputs.exposure(exposure, len(y), self.family)
        self.__post_init__()
        self._columns = inputs.column_names(X)
        for place, rows in inputs.rows_by_task(places).items():
            more: dict[str, Any] = {} if each is None else {"exposure": each[rows]}
            self.partial_fit(matrix[rows], y[rows], labels[place], **more)
        self.end_step()
        return self

    @property
    def tasks_(self) -> list[Hashable]:
        """The labels of the fitted tasks, in order of arrival."""
        return list(self._places)

    def coefficients(self, task: Hashable) -> Floats:
        """A task's weights as they stand now, after its intercept if there is one."""
        return self._coefficients(self._place(task)).copy()

    def population_coefficients(self) -> Floats:
        """The weights of an average task."""
        return self._all_coefficients().mean(axis=0)

    def decision_function(
        self, X: ArrayLike, task: TaskOfRows, *, allow_new: bool = False
    ) -> Floats:
        """The link of the predicted mean: the log odds of the label 1, or the log of a rate.

        A task that has not been fitted is an error, unless `allow_new` asks for the population's
        prediction in its place.
        """
        x = self._design(X)
        if isinstance(task, Hashable):
            self._place(task, allow_new)
            return self._levelled_off(self._values(x, task))
        labels, numbers = self._labels_of_rows(task, len(x), allow_new)
        return self._levelled_off(self._values_by_row(x, labels, numbers))

    def predict(
        self, X: ArrayLike, task: TaskOfRows, *, exposure: ArrayLike | None = None, **options: bool
    ) -> Floats:
        """The target's mean, or the likelier label. `options` are those of `decision_function`."""
        predictions = self.family.prediction(self.decision_function(X, task, **options))
        if exposure is None:
            return predictions
        return predictions * inputs.exposure(exposure, len(predictions), self.family)

    def predict_proba(self, X: ArrayLike, task: TaskOfRows, **options: bool) -> Floats:
        """The probabilities of the labels 0 and 1, as two columns."""
        if not self.family.has_classes:
            raise LifelongError("predict_proba needs classification=True")
        values = self.decision_function(X, task, **options)
        return np.column_stack([self.family.mean(-values), self.family.mean(values)])

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def set_params(self, **parameters: Any) -> Self:
        """Change parameters, and forget all tasks."""
        for name in parameters.keys() - self.get_params().keys():
            raise ParameterError(name, f"is not a parameter of {type(self).__name__}")
        vars(self).update(parameters)
        self.__post_init__()
        return self

    @abstractmethod
    def _start(self) -> None:
        """Set the state, once the first task has shown how many columns there are."""

    @abstractmethod
    def _learn(self, agent: int, x: Floats, y: Floats) -> None:
        """Hand a new task to an agent."""

    @abstractmethod
    def _coefficients(self, place: int) -> Floats:
        """The weights of the task that came at this place."""

    def _learn_more(self, place: int, x: Floats, y: Floats) -> None:
        """Add rows to a known task, in a method that `takes_more_rows`."""
        raise NotImplementedError

    def _rehearse(self, course: Course) -> Floats:
        """Each task's weights just after its step, from a fresh model that is then thrown away.

        This is `partial_fit` without its checks, which on small tasks cost more than the learning.
        """
        self._begin(course.width)
        weights: list[Floats] = []
        for step in course.steps:
            for agent, (x, y) in zip(course.agents[step], course.tasks[step], strict=True):
                self._learn(agent, x, y)
            self._communicate()
            weights += map(self._coefficients, range(step.start, step.stop))
        return np.array(weights)

    def _communicate(self) -> None:  # noqa: B027
        """What the agents do together at the end of a step."""

    def _correction(self, place: int) -> float:
        """What takes a task's linear value to the link of its mean: see `fits.correction`."""
        return 0.0

    def _values(self, x: Floats, task: Hashable) -> Floats:
        """The model's value for rows of one task. A new task gets the mean prediction of all."""
        if task in self._places:
            return x @ self.coefficients(task) + self._correction(self._places[task])
        if (family := self.family).scales_target:
            return x @ self.population_coefficients()
        # A mean of log odds would be ruled by the tasks that have shown only one class.
        total: Floats = np.zeros(len(x))
        for place, weights in enumerate(self._all_coefficients()):
            total += family.mean(self._levelled_off(x @ weights + self._correction(place)))
        return family.link(total / len(self._places))

    def _note_greatest(self, y: Floats, offset: Floats | float = 0.0) -> None:
        if isinstance(family := self.family, PositiveMean):
            values = family.link(y + family.slack) - offset
            self.greatest_value_ = max(self.greatest_value_, float(values.max()))

    def _levelled_off(self, values: Floats) -> Floats:
        has_limit = np.isfinite(self.greatest_value_)
        return levelled_off(values, self.greatest_value_) if has_limit else values

    def _values_by_row(self, x: Floats, labels: list[Hashable], numbers: Ints) -> Floats:
        values = np.empty(len(x))
        is_known = np.array([label in self._places for label in labels], dtype=bool)
        for rows in inputs.rows_by_task(np.where(is_known[numbers], numbers, NEW)).values():
            values[rows] = self._values(x[rows], labels[numbers[rows[0]]])
        return values

    def _all_coefficients(self) -> Floats:
        self._check_fitted()
        return np.array([self.coefficients(task) for task in self._places])

    def _check_fitted(self) -> None:
        if not self._places:
            raise LifelongError("No task has been fitted yet")

    def _place(self, task: Hashable, allow_new: bool = False) -> int:
        inputs.check_label(task)
        if task not in self._places and not allow_new:
            raise LifelongError(
                f"The task {task!r} has not been fitted. To predict it as a new task, pass "
                "allow_new=True."
            )
        self._check_fitted()
        return self._places.get(task, NEW)

    def _labels_of_rows(
        self, task: TaskOfRows, n_rows: int, allow_new: bool
    ) -> tuple[list[Hashable], Ints]:
        """The distinct labels, checked, and each row's number among them."""
        labels, numbers = inputs.number_labels(
            [task] * n_rows if isinstance(task, Hashable) else task
        )
        if len(numbers) != n_rows:
            raise LifelongError(f"X has {n_rows} rows, and there are {len(numbers)} task labels")
        for label in labels:
            self._place(label, allow_new)
        return labels, numbers

    def _places_of_rows(self, labels: list[Hashable], numbers: Ints) -> Ints:
        return np.array([self._places.get(label, NEW) for label in labels], dtype=int)[numbers]

    def _cost_of_centralising(self, x: Floats) -> int:
        """The numbers in a task's rows, which its agent would send to a central learner."""
        return len(x) * (x.shape[1] - self.fit_intercept + 1) if self.n_agents > 1 else 0

    def _begin(self, width: int) -> None:
        self._width = width
        self._penalised = np.diag((np.arange(width) >= self.fit_intercept).astype(float))
        self._start()

    def _design(self, X: ArrayLike) -> Floats:
        """A copy of X, after a column of ones if there is an intercept."""
        X = inputs.features(X, self._columns)
        x = np.empty((len(X), X.shape[1] + self.fit_intercept))
        x[:, :1] = 1
        x[:, int(self.fit_intercept) :] = X
        if self._places and x.shape[1] != self._width:
            expected = self._width - self.fit_intercept
            raise LifelongError(f"X has {X.shape[1]} features, and earlier tasks had {expected}")
        return x
