"""The rows of all tasks in memory, which a split selects from."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from lifelong.arrays import Bools, Floats, Ints
from lifelong.errors import LifelongError
from lifelong.features.scaling import Scaling
from lifelong.likelihoods import Likelihood, named
from lifelong.tasks.folds import Layout
from lifelong.tasks.limits import MAX_STUDY_VALUES
from lifelong.tasks.stream import Stream, Tasks

TARGET_MEAN = 2.0
"""Where a standardised target is put. theta = L s has no term for the mean of the tasks, and a
target away from zero gives all tasks one atom with a steady code, which then carries that mean."""


@dataclass(frozen=True, kw_only=True)
class TaskData(Layout):
    """Unscaled rows. The last `text_width` features are the vector of an encoded text."""

    likelihood: str = "normal"
    classification: bool = False
    standardize: bool = True
    intercept: bool = True
    text_width: int = 0

    def __post_init__(self) -> None:
        if self.classification or self.likelihood == "bernoulli":
            vars(self).update(likelihood="bernoulli", classification=True)

    def __setstate__(self, state: dict[str, Any]) -> None:
        old = {"likelihood": "bernoulli"} if state.get("classification") else {}  # of release 2
        vars(self).update(state | old)

    @classmethod
    def from_stream(cls, stream: Stream, text_vectors: Floats | None = None) -> Self:
        """All of a stream. `text_vectors` has a row for each of its distinct texts."""
        text_width = 0 if text_vectors is None else text_vectors.shape[1]
        check_study_size(int(stream.sizes.sum()), len(stream.feature_names) + text_width)
        tasks = stream.read(0, len(stream.sizes))
        if text_vectors is not None:
            features = np.hstack([tasks.features, text_vectors[stream.text_of_row]])
            tasks = replace(tasks, features=features)
        return cls(
            tasks=tasks,
            likelihood=stream.likelihood,
            standardize=stream.standardize,
            intercept=stream.intercept,
            ordered=stream.ordered,
            times=stream.times,
            text_width=text_width,
        )

    @property
    def family(self) -> Likelihood:
        return named(self.likelihood)

    def select(self, rows: Bools) -> Self:
        """Some of the rows. Every task keeps its number, even if none of its rows is chosen."""
        sizes = np.bincount(self.task_of_row[rows], minlength=len(self.tasks))
        tasks = Tasks(self.tasks.features[rows], self.tasks.targets[rows], sizes)
        return replace(self, tasks=tasks, times=None if self.times is None else self.times[rows])

    def without_rows(self) -> Self:
        """The same kind of data, with nothing in its tasks."""
        features = np.empty((0, self.tasks.features.shape[1]))
        tasks = Tasks(features, np.empty(0), np.zeros_like(self.tasks.sizes))
        return replace(self, tasks=tasks, times=None if self.times is None else np.empty(0))

    def with_rows(
        self, features: Floats, targets: Floats, task_of_row: Ints, times: Floats | None
    ) -> Self:
        """The same kind of data with other rows, which are grouped by task and sorted by time."""
        rows = np.lexsort([task_of_row] if times is None else [times, task_of_row])
        sizes = np.bincount(task_of_row, minlength=len(self.tasks))
        tasks = Tasks(features[rows], targets[rows], sizes)
        return replace(self, tasks=tasks, times=None if times is None else times[rows])

    def joined(self, more: Self) -> Self:
        """These rows and further ones, of the same tasks or of tasks numbered after them."""
        return self.with_rows(
            np.concatenate([self.tasks.features, more.tasks.features]),
            np.concatenate([self.tasks.targets, more.tasks.targets]),
            np.concatenate([self.task_of_row, more.task_of_row]),
            None if self.times is None or more.times is None else np.append(self.times, more.times),
        )

    def fit_scaling(self) -> Scaling:
        """How to fill and standardise rows, judged from these rows alone."""
        scaling = Scaling.fit(
            [(self.tasks.features, self.tasks.targets)],
            standardize=self.standardize,
            intercept=self.intercept,
            scales_target=self.family.scales_target,
        )
        # A text's vector has unit length already, and standardising would inflate its rare words.
        text = slice(-1 - self.text_width, -1)
        scaling.centre[text], scaling.scale[text] = 0, 1
        if self.standardize and self.intercept and self.family.scales_target:
            scaling.centre[-1] -= TARGET_MEAN * scaling.scale[-1]
        return scaling

    def scaled(self, scaling: Scaling) -> Tasks:
        features, targets = self.tasks.features, self.tasks.targets
        return Tasks(scaling.features(features), scaling.targets(targets), self.tasks.sizes)


def check_study_size(rows: int, features: int) -> None:
    if rows * features > MAX_STUDY_VALUES:
        raise LifelongError(
            f"A study takes at most {MAX_STUDY_VALUES:,} rows x features; found "
            f"{rows * features:,} ({rows:,} x {features:,}). Use fewer rows or features."
        )
