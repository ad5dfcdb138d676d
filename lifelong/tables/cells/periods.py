"""Months, weeks and quarters that are written as a year and a number, in one cell or in several."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lifelong.tables.cells.dates import YEAR
from lifelong.tables.cells.numbers import SAMPLE
from lifelong.tables.sheet import Sheet, rewritten
from lifelong.tables.spelling import joined_name, words

NUMBERED_IN_YEAR = rf"^({YEAR})([.,]?)(\d{{1,2}})$"
MOST_IN_YEAR = {"Q": 4, "M": 12, "W": 53}
NAMES = {"W": r"week|\b(wk|kw|woche)\b", "Q": r"quart|\b(qtr|q)\b", "M": r"month|\b(mo|mon|mnth)\b"}
IN_DATE = {"Q": "q", "M": "", "W": "w"}  # what precedes the number, as in 2024-w5


def find_layout(sheet: Sheet, name: str) -> str:
    """How a column numbers the periods of each year, such as "YYYY.MM", or "" if it does not.

    A spreadsheet or a data frame drops the zero of 2024.10, so under "MM" 2024.1 is October.
    Under "M" it is January.
    """
    if not sheet.text_where(name, slice(SAMPLE)).str.fullmatch(NUMBERED_IN_YEAR).any():
        return ""
    cells = sheet.distinct(name)[1]
    parts = cells[cells.str.match(r"\d")].str.extract(NUMBERED_IN_YEAR)
    if parts[0].hasnans:
        return ""
    figures, has_point = parts[2], (parts[1] != "").any()
    is_padded = figures.str.startswith("0").any() or not figures.isin([*"23456789"]).any()
    numbers = np.unique((figures.str.ljust(2, "0") if is_padded else figures).astype(int))
    period = period_in_name(name)
    if not period or numbers[-1] > MOST_IN_YEAR[period]:
        if len(numbers) < 3 or (np.median(np.diff(numbers)) > 1 and numbers[-1] > 12):
            return ""
        is_quarters = not is_padded and numbers[-1] == MOST_IN_YEAR["Q"]
        period = "W" if np.count_nonzero(numbers > 12) > 1 else "Q" if is_quarters else "M"
    is_decimal_year = has_point and numbers[0] == 0
    is_count = not has_point and (figures.str.len() == 1).any() and period_in_name(name) != "Q"
    if is_decimal_year or is_count or numbers[-1] > MOST_IN_YEAR[period]:
        return ""
    if has_point and not is_padded and {9, 11} <= {*numbers} and 10 not in numbers:
        problem = "may be the first or the tenth period of its year. Write 2024-01 and 2024-10."
        raise sheet.error(np.argmax(sheet.text(name).str.fullmatch(r"\d+[.,]1")), name, problem)
    return f"YYYY{'.' if has_point else ''}{period * 2 if is_padded else period}"


def spelt_as_dates(sheet: Sheet, name: str, layout: str) -> Sheet:
    """The column alone, with each numbered period spelt as the reader of dates knows it."""
    codes, cells = sheet.distinct(name)
    if layout[-1] == layout[-2]:
        cells = rewritten(cells, rf"^({YEAR}[.,]\d)$", r"\10")  # the group, then a zero
    dates = rewritten(cells, NUMBERED_IN_YEAR, rf"\1-{IN_DATE[layout[-1]]}\3").str.replace(
        "q0", "q"
    )
    return replace(sheet, cells=dates.take(codes).set_axis(sheet.cells.index).to_frame(name))


def with_joined_time(sheet: Sheet, columns: Sequence[str]) -> Sheet:
    """The sheet with a further column of dates, from a year, a part of it, and perhaps a day.

    That part is a month, unless its column is named as a week or a quarter.
    """
    year, part, *day = (sheet.text(name) for name in sheet.find_all(columns, "time_column"))
    period = period_in_name(columns[1]) or "M"
    number = rewritten(part.str.lower(), r"^(?:[mqw]|week) ?(\d+)$|^(\d+)\.0$", r"\1\2")
    dates = year.str.removesuffix(".0") + f"-{IN_DATE[period]}" + number
    for cells in day:
        dates += "-" + cells.str.removesuffix(".0")
    name = joined_name(columns)
    return replace(sheet, cells=sheet.cells.assign(**{name: dates}), joined={name: list(columns)})


def period_in_name(name: str) -> str:
    return next((period for period, said in NAMES.items() if re.search(said, words(name))), "")
