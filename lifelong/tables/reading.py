"""A user's file as a sheet: its header found, and whatever is not data left out."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from lifelong.arrays import Bools
from lifelong.errors import LifelongError, listed
from lifelong.tables import formats
from lifelong.tables.cells.dates import YEAR, looks_like_date
from lifelong.tables.file import HEAD_ROWS, PARQUET, WORKBOOKS, TableFile
from lifelong.tables.identifiers import names_rows
from lifelong.tables.margins import without_margin_rows
from lifelong.tables.sheet import Sheet
from lifelong.tables.spelling import Spelling, folded

DIGIT = re.compile(r"\d")
VALUE = re.compile(r"[-+\u2212]?[.,]?\d[-+\d.,:/ eETZ]*")
"""A cell that is a number or a date in figures."""


def read_sheet(file: TableFile, expected: Sequence[str] = ()) -> Sheet:
    """The header is the first row with the `expected` names, or else the first full one."""
    notes: list[str] = []
    separator = ""
    given = Spelling(**{key: getattr(file, key) for key in vars(Spelling())})
    try:
        if file.suffix in PARQUET:
            sheet = Sheet.of(formats.read_parquet(file.path), str(file.path))
            if not len(sheet):
                raise LifelongError(f"{file.path} has no rows.")
            return replace(sheet, given=given)
        if file.suffix in WORKBOOKS:
            names, body = _split_header(file, formats.read_workbook(file, notes), expected, notes)
        else:
            grid, separator = formats.read_delimited(file)
            names, body = _split_header(file, grid, expected, notes)
    except UnicodeError as error:
        raise LifelongError(
            f"{file.path} is not {file.encoding} text ({error}). Save it as UTF-8, or name its "
            "`encoding`, such as cp1252 or utf-16."
        ) from None
    except formats.READ_ERRORS as error:
        raise LifelongError(
            f"Cannot read {file.path} as a {file.suffix} file ({error}). "
            "Check its format and `encoding`."
        ) from None
    sheet = Sheet(
        cells=_named(file, names, body),
        source=str(file.path),
        separator=separator,
        given=given,
        notes=notes,
    )
    return without_margin_rows(sheet)


def _split_header(
    file: TableFile, grid: pd.DataFrame, expected: Sequence[str], notes: list[str]
) -> tuple[list[str], pd.DataFrame]:
    """The header's names, and the rows below it that are neither blank nor the header again."""
    is_short = grid.iloc[:, -1].isna()
    grid = grid.fillna("")
    grid = _without(grid, _rows_where(grid, lambda cells: (cells == "") | cells.str.isspace()))
    if len(grid) < 2:
        raise LifelongError(" ".join([f"{file.path} needs a header and a row of data.", *notes]))
    head = [[cell.strip() for cell in row] for row in grid.head(HEAD_ROWS).to_numpy()]
    first_full = _first_full_row(head)
    position = _row_that_names(head, expected, first_full)
    if position is None:
        position = first_full
        _check_is_header(file, grid.index[position], head[position], head[position + 1 :])
    position += _rows_of_group_names(file, grid.index[position], head[position:])
    if position:
        notes.append(f"The header is row {grid.index[position]}; what is above it is left out.")

    names, body = head[position], grid.iloc[position + 1 :]
    header = grid.iloc[position]
    if (repeats := _rows_where(body, lambda cells: cells == header[cells.name])).any():
        notes.append(f"Left out repeats of the header: row {listed(body.index[repeats], 10)}.")
        body = _without(body, repeats)
    if is_short[grid.index[position]] and (body.iloc[:, -1] != "").all() and body[0].is_unique:
        names = ["", *names[:-1]]  # R's write.table gives its row names no cell in the header
    return names, body


def _rows_where(grid: pd.DataFrame, test: Callable[[pd.Series], pd.Series]) -> Bools:
    """The rows in which every cell passes. Each column is tried only in the rows that are left."""
    left = np.ones(len(grid), dtype=bool)
    for _, cells in grid.items():
        left[left] = test(cells if left.all() else cells[left])
        if not left.any():
            break
    return left


def _without(grid: pd.DataFrame, rows: Bools) -> pd.DataFrame:
    return grid[~rows] if rows.any() else grid


def _row_that_names(head: list[list[str]], expected: Sequence[str], first_full: int) -> int | None:
    """A title may be one of the names too, so the search starts at the first full row."""
    wanted = set(map(folded, expected))
    places = [*range(first_full, len(head)), *range(first_full)] if wanted else []
    return next((place for place in places if wanted <= set(map(folded, head[place]))), None)


