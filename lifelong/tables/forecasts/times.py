"""When each row of a table of forecasts happens, and when it was forecast."""

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from lifelong.arrays import Bools, Floats, Ints
from lifelong.errors import LifelongError
from lifelong.tables.cells.missing import missing_among_numbers
from lifelong.tables.cells.times import read_time, time_columns, with_repeated_hour
from lifelong.tables.file import ForecastFile
from lifelong.tables.sheet import Sheet, quoted
from lifelong.tables.spelling import words

CUTOFF_NAMES = re.compile(r"(cut ?off|(forecast )?origin|as ?of|issued?|made)( (date|time|at|on))?")


class TimeColumn(NamedTuple):
    name: str
    order: Floats
    labels: np.ndarray  # as the user wrote them
    dated: bool


def is_named_as_cutoff(name: str) -> bool:
    return bool(CUTOFF_NAMES.fullmatch(words(name)))


def find_time_column(file: ForecastFile, sheet: Sheet, taken: list[str]) -> str | None:
    """Dates are used unasked, since a file with its newest row first would show the future."""
    if file.time_column:
        return sheet.find(file.time_column, "time_column")
    names = [name for name in time_columns(sheet) if name not in taken]
    names = [name for name in names if not is_named_as_cutoff(name)]
    if len(names) > 1:
        raise LifelongError(
            f"{sheet.source} has dates in the columns {quoted(names)}. Name the one that orders "
            "the rows as `time_column`."
        )
    if not names and (file.series_column or file.cutoff_column):
        raise LifelongError(
            f"{sheet.source}: name the `time_column` too, out of {quoted(sheet.names)}."
        )
    return names[0] if names else None


def read_times(sheet: Sheet, name: str, series: Ints) -> TimeColumn:
    time = read_time(sheet, name)
    _refuse_missing(sheet, name, np.isnan(time.order))
    order = with_repeated_hour(time.order, series) if time.dated else time.order
    return TimeColumn(name, order, _labels(sheet, name), time.dated)


def read_with_cutoffs(
    sheet: Sheet, time_name: str, name: str, series: Ints, is_observed: Bools
) -> tuple[TimeColumn, TimeColumn]:
    """The times and the cutoffs. They are read as one column, so that 01/02 means one day in both.

    A row to come may have no cutoff, as in the output of statsforecast's `forecast`. It takes the
    time of the last observation before it: of its own series or, in a new series, of any.
    """
    cells = pd.concat([sheet.text(time_name), sheet.text(name)]).to_frame(time_name)
    both = read_time(replace(sheet, cells=cells, typed=False), time_name)
    times, cutoffs = np.split(np.array(both.order), 2)
    time_labels, labels = _labels(sheet, time_name), _labels(sheet, name)
    _refuse_missing(sheet, time_name, np.isnan(times))
    if (empty := np.isnan(cutoffs) & ~is_observed).any():
        empty[empty] = missing_among_numbers(sheet, sheet.text_where(name, empty))
        rows, last = _last_observed(times, series, empty, is_observed)
        cutoffs[rows], labels[rows] = times[last], time_labels[last]
        sheet.notes.append(
            f"{len(rows):,} row(s) have neither an observation nor a cutoff, so the time of the "
            "last observation before each is taken as its cutoff."
        )
    _refuse_missing(sheet, name, np.isnan(cutoffs))
    for row in np.flatnonzero(cutoffs >= times)[:1]:
        raise sheet.error(
            row,
            name,
            f"is not before the row's time, {time_labels[row]}. A cutoff is the time of the last "
            "observation that was known when the row was forecast.",
        )
    return (
        TimeColumn(time_name, times, time_labels, both.dated),
        TimeColumn(name, cutoffs, labels, both.dated),
    )


def _last_observed(times: Floats, series: Ints, asked: Bools, known: Bools) -> tuple[Ints, Ints]:
    """Those of the `asked` rows that have a `known` row before them, and the last such row."""
    rows = pd.DataFrame({"time": times, "series": series, "row": np.arange(len(times))})
    left, right = (rows[mask].sort_values("time") for mask in (asked, known))
    own, anyones = (
        pd.merge_asof(left, right, on="time", by=by, allow_exact_matches=False).row_y
        for by in ("series", None)
    )
    last = own.fillna(anyones).dropna()
    return left.row.to_numpy()[last.index], last.to_numpy(int)


def _labels(sheet: Sheet, name: str) -> np.ndarray:
    codes, spellings = sheet.distinct(name)
    return spellings.to_numpy(object)[codes]


def _refuse_missing(sheet: Sheet, name: str, missing: Bools) -> None:
    if missing.any():
        raise sheet.error(missing.argmax(), name, "is not a time. Mend the row, or remove it.")
