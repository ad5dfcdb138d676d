"""A CSV, TSV, Excel or Parquet file as named columns of text, indexed by the file's row numbers."""

import csv
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet
from python_calamine import CalamineError, CalamineWorkbook

from lifelong.errors import LifelongError, listed
from lifelong.tasks.limits import MAX_TABLE_COLUMNS, MAX_TABLE_VALUES
from lifelong.tasks.table_file import PARQUET, WORKBOOKS, TableFile

SEPARATORS = "\t;|,"  # a tie goes to the first, since the comma is also a decimal mark
TOTALS = ("total", "totals", "grand total", "sum")
HEAD_ROWS = 200  # the header is among these


@dataclass
class Sheet:
    """`separator` is empty for formats whose cells have types. An unnamed column's name is ""."""

    path: Path
    cells: pd.DataFrame
    separator: str
    notes: list[str]

    def find(self, name: str, key: str) -> str:
        """The column that a config key names, whatever its letter case."""
        matches = [column for column in self.cells if folded(column) == folded(name)]
        if name in matches or len(matches) == 1:
            return name if name in matches else matches[0]
        raise LifelongError(
            f"{self.path}: `{key}` names {name!r}, which matches {len(matches) or 'none'} of the "
            f"columns {listed(map(repr, self.cells))}. {' '.join(self.notes)}".strip()
        )

    def error(self, row: int, column: str, problem: str) -> LifelongError:
        cell = self.cells.at[row, column]
        found = repr(cell[:60]) if cell else "an empty cell"
        return LifelongError(f"{self.path}, row {row}, column {column!r}: {found} {problem}")


def folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def read_sheet(file: TableFile, expected: Sequence[str] = ()) -> Sheet:
    """The header is the first row with the `expected` names, or else the first full one."""
    path, suffix = file.path, file.path.suffix.lower()
    notes: list[str] = []
    try:
        if suffix in PARQUET:
            return _named(path, *_read_parquet(path), "", notes)
        if suffix in WORKBOOKS:
            grid, separator = _read_workbook(path, file.sheet, notes), ""
        else:
            grid, separator = _read_text(path, file.encoding)
    except UnicodeError as error:
        raise LifelongError(
            f"{path} is not {file.encoding} text ({error}). Save it as UTF-8, or name its "
            "`encoding` in the config, such as cp1252 or utf-16."
        ) from None
    except (pa.ArrowException, CalamineError, csv.Error, OSError) as error:
        raise LifelongError(
            f"Cannot read {path} as a {suffix} file ({error}). Check its format and `encoding`."
        ) from None

    ends_early = grid.iloc[:, -1:].isna().any(axis=1)
    grid = grid.fillna("").apply(lambda column: column.str.strip())
    grid = grid[(grid != "").any(axis=1)]
    if len(grid) < 2:
        raise LifelongError(" ".join([f"{path} needs a header and a row of data.", *notes]))
    header = _header_position(grid.head(HEAD_ROWS), expected)
    names, body = list(grid.iloc[header]), grid.iloc[header + 1 :]
    if ends_early[grid.index[header]] and (body.iloc[:, -1] != "").all() and body[0].is_unique:
        names = ["", *names[:-1]]  # R's write.table gives its row names no cell in the header
    if len(body) > 1 and _ends_in_total(body):
        notes.append(f"The last row, {body.index[-1]}, is a total, and is left out.")
        body = body.iloc[:-1]
    return _named(path, names, body, separator, notes)


def _ends_in_total(body: pd.DataFrame) -> bool:
    column, cell = next((column, cell) for column, cell in body.iloc[-1].items() if cell)
    return folded(cell).rstrip(":") in TOTALS and (body[column] == cell).sum() == 1


