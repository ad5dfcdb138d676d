"""The column that the user says holds times, which has one meaning in every kind of table."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from lifelong.arrays import Floats
from lifelong.tables.columns import holds_dates, read_as, read_column
from lifelong.tables.dates import are_serials
from lifelong.tables.kinds import kind_of, values_of
from lifelong.tables.numbers import read_numbers
from lifelong.tables.sheet import Sheet
from lifelong.tables.spelling import words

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


def read_time(sheet: Sheet, name: str, dated: bool | None = None) -> Times:
    """Dates, or else periods. `dated` says which, where earlier rows have shown it."""
    if dated is None:
        dated = _is_dated(sheet, name)
    column = read_as(sheet, name, "date") if dated else _read_periods(sheet, name)
    return Times(column, values_of(column))


def is_named_as_time(name: str) -> bool:
    return bool(TIME_NAMES.fullmatch(words(name)))


def _is_dated(sheet: Sheet, name: str) -> bool:
    column = read_column(sheet, name)
    if (kind := kind_of(column)) == "number":
        return _stand_for_dates(sheet, column)
    if kind != "label" or holds_dates(sheet, name, share=0):
        return kind != "duration"
    stems = column.cat.categories.str.replace(r"[-+\d.,]+$", "", regex=True).str.lower().str.strip()
    periods = _read_periods(sheet, name)
    if stems.nunique() > 1 or periods.isna().all():
        raise sheet.error(
            np.argmax(sheet.text(name) != ""),
            name,
            "is not a time that can be put in order. Use numbers, or dates with a year, such as "
            "2024-01-31, 31/01/2024, Jan 2024, 2024-Q1 or 2024-W05.",
        )
    return _stand_for_dates(sheet, periods)


def _stand_for_dates(sheet: Sheet, numbers: pd.Series) -> bool:
    """Whole years stay numbers, and so do a spreadsheet's serial days unless named as dates."""
    known = numbers.dropna().to_numpy()
    are_years = (known % 1 == 0).all() and (known < 10_000).all()
    may_count = are_serials(known).any() and not re.search(DATE_WORDS, numbers.name.lower())
    if are_years or may_count:
        return False
    return bool(read_as(sheet, numbers.name, "date").count() == len(known))


def _read_periods(sheet: Sheet, name: str) -> pd.Series:
    """A period is a time that is a number, alone or after a word, as in "week 12"."""
    if kind_of(sheet.cells[name]) == "duration":
        return sheet.column(name, values_of(sheet.cells[name]))
    values = read_numbers(sheet, name)
    if np.isnan(values).any():
        codes, spellings = sheet.distinct(name)
        numbered = spellings.where(spellings.str.fullmatch(r"\D+\d+"))
        counts = numbered.str.replace(r"^\D+", "", regex=True).astype(float).to_numpy()
        values = np.where(np.isnan(values), counts[codes], values)
    return sheet.column(name, values)
