"""Cells as dates."""

from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute

from lifelong.arrays import Bools, Floats
from lifelong.tables.kinds import EPOCH, as_dates, kind_of
from lifelong.tables.sheet import Sheet

DAYS_IN_YEAR = 365.2425
SERIAL_OF_1970 = 25_569  # spreadsheets count days from the end of 1899

YEAR = r"[12]\d{3}"
MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
CLOCK = r"(?:[t ,]+\d{1,2}:\d\d.*)?"
BEFORE_YEAR = r"(\d{1,2})[-./] ?(\d{1,2})[-./] ?"  # a day and a month, in either order
DATE = "|".join(
    [
        rf"{YEAR}[-./]\d{{1,2}}[-./]\d{{1,2}}{CLOCK}",
        rf"{BEFORE_YEAR}(?:{YEAR}|\d\d){CLOCK}",
        rf"{YEAR}[-/m]\d{{1,2}}|\d{{1,2}}[-/]{YEAR}",
        rf"{YEAR}[- ]?q[1-4]|q[1-4][-/ ]?{YEAR}|{YEAR}[- ]?w\d{{1,2}}",
        rf"(?:[a-z]+,? )?\d{{1,2}}(?:st|nd|rd|th|\.)?[-/ ]?{MONTH}[-/, ]*(?:{YEAR}|\d\d){CLOCK}",
        rf"(?:[a-z]+,? )?{MONTH} \d{{1,2}}(?:st|nd|rd|th)?,? {YEAR}{CLOCK}",
        rf"{MONTH}[-/, ]*{YEAR}|{MONTH}-\d\d|{YEAR}[- ]{MONTH}(?:[- ]\d{{1,2}})?",
    ]
)
"""The spellings that are read, in lower case. Each has a year, so that no plain label is a date."""

REWRITES = {
    rf"^{BEFORE_YEAR}(69|[7-9]\d)\b": r"\1/\2/19\3",
    rf"^{BEFORE_YEAR}(\d\d)\b": r"\1/\2/20\3",
    rf"^({MONTH})-(\d\d)$": r"1-\1-\2",  # Excel shows a month as Jan-24
    rf"^({YEAR})[-/m](\d{{1,2}})$": r"\1-\2-01",
    rf"^(\d{{1,2}})[-/]({YEAR})$": r"\2-\1-01",
    rf"^q(\d)[-/ ]?({YEAR})$": r"\2q\1",
    **{rf"^({YEAR})[- ]?q{quarter}$": rf"\1-{3 * quarter - 2}-01" for quarter in (1, 2, 3, 4)},
    rf"^({YEAR})[- ]?w(\d+)$": r"\1-w\2-1",
}
"""From spellings that pandas would misread or refuse, to ones that it reads."""


def looks_like_date(spellings: pd.Series) -> pd.Series:
    return spellings.str.strip().str.lower().str.fullmatch(DATE)


def read_dates(sheet: Sheet, column: str) -> pd.Series:
    """The column's dates, with NaT for each cell that is not one. A period gives its first day."""
    cells = sheet.cells[column]
    if kind_of(cells) == "date":
        return as_dates(cells)
    codes, spellings = sheet.distinct(column)
    with suppress(pa.ArrowInvalid):  # ISO dates, which are the most common, take one fast step
        times = pa.array(spellings.mask(spellings == "")).cast(pa.timestamp("us", None))
        return times.to_pandas().take(codes)

    text = spellings.str.strip().str.lower().where(looks_like_date(spellings), "")
    for pattern, replacement in REWRITES.items():
        text = _rewritten(text, pattern, replacement)
    year_first = r"\3-\2-\1" if _day_is_first(sheet, column, text) else r"\3-\1-\2"
    text = _rewritten(text, rf"^{BEFORE_YEAR}({YEAR})", year_first).str.upper()
    dates = np.full(len(text), "NaT", dtype=EPOCH.dtype)
    in_figures = text.str.fullmatch(r"[-\d./: ]*").to_numpy()
    for layout in ("ISO8601", "%G-W%V-%u", "%Y-%m-%d %I:%M:%S %p", "%Y-%m-%d %I:%M %p", "mixed"):
        # The last is slow, and would make a date of 2024-13-01 by swapping its day and month.
        left = np.isnat(dates) & ~(in_figures & (layout == "mixed"))
        dates[left] = _parsed(text[left], layout)
    return pd.Series(dates[codes])


def dates_from_numbers(numbers: Floats) -> pd.Series:
    """The dates that numbers such as 20240131, 202401, 2024.5 and Excel's 45322 stand for."""
    distinct, codes = np.unique(numbers, return_inverse=True)
    is_year = (distinct >= 1800) & (distinct < 2200)
    days = np.where(is_year, (distinct - 1970) * DAYS_IN_YEAR, np.nan)
    days = np.where(are_serials(distinct), distinct - SERIAL_OF_1970, days)
    dates = EPOCH + (days * 86_400e6).round().astype("timedelta64[us]")
    for layout, per_year in {"%Y%m%d": 10_000, "%Y%m": 100}.items():
        fits = (distinct >= 1800 * per_year) & (distinct < 2200 * per_year) & (distinct % 1 == 0)
        text = pd.Series(distinct[fits].astype(int)).astype(str)
        dates[fits] = _parsed(text, layout)
    return pd.Series(dates[codes])


def are_serials(numbers: Floats) -> Bools:
    """Which numbers could be a spreadsheet's count of days, for a date from 1970 to 2063."""
    return (numbers >= SERIAL_OF_1970) & (numbers < 60_000)


def _parsed(text: pd.Series, layout: str) -> pd.Series:
    return as_dates(pd.to_datetime(text, format=layout, errors="coerce", utc=True))


def _rewritten(text: pd.Series, pattern: str, replacement: str) -> pd.Series:
    return pyarrow.compute.replace_substring_regex(pa.array(text), pattern, replacement).to_pandas()


def _day_is_first(sheet: Sheet, column: str, text: pd.Series) -> bool:
    """A number above 12 shows which is the day. Without one, 01/02/2024 is ambiguous."""
    if sheet.given.day_first is not None:
        return sheet.given.day_first
    text = text[text.str.match(BEFORE_YEAR + YEAR)]
    first, second = (
        _rewritten(text, f"^{BEFORE_YEAR}.*", part).astype(int).to_numpy()
        for part in (r"\1", r"\2")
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
