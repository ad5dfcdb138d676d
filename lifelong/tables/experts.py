"""Which columns of a table of losses or forecasts are experts, and which only label its rows."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from lifelong.arrays import Floats
from lifelong.errors import LifelongError, listed
from lifelong.tables.cells.numbers import SAMPLE
from lifelong.tables.columns import read_as, read_column, refuse_amounts, refuse_slips
from lifelong.tables.counters import counters_among_losses, repeats_evenly
from lifelong.tables.identifiers import INDEX_NAME, are_whole, names_rows
from lifelong.tables.kinds import kind_of
from lifelong.tables.margins import is_margin_column
from lifelong.tables.sheet import Sheet, quoted
from lifelong.tables.spelling import folded

NAMES_EXPERTS = re.compile(
    r"(model|method|expert|algorithm|forecaster|representation|variable)s?([ _]?(name|id))?"
)
NEVER_EXPERT = re.compile(f"{INDEX_NAME.pattern}|task|round|t")
MEANT_AS_NUMBER = re.compile(r"[-+]?(\d+|\d*[.,]\d+ ?[^\d.,].*|(?i:inf(inity)?))")
MOST_MARGINS = 2  # columns side by side, such as a total and a mean


def listed_experts(sheet: Sheet, names: Sequence[str], columns: Sequence[str]) -> list[pd.Series]:
    """The `columns` that the user lists, out of those with these `names`."""
    chosen = [sheet.find(name, "columns") for name in columns]
    if not chosen or len(set(chosen) & set(names)) < len(chosen):
        raise LifelongError(
            f"{sheet.source}: `columns` must name each expert once, out of {quoted(names)}."
        )
    if unused := sorted(set(names) - set(chosen), key=names.index):
        sheet.notes.append(f"Left out, since `columns` does not list them: {quoted(unused)}.")
    return without_slips(sheet, [read_as(sheet, name, "number") for name in chosen])


def find_experts(sheet: Sheet) -> list[pd.Series]:
    """The columns of losses: the numbers, less any that label the rows or sum up the others."""
    numbers = columns_of_numbers(sheet, read_columns(sheet, sheet.names))
    counters = counters_among_losses(sheet, numbers)
    _note_labels(sheet, counters)
    left_out = {column.name for column in counters}
    experts = _without_margins(sheet, [column for column in numbers if column.name not in left_out])
    return without_slips(sheet, experts)


def without_slips(sheet: Sheet, experts: list[pd.Series]) -> list[pd.Series]:
    """The same columns, once it is sure that no mistyped number passes for an absent expert."""
    for column in experts:
        refuse_slips(sheet, column)
    return experts


def read_columns(sheet: Sheet, names: Sequence[str]) -> list[pd.Series]:
    """The columns with these `names`, less those that are empty or hold lists."""
    columns = []
    for name in names:
        if sheet.is_nested(name):
            sheet.notes.append(f"The column {name!r} holds lists or records, and is left out.")
        elif (column := read_column(sheet, name)).isna().all():
            sheet.notes.append(f"The column {name!r} is empty, and is left out.")
        else:
            columns.append(column)
    return columns


def columns_of_numbers(sheet: Sheet, columns: Sequence[pd.Series]) -> list[pd.Series]:
    """Those that could be experts. The others label the rows, and a note says so."""
    numbers, labels = [], []
    for column in columns:
        if _is_mistyped_numbers(column):
            numbers.append(read_as(sheet, column.name, "number"))
        elif kind_of(column) != "number" or (_is_named_label(column) and len(columns) > 1):
            refuse_amounts(sheet, column)
            labels.append(column)
        else:
            numbers.append(column)
    refuse_long_form(sheet, labels, numbers)
    _note_labels(sheet, labels)
    if not numbers:
        raise LifelongError(" ".join([f"{sheet.source} has no expert's column.", *sheet.notes]))
    return numbers


def _note_labels(sheet: Sheet, columns: Sequence[pd.Series]) -> None:
    for column in columns:
        note = f"The column {quoted([column.name])} labels the rows, and is left out."
        if kind_of(column) == "number":
            note += " If it is an expert, list the experts under `columns`."
        sheet.notes.append(note)


def expert_matrix(
    sheet: Sheet,
    experts: Sequence[pd.Series],
    if_absent: str | None,
    allow_empty_rows: bool = False,
) -> Floats:
    """The values as (row, expert), in which NaN is an absent expert.

    `if_absent` is the advice with which a missing value is refused, or None to allow it.
    """
    for column in experts:
        if if_absent and column.isna().any():
            raise sheet.error(column.isna().argmax(), column.name, f"is not a number. {if_absent}")
    matrix = np.column_stack([column.values for column in experts])
    if not allow_empty_rows and (empty := np.isnan(matrix).all(axis=1)).any():
        problem = "is not a number, and no other expert has one there. Mend the row, or remove it."
        raise sheet.error(empty.argmax(), experts[0].name, problem)
    sheet.notes.append(f"The experts are the columns {quoted(c.name for c in experts)}.")
    if absent := [f"{c.name!r} in {c.isna().sum():,}" for c in experts if c.isna().any()]:
        sheet.notes.append(f"Experts are absent in some rows: {listed(absent, most=5)}.")
    return matrix


def _is_mistyped_numbers(column: pd.Series) -> bool:
    """Whether the labels are mostly figures, as 0/1 losses with a slip or "0.5 ± 0.1" are."""
    labels = column.cat.categories[:SAMPLE] if kind_of(column) == "label" else []
    return 2 * sum(bool(MEANT_AS_NUMBER.fullmatch(label)) for label in labels) > len(labels)


def _is_named_label(column: pd.Series) -> bool:
    """An expert may be called "week" too, but its losses are neither whole nor in order."""
    if not names_rows(column.name):
        return False
    is_in_order = bool((np.diff(column.values) >= 0).all())
    return (
        is_in_order or are_whole(column.values) or bool(NEVER_EXPERT.fullmatch(folded(column.name)))
    )


def refuse_long_form(sheet: Sheet, labels: list[pd.Series], numeric: list[pd.Series]) -> None:
    """Stop if the experts' names run down one of the columns of `labels`."""
    for column in labels:
        repeats = 1 < column.nunique() <= len(sheet) / 2
        if repeats and NAMES_EXPERTS.fullmatch(folded(column.name)):
            raise _long_form(sheet, column)
    repeated = [
        column
        for column in labels
        if kind_of(column) == "label" and 1 < column.nunique() <= len(sheet) / 2
    ]
    if repeated and sum(not repeats_evenly(column.values) for column in numeric) == 1:
        raise _long_form(sheet, min(repeated, key=pd.Series.nunique))


def _long_form(sheet: Sheet, column: pd.Series) -> LifelongError:
    return LifelongError(
        f"{sheet.source} seems to be in long form, with the experts' names down the column "
        f"{column.name!r}. Pivot it to wide form, with a column for each expert. If it is wide "
        "already, list the experts under `columns`."
    )


def _without_margins(sheet: Sheet, experts: list[pd.Series]) -> list[pd.Series]:
    """A sum or a mean of losses is no one's loss."""
    counts = range(min(MOST_MARGINS, len(experts) - 2), 0, -1)
    at_right = [(experts[-count:], experts[:-count]) for count in counts]
    at_left = [(experts[:count], experts[count:]) for count in counts]
    for margins, others in at_right + at_left:
        matrix = np.column_stack([column.values[:SAMPLE] for column in others])
        if all(is_margin_column(c.name, c.values[:SAMPLE], matrix) for c in margins):
            sheet.notes.append(
                f"Left out, since it sums up the other columns: {quoted(c.name for c in margins)}. "
                "To use it, list the experts under `columns`."
            )
            return others
    return experts
