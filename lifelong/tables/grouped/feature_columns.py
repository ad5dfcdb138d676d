"""Which columns of grouped rows are features, by one rule for files and for data frames."""

import math
from collections.abc import Sequence

import pandas as pd

from lifelong.seeding import generator
from lifelong.tables.cells.dates import looks_like_date
from lifelong.tables.cells.labels import read_categories
from lifelong.tables.cells.numbers import SAMPLE
from lifelong.tables.cells.times import Times
from lifelong.tables.columns import read_column, refuse_amounts
from lifelong.tables.identifiers import codes_groups, is_identifier
from lifelong.tables.kinds import kind_of
from lifelong.tables.limits import MAX_LABELS
from lifelong.tables.sheet import Sheet, quoted

IDENTIFIER = "looks like an identifier, and is left out. To use it, list it under `features`."
FREE_TEXT = (
    "looks like an identifier or free text, and is left out. To use it, list it under `features` "
    "or, if it holds sentences, make it the `text_column`."
)
FIGURES = "holds figures as text, and is used as labels. If they are numbers or dates, convert it."
GROUPING = "may be a grouping coded as numbers, and {}. If it is one, list it under `categorical`."


def read_features(
    sheet: Sheet,
    listed: Sequence[str] | None,
    categorical: Sequence[str],
    taken: Sequence[str | None],
    time: Times | None,
) -> pd.DataFrame:
    """The `listed` columns, or else every usable one that another role has not `taken`.

    A time that is a date is always among them, since it gives a trend and seasons.
    """
    categorical = [sheet.find(name, "categorical") for name in categorical]
    names = sheet.names if listed is None else [sheet.find(name, "features") for name in listed]
    if time and time.dated:
        names.append(time.column.name)
    columns = {}
    for name in dict.fromkeys(name for name in names if name not in taken):
        if name in categorical:
            columns[name] = read_categories(sheet, name)
        elif time and name == time.column.name:
            columns[name] = time.column
        elif (column := _read_feature(sheet, name, listed is not None)) is not None:
            columns[name] = column
    return pd.DataFrame(columns, index=sheet.cells.index, copy=False)


def what_is_wrong(column: pd.Series) -> str:
    """What to say of a cell that gave no value."""
    kind = kind_of(column)
    return "stands for a missing value" if kind == "label" else f"is not a {kind}"


def check_gaps(sheet: Sheet, features: pd.DataFrame, fill: bool) -> None:
    """Refuse a missing cell, or else say that it is filled."""
    for name, column in features.items():
        if not (gaps := column.isna().to_numpy()).any():
            continue
        if not fill:
            remedy = "Mend them, or fit the model with `bad_rows: fill`."
            sheet.refuse(gaps, name, what_is_wrong(column), remedy)
        found = sheet.text_where(name, gaps).drop_duplicates()
        spelt = f", written as {quoted(found[found != ''].head(5))}" if (found != "").any() else ""
        sheet.notes.append(
            f"The column {name!r} lacks a value in {gaps.sum():,} row(s){spelt}: "
            f"row {sheet.row_numbers(gaps)}. They get the mean of the training rows."
        )


def _read_feature(sheet: Sheet, name: str, is_listed: bool) -> pd.Series | None:
    """The column, unless it is of no use and not asked for. A note says what is amiss."""
    column, remark = None, ""
    if not is_listed and sheet.is_nested(name):
        remark = "holds lists or records, and is left out."
    elif not is_listed and _words_never_repeat(sheet, name):
        remark = FREE_TEXT
    else:
        column = read_column(sheet, name)
        refuse_amounts(sheet, column)
        if not is_listed and column.isna().all():
            column, remark = None, "is empty, and is left out."
        elif not is_listed and is_identifier(sheet, column):
            remark = FREE_TEXT if kind_of(column) == "label" else IDENTIFIER
            column, remark = (
                None,
                GROUPING.format("is left out") if codes_groups(column) else remark,
            )
        elif codes_groups(column):
            remark = GROUPING.format("is used as a quantity with one slope")
        elif sheet.typed and _spells_figures(sheet, column):
            remark = FIGURES
    if remark:
        sheet.notes.append(f"The column {quoted([name])} {remark}")
    return column


def _spells_figures(sheet: Sheet, column: pd.Series) -> bool:
    if kind_of(column) != "label" or sheet.cells[column.name].dtype == "category":
        return False
    return bool(column.cat.categories[:SAMPLE].str.fullmatch(r"[-+\d.,:/ ]*\d").mean() > 0.5)


def _words_never_repeat(sheet: Sheet, name: str) -> bool:
    """A sample can show that a column is of no use, which saves reading a million labels.

    If each label had two rows, a sample of this size would hold some fifty of them twice.
    """
    size = 10 * math.isqrt(len(sheet))
    if size <= MAX_LABELS or not sheet.holds_text(name):
        return False
    head = sheet.cells[name].head(SAMPLE).astype(str)
    if head.str.contains("[a-df-zA-DF-Z]").mean() < 0.9 or looks_like_date(head).any():
        return False
    return (
        sheet.cells[name].iloc[generator(0, name).choice(len(sheet), size, replace=False)].is_unique
    )
