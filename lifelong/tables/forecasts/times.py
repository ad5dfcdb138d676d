"""Which column says when each row of a table of forecasts happens, and what it says."""

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from lifelong.arrays import Bools, Floats, Ints
from lifelong.errors import LifelongError
from lifelong.tables.cells.dates import looks_like_date
from lifelong.tables.cells.numbers import SAMPLE, read_numbers
from lifelong.tables.cells.periods import period_in_name, with_joined_time
from lifelong.tables.cells.times import (
    LATEST_CHANGE,
    is_named_as_time,
    read_time,
    with_repeated_hour,
)
from lifelong.tables.forecasts.series import groups_of
from lifelong.tables.identifiers import are_whole
from lifelong.tables.kinds import kind_of
from lifelong.tables.sheet import Sheet, quoted
from lifelong.tables.spelling import joined_name, words

CUTOFF_NAMES = re.compile(
    r"(cut ?off|(forecast )?origin|as ?of|issued?|made|vintage)"
    r"( (date|time|at|on|year|quarter|month|week|day|period))?"
    r"|(forecast|reference|ref|run|init) (date|time|made)( (at|on))?"
)
TIME_WORDS = re.compile(r"(date|time|year|quarter|month|week|day|hour|period|step)\b|\bwk\b")
WEEK_NAMES = re.compile(r"(epi|mmwr|iso|year) ?week")
FIRST_ROWS = 10  # these show whether a column holds dates


class TimeColumn(NamedTuple):
    name: str
    order: Floats
    labels: np.ndarray  # as the user wrote them
    dated: bool


def is_named_as_cutoff(name: str) -> bool:
    return bool(CUTOFF_NAMES.fullmatch(words(name)))


def find_time_columns(sheet: Sheet, names: list[str]) -> list[str]:
    """Which of these columns orders the rows: one, a year and a part of it, or else none.

    It is used unasked, since a file with its newest row first would show the future. Dates are
    times under any name. Numbers that only count may be times or not, so the user is asked.
    """
    names = [name for name in names if not sheet.is_nested(name)]
    found = _with_dates(sheet, names)
    doubtful: list[str] = []
    if all(map(is_named_as_cutoff, found)):
        periods, doubtful = _periods(sheet, [name for name in names if name not in found])
        found = periods or found
    found = [name for name in found if not is_named_as_cutoff(name)] or found
    found = [name for name in found if is_named_as_time(name)] or found
    if len(found) == 1:
        return found
    years = [name for name in found if words(name) == "year"]
    parts = [name for name in found if period_in_name(name)]
    days = [name for name in found if words(name) == "day"]
    if len(years) == len(parts) == 1 and len(found) == 2 + len(days):
        has_its_year = re.match(r"\d{4}", sheet.cell(0, parts[0]))  # as 202401 has
        return parts if has_its_year else years + parts + days
    if found or doubtful:
        raise LifelongError(
            f"{sheet.source} may have its times in {quoted(found or doubtful)}. Name the column "
            "that holds the time being forecast as `time_column` or, if none does, list them "
            "under `ignore_columns`."
        )
    return []


def with_time_column(sheet: Sheet, names: list[str]) -> tuple[Sheet, str]:
    """The sheet with one column that holds the time which these state, and that column's name."""
    return with_joined_time(sheet, names) if len(names) > 1 else sheet, joined_name(names)


def _with_dates(sheet: Sheet, names: list[str]) -> list[str]:
    rows = range(min(len(sheet), FIRST_ROWS))
    cells = pd.Series([sheet.cell(row, name) for name in names for row in rows], dtype=str)
    shares = looks_like_date(cells).to_numpy().reshape(-1, len(rows)).mean(axis=1)
    return [
        name
        for name, share in zip(names, shares, strict=True)
        if share > 0.5 or kind_of(sheet.cells[name]) == "date"
    ]


def _periods(sheet: Sheet, names: list[str]) -> tuple[list[str], list[str]]:
    """The columns of numbered periods, and those that count in another order than the rows."""
    head, periods, counters = sheet.rows(slice(SAMPLE)), [], []
    for name in names:
        values = read_numbers(head, name)
        if is_text := np.isnan(values).all():
            digits = head.text(name).str.replace(r"\D", "", regex=True)
            values = pd.to_numeric(digits, errors="coerce").to_numpy(float, na_value=np.nan)
        values = values[~np.isnan(values)]
        steps = np.diff(values)
        is_sorted = bool((steps >= 0).all() or (steps <= 0).all())
        if is_named_as_time(name) or WEEK_NAMES.fullmatch(words(name)):
            if (is_sorted or are_whole(values)) and (head.text(name) != "").any():
                periods.append(name)
        elif _count(values) and not is_named_as_cutoff(name):
            if TIME_WORDS.search(words(name)):
                periods.append(name)
            elif not is_text and not (steps > 0).all():
                counters.append(name)
    return periods, counters


