"""A sheet's columns, each with the dtype that it was given or that its cells show."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from lifelong.arrays import Floats
from lifelong.tables.cells.amounts import has_amounts, has_several_units, read_amounts
from lifelong.tables.cells.dates import begins_with_dates, read_dates
from lifelong.tables.cells.labels import read_categories, read_labels
from lifelong.tables.cells.missing import missing_among_numbers
from lifelong.tables.cells.numbers import SAMPLE
from lifelong.tables.kinds import Kind, kind_of
from lifelong.tables.limits import MAX_MAGNITUDE
from lifelong.tables.sheet import Sheet

RANGE = r"\d+ ?(or \w+|and \w+|(-|to) ?\d+)"
FEW_NUMBERS = 20  # distinct whole numbers, which with a word such as "many" are labels
SHORT_SCALE = 5  # distinct values, which with a bound such as "3+" are labels
SHARE_OF_DATES = 0.75  # of a column's filled cells; the others are then errors


def read_column(sheet: Sheet, name: str) -> pd.Series:
    """The column, as the kind that its type or else its cells show it to be.

    Typed text is labels, unless all of it is dates or amounts, which `pandas.read_csv` leaves as
    text.
    """
    cells = sheet.cells[name]
    if (kind := kind_of(cells)) != "label":
        return read_as(sheet, name, kind)
    if sheet.typed:
        return _read_typed_text(sheet, name)
    numbers = read_amounts(sheet, name)
    if _holds_numbers(sheet, name, numbers):
        return sheet.column(name, numbers)
    dates = _as_dates(sheet, name, SHARE_OF_DATES)
    return read_labels(sheet, name) if dates is None else dates


def read_as(sheet: Sheet, name: str, kind: Kind) -> pd.Series:
    """A column whose kind is known. A cell of another kind counts as missing."""
    readers: dict[Kind, Callable[[Sheet, str], Any]] = {
        "number": read_amounts,
        "date": lambda sheet, name: read_dates(sheet, name)[0],
        "duration": _read_durations,
        "label": read_labels,
    }
    return sheet.column(name, readers[kind](sheet, name))


def refuse_amounts(sheet: Sheet, column: pd.Series) -> None:
    """Amounts such as $5 beside €7 would otherwise become labels, each unrelated to the next."""
    if mixes_units(sheet, column):
        problem = "is an amount in a column with several units. Convert them all to one."
        raise sheet.error(column.notna().argmax(), column.name, problem)


def refuse_slips(sheet: Sheet, column: pd.Series) -> None:
    """Where a missing number has a meaning, a mistyped one must not pass for it."""
    if (gaps := column.isna().to_numpy(copy=True)).any():
        gaps[gaps] = ~missing_among_numbers(sheet, sheet.text_where(column.name, gaps))
        remedy = "Mend it, or, if it stands for a missing value, list it under `missing`."
        sheet.refuse(gaps, column.name, f"is not a number within ±{MAX_MAGNITUDE:g}", remedy)


def mixes_units(sheet: Sheet, column: pd.Series) -> bool:
    if sheet.typed or kind_of(column) != "label" or column.name in sheet.units:
        return False
    return has_several_units(pd.Series(column.cat.categories, dtype=str))


def _read_typed_text(sheet: Sheet, name: str) -> pd.Series:
    """A few amounts that recur, such as 5% and 10%, stay labels."""
    cells = sheet.cells[name]
    if cells.dtype == "category":
        return read_categories(sheet, name)
    if (dates := _as_dates(sheet, name, share=1)) is not None:
        return dates
    if cells.nunique() > min(SHORT_SCALE, len(cells) / 2) and has_amounts(sheet, name):
        numbers = sheet.column(name, read_amounts(sheet, name))
        if numbers.count() == (sheet.text(name) != "").sum():
            return numbers
    return read_categories(sheet, name)


def _as_dates(sheet: Sheet, name: str, share: float) -> pd.Series | None:
    """The column as dates, if at least this share of the cells that are not missing marks are."""
    if not begins_with_dates(sheet, name):
        return None
    dates = read_dates(sheet, name)[0]
    slips = (~missing_among_numbers(sheet, sheet.text_where(name, dates.isna().to_numpy()))).sum()
    return dates if dates.count() >= max(share * (dates.count() + slips), 1) else None


def _read_durations(sheet: Sheet, name: str) -> pd.Series:
    """As pandas writes them. A bare number has no unit, so it is no duration."""
    if kind_of(sheet.cells[name]) == "duration":
        return sheet.cells[name]
    text = sheet.text(name)
    return pd.to_timedelta(text.where(text.str.contains("[a-zA-Z:]")), errors="coerce")


def _holds_numbers(sheet: Sheet, name: str, numbers: Floats) -> bool:
    """Whether the cells that are not numbers are gaps and slips in a column of numbers.

    A missing mark can be any word, but there are only a few of them, however many cells they
    fill. The exception is a short scale with a word or a bound on it, such as 0, 1, 2 and "3+".
    """
    is_number = ~np.isnan(numbers)
    if sheet.units.get(name) == "":  # it has bounds, and no unit
        values = pd.unique(numbers[is_number])
        if len(values) <= SHORT_SCALE and (values % 1 == 0).all():
            return False
    if is_number.all():
        return True
    if not is_number.any():
        spellings = sheet.distinct(name)[1]
        return bool(missing_among_numbers(sheet, spellings.head(SAMPLE)).all())
    counts = sheet.text_where(name, ~is_number).value_counts()
    words = counts[~missing_among_numbers(sheet, pd.Series(counts.index)).to_numpy()]
    if words.empty:
        return True
    distinct = pd.unique(numbers[is_number])
    are_whole = bool((distinct % 1 == 0).all())
    if are_whole and len(distinct) <= FEW_NUMBERS:
        numbers_recur = is_number.sum() >= 2 * len(distinct)
        are_ranges = words.index.str.fullmatch(RANGE).all()
        if (numbers_recur and words.max() > 1) or (are_ranges and np.ptp(distinct) < FEW_NUMBERS):
            return False
    has_few_words = len(words) < len(distinct) or (len(words) == len(distinct) and not are_whole)
    return has_few_words or is_number.sum() >= words.sum()
