"""What every family of representations shares. A meta-algorithm chooses among representations."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, ClassVar, Protocol

import numpy as np

from lifelong.arrays import Bools, Floats
from lifelong.errors import LifelongError
from lifelong.parameters import ParameterError
from lifelong.tasks.limits import MAX_FEATURES
from lifelong.tasks.stream import BLOCK_VALUES, Tasks


class Score(Protocol):
    """Scores a block of tasks under masks of its features, as an array (task, mask, ...).

    `starts` has a number for each row, to which the learner's prediction is added.
    """

    def __call__(self, tasks: Tasks, masks: Bools, starts: Floats | None = None) -> Floats: ...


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
    def evaluate(self, tasks: Tasks, score: Score) -> Floats:
        """The scores of the next block under each representation."""

    def _masks(self, kept: Any) -> Bools:
        """Masks of the named features, extended to keep the intercept."""
        kept = np.array(kept, dtype=bool)
        return np.column_stack([np.ones((len(kept), int(self.intercept)), dtype=bool), kept])

    def _features(self, tasks: Tasks) -> Iterator[Floats]:
        """Each task's features, in double precision and without the intercept."""
        return (np.asarray(x[:, int(self.intercept) :], dtype=float) for x, _ in tasks)

    def _score_mapped(
        self, tasks: Tasks, score: Score, mapped: Iterable[Floats], intercept_value: float = 1.0
    ) -> Floats:
        """Score one representation, whose features are `mapped` for one task after another."""
        scores, done = [], 0
        for group in _within_memory(mapped):
            part, features = tasks.part(done, done + len(group)), np.concatenate(group)
            if self.intercept:
                features = np.column_stack([np.full(len(features), intercept_value), features])
            scores.append(score_whole(Tasks(features, part.targets, part.sizes, part.first), score))
            done += len(group)
        return np.concatenate(scores)


def score_whole(tasks: Tasks, score: Score, starts: Floats | None = None) -> Floats:
    """Score a block with no feature masked."""
    return score(tasks, np.ones((1, tasks.features.shape[1]), dtype=bool), starts)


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
