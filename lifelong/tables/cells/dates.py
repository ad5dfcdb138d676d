"""Cells as dates. A date's time is the wall clock as it is written, whatever its zone."""

from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa

from lifelong.arrays import Bools, Floats
from lifelong.tables.cells.clocks import split_zones
from lifelong.tables.cells.date_order import (
    CLOCK,
    DAY_AND_MONTH,
    MONTH,
    TWO_PARTS,
    with_plain_order,
)
from lifelong.tables.cells.numbers import SAMPLE, read_numbers
from lifelong.tables.kinds import DAY, EPOCH, as_dates, kind_of
from lifelong.tables.sheet import Sheet, rewritten

DAYS_IN_YEAR = 365.2425
SERIAL_OF_1970 = 25_569  # spreadsheets count days from the end of 1899
UNIX_SECONDS = (3e8, 4.1e9)  # from 1979 to 2099
HOUR = np.timedelta64(3600 * 10**6, "us")

YEAR = r"[12]\d{3}"
DATE = "|".join(
    [
        rf"{YEAR}[-./]\d{{1,2}}[-./]\d{{1,2}}{CLOCK}",
        rf"(?:{TWO_PARTS}|{DAY_AND_MONTH})(?:{YEAR}|\d\d){CLOCK}",
        rf"{YEAR}[-/m]\d{{1,2}}|\d{{1,2}}[-/]{YEAR}",
        rf"{YEAR}[- ]?q[1-4]|q[1-4][-/ ]?{YEAR}|{YEAR}[- ]?w\d{{1,2}}",
        rf"(?:[a-z]+,? )?{MONTH} \d{{1,2}}(?:st|nd|rd|th)?,? {YEAR}{CLOCK}",
        rf"{MONTH}[-/, ]*{YEAR}|{MONTH}-\d\d|{YEAR}[- ]{MONTH}(?:[- ]\d{{1,2}})?",
    ]
)
"""The spellings that are read, in lower case. Each has a year, so that no plain label is a date."""

REWRITES = {
    rf"^({YEAR})[-/m](\d{{1,2}})$": r"\1-\2-01",
    rf"^(\d{{1,2}})[-/]({YEAR})$": r"\2-\1-01",
    rf"^q(\d)[-/ ]?({YEAR})$": r"\2q\1",
    **{rf"^({YEAR})[- ]?q{quarter}$": rf"\1-{3 * quarter - 2}-01" for quarter in (1, 2, 3, 4)},
}
"""From spellings that pandas would misread or refuse, to ones that it reads."""

WEEK = rf"^({YEAR})[- ]?W([0-4]?\d|5[0-3])$"
END_OF_DAY = r"[t ]24:00(?::00)?$"
FIGURES = {"%Y%m": 6, "%Y%m%d": 8, "%Y%m%d%H": 10, "%Y%m%d%H%M": 12, "%Y%m%d%H%M%S": 14}


def looks_like_date(spellings: pd.Series) -> pd.Series:
    return spellings.str.strip().str.lower().str.fullmatch(DATE)


def begins_with_dates(sheet: Sheet, name: str) -> bool:
    """Whether any of a column's first few different cells looks like a date."""
    return bool(looks_like_date(sheet.distinct(name)[1].head(SAMPLE)).any())


def read_dates(sheet: Sheet, name: str, near: int | None = None) -> tuple[pd.Series, Floats]:
    """The column's dates, with NaT for a cell that is none, and their offsets from UTC in hours.

    A period gives its first day. `near` is a year that settles the century.
    """
    cells = sheet.cells[name]
    if kind_of(cells) == "date":
        dates = as_dates(cells).to_numpy()
        in_utc = cells if cells.dtype.name.startswith("period") else pd.to_datetime(cells, utc=True)
        hours = (dates - as_dates(in_utc).to_numpy()) / HOUR
    elif kind_of(cells) != "number" and begins_with_dates(sheet, name):
        codes, spellings = sheet.distinct(name)
        dates, hours = (values[codes] for values in _from_text(sheet, name, spellings, near))
    else:
        dates, hours = _from_numbers(read_numbers(sheet, name)), np.zeros(len(sheet))
    if np.isnan(hours).any():  # a time with no zone is in that of the row before it
        hours = pd.Series(hours).ffill().bfill().fillna(0).to_numpy()
    if sheet.in_utc:
        dates, hours = dates - hours * HOUR, 0 * hours
    return sheet.column(name, dates), hours