def _header_position(head: pd.DataFrame, expected: Sequence[str]) -> int:
    wanted = set(map(folded, expected))
    for position, row in enumerate(head.to_numpy()):
        if wanted and wanted <= set(map(folded, row)):
            return position
    filled = (head != "").sum(axis=1).to_numpy()
    usual = int(np.median(filled[len(filled) // 2 :]))
    return int(np.argmax(filled >= max(usual - 1, min(usual, 2))))  # an index column has no name


def _named(
    path: Path, names: list[str], body: pd.DataFrame, separator: str, notes: list[str]
) -> Sheet:
    if body.empty:
        raise LifelongError(f"{path} has no rows below its header.")
    columns: dict[str, pd.Series] = {}
    for position, (name, (_, cells)) in enumerate(zip(names, body.items(), strict=True), 1):
        if not name and not (used := cells[cells != ""]).size:
            continue
        if not name and columns:
            raise LifelongError(
                f"{path}, row {used.index[0]}, column {position}: {used.iloc[0][:60]!r} has no "
                "name above it. Name the column, or quote any cell that holds the separator."
            )
        if name in columns:
            raise LifelongError(f"{path}: the header has {name!r} twice. Give each column a name.")
        columns[name] = cells
    return Sheet(path, pd.DataFrame(columns), separator, notes)


def _read_text(path: Path, encoding: str) -> tuple[pd.DataFrame, str]:
    with path.open(encoding=encoding, newline="") as file:
        head = list(islice((line for line in file if line.strip()), HEAD_ROWS))
    if not head:
        raise LifelongError(f"{path} is empty.")
    separator, width = _layout(head)
    _check_size(path, 1, width)

    ragged: dict[int, list[str]] = {}  # titles, and rows that are short or long

    def keep_aside(row: Any) -> str:
        ragged[row.number] = next(csv.reader([row.text], delimiter=separator), [])
        return "skip"

    names = [str(position) for position in range(width)]
    table = pyarrow.csv.read_csv(
        path,
        pyarrow.csv.ReadOptions(column_names=names, use_threads=False, encoding=encoding),
        pyarrow.csv.ParseOptions(
            delimiter=separator,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=keep_aside,
        ),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
    )
    count = len(table) + len(ragged)
    _check_size(path, count, max([width, *map(len, ragged.values())]))
    grid = table.to_pandas().set_axis(range(width), axis=1)
    grid.index = np.delete(np.arange(1, count + 1), np.array(list(ragged), dtype=int) - 1)
    if ragged:
        rest = pd.DataFrame(list(ragged.values()), index=list(ragged), dtype=str)
        grid = pd.concat([grid, rest]).sort_index()
    if any("\n" in cell for cell in grid.iloc[-1].dropna() if separator in cell):
        raise LifelongError(f"{path}, row {count}: a quotation mark is opened and never closed.")
    return grid, separator


def _layout(lines: list[str]) -> tuple[str, int]:
    """The separator that cuts the most lines into the same number of cells, and that number."""
    fits = {}
    for separator in SEPARATORS:
        widths = Counter(len(row) for row in csv.reader(lines, delimiter=separator))
        width, count = max(widths.items(), key=lambda item: item[::-1])
        fits[separator, width] = count if width > 1 else 0
    return max(fits, key=fits.__getitem__)


def _read_workbook(path: Path, name: str | None, notes: list[str]) -> pd.DataFrame:
    book = CalamineWorkbook.from_path(path)
    sheets = listed(map(repr, book.sheet_names))
    if name is not None and name not in book.sheet_names:
        raise LifelongError(f"{path}: `sheet` is {name!r}, but its sheets are {sheets}.")
    if name is None and len(book.sheet_names) > 1:
        notes.append(f"Read the first of the sheets {sheets}; `sheet` chooses another.")
    sheet = book.get_sheet_by_name(name or book.sheet_names[0])
    _check_size(path, sheet.total_height, sheet.total_width)
    rows = [
        [str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell) for cell in row]
        for row in sheet.to_python(skip_empty_area=False)
    ]
    return pd.DataFrame(rows, index=range(1, len(rows) + 1), dtype=str)


def _read_parquet(path: Path) -> tuple[list[str], pd.DataFrame]:
    file = pyarrow.parquet.ParquetFile(path)
    _check_size(path, file.metadata.num_rows, file.metadata.num_columns)
    table = file.read()
    body = pd.DataFrame(
        {k: column.cast(pa.large_string()).to_pandas() for k, column in enumerate(table.columns)}
    )
    return table.column_names, body.fillna("").set_axis(range(1, len(body) + 1))


def _check_size(path: Path, rows: int, columns: int) -> None:
    if columns > MAX_TABLE_COLUMNS or rows * columns > MAX_TABLE_VALUES:
        raise LifelongError(
            f"{path} is too large: it has {columns:,} columns and at least {rows:,} rows. The "
            f"limits are {MAX_TABLE_COLUMNS:,} columns and {MAX_TABLE_VALUES:,} cells."
        )
