"""The rows of all tasks in memory, which a split selects from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from lifelong.arrays import Bools, Floats, Ints
from lifelong.errors import LifelongError
from lifelong.features.label_means import LabelMeans, encode_labels
from lifelong.features.scaling import Scaling
from lifelong.likelihoods import Likelihood, named
from lifelong.seeding import generator
from lifelong.tasks.copies import find_copies
from lifelong.tasks.folds import Layout
from lifelong.tasks.limits import MAX_STUDY_VALUES
from lifelong.tasks.splits import dealt
from lifelong.tasks.stream import Stream, Tasks

TARGET_MEAN = 2.0
"""Where a standardised target is put. theta = L s has no term for the mean of the tasks, and a
target away from zero gives all tasks one atom with a steady code, which then carries that mean."""

FOR_EACH_ROW = ("times", "exposure", "row_in_table", "copies")


@dataclass(frozen=True, kw_only=True)
class TaskData(Layout):
    """Unscaled rows, with the fields of a `Stream`. `feature_names` are the table's columns.

    The last `text_width` features are the vector of an encoded text. With `own_target`, the
    target is never rescaled.
    """

    likelihood: str = "normal"
    standardize: bool = True
    intercept: bool = True
    text_width: int = 0
    feature_names: Sequence[str] = ()
    coded: Sequence[int] = ()
    exposure: Floats | None = None
    row_in_table: Ints | None = None
    agent_of_task: Ints | None = None
    own_target: bool = False

    def __setstate__(self, state: dict[str, Any]) -> None:
        old = {"likelihood": "bernoulli"} if state.get("classification") else {}  # of version 1.1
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
        data = cls(
            tasks=tasks,
            likelihood=stream.likelihood,
            standardize=stream.standardize,
            intercept=stream.intercept,
            ordered=stream.ordered,
            times=stream.times,
            text_width=text_width,
            feature_names=list(stream.feature_columns or stream.feature_names),
            coded=[int(place) for place in stream.coded],
            exposure=stream.exposure,
            row_in_table=stream.row_in_table,
            agent_of_task=stream.agent_of_task,
        )
        return data._with_copies_marked() if stream.schema else data

    @property
    def family(self) -> Likelihood:
        return named(self.likelihood)

    def select(self, rows: Bools) -> Self:
        """Some of the rows. Every task keeps its number, even if none of its rows is chosen."""
        sizes = np.bincount(self.task_of_row[rows], minlength=len(self.tasks))
        tasks = Tasks(self.tasks.features[rows], self.tasks.targets[rows], sizes)
        known = {name: getattr(self, name) for name in FOR_EACH_ROW}
        return replace(self, tasks=tasks, **{k: v[rows] for k, v in known.items() if v is not None})

    def without_rows(self) -> Self:
        """The same kind of data, with nothing in its tasks."""
        return self.select(np.zeros(len(self.task_of_row), dtype=bool))

    def with_rows(
        self,
        features: Floats,
        targets: Floats,
        task_of_row: Ints,
        times: Floats | None,
        exposure: Floats | None = None,
        row_in_table: Ints | None = None,
    ) -> Self:
        """The same kind of data with other rows, which are grouped by task and sorted by time."""
        rows = np.lexsort([task_of_row] if times is None else [times, task_of_row])
        sizes = np.bincount(task_of_row, minlength=len(self.tasks))
        return replace(
            self,
            tasks=Tasks(features[rows], targets[rows], sizes),
            times=None if times is None else times[rows],
            exposure=None if exposure is None else exposure[rows],
            row_in_table=rows + 1 if row_in_table is None else row_in_table[rows],
        )._with_copies_marked()

    def joined(self, more: Self) -> Self:
        """These rows and further ones, of the same tasks or of tasks numbered after them."""
        columns = [
            (data.tasks.features, data.tasks.targets, data.task_of_row, data.times, data.exposure)
            for data in (self, more)
        ]
        both: list[Any] = [
            None if new is None else np.concatenate([old, new])
            for old, new in zip(*columns, strict=True)
        ]
        return self.with_rows(*both)

    def suited_to(self, method: type) -> Self:
        """An estimator of another library may count on the target's sign or units."""
        return replace(self, own_target=getattr(method, "wants_own_target", False))

    def notes(self) -> list[str]:
        """What is done about copies of rows."""
        if not (count := len(self.task_of_row) - self.sizes.sum()):
            return []
        return [
            f"{count:,} row(s) are copies of another row of their task, too many for chance. "
            "Copies stay on one side of every split, and each counts in a fit. If they were "
            "entered by mistake, delete them."
        ]

    @property
    def weights(self) -> Floats:
        return np.ones(len(self.task_of_row)) if self.exposure is None else self.exposure

    def encoded(self) -> tuple[LabelMeans, Self]:
        """What each label of the `coded` features stands for, judged from these rows alone, and
        these rows with such a number in place of each code."""
        if not self.coded:
            return {}, self
        folds = dealt(self.task_of_row, generator(0, "label means"), self.copies)
        rates = self.family.response(self.tasks.targets) / self.weights
        are_rates = not (self.family.has_noise or self.family.has_classes)
        means, x = encode_labels(
            self.tasks.features, self.coded, rates, self.weights, folds, are_rates
        )
        return means, replace(self, tasks=replace(self.tasks, features=x), coded=())

    def fit_scaling(self) -> Scaling:
        """How to fill and standardise rows, judged from these rows alone."""
        scales_target = self.family.scales_target and not self.own_target
        scaling = Scaling.fit(
            [(self.tasks.features, self.tasks.targets)],
            standardize=self.standardize,
            intercept=self.intercept,
            scales_target=scales_target,
        )
        # A text's vector has unit length already, and standardising would inflate its rare words.
        text = slice(-1 - self.text_width, -1)
        scaling.centre[text], scaling.scale[text] = 0, 1
        if self.standardize and self.intercept and scales_target:
            scaling.centre[-1] -= TARGET_MEAN * scaling.scale[-1]
        return scaling

    def scaled(self, scaling: Scaling) -> Tasks:
        features, targets = self.tasks.features, self.tasks.targets
        return Tasks(scaling.features(features), scaling.targets(targets), self.tasks.sizes)

    def training(self, scaling: Scaling) -> list[tuple[Floats, ...]]:
        """Each task's scaled features and targets, and its exposure if there is one."""
        if self.exposure is None:
            return list(self.scaled(scaling))
        exposures = np.split(self.exposure, self.tasks.bounds[1:-1])
        return [(*task, each) for task, each in zip(self.scaled(scaling), exposures, strict=True)]

    def _with_copies_marked(self) -> Self:
        features, targets = self.tasks.features, self.tasks.targets
        return replace(self, copies=find_copies(features, targets, self.task_of_row, self.times))


def check_study_size(rows: int, features: int) -> None:
    if rows * features > MAX_STUDY_VALUES:
        raise LifelongError(
            f"A study takes at most {MAX_STUDY_VALUES:,} rows x features; found "
            f"{rows * features:,} ({rows:,} x {features:,}). Use fewer rows or features."
        )
