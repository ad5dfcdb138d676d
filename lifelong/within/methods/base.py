"""What the built-in whole methods share."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field
from functools import cache
from typing import Annotated, Any, ClassVar, get_args

import numpy as np
from annotated_types import Ge, Interval
from numpy.typing import ArrayLike

from lifelong.arrays import Floats
from lifelong.errors import LifelongError
from lifelong.likelihoods import MULTINOMIAL
from lifelong.parameters import Count, ParameterError, check_ranges
from lifelong.within.base import checked_row
from lifelong.within.losses import Loss, class_outcomes

STEPS = [float(f"{step:.2g}") for step in np.geomspace(10**-2.75, 10, 16)]
"""The gradient methods' grid of steps, four to each factor of ten."""

FEWER_STEPS = [float(f"{step:.2g}") for step in np.geomspace(10 ** (-8 / 3), 10, 12)]
"""Three to each factor of ten, for methods that tune further parameters."""

CLASS_STEPS = STEPS[5:]
"""Many classes cost more, and need longer steps, so the shortest are left out."""

MEMORIES = [0.0, 0.5, 0.8, 1.0]
Memory = Annotated[float, Interval(ge=0, le=1)]
"""How much a task counts in the start, beside the next task. At 0, only the last one counts."""

CURVATURE = {"square": 2.0, "absolute": 1.0, "logistic": 0.25}
"""Each loss's largest second derivative in the prediction. The absolute loss has none."""
LOSSES = get_args(Loss)

MAX_WEIGHTS = 50_000_000
"""Classes x features x candidates. A method keeps up to eight numbers for each."""

PHI, STEP, MOVES, SQUARED_GRADIENTS = range(4)
"""The tables of a gradient method's state. The last two are sums over the present task."""


@dataclass(eq=False)
class OnlineMethod(ABC):
    """Call `begin_task()`, then `predict(x)` and `update(x, y)` for each row, then `end_task()`.

    `rng` is there for methods that draw random numbers. Under the logistic `loss`, labels are 0
    and 1 and a prediction is the log odds of 1. A row that holds NaN or infinity is refused.
    """

    label: ClassVar[str]
    """The published name, for figures and tables."""
    description: ClassVar[str]
    """One plain sentence for the report."""
    style: ClassVar[int]
    """The place in the palette and in tables."""
    grid: ClassVar[Any] = {}
    """The values among which a scenario tunes each parameter that the config leaves out."""
    class_grid: ClassVar[Any]
    """Where a class has it, it takes the place of `grid` for many classes."""
    side_by_side: ClassVar[tuple[str, ...]]
    """The parameters that may be arrays, with a value for each candidate of `learn_rows`."""

    n_features: Count
    rng: Any = field(default=None, repr=False)
    _: KW_ONLY
    loss: Loss = "square"

    def __post_init__(self) -> None:
        check_ranges(type(self), vars(self))
        if self.loss not in LOSSES:
            raise ParameterError("loss", f"must be one of {LOSSES}, found {self.loss!r}")
        self._start()
        self.begin_task()

    @abstractmethod
    def begin_task(self) -> None:
        """Start a task from what the earlier ones taught."""

    def predict(self, x: ArrayLike) -> Any:
        """The prediction for one row. Changes no state."""
        return self._predict(checked_row(self, x))

    def update(self, x: ArrayLike, y: float, start: float = 0.0) -> None:
        """Learn from one row, whose whole prediction is `start` plus the method's own."""
        row = np.array(checked_row(self, x, y), ndmin=2)
        self.learn_rows(row, np.array([y], dtype=float), np.array([start], dtype=float))

    @abstractmethod
    def learn_rows(self, x: Floats, y: Floats, starts: Floats) -> Floats:
        """Predict and learn each row in turn. Returns the whole predictions (row, candidate).

        For many classes, the `class_outcomes` of each prediction stand in its place.
        """

    @abstractmethod
    def end_task(self) -> None:
        """Carry what this task taught to the later ones."""

    @abstractmethod
    def _start(self) -> None:
        """Set the state before the first task."""

    @abstractmethod
    def _predict(self, x: Floats) -> Any: ...


