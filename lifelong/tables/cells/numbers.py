"""Cells as numbers, with a decimal point or a decimal comma.

Most of the time that a large table takes is spent here, so this works on Arrow's arrays directly.
"""

from contextlib import suppress
from itertools import islice
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lifelong.arrays import Floats
from lifelong.tables.kinds import kind_of, values_of
from lifelong.tables.limits import MAX_MAGNITUDE
from lifelong.tables.sheet import Sheet

Mark = Literal[".", ","]

SPACES = " '\u2019\u00a0\u202f\u2009"  # these group thousands under either decimal mark
USUAL_GAPS = ["", "NA", "N/A", "#N/A", "NULL", "null", ".", "..", "-", "?"]
ACCOUNTANTS_NEGATIVES = (r"^\((\d+[.,][\d.,]+)\)$", r"^(\d+[.,][\d.,]+)-$")  # (1.50) and 1.50-
MOST_CONSULTED = 20  # other columns, for a column that does not show its decimal mark
SWAPPED_MARKS = bytes.maketrans(b",.", b".,")
SAMPLE = 500  # cells that show how a column is written


def read_numbers(sheet: Sheet, column: str) -> Floats:
    """The column's values, with NaN for each cell that is not a number of usable size."""
    cells = sheet.cells[column]
    if kind_of(cells) == "number":
        values = values_of(cells)
    elif isinstance(cells.dtype, pd.StringDtype) and _is_varied_figures(_arrow(cells)):
        values = _parse(sheet, column, _arrow(cells))
    else:
        codes, spellings = sheet.distinct(column)
        values = _parse(sheet, column, _arrow(spellings))[codes]
    unusable = (values > MAX_MAGNITUDE) | (values < -MAX_MAGNITUDE)
    if marks := sheet.given.missing or sheet.usual.missing:
        unusable |= np.isin(values, pd.to_numeric(marks, errors="coerce"))  # such as -999
    return np.where(unusable, np.nan, values) if unusable.any() else values


def _arrow(cells: pd.Series) -> pa.ChunkedArray:
    array = pa.array(cells.array, pa.large_string())
    return array if isinstance(array, pa.ChunkedArray) else pa.chunked_array([array])


