"""Tasks in memory, and a stream that hands them out in blocks."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from lifelong.arrays import Floats, Ints
from lifelong.errors import listed
from lifelong.seeding import generator
from lifelong.tables.schema import Schema

BLOCK_VALUES = 2**23
BLOCK_TASKS = 1024
BLOCK_MULTIPLE = 16  # of tasks, so that the kernel's vector lanes are full
FOR_EACH_ROW = ("times", "text_of_row", "exposure", "row_in_table", "is_test")


@dataclass(frozen=True)
class Tasks:
    """Consecutive tasks with their rows end to end, from the place `first` in a stream."""

    features: Floats
    targets: Floats
    sizes: Ints
    first: int = 0

    @cached_property
    def bounds(self) -> Ints:
        """Where each task's rows start, and where the last one's end."""
        return np.concatenate([[0], np.cumsum(self.sizes)])

    def __len__(self) -> int:
        return len(self.sizes)

    def __iter__(self) -> Iterator[tuple[Floats, Floats]]:
        for start, stop in pairwise(self.bounds):
            yield self.features[start:stop], self.targets[start:stop]

    def part(self, start: int, stop: int) -> "Tasks":
        """A view of some of the tasks."""
        rows = slice(self.bounds[start], self.bounds[min(stop, len(self))])
        sizes = self.sizes[start:stop]
        return Tasks(self.features[rows], self.targets[rows], sizes, self.first + start)

    def with_intercept(self) -> Self:
        """The same tasks with a column of ones put first."""
        return replace(self, features=np.column_stack([np.ones(len(self.targets)), self.features]))


@dataclass(frozen=True, kw_only=True)
class Stream:
    """Tasks in order, as their source gives them: unscaled and without an intercept column.

    `read(start, stop)` returns those tasks. `standardize` and `intercept` say what their consumer
    should do, because a transfer study may scale by its training rows only. Under the `bernoulli`
    likelihood the targets are 0 and 1, and under `multinomial` places among the `class_names`. The
    fields in `FOR_EACH_ROW` have one value for each row, with the tasks' rows end to end. `texts`
    are the distinct texts, in an order that does not depend on the seed.
    A user's table also gives its `schema`.
    """

    names: list[str]
    sizes: Ints
    feature_names: list[str]
    read: Callable[[int, int], Tasks]
    likelihood: str = "normal"
    standardize: bool = False
    intercept: bool = False
    single_precision: bool = False  # whether float32 holds the features exactly
    notes: list[str] = field(default_factory=list)
    times: Floats | None = None
    texts: list[str] = field(default_factory=list)
    text_of_row: Ints | None = None
    ordered: bool = False  # whether each task's rows are in a real order, and not shuffled
    incomplete: bool = False  # whether some features are NaN, for the scaling to fill
    has_raw_units: bool = False  # whether a method may standardise the columns for itself
    target_unit: float | None = None  # of a published set, so that seeds share a unit of loss
    schema: Schema | None = None
    exposure: Floats | None = None  # to which the mean of a count is proportional
    row_in_table: Ints | None = None  # as a spreadsheet numbers it
    agent_of_task: Ints | None = None  # places among the `agent_names`
    agent_names: list[str] = field(default_factory=list)
    feature_columns: Sequence[str] = ()  # the column of a table that each feature came from
    coded: Sequence[int] = ()  # the places of features that hold the code of one of many labels
    class_names: Sequence[str] = ()
    is_test: Ints | None = None  # 1 for the rows that a published data set keeps for the test

    def spans(self) -> list[tuple[int, int]]:
        """Ranges of tasks that take bounded memory, unless one task alone is larger."""
        ends = np.concatenate([[0], np.cumsum(self.sizes)]) * (len(self.feature_names) + 1)
        cuts = [0]
        while (start := cuts[-1]) < len(self.sizes):
            fit = int(np.searchsorted(ends, ends[start] + BLOCK_VALUES, side="right")) - 1 - start
            if start + fit < len(self.sizes) and fit > BLOCK_MULTIPLE:
                fit -= fit % BLOCK_MULTIPLE
            cuts.append(start + min(max(fit, 1), BLOCK_TASKS))
        return list(pairwise(cuts))


class Size(NamedTuple):
    """A source's size, known or estimated without reading it, for planning resources."""

    tasks: int
    rows: int
    features: int
    value_bytes: int = 8

    @property
    def file_bytes(self) -> int:
        return self.rows * (self.features * self.value_bytes + 8)


