"""A fitted method with its encoders, which reads a table's raw rows by column name."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lifelong.arrays import Bools, Floats, Ints
from lifelong.evaluation.data import TaskData, check_study_size
from lifelong.features.encoder import Encoder
from lifelong.features.encoding import Encoding
from lifelong.features.sheets import as_in_training, read_new_features, read_new_time
from lifelong.likelihoods import named
from lifelong.model.coefficients import coefficients_of
from lifelong.model.fitted import FittedMethod
from lifelong.tables.cells.labels import match_labels
from lifelong.tables.cells.times import Times
from lifelong.tables.columns import read_as
from lifelong.tables.grouped.exposure import check_exposure_values
from lifelong.tables.grouped.rows import agent_of_each_task
from lifelong.tables.grouped.wild import GAP, Observed
from lifelong.tables.sheet import Sheet, quoted
from lifelong.tables.spelling import folded
from lifelong.tables.task_labels import match_tasks, read_task_column
from lifelong.tasks.stream import Stream
from lifelong.text.kinds import TextEncoder


@dataclass(frozen=True, kw_only=True)
class Columns:
    """Which columns a model reads, and how they become numbers. `classes` has the labels of the
    classes 0 and 1, and is empty for a regression. `width` counts the columns of a training array,
    which has no names to check."""

    task: str | list[str]
    encoder: Encoder
    classes: list[Any]
    time: str | None = None
    text: str | None = None
    text_encoder: TextEncoder | None = None
    width: int | None = None
    exposure: str | None = None
    agent: str | None = None
    agent_names: Sequence[str] = ()
    keep_wild_targets: bool | None = None

    @classmethod
    def of(cls, stream: Stream, text_encoder: TextEncoder | None) -> "Columns":
        """Data that came from no table is read from `task`, `text` and its features' names."""
        if not (schema := stream.schema):
            return cls(
                task="task",
                encoder=Encoder.of_numbers(stream.feature_names),
                classes=[0, 1] if named(stream.likelihood).has_classes else [],
                text="text" if text_encoder else None,
                text_encoder=text_encoder,
            )
        return cls(
            task=schema.task_column,
            encoder=Encoder.from_json(schema.encoder),
            classes=typed_labels(schema.classes),
            time=schema.time_column,
            text=schema.text_column,
            exposure=schema.exposure_column,
            agent=schema.agent_column,
            agent_names=stream.agent_names,
            keep_wild_targets=schema.keep_wild_targets,
            text_encoder=text_encoder,
        )

    def features(self, sheet: Sheet) -> Floats:
        """Unscaled features, followed by the vector of each row's text."""
        features = self.encoder.transform(read_new_features(sheet, self.encoder, self.time))
        if self.text is None or self.text_encoder is None:
            return features
        column = sheet.find(self.text, "text_column")
        text_of_row, texts = sheet.distinct(column)
        texts = texts.str.strip()
        if not self.encoder.fill:
            remedy = "Mend them, or fit the model with `bad_rows: fill`."
            sheet.refuse((texts == "").to_numpy()[text_of_row], column, "is no text", remedy)
        vectors = self.text_encoder.encode(list(texts))
        check_study_size(len(features), features.shape[1] + vectors.shape[1])
        return np.hstack([features, vectors[text_of_row]])

    def settings(self) -> dict[str, Any]:
        """The arguments of an estimator that would read a table in this way."""
        settings: dict[str, Any] = {
            "task_column": self.task or None,
            "features": list(self.encoder.columns),
            "categorical": [c.name for c in self.encoder.encodings if c.kind == "label"],
            "bad_rows": "fill" if self.encoder.fill else "error",
            "time_column": self._time_columns if len(self._time_columns) > 1 else self.time,
            "text_column": self.text,
        }
        if not self.classes:
            settings["keep_wild_targets"] = self.keep_wild_targets
        if self.exposure:
            settings["exposure_column"] = self.exposure
        if self.text_encoder:
            settings["representation"] = self.text_encoder.settings()
        return settings

    def times(self, sheet: Sheet) -> Floats | None:
        if self.time is None:
            return None
        order = self._read_times(sheet, self.time).order
        name = sheet.find(self._time_columns[-1], "time_column")
        sheet.refuse(np.isnan(order), name, "is not a time")
        return order

    def given_times(self, sheet: Sheet) -> Floats | None:
        """New rows' times, or NaN where one is missing. A time that is no feature may be absent."""
        header = set(map(folded, sheet.names))
        if self.time is None or not header.issuperset(map(folded, self._time_columns)):
            return None
        return self._read_times(sheet, self.time).order

    @property
    def _time_columns(self) -> list[str]:
        """The column of the time, or those of a year and its parts."""
        parts = {encoding.name: encoding.columns for encoding in self.encoder.encodings}
        return [] if self.time is None else parts.get(self.time, [self.time])

    def _read_times(self, sheet: Sheet, name: str) -> Times:
        trained = {encoding.name: encoding for encoding in self.encoder.encodings}
        return read_new_time(sheet, trained.get(name, Encoding(name, "number")))

    def exposures(self, sheet: Sheet) -> Floats | None:
        if self.exposure is None:
            return None
        column = read_as(sheet, sheet.find(self.exposure, "exposure_column"), "number")
        return check_exposure_values(sheet, column)

    def agents(self, sheet: Sheet) -> Ints | None:
        """Each row's agent, or -1 if it is unknown. New rows need not have the column."""
        if self.agent is None or folded(self.agent) not in map(folded, sheet.names):
            return None
        column = read_task_column(sheet, sheet.find(self.agent, "agent_column"), self.agent_names)
        agents, names = match_labels(sheet, column, self.agent_names)
        if new := names[len(self.agent_names) :]:
            sheet.notes.append(f"The model has not seen the agent(s) {quoted(new)}.")
        return np.where(agents < len(self.agent_names), agents, -1)

    def with_rows(
        self, data: TaskData, sheet: Sheet, features: Floats, targets: Floats, tasks: Ints
    ) -> TaskData:
        """The same kind of `data`, with the rows of this sheet."""
        times, exposures = self.times(sheet), self.exposures(sheet)
        return data.with_rows(
            features, targets, tasks, times, exposures, sheet.cells.index.to_numpy()
        )


