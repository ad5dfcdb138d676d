"""What a fold is, and the little about the rows that it depends on."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lifelong.arrays import Bools, Floats, Ints
from lifelong.tasks.stream import Tasks


class Fold(NamedTuple):
    """The rows that train and those that test, and the tasks in the order they are learned."""

    train: Bools
    test: Bools
    order: Ints


@dataclass(frozen=True, kw_only=True)
class Layout:
    """Rows that lie task by task. A task may have none.

    `ordered` says that each task's rows are in time order, and `times` that they can also be
    compared between tasks. Rows with one number in `copies` share a place, and so every fold.
    """

    tasks: Tasks
    ordered: bool = False
    times: Floats | None = None
    copies: Ints | None = None

    @cached_property
    def task_of_row(self) -> Ints:
        return np.repeat(np.arange(len(self.tasks)), self.tasks.sizes)

    @cached_property
    def original(self) -> Ints:
        """The first row of which each row is a copy, or else the row itself."""
        if self.copies is None:
            return np.arange(len(self.task_of_row))
        _, first, group = np.unique(self.copies, return_index=True, return_inverse=True)
        return first[group]

    @cached_property
    def sizes(self) -> Ints:
        """The number of places in each task."""
        return np.bincount(self.task_of_row[self._is_original], minlength=len(self.tasks))

    @cached_property
    def place_in_task(self) -> Ints:
        """Each row's position among the distinct rows of its task, from 0."""
        earlier = (np.cumsum(self.sizes) - self.sizes)[self.task_of_row]
        return (np.cumsum(self._is_original) - 1 - earlier)[self.original]

    @property
    def _is_original(self) -> Bools:
        return self.original == np.arange(len(self.original))

    def fold(self, train: Bools, test: Bools) -> Fold:
        return Fold(train, test, np.arange(len(self.tasks)))


def until_enough(folds: Iterable[Fold], rows: int) -> Iterator[Fold]:
    """The first folds that together test this many rows. Further ones would add little."""
    for fold in folds:
        yield fold
        if (rows := rows - int(fold.test.sum())) <= 0:
            return
