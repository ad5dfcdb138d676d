"""Which column of grouped rows is their time, so that a study can be tested on the future."""

import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import pandas as pd

from lifelong.errors import LifelongError
from lifelong.propose.answers import Survey
from lifelong.propose.roles import INPUT_NAMES
from lifelong.tables.cells.date_order import MONTH
from lifelong.tables.cells.periods import period_in_name, with_joined_time
from lifelong.tables.cells.times import is_named_as_time, read_time
from lifelong.tables.identifiers import are_whole, are_years
from lifelong.tables.kinds import kind_of, values_of
from lifelong.tables.sheet import Sheet, quoted
from lifelong.tables.spelling import joined_name, words

STEP_WORDS = re.compile(r"\b(yr|age|wave|visit|session|round|step|trial|occasion)\b|week")
SHARE_IN_ORDER = 0.95  # of the steps from one row of a task to its next
SEASONS = {"day": 7, "month": 12, "quarter": 4}  # numbers up to these may start again and again


def choose_time(
    survey: Survey, columns: Sequence[pd.Series], task: pd.Series, target: pd.Series
) -> None:
    """Take the time that the table shows, and ask if it may have one that it does not show."""
    sheet, tasks = survey.sheet, values_of(task)
    times = [_Candidate(_as_time(sheet, column), tasks) for column in columns]
    times = [time for time in times if time.varies_within_tasks]
    dates = [time for time in times if kind_of(time.column) == "date"]
    years = [time for time in times if time.may_be_years]
    counts = [time for time in times if kind_of(time.column) == "number" and time not in years]
    for kind in (dates, years, counts):
        sure = [time.name for time in kind if time.is_surely_the_time]
        if len(sure := [name for name in sure if is_named_as_time(name)] or sure) == 1:
            finer = _parts_of_year(sheet, sure[0], times, tasks) if kind is years else []
            survey.settings["time_column"] = [*sure, *finer] if finer else sure[0]
            survey.remarks.append(
                f"Guessed that the time is in {quoted(sure + finer)}, so the study tests on the "
                "future. --time-column names another, and --no-time splits the rows at random."
            )
            return
        if sure:
            break
    doubtful = [time.name for time in dates + years]
    doubtful += [time.name for time in counts if time.may_count_time(values_of(target))]
    if doubtful:
        survey.questions.append(
            f"The table may have a time, in {quoted(doubtful)}. To train on the past and test on "
            "the future, name it with --time-column, once for each of its columns. To split the "
            "rows at random, give --no-time."
        )


class _Candidate:
    """A column, and what it shows of being the time of each task's rows."""

    def __init__(self, column: pd.Series, tasks: np.ndarray) -> None:
        self.column, self.name = column, column.name
        self.rows = pd.DataFrame({"task": tasks, "time": values_of(column)}).dropna()
        self.steps = self.rows.groupby("task").time.diff().dropna()
        self.varies_within_tasks = bool((self.steps != 0).any())

    @property
    def is_in_order(self) -> bool:
        """Whether each task's rows follow it, either way. A season starts again, and a time not."""
        moves = self.steps[self.steps != 0]
        if kind_of(self.column) == "date":
            return max((moves > 0).mean(), (moves < 0).mean()) >= SHARE_IN_ORDER
        return bool((moves > 0).all() or (moves < 0).all())

    @property
    def is_of_a_panel(self) -> bool:
        """Whether a task has each value once, and shares it with other tasks."""
        return not self.rows.duplicated().any() and 2 * self.rows.time.nunique() <= len(self.rows)

    @property
    def may_be_years(self) -> bool:
        is_suspect = _hints_at_time(self.name) or self.is_in_order or self.is_of_a_panel
        return are_years(self.column) and is_suspect

    @property
    def is_surely_the_time(self) -> bool:
        """Other dates may be birthdays, and other numbers doses."""
        is_named = is_named_as_time(self.name)
        if kind_of(self.column) == "date" or are_years(self.column):
            return is_named or self.is_in_order or self.is_of_a_panel
        if is_named:
            return self.is_in_order or self.is_of_a_panel
        return _hints_at_time(self.name) and self.is_in_order and not self.rows.duplicated().any()

    def may_count_time(self, target: np.ndarray) -> bool:
        """Whether these numbers may be a time, and a random split would then flatter a method."""
        if self.is_surely_the_time:
            return True
        if not are_whole(self.rows.time.to_numpy()) or INPUT_NAMES.fullmatch(words(self.name)):
            return False
        name = words(self.name)
        is_named = is_named_as_time(name) or STEP_WORDS.fullmatch(name)
        if is_named and name != "age" and not name.endswith("s"):  # which are mostly durations
            return bool(self.rows.time.max() > SEASONS.get(name, 0))
        return self.is_of_a_panel and self.steps.abs().eq(1).all() and self._drifts(target)

    def _drifts(self, target: np.ndarray) -> bool:
        """Whether a task's neighbouring targets are alike, by over three standard errors."""
        targets = pd.Series(target).groupby(self.rows.task)
        neighbours = (targets.diff() ** 2).mean() / 2
        return bool(neighbours < targets.var().mean() * (1 - 3 / np.sqrt(len(self.steps))))


def _hints_at_time(name: str) -> bool:
    return any(map(is_named_as_time, words(name).split())) or bool(STEP_WORDS.search(words(name)))


def _as_time(sheet: Sheet, column: pd.Series) -> pd.Series:
    """Numbers such as 20240131 or 2024.01 as dates, and labels such as "week 12" as numbers."""
    is_named = _hints_at_time(column.name)
    if kind_of(column) == "label" and is_named:
        with suppress(LifelongError):
            return read_time(sheet, column.name).column
    if kind_of(column) == "number" and not sheet.units.get(column.name) and column.min() >= 1800:
        is_shared = 2 * column.nunique() <= column.count()
        if is_named or (is_shared and (column.diff() > 0).mean() > 0.5):
            return read_time(sheet, column.name).column
    return column


def _parts_of_year(
    sheet: Sheet, year: str, others: Sequence[_Candidate], tasks: np.ndarray
) -> list[str]:
    """The columns of a month and a day, a week or a quarter that best tell a year's rows apart."""
    names = [other.name for other in others if other.name != year]
    parts = [name for name in names if period_in_name(name) or _holds_months(sheet, name)]
    days = [name for name in names if re.fullmatch("day( of month)?", words(name))]

    def count(columns: list[str]) -> int:
        return len(sheet.cells[columns].assign(_task=tasks).drop_duplicates())

    best = [year]
    for columns in [[year, part, *day] for part in parts for day in [[], *zip(days)]]:
        if count(columns) > count(best):
            joined = with_joined_time(sheet, columns)
            with suppress(LifelongError):
                if read_time(joined, joined_name(columns)).column.notna().mean() > 0.9:
                    best = columns
    return best[1:]


def _holds_months(sheet: Sheet, name: str) -> bool:
    """Whether the cells are the names of months, or count from 1 to 12 over and over."""
    cells = sheet.distinct(name)[1].str.lower()
    in_order = [str(month) for month in range(1, 13)]
    return bool(cells.str.fullmatch(MONTH).all()) or cells.tolist() == in_order