class EncodedRows(NamedTuple):
    features: Floats
    tasks: Ints
    known_task: Bools
    exposure: Floats | None
    agents: Ints | None
    times: Floats | None


@dataclass(eq=False)
class TableModel:
    """`kind` names the method as a config does, and `task_names` are in the order of learning."""

    kind: str
    columns: Columns
    task_names: list[str]
    fitted: FittedMethod

    def encode(self, sheet: Sheet) -> EncodedRows:
        sheet = as_in_training(sheet, self.columns.encoder)
        tasks, names = match_tasks(sheet, self.columns.task, self.task_names)
        is_known = tasks < len(self.task_names)
        if new := names[len(self.task_names) :]:
            sheet.notes.append(
                f"{(~is_known).sum():,} of {len(sheet):,} row(s) are of tasks that the model has "
                f"not seen: {quoted(new)}. They get the prediction for a typical task."
            )
        columns = self.columns
        return EncodedRows(
            columns.features(sheet),
            tasks,
            is_known,
            columns.exposures(sheet),
            columns.agents(sheet),
            columns.given_times(sheet),
        )

    def predict(self, rows: EncodedRows) -> Floats:
        """The predicted target, or the probability of the second class."""
        return self.fitted.predict(rows.features, rows.tasks, rows.exposure, rows.agents)

    def interval(self, rows: EncodedRows, level: float) -> Floats:
        features, tasks, _, exposure, agents, times = rows
        return self.fitted.interval(features, tasks, level, exposure, agents, times)

    def labels(self, probabilities: Floats) -> Any:
        return np.array(self.columns.classes)[(probabilities > 0.5).astype(int)]

    def add_rows(self, sheet: Sheet, targets: Floats, keep_wild_targets: bool | None) -> None:
        self.fitted.check_can_learn()
        sheet = as_in_training(sheet, self.columns.encoder)
        tasks, names = match_tasks(sheet, self.columns.task, self.task_names)
        features, exposure = self.columns.features(sheet), self.columns.exposures(sheet)
        unexpected = partial(self._unexpected, features, tasks, exposure, targets)
        wild = Observed(
            sheet=sheet,
            features=pd.DataFrame(features[:, : len(self.columns.encoder.feature_names)]),
            targets=targets,
            task_of_row=tasks,
            task_names=names,
            exposure=exposure,
            family=self.fitted.data.family,
        ).rows_to_leave_out(keep_wild_targets, unexpected)
        if wild.any():
            if not wild.all():
                self.add_rows(sheet.rows(~wild), targets[~wild], keep_wild_targets=True)
            return
        data = replace(self.fitted.data, agent_of_task=self._owners(sheet, tasks))
        more = self.columns.with_rows(data, sheet, features, targets, tasks)
        sheet.notes += more.notes()
        self.fitted.data = data
        self.fitted.add_rows(more)
        self.task_names = list(names)

    def coefficients(self) -> pd.DataFrame:
        encoder = self.columns.encoder
        found = coefficients_of(self.fitted, encoder.feature_names, encoder.label_groups)
        return found.to_frame(self.task_names)

    def _unexpected(
        self, features: Floats, tasks: Ints, exposure: Floats | None, targets: Floats
    ) -> Bools:
        """A few new rows say little about each other, so a known task's are set against the model.

        New tasks are not predicted, since `trees` and `blend` would first fit a model for them.
        """
        known, far_off = tasks < len(self.task_names), np.zeros(len(tasks), dtype=bool)
        if known.any():
            exposure = None if exposure is None else exposure[known]
            expected = self.fitted.predict(features[known], tasks[known], exposure)
            usual = np.maximum(self.fitted.target_range, np.abs(expected))
            far_off[known] = np.abs(targets[known] - expected) > GAP * usual
        return far_off

    def _owners(self, sheet: Sheet, tasks: Ints) -> Ints | None:
        """The agent of each known task, and then of each new one, whose rows must name it."""
        owners, is_new = self.fitted.data.agent_of_task, tasks >= len(self.task_names)
        if owners is None or self.columns.agent is None or not is_new.any():
            return owners
        sheet = sheet.rows(is_new)
        name, agents = sheet.find(self.columns.agent, "agent_column"), self.columns.agents(sheet)
        assert agents is not None
        sheet.refuse(agents < 0, name, "is no agent of this model", "Fit it again on all rows.")
        return np.append(
            owners, agent_of_each_task(sheet, name, agents, tasks[is_new] - len(owners))
        )


def typed_labels(labels: list[str]) -> list[Any]:
    """Labels such as 0 and 1, or True and False, as the values that pandas would read."""
    try:
        values = [json.loads(label.lower()) for label in labels]
    except ValueError:
        return labels
    return values if all(isinstance(value, int | float) for value in values) else labels
