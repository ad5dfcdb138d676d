"""The column that the user says holds times, which has one meaning in every kind of table."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from lifelong.arrays import Floats, Ints
from lifelong.tables.cells.dates import (
    HOUR,
    are_serials,
    begins_with_dates,
    read_dates,
)
from lifelong.tables.cells.numbers import read_numbers
from lifelong.tables.cells.periods import NUMBERED_IN_YEAR, find_layout, spelt_as_dates
from lifelong.tables.kinds import kind_of, values_of
from lifelong.tables.sheet import Sheet
from lifelong.tables.spelling import words

NUMBERED = r"[^-+.,\d]\D*\d+"
SUNDAY, LATEST_CHANGE = 6, 3  # the day, and the latest hour, that a change of clocks repeats
AUTUMN = (3, 4, 9, 10, 11)  # the months in which clocks go back, in the south and in the north
DATE_WORDS = "date|day|week|month"
TIME_NAMES = re.compile(r"t|ds|(date|time|timestamp|datetime|year|quarter|month|week|day|period)s?")


class Times(NamedTuple):
    """`column` holds dates or numbers. `order` sorts the rows, and is NaN where one has no time."""

    column: pd.Series
    order: Floats

    @property
    def dated(self) -> bool:
        """Whether `order` counts days since 1970."""
        return kind_of(self.column) == "date"


def read_time(
    sheet: Sheet,
    name: str,
    dated: bool | None = None,
    near: int | None = None,
    layout: str | None = None,
) -> Times:
    """Dates, or else periods. An offset from UTC changes only the order.

    For new rows, `dated` says which they are, `near` is a year of the old ones, and `layout` is
    how those numbered the periods of a year.
    """
    if layout is None and (layout := find_layout(sheet, name)):
        sheet.units[name] = layout
    if layout and sheet.distinct(name)[1].str.fullmatch(NUMBERED_IN_YEAR).any():
        sheet, dated = spelt_as_dates(sheet, name, layout), True
    if dated is None:
        dated = _is_dated(sheet, name)
    if not dated:
        column = _read_periods(sheet, name)
        return Times(column, values_of(column))
    column, hours = read_dates(sheet, name, near)
    return Times(column, values_of(column - hours * HOUR if hours.any() else column))


def is_named_as_time(name: str) -> bool:
    return bool(TIME_NAMES.fullmatch(words(name)))


def with_repeated_hour(order: Floats, series: Ints | None = None) -> Floats:
    """Dates' `order`, in which the hour that autumn's change of clocks repeats follows the file.

    That hour's two passes are each pressed into one half of it. `series` has each row's code.
    """
    hours = np.floor(24 * order + 1e-6)
    rows = np.flatnonzero(hours % 24 <= LATEST_CHANGE)
    days = pd.to_datetime(hours[rows], unit="h")
    rows = rows[(days.day_of_week == SUNDAY) & days.month.isin(AUTUMN)]
    night = pd.DataFrame({"series": 0 if series is None else series[rows], "time": order[rows]})
    passes = night.groupby(["series", "time"]).cumcount()
    most = passes.groupby([night.series, hours[rows]]).transform("max").to_numpy()
    is_newest_first = order[0] > order[-1]
    shares = (24 * order[rows] - hours[rows] + (1 - passes if is_newest_first else passes)) / 2
    order = order.copy()
    order[rows] = np.where(most == 1, (hours[rows] + shares) / 24, order[rows])
    return order


def _is_dated(sheet: Sheet, name: str) -> bool:
    """Whole years stay numbers, and so do a spreadsheet's serial days unless named as dates."""
    kind = kind_of(sheet.cells[name])
    if kind == "date" or (kind == "label" and begins_with_dates(sheet, name)):
        return True
    known = _read_periods(sheet, name).dropna().to_numpy()
    if kind == "label":
        spellings = sheet.distinct(name)[1]
        numbered = spellings[spellings.str.fullmatch(NUMBERED)]
        stems = numbered.str.replace(r"\d+$", "", regex=True).str.strip().str.lower()
        if stems.nunique() > 1 or not len(known):
            raise sheet.error(
                np.argmax(sheet.text(name) != ""),
                name,
                "is not a time that can be put in order. Use numbers, or dates with a year, such "
                "as 2024-01-31, 31/01/2024, Jan 2024, 2024-Q1 or 2024-W05. If the year has a "
                "column of its own, list both, as in `time_column: [year, month]`.",
            )
    are_years = (known % 1 == 0).all() and (known < 10_000).all()
    may_count = are_serials(known).any() and not re.search(DATE_WORDS, name.lower())
    if are_years or may_count or kind == "duration":
        return False
    return bool(read_dates(sheet, name)[0].count() == len(known))


def _read_periods(sheet: Sheet, name: str) -> pd.Series:
    """A period is a time that is a number, alone or after a word, as in "week 12"."""
    if kind_of(sheet.cells[name]) == "duration":
        return sheet.column(name, values_of(sheet.cells[name]))
    values = read_numbers(sheet, name)
    if np.isnan(values).any():
        codes, spellings = sheet.distinct(name)
        numbered = spellings.where(spellings.str.fullmatch(NUMBERED))
        counts = numbered.str.replace(r"^\D+", "", regex=True).astype(float).to_numpy()
        values = np.where(np.isnan(values), counts[codes], values)
    return sheet.column(name, values)
