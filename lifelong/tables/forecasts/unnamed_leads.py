"""Columns that say how far ahead the rows were forecast, though the config does not name them.

To overlook one is to learn from observations that were not yet known. So such a column is used
where the table leaves no doubt, and otherwise the user is asked about it.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

import numpy as np
import pandas as pd

from lifelong.arrays import Floats, Ints
from lifelong.errors import LifelongError
from lifelong.tables.cells.amounts import read_amounts
from lifelong.tables.cells.times import read_time
from lifelong.tables.forecasts.leads import read_horizons
from lifelong.tables.forecasts.series import agree, are_unique, groups_of
from lifelong.tables.forecasts.steps import distinct, usual_step
from lifelong.tables.forecasts.times import TimeColumn, is_named_as_cutoff
from lifelong.tables.identifiers import INDEX_NAME, are_whole
from lifelong.tables.kinds import kind_of
from lifelong.tables.sheet import Sheet, quoted
from lifelong.tables.spelling import folded, words

HORIZON_NAMES = re.compile(r"f?h|(.* )?(horizons?|ahead)( .*)?")
LEAD_NAMES = re.compile(
    rf"{HORIZON_NAMES.pattern}|(.* )?(lead(time)?|steps?|lag|offset)( .*)?"
    r"|(hours|days|weeks|months) (out|before|prior)"
)
CALENDAR_WORDS = re.compile(r"(hour|day|week|month|quarter|year|season|period|dow)\b")
LONGEST_UNNAMED = 60  # steps; a larger constant under another name is not taken for a horizon
ROWS_FOR_ERRORS = 5000  # enough to tell whether errors grow with a column

QUESTIONS = {
    "cutoff_column": "may say when each row was forecast. If so, name it as `cutoff_column`",
    "horizon_column": (
        "may say how far ahead each row was forecast. If so, name it as `horizon_column`; it then "
        "counts the table's times, unless its name has a unit, as `horizon_days` does"
    ),
    "time_column": (
        "may hold the time being forecast. If so, name it as `time_column`, and the earlier time "
        "as `cutoff_column`"
    ),
}


class Support(Enum):
    """How well the table supports a role for a column."""

    NONE = auto()
    POSSIBLE = auto()
    CERTAIN = auto()


def is_named_as_lead(name: str) -> bool:
    return bool(LEAD_NAMES.fullmatch(words(name)))


def find_lead(
    sheet: Sheet,
    columns: Sequence[pd.Series],
    time: TimeColumn,
    series: Ints,
    observed: Floats,
    listed_experts: list[str],
) -> dict[str, str]:
    """The column that states the lead, if any, under the key that would name it in a config."""
    numbers = [column.to_numpy() for column in columns if kind_of(column) == "number"]
    rows = _Rows(sheet, time, series, observed, listed_experts, numbers)
    support = {(key, c.name): found for c in columns for key, found in rows.roles_of(c).items()}
    for key in ("cutoff_column", "horizon_column"):
        certain = [
            name
            for (role, name), found in support.items()
            if (role, found) == (key, Support.CERTAIN)
        ]
        if len(certain) == 1:
            sheet.notes.append(
                f"The column {quoted(certain)} is taken as the `{key}`: a forecast uses only what "
                "had been observed when it was made."
            )
            return {key: certain[0]}
    if doubts := [
        f"The column {quoted([name])} {QUESTIONS[key]}."
        for (key, name), found in support.items()
        if found != Support.NONE
    ]:
        raise LifelongError(
            f"{sheet.source} leaves open what was known when a forecast was made. "
            f"{' '.join(doubts)} If not, list it under `ignore_columns` or, if it is an expert, "
            "under `columns`."
        )
    return {}


@dataclass
class _Rows:
    """What is known of a table's rows, against which each further column is tried."""

    sheet: Sheet
    time: TimeColumn
    series: Ints
    observed: Floats
    listed_experts: list[str]
    numbers: list[Floats]
    """The further columns of numbers, which stand for the experts if none is listed."""

    def roles_of(self, column: pd.Series) -> dict[str, Support]:
        if kind_of(column) != "date" and INDEX_NAME.fullmatch(folded(column.name)):
            return {}
        as_time = self._as_another_time(column)
        return as_time or {"horizon_column": self._as_horizon(column)}

    def _as_another_time(self, column: pd.Series) -> dict[str, Support]:
        """A cutoff is before the row's time. If it is after, the two may have changed places."""
        is_named, is_date = is_named_as_cutoff(column.name), kind_of(column) == "date"
        values = self._read_as_times(column)
        if values is None or not (known := ~np.isnan(values)).any():
            is_possible = is_named and self._may_number_times(column)
            return {"cutoff_column": Support.POSSIBLE} if is_possible else {}
        others, times = values[known], self.time.order[known]
        lead = times - others
        moves_with_time = 2 * lead.std() < times.std()
        if (lead >= 0).mean() < 0.6:
            passed = self._times_up_to(others) - self._times_up_to(times)
            matters = (is_named and is_date) or (moves_with_time and np.median(passed) > 1)
            return {"time_column": Support.POSSIBLE} if matters and is_date else {}
        is_near = lead.min() <= max(np.ptp(self._times), 12 * usual_step(self._times))
        if is_named and (is_date or is_near):
            return {"cutoff_column": Support.CERTAIN}
        if not (is_date or moves_with_time) or not is_near:
            return {}
        if self._tells_forecasts_apart(values):
            return {"cutoff_column": Support.CERTAIN if is_date else Support.POSSIBLE}
        # Whether a cutoff just before the row's time is heeded or not, the same is known.
        matters = (np.searchsorted(self._times, times) > self._times_up_to(others)).any()
        return {"cutoff_column": Support.POSSIBLE} if matters else {}

    def _may_number_times(self, column: pd.Series) -> bool:
        """The `origin` of a flight has no figures, and a forecast follows the observations."""
        if kind_of(column) == "number":
            values = column.to_numpy()
            return are_whole(values[~np.isnan(values)]) and not self._follows_observations(values)
        return bool(self.sheet.distinct(column.name)[1].str.contains(r"\d").mean() >= 0.5)

    def _read_as_times(self, column: pd.Series) -> Floats | None:
        """The column on the scale of the rows' times, if it could be on it."""
        kind, dated = kind_of(column), self.time.dated
        if kind == "number":
            values = column.dropna().to_numpy()
            could_be = are_whole(values) or is_named_as_cutoff(column.name)
            if dated:  # Dates in figures have at least five.
                could_be &= values.min() > 9999 and column.nunique() <= 2 * len(self._times)
        else:
            could_be = kind == ("date" if dated else "label")
        return read_time(self.sheet, column.name, dated=dated).order if could_be else None

    def _as_horizon(self, column: pd.Series) -> Support:
        """Horizons are whole numbers that have a pattern, or with which the errors grow."""
        name, kind = words(column.name), kind_of(column)
        is_named = is_named_as_lead(column.name)
        has_unit = is_named and CALENDAR_WORDS.search(name.removesuffix("s"))  # as `lead_hours`
        if kind == "number" and (
            are_whole(column.dropna().to_numpy())
            or (has_unit and 2 * column.nunique() < len(column))
        ):
            counts = column.to_numpy()
        elif kind == "duration" or (kind == "label" and is_named):
            counts = read_horizons(self.sheet, column.name)[0]
        else:
            return Support.NONE
        if np.isnan(counts).all() or (not is_named and np.nanmin(counts) < -1):
            return Support.NONE
        is_constant = np.nanmin(counts) == np.nanmax(counts)
        if not is_constant and self._follows_observations(counts):
            return Support.NONE
        tells_apart, cycles = self._tells_forecasts_apart(counts), self._counts_up(counts)
        has_pattern = is_constant or tells_apart or cycles
        if "horizon" in name or (has_pattern and HORIZON_NAMES.fullmatch(name)):
            is_clear = has_pattern or np.nanmax(counts) <= LONGEST_UNNAMED
            if is_clear and not self._may_be_in_other_units(column.name, counts):
                return Support.CERTAIN
            return Support.POSSIBLE
        if np.nanmax(counts) <= 1 and not tells_apart and kind != "duration":
            return Support.NONE
        is_small = np.nanmax(counts) < min(len(self._times), LONGEST_UNNAMED + 1)
        may_be_expert = self._median / 2 < np.nanmedian(counts) < 2 * self._median
        is_possible = (
            tells_apart
            or kind == "duration"
            or (is_named and (has_pattern or not may_be_expert))
            or (is_constant and is_small and not may_be_expert)
            or (
                is_small
                and not CALENDAR_WORDS.search(name)
                and (cycles or (not is_constant and self._errors_grow_with(counts)))
            )
        )
        return Support.POSSIBLE if is_possible else Support.NONE

    def _may_be_in_other_units(self, name: str, counts: Floats) -> bool:
        """In a weekly table, 7, 14 and 21 are more likely days than weeks."""
        step = round(usual_step(self._times), 6)
        if not self.time.dated or read_horizons(self.sheet, name)[1]:
            return False
        known = counts[~np.isnan(counts)]
        lengths = [length for length in (step, 24 * step, 1440 * step) if length >= 5]
        return bool(known.any() and lengths and (known % round(lengths[0]) == 0).all())

    def _follows_observations(self, values: Floats) -> bool:
        """Whether the values are nearer to them than their median is, as a forecast's are."""
        errors = np.abs(values - self.observed)
        is_near = np.nansum(errors) < np.abs(self.observed - self._median)[~np.isnan(errors)].sum()
        is_few = len(pd.unique(values)) <= LONGEST_UNNAMED
        return bool(is_near and not (is_few and self._tells_forecasts_apart(values)))

    def _tells_forecasts_apart(self, values: Floats) -> bool:
        """Whether the values alone differ between rows that forecast the same observation."""
        return self._has_repeats and are_unique(groups_of(self._observations, values))

    def _counts_up(self, values: Floats) -> bool:
        """Whether the values count along each series and then start again, as in 1 2 3 1 2 3.

        The count may begin above 1, and it goes on where rows are missing.
        """
        rows = self._by_series[~np.isnan(values[self._by_series])]
        values, waits = values[rows], np.diff(self.time.order[rows])
        if not (waits > 0).any():
            return False
        moves, steps = np.diff(values), np.maximum((waits / np.median(waits[waits > 0])).round(), 1)
        restarts = (moves < 0) & (values[1:] < max(values.min(), 1) + steps)
        goes_on = (moves > 0) & (moves <= steps)
        return bool(restarts.any() and (goes_on | restarts).mean() > 0.9)

    def _errors_grow_with(self, values: Floats) -> bool:
        """Whether forecasts are worse where the values are larger, by three standard errors.

        A discount can do that too, but unlike a horizon it also moves the observations.
        """
        rows = pd.DataFrame({"value": values, "error": self._errors, "level": self.observed})
        rows = rows.set_index(self.series).iloc[self._by_series].dropna().head(ROWS_FOR_ERRORS)
        ranks = rows.groupby(level=0).rank(pct=True)
        related = (ranks - ranks.groupby(level=0).transform("mean")).corr()["value"]
        return bool(related["error"] > max(3 / np.sqrt(len(rows) + 1), 2 * abs(related["level"])))

    def _times_up_to(self, values: Floats) -> Ints:
        return np.searchsorted(self._times, values, "right")

    @cached_property
    def _times(self) -> Floats:
        return np.asarray(distinct(self.time.order))

    @cached_property
    def _median(self) -> float:
        return float(np.nanmedian(self.observed))

    @cached_property
    def _errors(self) -> Floats:
        """The error of each row's nearest forecast, but for a copy of the observation."""
        nearest = np.full(len(self.observed), np.nan)
        listed = [read_amounts(self.sheet, name) for name in self.listed_experts]
        for forecasts in listed or self.numbers:
            errors = np.abs(forecasts - self.observed)
            nearest = np.fmin(nearest, np.where(errors > 0, errors, np.nan))
        return nearest

    @cached_property
    def _by_series(self) -> Ints:
        return np.lexsort([self.time.order, self.series])

    @cached_property
    def _observations(self) -> Ints:
        """A code for each series and time."""
        return groups_of(self.series, self.time.order)

    @cached_property
    def _has_repeats(self) -> bool:
        """Whether some observations are forecast more than once."""
        return not are_unique(self._observations) and agree(self._observations, self.observed)
