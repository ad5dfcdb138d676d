"""What people put around their data: totals, the margins of a pivot table, and footnotes."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from lifelong.arrays import Floats
from lifelong.tables.cells.missing import missing_among_numbers
from lifelong.tables.cells.numbers import SAMPLE, read_numbers
from lifelong.tables.sheet import Sheet
from lifelong.tables.spelling import folded

Summaries = Sequence[Callable[..., Any]]

MARGIN_NAME = re.compile(
    r"\(?((grand|row) )?(totals?|sum|all|overall|mean|average|avg|median|min|max|std|sd)\)?:?"
)
TOTAL = re.compile("total|sum")
FIGURES = re.compile(r"[-+]?[.,]?\d[\d., ]*([eE][-+]?\d+)?")
FOOTNOTE = re.compile(r"[#*(©`].*|\D+:\s.*|(\S+ ){3}.*", re.DOTALL)
MOST_SUMMED = 100_000  # rows; a longer table is no one's spreadsheet, and summing it takes time
MOST_FOOTERS = 20  # rows
FEWEST_TERMS = 3  # with fewer rows, a sum could be a coincidence


def without_margin_rows(sheet: Sheet) -> Sheet:
    """The sheet less any totals and units above its data, and any totals and footnotes below."""
    if len(sheet) > 2 and (what := _heading(sheet)):
        sheet.notes.append(f"Row {sheet.cells.index[0]} is {what}, and is left out.")
        sheet = sheet.rows(slice(1, None))
    for _ in range(min(len(sheet) - 1, MOST_FOOTERS)):
        if not (what := _footer(sheet)):
            break
        sheet.notes.append(f"Row {sheet.cells.index[-1]} is {what}, and is left out.")
        sheet = sheet.rows(slice(-1))
    return sheet


def is_margin_column(name: str, values: Floats, others: Floats) -> bool:
    """Whether each value sums up the `others` in its row.

    The name alone is no proof, since an expert may well be called "mean" or "all".
    """
    if np.isnan(others).all(axis=1).any():
        return False
    if MARGIN_NAME.fullmatch(folded(name)):
        return _sums_up(values, others, [np.nansum, np.nanmean, np.nanmedian, np.nanmin, np.nanmax])
    varies = len(np.unique(values)) >= FEWEST_TERMS
    return varies and _sums_up(values, others, [np.nansum, np.nanmean])


def _heading(sheet: Sheet) -> str | None:
    """What the first row below the header is, if it is not data."""
    if _is_margin_row(sheet, 0):
        return "a total"
    return "a row of units" if _is_units_row(sheet) else None


def _footer(sheet: Sheet) -> str | None:
    """What the last row is, if it is not data."""
    filled = _filled(sheet, -1)
    if len(filled) == 1 < len(sheet.names) and _is_footnote(sheet, *filled.popitem()):
        return "a footnote"
    return "a total" if _is_margin_row(sheet, -1) else None


def _filled(sheet: Sheet, position: int) -> dict[str, str]:
    return {name: cell for name in sheet.names if (cell := sheet.cell(position, name))}


def _occurs_once(sheet: Sheet, column: str, position: int) -> bool:
    cells = sheet.cells[column]
    return bool((cells == cells.iloc[position]).sum() <= 1)


def _is_footnote(sheet: Sheet, column: str, cell: str) -> bool:
    """A lone remark in the first column, which reads like one or stands below a blank row."""
    stands_apart = sheet.cells.index[-1] > sheet.cells.index[-2] + 1 and cell[0].isalpha()
    is_remark = stands_apart or bool(FOOTNOTE.fullmatch(cell))
    return is_remark and column == sheet.names[0] and _occurs_once(sheet, column, -1)


def _is_margin_row(sheet: Sheet, position: int) -> bool:
    """Whether the first or last row has a label of its own, and sums up the other rows.

    "Total" says so by itself. "Average" or "All" may be a label like any other, so it counts only
    beside another such word, among numbered or dated rows, or where a number bears it out.
    """
    column, label = next(iter(_filled(sheet, position).items()), (sheet.names[0], ""))
    if not MARGIN_NAME.fullmatch(folded(label)):
        return position == -1 and _ends_in_sums(sheet)
    if not _occurs_once(sheet, column, position):
        return False
    neighbour = folded(sheet.cell(1 if position == 0 else -2, column))
    is_apart = re.search(r"\d", neighbour) or (position == -1 and MARGIN_NAME.fullmatch(neighbour))
    columns = _figures(sheet, position)
    return bool(TOTAL.search(folded(label)) or is_apart) or any(
        _sums_column(sheet, position, name, [np.sum, np.mean]) for name in columns
    )


def _ends_in_sums(sheet: Sheet) -> bool:
    """With a label in another language, or with none, every number must bear it out."""
    columns, first = _figures(sheet, -1), sheet.names[0]
    if len(columns) < 2 or not FEWEST_TERMS < len(sheet) <= MOST_SUMMED:
        return False
    if first in columns:  # a row of plain numbers is too easily the mean of a few others
        return all(_sums_column(sheet, -1, name, [np.sum]) for name in columns)
    is_new_word = not re.search(r"\d", sheet.cell(-1, first)) and _occurs_once(sheet, first, -1)
    return is_new_word and all(_sums_column(sheet, -1, c, [np.sum, np.mean]) for c in columns)


def _figures(sheet: Sheet, position: int) -> list[str]:
    """The columns in which the row has a number."""
    return [name for name, cell in _filled(sheet, position).items() if FIGURES.fullmatch(cell)]


def _sums_column(sheet: Sheet, position: int, column: str, summaries: Summaries) -> bool:
    """Whether the row's number sums up the rest of its column, in which the numbers vary."""
    numbers = read_numbers(sheet, column)
    others = np.delete(numbers, position)
    others = others[~np.isnan(others)]
    varies = len(np.unique(others[:SAMPLE])) >= FEWEST_TERMS
    return varies and _sums_up(numbers[[position]], others[None], summaries)


def _is_units_row(sheet: Sheet) -> bool:
    """Whether the first row has words, such as "kg", wherever the next two have numbers."""
    numeric = set(_figures(sheet, 1)) & set(_figures(sheet, 2))
    cells = pd.Series([sheet.cell(0, name) for name in numeric], dtype=str)
    if cells.str.contains(r"^[-+]?[.,]?\d").any() or missing_among_numbers(sheet, cells).all():
        return False
    labels = _filled(sheet, 0).keys() - numeric
    return all(_occurs_once(sheet, name, 0) for name in labels)


def _sums_up(values: Floats, terms: Floats, summaries: Summaries) -> bool:
    """Whether one summary of each row of `terms` gives the values, but for their rounding."""
    decimals = next((d for d in range(7) if np.array_equal(values.round(d), values)), 7)
    rounding = 0.0 if decimals == 0 else 10.0**-decimals
    # Experts that nearly agree are all close to their mean, so rounding must not explain that.
    spread = np.median(np.nanmax(terms, axis=1) - np.nanmin(terms, axis=1))
    tolerance = min(rounding * np.sqrt(terms.shape[1]), spread / 20)
    return any(
        np.allclose(values, summary(terms, axis=1), rtol=1e-9, atol=tolerance)
        for summary in summaries
    )
