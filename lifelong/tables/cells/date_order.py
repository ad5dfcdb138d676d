"""What a date in figures leaves open: which part is the year, its century, and which the day."""

import numpy as np
import pandas as pd

from lifelong.arrays import Ints
from lifelong.tables.sheet import Sheet, rewritten

MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DAY_AND_MONTH = rf"(?:[a-z]+,? )?\d{{1,2}}(?:st|nd|rd|th|\.)?[-/ ]?{MONTH}[-/, ]*"
CLOCK = r"(?:[t ,]+\d{1,2}:\d\d.*)?"
TWO_PARTS = r"(\d{1,2})[-./] ?(\d{1,2})[-./] ?"  # a day and a month, in either order
THREE_SHORT_PARTS = rf"^(\d\d)[-./](\d{{1,2}})[-./](\d\d)({CLOCK})$"
SHORT_YEAR = rf"^(\d{{1,2}}[-./] ?\d{{1,2}}[-./] ?|{DAY_AND_MONTH}|{MONTH}-)(\d\d)({CLOCK})$"
USUAL_FIRST_YEAR = 1969  # of the hundred that two digits stand for, as in POSIX


def with_plain_order(sheet: Sheet, column: str, text: pd.Series, near: int | None) -> pd.Series:
    """The distinct cells, with years of four digits, and dates in figures as year-month-day.

    A year of two digits is put `near` a given one, or else near the others.
    """
    if year_first := _year_is_first(sheet, column, text[text.str.match(THREE_SHORT_PARTS)]):
        text = rewritten(text, THREE_SHORT_PARTS, r"\3/\2/\1\4")
    if (is_short := text.str.match(SHORT_YEAR)).any():
        before, years, after = (rewritten(text[is_short], SHORT_YEAR, rf"\{n}") for n in (1, 2, 3))
        first = _first_year(np.unique(years.astype(int))) if near is None else near - 50
        years = first + (years.astype(int) - first) % 100
        text = text.mask(is_short, before + years.astype(str) + after)
    layout = r"\3-\2-\1" if year_first or _day_is_first(sheet, column, text) else r"\3-\1-\2"
    return rewritten(text, rf"^{TWO_PARTS}(\d{{4}})", layout)


def _first_year(two_digits: Ints) -> int:
    """Years that run through the usual break between centuries, as 65 to 72 do, stay together."""
    years = np.sort(USUAL_FIRST_YEAR + (two_digits - USUAL_FIRST_YEAR) % 100)
    gaps = np.diff(years, append=years[0] + 100)
    return int(years[gaps.argmax()]) - 99 if gaps.max() > 2 * gaps[-1] else USUAL_FIRST_YEAR


def _year_is_first(sheet: Sheet, column: str, text: pd.Series) -> bool:
    """24-01-31 is a date either way, so the reading that puts the rows in even order decides."""
    for spelling in (sheet.given, sheet.usual):
        if spelling.year_first is not None or spelling.day_first is not None:
            return bool(spelling.year_first)
    if text.empty:
        return False
    days = rewritten(text, THREE_SHORT_PARTS, r"\1-\2-\3").drop_duplicates()
    first, *usual = (
        pd.to_datetime(days, format=layout, errors="coerce")
        for layout in ("%y-%m-%d", "%d-%m-%y", "%m-%d-%y")
    )
    valid = max(dates.count() for dates in usual)
    first_in_order = _is_in_order(first)
    usual_in_order = any(_is_in_order(dates) for dates in usual if dates.count() == valid)
    if first.count() != valid:
        found = bool(first.count() > valid)
    elif first_in_order and not usual_in_order and _is_even(first):
        found = True
    elif (usual_in_order and not first_in_order) or (
        usual_in_order >= first_in_order and "-" not in text.iloc[0][:8]
    ):
        found = False
    else:
        advice = sheet.advice("`year_first` to true or false")
        raise _error(sheet, column, text.index[0], f"may have its year first or last. {advice}")
    sheet.usual.year_first = found
    return found


def _is_in_order(dates: pd.Series) -> bool:
    return dates.dropna().is_monotonic_increasing or dates.dropna().is_monotonic_decreasing


def _is_even(dates: pd.Series) -> bool:
    """Whether no step is much longer than the usual one. A weekend is no exception."""
    steps = dates.diff().dt.days.abs().dropna()
    return bool(steps.max() <= steps.median() + 4)


def _day_is_first(sheet: Sheet, column: str, text: pd.Series) -> bool:
    """A number above 12 shows which is the day. Without one, 01/02/2024 is ambiguous."""
    if sheet.given.day_first is not None:
        return sheet.given.day_first
    text = text[text.str.match(TWO_PARTS + r"\d{4}")]
    first, second = (
        rewritten(text, f"^{TWO_PARTS}.*", part).astype(int).to_numpy() for part in (r"\1", r"\2")
    )
    day_first, month_first = (first > 12) & (second <= 12), (second > 12) & (first <= 12)
    if day_first.any() != month_first.any():
        sheet.usual.day_first = bool(day_first.any())
    elif day_first.any():
        doubtful = min(day_first, month_first, key=np.count_nonzero)
        problem = "has its day and month in another order than other dates there. Mend it."
        raise _error(sheet, column, text.index[doubtful.argmax()], problem)
    elif sheet.usual.day_first is None and (doubtful := first != second).any():
        problem = (
            "may have its day or its month first, and no other date there shows which. "
            + sheet.advice("`day_first` to true or false")
        )
        raise _error(sheet, column, text.index[doubtful.argmax()], problem)
    return bool(sheet.usual.day_first)


def _error(sheet: Sheet, column: str, code: int, problem: str) -> Exception:
    return sheet.error(np.argmax(sheet.distinct(column)[0] == code), column, problem)
