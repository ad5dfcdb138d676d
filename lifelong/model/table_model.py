"""A fitted method with its encoders, which reads a table's raw rows by column name."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lifelong.arrays import Bools, Floats, Ints
from lifelong.evaluation.data import check_study_size
from lifelong.features.encoder import Encoder
from lifelong.features.encoding import Encoding
from lifelong.features.sheets import as_in_training, read_new_features, read_new_time
from lifelong.model.coefficients import coefficients_of
from lifelong.model.fitted import FittedMethod
from lifelong.tables.sheet import Sheet, quoted
from lifelong.tables.task_labels import match_tasks
from lifelong.text.kinds import TextEncoder


@dataclass(frozen=True, kw_only=True)
class Columns:
    """Which columns a model reads, and how they become numbers. `classes` has the labels of the
    classes 0 and 1, and is empty for a regression. `width` counts the columns of a training array,
    which has no names to check."""

    task: str
    encoder: Encoder
    classes: list[Any]
    time: str | None = None
    text: str | None = None
    text_encoder: TextEncoder | None = None
    width: int | None = None

    def features(self, sheet: Sheet, frame: pd.DataFrame | None = None) -> Floats:
        """Unscaled features, followed by the vector of each row's text.

        `frame` has the sheet's feature columns, if they have been read already.
        """
        if frame is None:
            frame = read_new_features(sheet, self.encoder, self.time)
        features = self.encoder.transform(frame)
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
            "task_column": self.task,
            "features": list(self.encoder.columns),
            "categorical": [c.name for c in self.encoder.encodings if c.kind == "label"],
            "bad_rows": "fill" if self.encoder.fill else "error",
            "time_column": self.time,
            "text_column": self.text,
        }
        if self.text_encoder:
            settings["representation"] = self.text_encoder.settings()
        return settings

    def times(self, sheet: Sheet) -> Floats | None:
        if self.time is None:
            return None
        trained = {encoding.name: encoding for encoding in self.encoder.encodings}
        column, order = read_new_time(sheet, trained.get(self.time, Encoding(self.time, "number")))
        sheet.refuse(np.isnan(order), column.name, "is not a time")
        return order


class EncodedRows(NamedTuple):
    features: Floats
    tasks: Ints
    known_task: Bools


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
        return EncodedRows(self.columns.features(sheet), tasks, is_known)

    def predict(self, rows: EncodedRows) -> Floats:
        """The predicted target, or the probability of the second class."""
        return self.fitted.predict(rows.features, rows.tasks)

    def interval(self, rows: EncodedRows, predictions: Floats, level: float) -> Floats:
        half_widths = self.fitted.half_widths(rows.features, rows.tasks, level)
        return np.column_stack([predictions - half_widths, predictions + half_widths])

    def labels(self, probabilities: Floats) -> Any:
        return np.array(self.columns.classes)[(probabilities > 0.5).astype(int)]

    def add_rows(self, sheet: Sheet, targets: Floats) -> None:
        sheet = as_in_training(sheet, self.columns.encoder)
        tasks, names = match_tasks(sheet, self.columns.task, self.task_names)
        features, times = self.columns.features(sheet), self.columns.times(sheet)
        self.fitted.add_rows(self.fitted.data.with_rows(features, targets, tasks, times))
        self.task_names = list(names)

    def coefficients(self) -> pd.DataFrame:
        encoder = self.columns.encoder
        found = coefficients_of(self.fitted, encoder.feature_names, encoder.label_groups)
        return found.to_frame(self.task_names)
