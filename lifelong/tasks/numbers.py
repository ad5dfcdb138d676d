"""Cells as numbers, with a decimal point or a decimal comma."""

import numpy as np
import pandas as pd
import pyarrow as pa

from lifelong.arrays import Floats
from lifelong.tasks.limits import MAX_MAGNITUDE
from lifelong.tasks.sheet import Sheet

MISSING = ["", "na", "n/a", "#n/a", "nan", "null", "<na>", "-", ".", "?"]
SPACES = " '\u00a0\u202f"  # these group thousands under either decimal mark


def is_missing(cells: pd.Series) -> pd.Series:
    return cells.str.lower().isin(MISSING)


def read_numbers(sheet: Sheet, columns: list[str], decimal: str | None) -> dict[str, Floats]:
    """The columns' values, with NaN for each cell that is not a number of usable size."""
    mark = decimal or _decimal_mark(sheet, columns)
    numbers = {}
    for column in columns:
        values = _parse(sheet.cells[column], mark, typed=not sheet.separator)
        numbers[column] = np.where(np.abs(values) <= MAX_MAGNITUDE, values, np.nan)
    return numbers


def _parse(cells: pd.Series, mark: str, typed: bool) -> Floats:
    if mark == ".":
        try:
            return _cast(cells)
        except pa.ArrowInvalid:
            pass
    if typed and mark == ",":
        cells = cells.str.replace(".", ",")  # a cell that has a type is never grouped
    digits = cells.where(cells.str.fullmatch(_pattern(mark)), "nan")
    digits = digits.str.replace(f"[{_grouping(mark)}]", "", regex=True)
    return _cast(digits.str.replace(",", ".").str.replace("\u2212", "-"))


def _cast(cells: pd.Series) -> Floats:
    return np.asarray(pa.array(cells).cast(pa.float64()))


def _grouping(mark: str) -> str:
    return SPACES + ("," if mark == "." else ".")


def _pattern(mark: str) -> str:
    whole = f"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{_grouping(mark)}][0-9]{{3}})+)"
    return f"[-+\u2212]?(?:{whole}(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:[eE][-+]?[0-9]+)?"


def _decimal_mark(sheet: Sheet, columns: list[str]) -> str:
    """The mark that more cells can only be read with. 1,234 alone does not settle it."""
    votes, doubtful = 0, None
    suspect = "[.,]" if sheet.separator == ";" else ","
    if not any(sheet.cells[column].str.contains(suspect).any() for column in columns):
        return "."
    for column in columns:
        cells = sheet.cells[column]
        point, comma = (cells.str.fullmatch(_pattern(mark)) for mark in ".,")
        votes += int(point.sum()) - int(comma.sum())
        either = point & comma & cells.str.contains(suspect)
        if doubtful is None and either.any():
            doubtful = either.idxmax(), column
    if not votes and doubtful:
        problem = 'may hold a decimal mark or a thousands mark. Set `decimal` to "." or ",".'
        raise sheet.error(*doubtful, problem)
    return "," if votes < 0 else "."
