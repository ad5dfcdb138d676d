"""What every family of representations shares. A meta-algorithm chooses among representations."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, ClassVar, NamedTuple

import numpy as np

from lifelong.arrays import Bools, Floats
from lifelong.errors import LifelongError
from lifelong.parameters import ParameterError
from lifelong.tasks.limits import MAX_FEATURES
from lifelong.tasks.stream import BLOCK_VALUES, Tasks


class View(NamedTuple):
    """Consecutive tasks under some of a family's representations, from the place `first` on.

    Each of those representations is a mask of the tasks' features. `starts` has a number for each
    row, to which a prediction is added. On the tasks that are `swapped`, the representations take
    the masks in reverse order.
    """

    tasks: Tasks
    masks: Bools
    starts: Floats | None = None
    first: int = 0
    swapped: Bools | None = None

    @classmethod
    def whole(cls, tasks: Tasks, starts: Floats | None = None, first: int = 0) -> "View":
        """One representation, with no feature masked."""
        return cls(tasks, np.ones((1, tasks.features.shape[1]), dtype=bool), starts, first)

    def under(self, k: int) -> Iterator[tuple[int, Floats, Floats, Floats]]:
        """Each task's place in the stream, features, targets and starts, under one mask."""
        tasks, masks = self.tasks, self.masks[k]
        if self.swapped is not None:
            masks = np.where(
                np.repeat(self.swapped, tasks.sizes)[:, None], self.masks[-1 - k], masks
            )
        x, y = np.multiply(tasks.features, masks, dtype=float, order="C"), tasks.targets
        starts = np.zeros(len(y)) if self.starts is None else self.starts
        for task, (start, stop) in enumerate(pairwise(tasks.bounds.tolist()), tasks.first):
            yield task, x[start:stop], y[start:stop], starts[start:stop]


@dataclass(eq=False)
class Family(ABC):
    """Sees a stream's blocks in order. With an `intercept`, a block's column 0 is all ones."""

    feature_names: list[str]
    intercept: bool
    rng: np.random.Generator

    reads_text: ClassVar[bool] = False  # in place of the numeric features

    @classmethod
    def shape(cls, n_features: int, **parameters: Any) -> tuple[int, int]:
        """How many representations there are, and their number of features, without any data."""
        return 1, n_features

    @classmethod
    def check_input(cls, kind: str, n_features: int, has_text: bool) -> None:
        """Refuse a dataset that lacks what this family reads. `kind` is its name in the config."""
        if cls.reads_text and not has_text:
            raise ParameterError(
                "kind",
                f"the representation {kind} needs text, and the dataset has none. Give a table a "
                "`text_column`, or use the dataset `intents`.",
            )
        if not cls.reads_text and not n_features:
            raise ParameterError(
                "kind",
                f"the representation {kind} needs numeric features, and the dataset has only text. "
                "Use `hashed_text` or `encoder`.",
            )

    @property
    def default_radius(self) -> float | None:
        """The radius that suits these representations, where the learner's own default does not."""
        return None

    @abstractmethod
    def names(self) -> list[str]:
        """One name for each representation."""

    @abstractmethod
    def views(self, tasks: Tasks) -> Iterator[View]:
        """The next block under each representation. Each one's tasks come in their order."""

    def _masks(self, kept: Any) -> Bools:
        """Masks of the named features, extended to keep the intercept."""
        kept = np.array(kept, dtype=bool)
        return np.column_stack([np.ones((len(kept), int(self.intercept)), dtype=bool), kept])

    def _features(self, tasks: Tasks) -> Iterator[Floats]:
        """Each task's features, in double precision and without the intercept."""
        return (np.asarray(x[:, int(self.intercept) :], dtype=float) for x, _ in tasks)

    def _mapped_views(
        self, tasks: Tasks, mapped: Iterable[Floats], first: int = 0, intercept_value: float = 1.0
    ) -> Iterator[View]:
        """One representation, whose features are `mapped` for one task after another."""
        done = 0
        for group in _within_memory(mapped):
            part, features = tasks.part(done, done + len(group)), np.concatenate(group)
            if self.intercept:
                features = np.column_stack([np.full(len(features), intercept_value), features])
            yield View.whole(replace(part, features=features), first=first)
            done += len(group)


def checked_columns(name: str, x: Floats, given: Any) -> Floats:
    """A copy of the new columns that a user's representation has `given` for the rows x."""
    mapped = np.array(given, dtype=float)
    if mapped.ndim != 2 or len(mapped) != len(x) or not 0 < mapped.shape[1] <= MAX_FEATURES:
        raise LifelongError(
            f"The representation {name} mapped an array of shape {x.shape} to {mapped.shape}. "
            f"It must keep the rows, and return from 1 to {MAX_FEATURES} columns."
        )
    if not np.isfinite(mapped).all():
        raise LifelongError(f"The representation {name} returned NaN or infinity.")
    return mapped


def _within_memory(arrays: Iterable[Floats]) -> Iterator[list[Floats]]:
    """Runs of consecutive arrays, since a representation may be far wider than its block."""
    group, values = [], 0
    for array in arrays:
        group.append(array)
        values += array.size
        if values >= BLOCK_VALUES // 2:
            yield group
            group, values = [], 0
    if group:
        yield group