class LossMatrix(NamedTuple):
    """Ready losses as (task, representation), for a scenario that needs no learner."""

    names: list[str]
    losses: Floats
    notes: list[str]


class Rows(NamedTuple):
    """Real data as it was recorded, with the tasks' rows in any order."""

    features: Floats
    targets: Floats
    task_of_row: Ints
    names: list[str]
    feature_names: list[str]
    likelihood: str
    notes: list[str]
    times: Floats | None = None
    texts: Sequence[str] = ()
    text_of_row: Ints | None = None
    exposure: Floats | None = None
    row_in_table: Ints | None = None
    agent_of_task: Ints | None = None
    agent_names: Sequence[str] = ()
    class_names: Sequence[str] = ()
    is_test: Ints | None = None


@dataclass(kw_only=True)
class Recorded:
    """The options of real data, which is read whole."""

    standardize: bool = True
    intercept: bool = True
    shuffle: bool = True

    def _stream(self, data: Rows, seed: int, classes_per_task: int | None = None) -> Stream:
        """Gather each task's rows, in the order of their times, the seed or else the file.

        With `classes_per_task`, the tasks are made by dealing out the classes.
        """
        if classes_per_task:
            data = self._with_classes_dealt(data, classes_per_task, seed)
        tasks = np.arange(len(data.names))
        if self.shuffle and not classes_per_task:
            tasks = generator(seed, "task order").permutation(tasks)
        place_of_row = np.argsort(tasks)[data.task_of_row]
        sizes = np.bincount(place_of_row)
        if data.times is not None:
            rows = np.argsort(data.times, kind="stable")
        elif self.shuffle:
            # Shuffling after grouping makes the result the same however tasks were interleaved.
            grouped = _stable_order(place_of_row)
            rows = generator(seed, "row order").permutation(grouped)
        else:
            rows = np.arange(len(place_of_row))
        rows = rows[_stable_order(place_of_row[rows])]
        bounds = np.concatenate([[0], np.cumsum(sizes)])

        def read(start: int, stop: int) -> Tasks:
            chosen = rows[bounds[start] : bounds[stop]]
            features = data.features.take(chosen, axis=0)  # faster than indexing
            return Tasks(features, data.targets[chosen], sizes[start:stop], start)

        by_row = {name: getattr(data, name) for name in FOR_EACH_ROW}
        return Stream(
            names=[data.names[task] for task in tasks],
            sizes=sizes,
            feature_names=data.feature_names,
            read=read,
            likelihood=data.likelihood,
            standardize=self.standardize,
            intercept=self.intercept,
            notes=data.notes,
            ordered=data.times is not None or not self.shuffle,
            texts=list(data.texts),
            agent_of_task=None if data.agent_of_task is None else data.agent_of_task[tasks],
            agent_names=list(data.agent_names),
            class_names=list(data.class_names),
            **{name: values[rows] for name, values in by_row.items() if values is not None},
        )

    def _with_classes_dealt(self, data: Rows, per_task: int, seed: int) -> Rows:
        """Each task takes the next classes, in the seed's order or else in that of the file."""
        classes = data.targets.astype(np.int64)
        if self.shuffle:
            order = generator(seed, "class order").permutation(len(data.class_names))
        else:
            order = np.argsort(np.unique(classes, return_index=True)[1])
        hands = [order[start : start + per_task] for start in range(0, len(order), per_task)]
        names = [listed([data.class_names[k] for k in hand], most=3) for hand in hands]
        return data._replace(task_of_row=np.argsort(order)[classes] // per_task, names=names)


def _stable_order(places: Ints) -> Ints:
    """A stable argsort. NumPy's is many times as fast on integers of up to 16 bits."""
    return np.argsort(places.astype(np.min_scalar_type(places.max())), kind="stable")
