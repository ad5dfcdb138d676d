"""A table's cells under their column names, before any of them is interpreted."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute

from lifelong.arrays import Bools, Ints
from lifelong.errors import LifelongError, listed
from lifelong.tables.kinds import as_text
from lifelong.tables.spelling import Spelling, as_names, folded

FRAME = "The table"  # what messages call a data frame, which has no file name
ONE_COLUMN = "Its separator must be a comma, a semicolon, a tab, a bar or spaces."
MOST_NAMED = 50  # columns that one message names


@dataclass(kw_only=True)
class Sheet:
    """The cells of a file or of a data frame, indexed by the row numbers that the user sees.

    A column with no name is called "". Every function that reads a sheet adds to its `notes`
    whatever the user should know. Messages name the `source`, and notes never do, since they are
    cached under the file's content. A data frame and a Parquet file are `typed`: their columns keep
    their types, and their text is taken exactly as it is spelt.
    """

    cells: pd.DataFrame
    source: str = FRAME
    separator: str = ""  # empty for formats whose cells have types
    typed: bool = False
    in_utc: bool = False  # whether times are moved to UTC, as the models of version 1.1 need
    given: Spelling = field(default_factory=Spelling)  # by the user
    usual: Spelling = field(default_factory=Spelling)  # seen before; it settles what is ambiguous
    notes: list[str] = field(default_factory=list)
    units: dict[str, str] = field(default_factory=dict)  # found in columns, as "kg" or "YYYY.MM"
    joined: dict[str, list[str]] = field(default_factory=dict)  # added columns, and their parts
    _distinct: dict[str, tuple[Ints, pd.Series]] = field(
        default_factory=dict, init=False, repr=False
    )

    @classmethod
    def of(cls, frame: pd.DataFrame, source: str = FRAME) -> "Sheet":
        """A data frame as a sheet, without a copy."""
        cells = frame.rename(columns=str)
        for name in cells.columns[cells.columns.duplicated()]:
            raise LifelongError(f"{source} has two columns named {name!r}. Rename one.")
        return cls(cells=cells, source=source, typed=True)

    def __len__(self) -> int:
        return len(self.cells)

    @property
    def names(self) -> list[str]:
        return list(self.cells.columns)

    def find(self, name: str, key: str) -> str:
        """The header's spelling of the column that the setting `key` names."""
        matches = [column for column in self.names if folded(column) == folded(name)]
        if name in matches or len(matches) == 1:
            return name if name in matches else matches[0]
        is_undivided = len(self.names) == 1 and self.separator
        hints = [*self.notes, ONE_COLUMN] if is_undivided else self.notes
        raise LifelongError(
            f"{self.source}: `{key}` names {name!r}, which matches {len(matches) or 'none'} of the "
            f"columns {quoted(self.names)}. {' '.join(hints)}".strip()
        )

    def find_all(self, names: str | int | Sequence[str | int], key: str) -> list[str]:
        """As `find`, for a setting that names one column or a list of them."""
        found = [self.find(name, key) for name in as_names(names)]
        if not found or len(set(found)) < len(found):
            raise LifelongError(f"{self.source}: `{key}` must name one or more columns, each once.")
        return found

    def is_nested(self, column: str) -> bool:
        """Whether the column holds lists or records, as a Parquet file's can."""
        cells = self.cells[column]
        return self.typed and any(map(pd.api.types.is_list_like, cells.dropna().head(1)))

    def holds_text(self, column: str) -> bool:
        cells = self.cells[column]
        values = cells.cat.categories if cells.dtype == "category" else cells
        return pd.api.types.infer_dtype(values) == "string"

    def column(self, name: str, values: Any) -> pd.Series:
        """A value for each row, as a column of this sheet."""
        return pd.Series(values, name=name, copy=False).set_axis(self.cells.index)

    def distinct(self, column: str) -> tuple[Ints, pd.Series]:
        """Each row's place among the column's distinct cells, and those cells as text."""
        if column not in self._distinct:
            try:
                codes, values = pd.factorize(self.cells[column], use_na_sentinel=False)
            except (TypeError, NotImplementedError):
                raise LifelongError(
                    f"{self.source}: the column {column!r} holds lists or records, not single "
                    "values. Leave it out, or give each value a column of its own."
                ) from None
            if not isinstance(values.dtype, pd.StringDtype):
                values = [as_text(value) for value in values]
            text = pd.Series(values, dtype=str).fillna("")
            self._distinct[column] = codes, text if self.typed else text.str.strip()
        return self._distinct[column]

    def text(self, column: str) -> pd.Series:
        """The column as text, in which a missing value is empty."""
        codes, spellings = self.distinct(column)
        return spellings.take(codes).set_axis(self.cells.index)

    def text_where(self, column: str, rows: Bools | slice) -> pd.Series:
        """The text of some rows, for which the others are not looked at."""
        return replace(self, cells=self.cells[column].iloc[rows].to_frame()).text(column)

    def cell(self, position: int, column: str) -> str:
        return as_text(self.cells[column].iloc[position]).strip()

    def rows(self, kept: Bools | slice) -> "Sheet":
        """Some of the rows. Notes are shared with this sheet."""
        return replace(self, cells=self.cells.iloc[kept])

    def row_numbers(self, rows: Bools) -> str:
        """The rows' numbers, for a message."""
        return listed(self.cells.index[rows].tolist(), most=10)

    def error(self, position: int | np.integer, column: str, problem: str) -> LifelongError:
        """An error about the cell at a position, counted from zero."""
        cell = self.cell(int(position), column)
        empty = "an empty cell (NaN)" if self.typed else "an empty cell"
        found = repr(cell[:60]) if cell else empty
        row = self.cells.index[position]
        return LifelongError(f"{self.source}, row {row}, column {column!r}: {found} {problem}")

    def advice(self, setting: str) -> str:
        """How to settle an ambiguous column. A data frame has no settings, but it has types."""
        return "Convert the column with pandas." if self.source == FRAME else f"Set {setting}."

    def refuse(self, rows: Bools, column: str, problem: str, remedy: str = "Mend them.") -> None:
        """Raise an error about the first of these rows, if there are any."""
        if rows.any():
            problem = f"{problem}; {rows.sum():,} row(s) have such a cell. {remedy}"
            raise self.error(rows.argmax(), column, problem)


def rewritten(text: pd.Series, pattern: str, replacement: str) -> pd.Series:
    """As `str.replace`, which leaves a pattern with groups to Python and is far slower."""
    cells = pyarrow.compute.replace_substring_regex(pyarrow.array(text), pattern, replacement)
    return cells.to_pandas().set_axis(text.index)


def quoted(names: Any) -> str:
    """Names of columns or labels, for a message."""
    return listed((repr(name or "(unnamed)") for name in names), most=MOST_NAMED)