def _first_full_row(head: list[list[str]]) -> int:
    """A title is shorter than the rows of data. The header may lack a name for the row labels."""
    filled = np.array([sum(map(bool, row)) for row in head])
    usual = int(np.median(filled[len(filled) // 2 :]))
    is_full = filled >= max(usual - 1, min(usual, 2))
    is_comment = np.array([row[0].startswith("# ") for row in head])
    return int(np.argmax(is_full & ~(is_comment & (filled != usual))))


def _rows_of_group_names(file: TableFile, number: int, rows: list[list[str]]) -> int:
    """1 if the first row only names groups of columns, and the second names every column."""
    if len(rows) < 3 or any(map(VALUE.fullmatch, rows[1])):
        return 0
    used = [cells for cells in zip(*rows[:3], strict=True) if cells[2]]
    upper, lower = [cells[0] for cells in used], [cells[1] for cells in used]
    is_unfinished = [
        name and VALUE.fullmatch(cell) and (upper.count(group) > 1 if group else place > 0)
        for place, (group, name, cell) in enumerate(used)
    ]
    if not any(is_unfinished):
        return 0
    if all(lower) and len(set(lower)) == len(lower):
        return 1
    raise LifelongError(
        f"{file.path} has a header of two rows, from row {number}: "
        f"{listed(map(repr, filter(None, upper)), 6)} stand above "
        f"{listed(map(repr, filter(None, lower)), 6)}. Give each column one name, in one row."
    )


def _check_is_header(file: TableFile, number: int, row: list[str], below: list[list[str]]) -> None:
    """Refuse a row that is like the rows below it, with numbers wherever they have numbers."""
    columns = [[cell for cell in cells if cell] for cells in zip(*below, strict=True)]
    used = [(name, cells) for name, cells in zip(row, columns, strict=False) if cells]
    numeric = [(name, cells) for name, cells in used if all(map(VALUE.fullmatch, cells))]
    if not numeric or not all(VALUE.fullmatch(name) for name, _ in numeric):
        return
    corner, labels = used[0]
    heads_numbered_labels = all(map(DIGIT.search, labels)) and not DIGIT.search(corner)
    if names_rows(corner) or heads_numbered_labels or _are_numbered(numeric) or _are_times(numeric):
        return
    raise LifelongError(
        f"{file.path}, row {number}: {listed(map(repr, filter(None, row)), 6)} looks like data, "
        "not names. Add a header that names each column. If these are the names, list them in "
        "quotes under `columns`."
    )


def _are_numbered(columns: list[tuple[str, list[str]]]) -> bool:
    """Whether the names are rising whole numbers, such as years, unlike the values below them."""
    if not all(name.isdecimal() and name not in cells for name, cells in columns):
        return False
    numbers = [int(name) for name, _ in columns]
    if numbers[0] <= 1 and numbers == list(range(numbers[0], numbers[0] + len(numbers))):
        return True  # as pandas and R number columns
    has_fractions = all(re.search("[.,]", "".join(cells)) for _, cells in columns)
    return has_fractions and len(numbers) > 1 and numbers == sorted(set(numbers))


def _are_times(columns: list[tuple[str, list[str]]]) -> bool:
    """Whether the names are dates or successive years, above numbers that are not."""
    names = pd.Series([name for name, _ in columns], dtype=str)
    if len(names) < 3 or looks_like_date(pd.Series([cells[0] for _, cells in columns])).any():
        return False
    if names.str.fullmatch(rf"{YEAR}(\d\d)?").all():
        return bool(np.median(np.diff(names.astype(int))) == 1)
    return bool(looks_like_date(names).all())


def _named(file: TableFile, names: list[str], body: pd.DataFrame) -> pd.DataFrame:
    if body.empty:
        raise LifelongError(f"{file.path} has no rows below its header.")
    columns: dict[str, pd.Series] = {}
    for position, (name, (_, cells)) in enumerate(zip(names, body.items(), strict=True), 1):
        if not name and not (used := cells[cells.str.strip() != ""]).size:
            continue
        if not name and columns:
            raise LifelongError(
                f"{file.path}, row {used.index[0]}, column {position}: {used.iloc[0][:60]!r} "
                "has no name above it. Name the column, or quote any cell that holds the separator."
            )
        if name in columns:
            raise LifelongError(
                f"{file.path}: the header has {name!r} twice. Give each column a name."
            )
        columns[name] = cells
    return pd.DataFrame(columns)