def _count(values: Floats) -> bool:
    """Whether these are whole numbers that mostly move by one and the same step."""
    moves = np.diff(values)
    moves = moves[moves != 0]
    if len(moves) < 4 or not are_whole(values):
        return False
    return bool(np.unique(moves, return_counts=True)[1].max() >= 0.75 * len(moves))


def read_times(sheet: Sheet, name: str | None) -> TimeColumn:
    """With no column, the rows' numbers are the times."""
    if name is None:
        numbers = np.arange(1, len(sheet) + 1)
        return TimeColumn("time", numbers.astype(float), numbers.astype(str), dated=False)
    time = read_time(sheet, name)
    refuse_missing(sheet, name, np.isnan(time.order))
    return TimeColumn(name, time.order, labels(sheet, name), time.dated)


def read_with_cutoffs(sheet: Sheet, time_name: str, name: str) -> tuple[TimeColumn, Floats]:
    """The times and the cutoffs, read as one column so that 01/02 means one day in both."""
    cells = pd.concat([sheet.text(time_name), sheet.text(name)]).to_frame(time_name)
    both = read_time(replace(sheet, cells=cells, typed=False), time_name)
    times, cutoffs = np.split(np.array(both.order), 2)
    refuse_missing(sheet, time_name, np.isnan(times))
    if both.dated and np.isnan(cutoffs).all():  # They may be figures, such as 20240131.
        cutoffs = np.array(read_time(sheet, name, dated=True).order)
    return TimeColumn(time_name, times, labels(sheet, time_name), both.dated), cutoffs


def through_clock_changes(
    time: TimeColumn, series: Ints, leads: Floats, observed: Floats
) -> tuple[TimeColumn, Floats]:
    """The times, with the two passes of the hour that autumn repeats put in order, and that hour.

    `leads` has each row's cutoff or horizon. Rows of one series and time belong to different
    passes if they have the same lead, or different observations.
    """
    hours = np.floor(24 * time.order + 1e-6)
    rows = np.flatnonzero(hours % 24 <= LATEST_CHANGE)
    if not (time.dated and len(rows) and np.ptp(hours % 24)):
        return time, np.empty(0)
    night = pd.DataFrame(
        {"series": series, "time": time.order, "lead": leads, "observed": observed}
    ).iloc[rows]
    night = night.assign(is_cutoff=night.lead >= night.time).fillna(np.inf)
    first = night.groupby(["series", "time"]).transform("first")
    is_other_pass = (
        night.duplicated(["series", "time", "lead"])
        | (night.observed != first.observed)
        | (night.is_cutoff != first.is_cutoff)
    )
    passes = night.groupby([night.series, night.time, is_other_pass], sort=False).ngroup()
    once = night[~passes.duplicated()]
    order = time.order.copy()
    order[rows] = with_repeated_hour(once.time.to_numpy(), once.series.to_numpy())[passes]
    return time._replace(order=order), np.unique(hours[order != time.order])


def cutoffs_through_clock_changes(
    cutoffs: Floats, repeated_hours: Floats, times: Floats, series: Ints
) -> Floats:
    """A cutoff in a repeated hour is in its first pass, unless it recurs for a series and time."""
    if not len(repeated_hours):
        return cutoffs
    hours, known = np.floor(24 * cutoffs + 1e-6), ~np.isnan(cutoffs)
    by_file = cutoffs.copy()
    by_file[known] = with_repeated_hour(cutoffs[known], groups_of(series, times)[known])
    is_first = (by_file == cutoffs) & np.isin(hours, repeated_hours)
    return np.where(is_first, (hours + 24 * cutoffs) / 48, by_file)


def labels(sheet: Sheet, name: str) -> np.ndarray:
    """Each row's cell, as the user wrote it."""
    codes, spellings = sheet.distinct(name)
    return spellings.to_numpy(object)[codes]


def refuse_missing(sheet: Sheet, name: str, missing: Bools, what: str = "a time") -> None:
    if missing.any():
        raise sheet.error(missing.argmax(), name, f"is not {what}. Mend the row, or remove it.")
