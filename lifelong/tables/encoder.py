"""From raw columns to a matrix of features, in the same way for training and for prediction."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace

import numpy as np
import pandas as pd

from lifelong.arrays import Floats
from lifelong.errors import LifelongError
from lifelong.tables.columns import (
    Column,
    read_categories,
    read_column,
    read_time,
    refuse_amounts,
)
from lifelong.tables.encoding import Encoding
from lifelong.tables.limits import MAX_LABELS, MAX_TABLE_FEATURES, MAX_TABLE_VALUES
from lifelong.tables.sheet import Sheet, quoted
from lifelong.tables.spelling import Spelling, folded

BLOCK_ROWS = 8192  # are encoded at once, so that they stay in the processor's cache


@dataclass(frozen=True)
class Encoder:
    """Turns the columns of a sheet or a data frame, which it finds by name, into features.

    A missing cell and a label that is new give NaN, which `Scaling` fills from the training rows.

    >>> encoder = Encoder.fit(pd.DataFrame({"price": [2.5, 3], "day": ["mon", "tue"]}))
    >>> encoder.feature_names
    ['price', 'day=mon', 'day=tue']
    >>> encoder.transform(pd.DataFrame({"Day": ["TUE"], "price": ["4"]}))
    array([[4., 0., 1.]])
    """

    encodings: list[Encoding]
    fill: bool = False  # whether a cell may be missing
    spelling: Spelling = field(default_factory=Spelling)  # of the table that it was fitted to

    @classmethod
    def fit(
        cls,
        table: Sheet | pd.DataFrame,
        columns: Sequence[str] | None = None,
        *,
        categorical: Sequence[str] = (),
        fill: bool = False,
        time_column: str | None = None,
    ) -> "Encoder":
        """An encoder of the named `columns`, or of all."""
        sheet = Sheet.of(table)
        names = sheet.names if columns is None else [sheet.find(c, "features") for c in columns]
        declared = [sheet.find(name, "categorical") for name in categorical]
        time_column = time_column and sheet.find(time_column, "time_column")
        read = [read_feature(sheet, name, declared, time_column) for name in names]
        return cls.of_columns(sheet, read, fill)

    @classmethod
    def of_columns(cls, sheet: Sheet, columns: Sequence[Column], fill: bool) -> "Encoder":
        """An encoder of columns that have been read already."""
        given = {key: value for key, value in vars(sheet.given).items() if value is not None}
        encoder = cls([*map(Encoding.fit, columns)], fill, replace(sheet.usual, **given))
        for column in columns:
            _check_labels(sheet, column)
            encoder._check_complete(sheet, column)
        encoder._check_size(sheet)
        return encoder

    @classmethod
    def of_numbers(cls, names: Sequence[str]) -> "Encoder":
        """An encoder for features that are numbers already."""
        return cls([Encoding(name, "number") for name in names])

    @classmethod
    def from_json(cls, text: str) -> "Encoder":
        saved = json.loads(text)
        encodings = [Encoding(**fields) for fields in saved["encodings"]]
        return cls(encodings, saved["fill"], Spelling(**saved["spelling"]))

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @property
    def columns(self) -> list[str]:
        """The columns that a table must have."""
        return [encoding.name for encoding in self.encodings]

    @property
    def feature_names(self) -> list[str]:
        return [name for encoding in self.encodings for name in encoding.feature_names]

    @property
    def feature_columns(self) -> list[str]:
        """The column that each feature comes from."""
        return [encoding.name for encoding in self.encodings for _ in encoding.feature_names]

    @property
    def label_groups(self) -> list[list[int]]:
        """For each column of labels, the places of its indicators among the features."""
        groups, start = [], 0
        for encoding in self.encodings:
            if encoding.labels:
                groups.append(list(range(start, start + len(encoding.labels))))
            start += len(encoding.feature_names)
        return groups

    def transform(self, table: Sheet | pd.DataFrame) -> Floats:
        """The features of each row. Notes go to the sheet's."""
        sheet = replace(Sheet.of(table), usual=replace(self.spelling))
        header = set(map(folded, sheet.names))
        if lacking := [name for name in self.columns if folded(name) not in header]:
            raise LifelongError(
                f"{sheet.source} lacks the column(s) {quoted(lacking)}, which the model was "
                f"fitted with. Its columns are {quoted(sheet.names)}."
            )
        self._check_size(sheet)
        columns = [self._read(sheet, encoding) for encoding in self.encodings]
        return self.encode(columns, len(sheet))

    def encode(self, columns: Sequence[Column], n_rows: int) -> Floats:
        """The features of columns that have been read already, one for each encoding."""
        matrix = np.empty((n_rows, len(self.feature_names)))
        for start in range(0, n_rows, BLOCK_ROWS):
            rows = slice(start, start + BLOCK_ROWS)
            features = (
                feature
                for encoding, column in zip(self.encodings, columns, strict=True)
                for feature in encoding.features(column.values[rows])
            )
            for place, feature in enumerate(features):
                matrix[rows, place] = feature
        return matrix

    def _read(self, sheet: Sheet, encoding: Encoding) -> Column:
        column = encoding.read(sheet)
        self._check_complete(sheet, column)
        if column.missing.any():
            sheet.notes.append(describe_gaps(sheet, column))
        return column

    def _check_complete(self, sheet: Sheet, column: Column) -> None:
        if not self.fill and column.missing.any():
            raise sheet.error(
                column.missing.argmax(),
                column.name,
                f"{what_is_wrong(column)}; {column.missing.sum():,} row(s) have such a cell. "
                "Mend them, or fit the model with `bad_rows: fill`.",
            )

    def _check_size(self, sheet: Sheet) -> None:
        width = len(self.feature_names)
        if width > MAX_TABLE_FEATURES or width * len(sheet) > MAX_TABLE_VALUES:
            raise LifelongError(
                f"{sheet.source} gives {width:,} features of {len(sheet):,} rows. The limits are "
                f"{MAX_TABLE_FEATURES:,} features and {MAX_TABLE_VALUES:,} values; use fewer "
                "`features` or rows."
            )


def read_feature(
    sheet: Sheet, name: str, categorical: Sequence[str], time_column: str | None
) -> Column:
    if name in categorical:
        return read_categories(sheet, name)
    column = read_time(sheet, name) if name == time_column else read_column(sheet, name)
    refuse_amounts(sheet, column)
    return column


def what_is_wrong(column: Column) -> str:
    """What to say of a cell that gave no value."""
    if column.kind == "label":
        return "stands for a missing value"
    return f"is not a {'time' if column.kind == 'period' else column.kind}"


def describe_gaps(sheet: Sheet, column: Column) -> str:
    """A note on the cells that are filled."""
    found = sheet.text_where(column.name, column.missing).drop_duplicates()
    spelt = f", written as {quoted(found[found != ''].head(5))}" if (found != "").any() else ""
    return (
        f"The column {column.name!r} lacks a value in {column.missing.sum():,} row(s){spelt}: "
        f"row {sheet.row_numbers(column.missing)}. They get the mean of the training rows."
    )


def _check_labels(sheet: Sheet, column: Column) -> None:
    if len(column.labels) > MAX_LABELS:
        raise LifelongError(
            f"{sheet.source}: the column {column.name!r} has {len(column.labels):,} different "
            f"labels, such as {column.labels[0][:60]!r}; a feature may have {MAX_LABELS}. Leave it "
            "out of `features` and `categorical`. If it holds sentences, make it the `text_column`."
        )
