"""From a file's bytes to a grid of cells, with rows numbered as a spreadsheet numbers them."""

import bz2
import codecs
import csv
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
from python_calamine import CalamineError, CalamineWorkbook

from lifelong.errors import LifelongError
from lifelong.tables.file import HEAD_ROWS, SEPARATORS, TableFile
from lifelong.tables.kinds import as_text
from lifelong.tables.limits import MAX_FILE_BYTES, MAX_TABLE_COLUMNS, MAX_TABLE_VALUES
from lifelong.tables.sheet import quoted

FORMATS = (
    "CSV, TSV and other delimited text (also as .gz, .bz2, .xz or .zip), Excel, ODS and Parquet"
)
TEXT_BUT_NO_TABLE = (".json", ".jsonl", ".ndjson", ".xml", ".html", ".htm", ".yaml", ".arff")
FIGURES = re.compile(r"\W*\d[\W\d]*")
READ_ERRORS = (
    pa.ArrowException, CalamineError, csv.Error, OSError, EOFError,
    lzma.LZMAError, zlib.error, zipfile.BadZipFile,
)  # fmt: skip


def read_delimited(file: TableFile) -> tuple[pd.DataFrame, str]:
    """The cells of a text file, with NaN past the end of a short row, and its separator."""
    content = _content(file)
    head = list(islice(filter(str.strip, _lines(content, file.encoding)), HEAD_ROWS))
    if not head:
        raise LifelongError(f"{file.path} is empty.")
    separator, width = _layout(head)
    check_size(file.path, 1, width)
    if separator == " ":
        rows = list(_split(_lines(content, file.encoding), separator))
        check_size(file.path, len(rows), max(map(len, rows)))
        return _grid(rows, range(1, len(rows) + 1)), separator
    grid = _split_with_arrow(file, content, separator, width)
    if any("\n" in cell for cell in grid.iloc[-1].dropna() if separator in cell):
        raise LifelongError(
            f"{file.path}, row {len(grid)}: a quotation mark is opened and never closed."
        )
    return grid, separator


def read_workbook(file: TableFile, notes: list[str]) -> pd.DataFrame:
    """The cells of one sheet, as text. A merged cell counts for each row that it spans."""
    book = CalamineWorkbook.from_path(file.path)
    sheets = quoted(book.sheet_names)
    if file.sheet is not None and file.sheet not in book.sheet_names:
        raise LifelongError(f"{file.path}: `sheet` is {file.sheet!r}, but its sheets are {sheets}.")
    if file.sheet is None and len(book.sheet_names) > 1:
        notes.append(f"Read the first of the sheets {sheets}; `sheet` chooses another.")
    sheet = book.get_sheet_by_name(file.sheet or book.sheet_names[0])
    check_size(file.path, sheet.total_height, sheet.total_width)
    rows = [[as_text(cell) for cell in row] for row in sheet.to_python(skip_empty_area=False)]
    if file.sheet is None and _reads_like_notes(rows):
        longer = [
            n for n in book.sheet_names[1:] if book.get_sheet_by_name(n).height > sheet.height
        ]
        if longer:
            raise LifelongError(
                f"{file.path}: its first sheet, {sheet.name!r}, seems to hold notes and no table. "
                f"Set `sheet` to the one that holds the table, such as {longer[0]!r}. Its sheets "
                f"are {sheets}."
            )
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or []:
        for row in rows[top + 1 : bottom + 1]:
            row[left : left + 1] = rows[top][left : left + 1]
    return pd.DataFrame(rows, index=range(1, len(rows) + 1), dtype=str)


def _reads_like_notes(rows: list[list[str]]) -> bool:
    """Whether fewer than half of the rows have a number beside another cell."""
    filled = [[cell for cell in row if cell] for row in rows[:HEAD_ROWS] if any(row)]
    of_data = [row for row in filled if len(row) > 1 and any(map(FIGURES.fullmatch, row))]
    return 2 * len(of_data) < max(len(filled), 1)


def read_parquet(path: Path) -> pd.DataFrame:
    """The data frame that was saved, with a named index among its columns."""
    import pyarrow.parquet  # slow to import, and most tables are text

    file = pyarrow.parquet.ParquetFile(path)
    check_size(path, file.metadata.num_rows, file.metadata.num_columns)
    frame = file.read().to_pandas(integer_object_nulls=True)
    frame = frame.reset_index([name for name in frame.index.names if name and name not in frame])
    # Parquet itself keeps only categories of text, and pandas notes the others beside them.
    for column in (file.schema_arrow.pandas_metadata or {}).get("columns", []):
        if column["pandas_type"] == "categorical" and column["name"] in frame:
            frame[column["name"]] = frame[column["name"]].astype("category")
    return frame.set_axis(range(1, len(frame) + 1))


