"""Cells that gave no value. Only the user may say that one is missing, or that its row may go."""

import shlex
from collections.abc import Iterable, Sequence

import pandas as pd

from lifelong.errors import listed
from lifelong.propose.answers import Survey
from lifelong.tables.cells.missing import AMONG_NUMBERS, DASH
from lifelong.tables.kinds import kind_of
from lifelong.tables.sheet import Sheet, quoted
from lifelong.tables.task_labels import subtotal_rows

MOST_MARKS = 8  # that a question names


def ask_about_gaps(
    survey: Survey,
    essential: Sequence[pd.Series],
    features: Sequence[pd.Series],
    bad_rows: str | None,
) -> None:
    """The `essential` columns, of which the task's is the first, cannot be filled."""
    sheet = survey.sheet
    is_data = ~subtotal_rows(sheet, essential[0])
    columns = [column for column in [*essential, *features] if column.hasnans]
    gaps = {c.name: sheet.text_where(c.name, c.isna().to_numpy() & is_data) for c in columns}
    marks = [mark for cells in gaps.values() for mark in cells.unique() if mark]
    as_missing = _flags("--missing", [*(sheet.given.missing or []), *marks])
    for column in columns:
        cells, name = gaps[column.name], column.name
        is_essential = any(column is other for other in essential)
        unsettled = _unsettled(sheet, column, cells)
        dashes = unsettled[unsettled.str.fullmatch(DASH)]
        words = unsettled[~unsettled.str.fullmatch(AMONG_NUMBERS)]
        if len(dashes) and _may_be_zero(column, is_essential):
            drop = " --bad-rows drop" if is_essential and not bad_rows else ""
            survey.questions.append(
                f"{_found(name, dashes)} If that means zero, give `{_flags('--zero', dashes)}`. If "
                f"it means a missing value, give `{as_missing}{drop}`."
            )
        elif len(words) and bad_rows != "drop":
            survey.questions.append(
                f"{_found(name, words)} That is no {kind_of(column)}, and no known mark for a "
                f"missing value. Mend it or, if it does mean a missing value, give `{as_missing}`."
            )
        elif is_essential and len(cells) and not bad_rows:
            survey.questions.append(
                f"{name!r} lacks a value in {len(cells):,} of {len(sheet):,} rows (row "
                f"{_rows(cells)}), which cannot be learned from. Mend them, or give `--bad-rows "
                "fill` to leave them out and fill any missing features."
            )


def _unsettled(sheet: Sheet, column: pd.Series, cells: pd.Series) -> pd.Series:
    """Those of a column's unread cells that are not empty, and that the user has not explained."""
    marks = sheet.given.missing or []
    numbers = pd.Series(pd.to_numeric(marks, errors="coerce")).dropna()
    is_settled = cells.isin(["", *marks]) | pd.to_numeric(cells, errors="coerce").isin(numbers)
    return cells[~is_settled & (kind_of(column) != "label")]


def _may_be_zero(column: pd.Series, is_essential: bool) -> bool:
    """A column that spells out 0 has no other zero, and a feature far from 0 hardly has one."""
    if kind_of(column) != "number" or (column == 0).any():
        return False
    return is_essential or column.abs().min() <= column.max() - column.min()


def _found(name: str, cells: pd.Series) -> str:
    spellings = quoted(cells.unique()[:MOST_MARKS])
    return f"The column {name!r} has {spellings} in {len(cells):,} row(s): row {_rows(cells)}."


def _rows(cells: pd.Series) -> str:
    return listed(cells.index, most=10)


def _flags(flag: str, marks: Iterable[str]) -> str:
    return " ".join(
        f"{flag}={shlex.quote(mark)}" for mark in list(dict.fromkeys(marks))[:MOST_MARKS]
    )