def _sample(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    return cells[:SAMPLE]


def _matches(cells: pa.ChunkedArray, pattern: str) -> pa.ChunkedArray:
    return pc.match_substring_regex(cells, rf"^\s*(?:{pattern})\s*$")


def _is_varied_figures(cells: pa.ChunkedArray) -> bool:
    """Whether to parse every cell. Otherwise it is quicker to parse each distinct cell once."""
    sample = _sample(cells)
    return 4 * len(sample.filter(_matches(sample, r"[-+\d.,eE ]+")).unique()) > len(sample)


def _parse(sheet: Sheet, column: str, cells: pa.ChunkedArray) -> Floats:
    """Arrow parses plain numbers very fast, so cells are cleaned no more than they need."""
    mark = sheet.given.decimal or _decimal_mark(sheet, column, cells)
    if mark == "," and not sheet.separator and not _groups_with_points(sheet):
        cells = pc.replace_substring(cells, ".", ",")  # these cells were numbers, not text
    plain = cells if mark == "." else _with_marks_swapped(cells)
    with suppress(pa.ArrowInvalid):
        return _cast(plain)
    with suppress(pa.ArrowInvalid):
        return _cast(_only(plain, pc.invert(pc.is_in(cells, pa.array(USUAL_GAPS)))))
    with suppress(pa.ArrowInvalid):
        return _cast(pc.utf8_trim_whitespace(plain))
    return _parse_any_spelling(pc.utf8_trim_whitespace(cells), mark)


def _with_marks_swapped(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Commas as points and points as commas, so that 1,5 can be cast and 1.500 cannot.

    Translating all the bytes at once is several times as fast as Arrow's replacing in each cell.
    """
    joined = cells.combine_chunks()
    valid, offsets, text = joined.buffers()
    buffers = [valid, offsets, pa.py_buffer(text.to_pybytes().translate(SWAPPED_MARKS))]
    swapped = pa.Array.from_buffers(joined.type, len(joined), buffers, offset=joined.offset)
    return pa.chunked_array([swapped])


def _parse_any_spelling(cells: pa.ChunkedArray, mark: Mark) -> Floats:
    is_number = _matches(cells, _pattern(mark))
    if pc.any(_matches(cells.filter(pc.invert(is_number)), r".*\p{Nd}.*")).as_py():
        cells = _with_plain_digits(cells)
        for negative in ACCOUNTANTS_NEGATIVES:
            cells = pc.replace_substring_regex(cells, negative, r"-\1")
        is_number = _matches(cells, _pattern(mark))
    digits = _only(cells, is_number)
    digits = pc.replace_substring(digits, "," if mark == "." else ".", "")
    digits = pc.replace_substring(digits, ",", ".")
    with suppress(pa.ArrowInvalid):
        return _cast(digits)
    digits = pc.replace_substring_regex(digits, f"[{SPACES}]", "")
    return _cast(pc.replace_substring(digits, "\u2212", "-"))


def _with_plain_digits(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Full-width digits as plain ones. Other cells stay, since the same step makes 102 of 10²."""
    is_wide = _matches(cells, "[\uff0b-\uff19]+")
    return pc.if_else(is_wide, pc.utf8_normalize(cells, "NFKC"), cells)


def _only(cells: pa.ChunkedArray, kept: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.if_else(kept, cells, None)


def _cast(cells: pa.ChunkedArray) -> Floats:
    _sample(cells).cast(pa.float64())  # a cast that fails is slow, so let a small one fail first
    return cells.cast(pa.float64()).to_numpy()


def _pattern(mark: str) -> str:
    grouping = SPACES + ("," if mark == "." else ".")
    whole = f"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{grouping}][0-9]{{3}})+)"
    return f"[-+\u2212]?(?:{whole}(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:[eE][-+]?[0-9]+)?"


def _decimal_mark(sheet: Sheet, column: str, cells: pa.ChunkedArray) -> Mark:
    """The column's own cells decide, or else the other columns' do. 1,234 alone is ambiguous."""
    mark = _mark_shown_by(_sample(cells))
    if not mark:
        cells = cells.filter(pc.or_(pc.match_substring(cells, "."), pc.match_substring(cells, ",")))
        cells = cells.filter(_matches(cells, f"{_pattern('.')}|{_pattern(',')}"))
        if not len(cells):
            return "."
        mark = (
            _mark_shown_by(cells) or _mark_shown_by(_sample_of_sheet(sheet)) or sheet.usual.decimal
        )
    if mark:
        sheet.usual.decimal = mark
        return mark
    # Files that use the semicolon mostly come from where 1.234 is a whole number.
    doubtful = cells if sheet.separator == ";" else cells.filter(pc.match_substring(cells, ","))
    if not len(doubtful):
        return "."
    problem = "may hold a decimal mark or a thousands mark. " + sheet.advice(
        '`decimal` to "." or ","'
    )
    raise sheet.error(np.argmax(sheet.text(column) == doubtful[0].as_py().strip()), column, problem)


def _groups_with_points(sheet: Sheet) -> bool:
    """Whether a workbook or a data frame holds its numbers as text such as 1.234,5."""
    return bool(pc.any(_matches(_sample_of_sheet(sheet), r"-?[\d.]+\.\d{3},\d+")).as_py())


def _sample_of_sheet(sheet: Sheet) -> pa.ChunkedArray:
    first = islice(sheet.cells.items(), MOST_CONSULTED)
    text = [cells for _, cells in first if isinstance(cells.dtype, pd.StringDtype)]
    samples = [chunk for cells in text for chunk in _sample(_arrow(cells)).chunks]
    return pa.chunked_array(samples, pa.large_string())


def _mark_shown_by(cells: pa.ChunkedArray) -> Mark | None:
    """The mark under which more of the cells are numbers."""
    point, comma = (len(cells.filter(_matches(cells, _pattern(mark)))) for mark in ".,")
    return None if point == comma else "." if point > comma else ","
