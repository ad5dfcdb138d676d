"""Tables that hold their times in another way than in one column, and how to say so."""

import re
from collections.abc import Sequence

import pandas as pd

from lifelong.arrays import Ints
from lifelong.errors import LifelongError, listed
from lifelong.tables.cells.date_order import MONTH
from lifelong.tables.cells.dates import DATE, YEAR
from lifelong.tables.cells.numbers import read_numbers
from lifelong.tables.identifiers import are_whole, are_years
from lifelong.tables.kinds import kind_of
from lifelong.tables.sheet import Sheet
from lifelong.tables.spelling import folded

HEADS_A_TIME = re.compile(
    rf"(\D*[ _.]|[xy])?(?:{DATE}|{YEAR}(\d\d)?)|{MONTH}|q[1-4]|(day|week|month|year|wave)[ _.]?\d+"
)
FEWEST_TIMES = 3  # columns
DAYS_IN_LEAP_YEAR = 366


def refuse_wide_form(sheet: Sheet) -> None:
    """A table with a column for each month has no column that could be the target."""
    times = [name for name in sheet.names if HEADS_A_TIME.fullmatch(folded(name))]
    if len(times) >= max(FEWEST_TIMES, len(sheet.names) / 2):
        others = [name for name in sheet.names if name not in times]
        raise LifelongError(
            f"{sheet.source} is in wide form, with a column for each time: "
            f"{listed(map(repr, times), 3)}. Reshape it to long form, with one row for each task "
            "and time, and one column of targets. In pandas, that is "
            f"`table.melt({others}, var_name='time', value_name='y')`."
        )


def refuse_time_without_year(
    sheet: Sheet, time: pd.Series, task_of_row: Ints, labelled: Sequence[str]
) -> None:
    """Months or weeks that start again each year would put all Januaries first."""
    if (
        kind_of(time) != "number"
        or time.max() > DAYS_IN_LEAP_YEAR
        or not are_whole(time.to_numpy())
    ):
        return
    rows = pd.DataFrame({"task": task_of_row, "time": time.to_numpy()})
    if (count := len(rows.drop_duplicates())) == len(rows):
        return
    for name in sheet.names:
        if name in labelled or sheet.is_nested(name) or not re.match(YEAR, sheet.cell(0, name)):
            continue
        years = pd.Series(read_numbers(sheet, name))
        with_year = len(rows.assign(year=years).drop_duplicates())
        is_the_year = with_year == len(rows) or folded(name) == "year"
        if are_years(years) and with_year > count and is_the_year:
            raise LifelongError(
                f"{sheet.source}: the times in {time.name!r} recur in each of the years in "
                f"{name!r}, so they do not put the rows in order. List both, as in "
                f"`time_column: [{name}, {time.name}]`. If those years do not date the rows, list "
                "them under `categorical`."
            )