def are_serials(numbers: Floats) -> Bools:
    """Which numbers could be a spreadsheet's count of days, for a date from 1970 to 2063."""
    return (numbers >= SERIAL_OF_1970) & (numbers < 60_000)


def _from_text(
    sheet: Sheet, name: str, text: pd.Series, near: int | None
) -> tuple[np.ndarray, Floats]:
    """ISO dates, which are the most common, take one fast step, with or without a zone."""
    with suppress(pa.ArrowInvalid):
        return _from_iso(text), np.zeros(len(text))
    text, hours = split_zones(text.str.strip().str.lower())
    ends_day = text.str.contains(END_OF_DAY).to_numpy()
    text = text.str.replace(END_OF_DAY, " 00:00", regex=True)
    try:
        dates = _from_iso(text.str.upper())
    except pa.ArrowInvalid:
        dates = _from_any_spelling(
            with_plain_order(sheet, name, text.where(looks_like_date(text), ""), near)
        )
    return dates + ends_day * DAY, hours


def _from_iso(text: pd.Series) -> np.ndarray:
    cells = pa.array(text.mask(text == ""))
    cells[:SAMPLE].cast(pa.timestamp("us"))  # a cast that fails is slow, so let a small one fail
    return cells.cast(pa.timestamp("us")).to_numpy(zero_copy_only=False)


def _from_any_spelling(text: pd.Series) -> np.ndarray:
    for pattern, replacement in REWRITES.items():
        text = rewritten(text, pattern, replacement)
    text = text.str.upper()
    dates = np.full(len(text), "NaT", dtype=EPOCH.dtype)
    if (is_week := text.str.match(WEEK).to_numpy()).any():
        dates[is_week] = _from_weeks(text[is_week])
    in_figures = text.str.fullmatch(r"[-\d./: ]*").to_numpy()
    for layout in ("ISO8601", "%Y-%m-%d %I:%M:%S %p", "%Y-%m-%d %I:%M %p", "mixed"):
        # The last is slow, and would make a date of 2024-13-01 by swapping its day and month.
        left = np.isnat(dates) & ~(in_figures & (layout == "mixed"))
        dates[left] = pd.to_datetime(text[left], format=layout, errors="coerce")
    return dates


def _from_weeks(text: pd.Series) -> np.ndarray:
    """The Mondays of ISO weeks. Other calendars have a week 0, or a week 53 in other years than
    ISO does, and such a week is put between its neighbours."""
    years, weeks = (rewritten(text, WEEK, part).astype(int).to_numpy() for part in (r"\1", r"\2"))
    first, next_first = (
        np.busday_offset((year - 1970).astype("datetime64[Y]") + 3 * DAY, 0, "backward", "Mon")
        for year in (years, years + 1)
    )
    return np.clip(first + 7 * (weeks - 1) * DAY, first - 3 * DAY, next_first - 4 * DAY)


def _from_numbers(numbers: Floats) -> np.ndarray:
    """What 20240131, 202401, 2024.5, Excel's 45322 and Unix's 1706659200 stand for."""
    codes, distinct = pd.factorize(numbers, use_na_sentinel=False)
    is_year = (distinct >= 1800) & (distinct < 2200)
    days = np.where(is_year, (distinct - 1970) * DAYS_IN_YEAR, np.nan)
    seconds = (86_400 * np.where(are_serials(distinct), distinct - SERIAL_OF_1970, days)).round(3)
    for per_second in (1, 1e3, 1e6, 1e9):
        is_unix = pd.Series(distinct / per_second).between(*UNIX_SECONDS)
        seconds = np.where(is_unix, distinct / per_second, seconds)
    dates = EPOCH + (1e6 * seconds).round().astype("timedelta64[us]")
    for layout, digits in FIGURES.items():
        years = distinct / 10 ** (digits - 4)
        fits = (years >= 1800) & (years < 2200) & (distinct % 1 == 0)
        text = pd.Series(distinct[fits].astype(int)).astype(str)
        found = pd.to_datetime(text, format=layout, errors="coerce")
        if np.isnat(dates[fits]).all() or not found.hasnans:  # or else these are Unix's seconds
            dates[fits] = found
    return dates[codes]