@dataclass(eq=False, kw_only=True)
class GradientMethod(OnlineMethod):
    """Online gradient descent within each task, from a start phi that a subclass may move.

    With `normalise`, each gradient g is divided by c q. There c is the loss's curvature, and q is
    the mean of |x|^2 over the rows so far: those of the stream or of this task, whichever is more.
    A step of 1 then just fits a typical row, in any units and for any number of features.

    With `n_classes`, labels are numbered from 0 and a prediction is a score for each class. The
    loss is then the log loss of their softmax, and w holds one class's weights after another's.
    """

    normalise: bool = True
    n_classes: Annotated[int, Ge(0)] = 0

    def _start(self) -> None:
        self._count = max(np.size(getattr(self, name)) for name in self.side_by_side)
        for name in self.side_by_side:  # The kernel takes whole vectors of candidates.
            if np.ndim(values := getattr(self, name)):
                setattr(self, name, np.resize(values, in_whole_vectors(self._count)))
        n_weights = self.n_features * max(self.n_classes, 1)
        if n_weights * self._count > MAX_WEIGHTS:
            raise LifelongError(
                f"{type(self).__name__} would keep {n_weights * self._count:,} weights, for its "
                f"classes x features x candidates, and the limit is {MAX_WEIGHTS:,}. Fix a "
                "parameter such as `memory`, or use fewer features."
            )
        self._state = np.zeros((4, n_weights, in_whole_vectors(self._count)))
        self._fading = np.ones(self._state.shape[-1]) / self._half_life()
        self._in_task = np.zeros(2)  # the number of this task's rows, and the sum of their |x|^2
        self._column_squares, self._rows = np.zeros(self.n_features), 0
        self._weight_of_tasks: Any = 0.0

    @abstractmethod
    def _steps(self) -> Any:
        """The steps for the next task, which must broadcast to (weight, candidate)."""

    def _half_life(self) -> Any:
        """After so many rows, all the steps so far count half."""
        return np.inf

    def begin_task(self) -> None:
        self._state[STEP], self._state[MOVES:], self._in_task[:] = self._steps(), 0, 0

    def learn_rows(self, x: Floats, y: Floats, starts: Floats) -> Floats:
        if self.n_classes:
            return self._outcomes(self._descend_on_class, x, y)
        predictions = kernels().descend(
            x, y, starts, self._state, self._fading, self._in_task, self._column_squares,
            self._rows, CURVATURE[self.loss] if self.normalise else 0.0, LOSSES.index(self.loss),
        )  # fmt: skip
        self._rows += len(y)
        return predictions[:, : self._count]

    def _outcomes(self, learn_row: Callable[..., Floats], x: Floats, y: Floats) -> Floats:
        """Only these are kept, since all scores of all candidates could fill the memory."""
        if (unknown := y[~np.isin(y, range(self.n_classes))]).size:
            raise LifelongError(
                f"{type(self).__name__} was given the label {unknown[0]:g}. Number the classes "
                f"from 0 to {self.n_classes - 1}."
            )
        rows = zip(x, y, strict=True)
        return np.array([class_outcomes(learn_row(row, label), label) for row, label in rows])

    def _descend_on_class(self, x: Floats, label: float) -> Floats:
        """The kernel's step, for one row of many classes. Returns the scores (candidate, class)."""
        phi, steps, moves, squared_gradients = self._state.reshape(4, self.n_classes, len(x), -1)
        scores = (x @ phi - x @ moves / (1 + self._in_task[0] * self._fading)).T
        self._rows += 1
        self._in_task += 1, float(x @ x)
        self._column_squares += x**2
        size = max(self._column_squares.sum() / self._rows, self._in_task[1] / self._in_task[0])
        slopes = MULTINOMIAL.gradient(scores, np.array(label)).T
        if self.normalise and size:
            slopes = slopes / (CURVATURE["logistic"] * size)
        gradients = np.ascontiguousarray(slopes)[:, None, :] * x[:, None]
        moves += steps * gradients
        squared_gradients += np.square(gradients, out=gradients)
        return scores[: self._count]

    def _predict(self, x: Floats) -> Any:
        weights = (self._state[PHI] + self._change())[:, 0]
        return weights.reshape(self.n_classes, -1) @ x if self.n_classes else float(x @ weights)

    def _average_into_start(self, change: Floats, memory: Any) -> None:
        """phi becomes the mean of the tasks' final w, where one of age a weighs `memory`^a."""
        self._weight_of_tasks = memory * self._weight_of_tasks + 1
        self._state[PHI] += change / self._weight_of_tasks

    def _change(self) -> Floats:
        """w - phi, as (weight, candidate)."""
        return self._state[MOVES] / (-1 - self._in_task[0] * self._fading)


def in_whole_vectors(count: int) -> int:
    """The kernels work on eight numbers at a time."""
    return count + -count % 8


@cache
def kernels() -> Any:
    """numba is slow to import, so that waits until there are rows to learn."""
    import lifelong.within.methods.kernels as compiled

    return compiled
