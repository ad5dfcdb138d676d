"""Which rows train and which test: in a study, in tuning, and inside a method."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, Protocol

import numpy as np

from lifelong.arrays import Floats, Ints
from lifelong.errors import LifelongError
from lifelong.tasks.folds import Fold, Layout

VALIDATION_FOLDS = 5
INNER_FOLDS = 4
INNER_ORIGINS = (0.8, 0.7, 0.6, 0.5)  # the share of each task's rows before a forward fold
INNER_HORIZON = 0.2
NEEDS_AN_ORDER = (
    "`split: time` needs rows in time order. Give the dataset a `time_column`, or "
    "`shuffle: false` if each task's rows are in order in the file."
)

SplitName = Literal["rows", "time", "tasks"]


class Split(Protocol):
    """Cuts rows into folds, and tests no row twice."""

    def folds(self, data: Layout) -> Iterator[Fold]: ...


class StudySplit(Split, Protocol):
    """A split that a study scores on. `untested` says why a task may get no test row."""

    @property
    def untested(self) -> str: ...

    @property
    def most_folds(self) -> int: ...

    def validation(self, data: Layout) -> Split:
        """The split of the training rows that tuning uses, which asks the same question."""


@dataclass(frozen=True)
class RowSplit:
    """Each task's first rows train and the rest test. Every task gets a training row, and a test
    row too if it has two."""

    train_fraction: float = 0.5
    untested = "are too small to split, with one row each"
    most_folds = 1

    def folds(self, data: Layout) -> Iterator[Fold]:
        sizes = data.sizes
        wanted = np.floor(sizes * self.train_fraction + 0.5).astype(np.int64)
        training_sizes = np.maximum(1, np.minimum(wanted, sizes - 1))
        train = data.place_in_task < training_sizes[data.task_of_row]
        yield data.fold(train, ~train)

    def validation(self, data: Layout) -> Split:
        if data.ordered:
            return TimeSplit(0.6, origins=VALIDATION_FOLDS, each_task_alone=True)
        return InterleavedSplit()


@dataclass(frozen=True)
class InterleavedSplit:
    """Cross-validation for rows in no order: every fifth row of each task is held out in turn."""

    def folds(self, data: Layout) -> Iterator[Fold]:
        return _in_turn(data, (data.place_in_task + data.task_of_row) % VALIDATION_FOLDS)


@dataclass(frozen=True)
class TimeSplit:
    """Train on all that came before an origin, and test on the rows up to the next origin.

    The first origin comes after `train_fraction` of all rows, and the others divide the rest
    evenly. Rows with one time stay together. The latest origin is the first fold. Without times,
    or with `each_task_alone`, a row's time is the share of its task's rows that precede it.
    """

    train_fraction: float = 0.5
    origins: int = 3
    each_task_alone: bool = False
    untested = "end before the first origin"

    @property
    def most_folds(self) -> int:
        return self.origins

    def folds(self, data: Layout) -> Iterator[Fold]:
        if not data.ordered:
            raise LifelongError(NEEDS_AN_ORDER)
        times = data.times
        if times is None or self.each_task_alone:
            times = data.place_in_task / data.sizes[data.task_of_row]
        end = np.inf
        for origin in self._origin_times(times)[::-1]:
            test = (origin <= times) & (times < end)
            yield data.fold(times < origin, test)
            end = origin

    def validation(self, data: Layout) -> Split:
        return TimeSplit(0.6, origins=VALIDATION_FOLDS)

    def _origin_times(self, times: Floats) -> Floats:
        after_the_start = times[times > times.min()]
        if not len(after_the_start):
            return after_the_start
        shares = np.linspace(self.train_fraction, 1, self.origins, endpoint=False)
        rows_before = np.minimum(np.rint(shares * len(times)).astype(int), len(times) - 1)
        return np.unique(np.maximum(np.sort(times)[rows_before], after_the_start.min()))


@dataclass(frozen=True)
class TaskSplit:
    """Hold out whole tasks, and show only the first `shots` rows of each, after the other tasks.

    Each fold trains on `train_fraction` of the tasks, and the folds go round until every task has
    been tested once. A task with no more than `shots` rows always trains.
    """

    train_fraction: float = 0.5
    shots: int = 0

    @property
    def untested(self) -> str:
        return f"have no row beyond the {self.shots} that `shots` shows"

    @property
    def most_folds(self) -> int:
        return math.ceil(1 / (1 - self.train_fraction))

    def folds(self, data: Layout) -> Iterator[Fold]:
        candidates = np.flatnonzero(data.sizes > self.shots)
        if len(candidates) < 2:
            return
        kept = max(1, math.floor(round(len(candidates) * self.train_fraction, 9)))
        group_size = max(1, len(candidates) - kept)
        hidden = data.place_in_task >= self.shots
        for first in range(0, len(candidates), group_size):
            # The last group is filled up with tasks that have been tested already.
            held_out = np.roll(candidates, -first)[:group_size]
            is_held_out = np.isin(np.arange(len(data.tasks)), held_out)
            is_tested = np.isin(data.task_of_row, candidates[first : first + group_size])
            train = ~(is_held_out[data.task_of_row] & hidden)
            yield Fold(train, is_tested & hidden, np.argsort(is_held_out, kind="stable"))

    def validation(self, data: Layout) -> Split:
        return TaskSplit(1 - 1 / VALIDATION_FOLDS, self.shots)


def validation_of_rows(data: Layout) -> Split:
    """How to judge predictions for further rows of known tasks, forward in time if possible."""
    return TimeSplit().validation(data) if data.ordered else InterleavedSplit()


def inner_folds(data: Layout, for_new_tasks: bool, rng: np.random.Generator) -> list[Fold]:
    """For a method's own choices: folds that resemble the predictions to come.

    Where there can be no such folds, as with one task or with one row in each, the other kind
    serves. A single row has none at all.
    """
    within = (
        _forward(data)
        if data.ordered
        else _in_turn(data, dealt(data.task_of_row, rng, data.copies))
    )
    across = _in_turn(data, dealt(np.arange(len(data.tasks)), rng)[data.task_of_row], fewest=1)
    usable = [[f for f in kind if f.train.any() and f.test.any()] for kind in (within, across)]
    return usable[for_new_tasks] or usable[not for_new_tasks]


def dealt(groups: Ints, rng: np.random.Generator, copies: Ints | None = None) -> Ints:
    """An inner fold for each item, at random, with each group's items spread evenly over them."""
    if copies is not None:
        _, first, original = np.unique(copies, return_index=True, return_inverse=True)
        return dealt(groups[first], rng)[original]
    order = np.lexsort((rng.random(len(groups)), rng.permutation(groups.max() + 1)[groups]))
    return np.argsort(order) % INNER_FOLDS


def _in_turn(data: Layout, fold_of_row: Ints, fewest: int = 2) -> Iterator[Fold]:
    """Hold out the rows of each number in turn, but none from a task with under `fewest` rows."""
    can_be_spared = data.sizes[data.task_of_row] >= fewest
    for fold in np.unique(fold_of_row[can_be_spared]):
        test = (fold_of_row == fold) & can_be_spared
        yield data.fold(~test, test)


def _forward(data: Layout) -> Iterator[Fold]:
    """Each fold fits the start of every task, and predicts the rows that come next."""
    sizes = data.sizes[data.task_of_row]
    for origin in INNER_ORIGINS:
        ahead = data.place_in_task - np.maximum(np.floor(origin * sizes), 1)
        yield data.fold(ahead < 0, (ahead >= 0) & (ahead < np.ceil(INNER_HORIZON * sizes)))


def make_split(split: str, train_fraction: float, shots: int = 0, origins: int = 3) -> StudySplit:
    """The split that a study's `split` key names."""
    splits: dict[str, StudySplit] = {
        "rows": RowSplit(train_fraction),
        "time": TimeSplit(train_fraction, origins),
        "tasks": TaskSplit(train_fraction, shots),
    }
    return splits[split]