def check_size(path: Path, rows: int, columns: int) -> None:
    if columns > MAX_TABLE_COLUMNS or rows * columns > MAX_TABLE_VALUES:
        raise LifelongError(
            f"{path} is too large: it has {columns:,} columns and at least {rows:,} rows. The "
            f"limits are {MAX_TABLE_COLUMNS:,} columns and {MAX_TABLE_VALUES:,} cells."
        )


def _content(file: TableFile) -> bytes:
    """The bytes of a text file, decompressed."""
    openers: dict[str, Callable[..., Any]] = {
        ".gz": gzip.open,
        ".bz2": bz2.open,
        ".xz": lzma.open,
        ".zip": _open_only_member,
    }
    with openers.get(file.suffix, open)(file.path, "rb") as stream:
        content = stream.read(MAX_FILE_BYTES + 1) if file.suffix in openers else stream.read()
    if len(content) > MAX_FILE_BYTES:
        raise LifelongError(
            f"{file.path} is over the limit of {MAX_FILE_BYTES // 10**6:,} MB once decompressed."
        )
    if file.suffix in TEXT_BUT_NO_TABLE or (file.encoding == "utf-8" and _is_binary(content)):
        raise LifelongError(
            f"{file.path} is in a format that is not read, or has another format's ending. "
            f"The formats are {FORMATS}. Save it as one of these."
        )
    return content


def _is_binary(content: bytes) -> bool:
    """UTF-16 text has zero bytes too. It is told to name its `encoding` once it fails to decode."""
    start = content[:4096]
    has_controls = b"\0" in start and re.search(rb"[\1-\10]", start) is not None
    return has_controls and not start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))


def _open_only_member(path: Path, _mode: str) -> Any:
    with zipfile.ZipFile(path) as archive:
        names = [n for n in archive.namelist() if not n.endswith("/") and "__MACOSX" not in n]
        if len(names) != 1:
            raise LifelongError(f"{path} holds {len(names)} files. Unpack it, and name the table.")
        return archive.open(names[0])


def _lines(content: bytes, encoding: str) -> Iterable[str]:
    lines = io.TextIOWrapper(io.BytesIO(content), encoding=encoding, newline="")
    return (line.removeprefix("\ufeff") for line in lines)


def _split(lines: Iterable[str], separator: str) -> Iterable[list[str]]:
    if separator == " ":  # a run of spaces is one separator, so that columns may be aligned
        return csv.reader(map(str.strip, lines), delimiter=" ", skipinitialspace=True)
    return csv.reader(lines, delimiter=separator)


def _layout(lines: list[str]) -> tuple[str, int]:
    """The separator that cuts the most lines into the same number of cells, and that number."""

    def fit(separator: str) -> tuple[int, int]:
        widths = Counter(map(len, _split(lines, separator)))
        width, count = max(widths.items(), key=lambda item: item[::-1])
        return count if width > 1 else 0, width

    separator = max(SEPARATORS, key=lambda separator: fit(separator)[0])
    # Spaces also occur within cells, so they separate only where nothing else does.
    has_decimal_commas = "," not in lines[0] and not re.search(r"\D,|,\D", "".join(lines))
    is_unused = 2 * fit(separator)[0] < len(lines) or (separator == "," and has_decimal_commas)
    if is_unused and 2 * fit(" ")[0] >= len(lines):
        separator = " "
    return separator, fit(separator)[1]


def _split_with_arrow(file: TableFile, content: bytes, separator: str, width: int) -> pd.DataFrame:
    ragged: dict[int, list[str]] = {}  # titles, and rows that are short or long

    def keep_aside(row: Any) -> str:
        ragged[row.number] = next(csv.reader([row.text], delimiter=separator), [])
        return "skip"

    names = [str(position) for position in range(width)]
    table = pyarrow.csv.read_csv(
        pa.BufferReader(content),
        pyarrow.csv.ReadOptions(column_names=names, use_threads=False, encoding=file.encoding),
        pyarrow.csv.ParseOptions(
            delimiter=separator,
            newlines_in_values=b'"' in content,
            ignore_empty_lines=False,
            invalid_row_handler=keep_aside,
        ),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
    )
    count = len(table) + len(ragged)
    check_size(file.path, count, max([width, *map(len, ragged.values())]))
    grid = table.to_pandas().set_axis(range(width), axis=1)
    grid.index = np.delete(np.arange(1, count + 1), np.array(list(ragged), dtype=int) - 1)
    if ragged:
        grid = pd.concat([grid, _grid(list(ragged.values()), list(ragged))]).sort_index()
    return grid


def _grid(rows: list[list[str]], numbers: Sequence[int]) -> pd.DataFrame:
    """Rows of any lengths, with NaN past the end of a short one."""
    width = max(map(len, rows))
    filled = [[*row, *[None] * (width - len(row))] for row in rows]
    return pd.DataFrame(filled, index=numbers, dtype=str)
