"""Which columns of grouped rows are features, by one rule for files and for data frames."""

import math
from collections.abc import Sequence

import pandas as pd

from lifelong.arrays import Floats, Ints
from lifelong.seeding import generator
from lifelong.tables.cells.amounts import SIDES, bounds, mostly_amounts
from lifelong.tables.cells.dates import looks_like_date
from lifelong.tables.cells.labels import read_categories
from lifelong.tables.cells.missing import AMONG_NUMBERS, with_reading_as_zero
from lifelong.tables.cells.numbers import SAMPLE
from lifelong.tables.cells.times import Times
from lifelong.tables.columns import read_column, refuse_amounts
from lifelong.tables.grouped.numbered_labels import numbered_labels
from lifelong.tables.identifiers import is_identifier, is_numbered_grouping
from lifelong.tables.kinds import kind_of
from lifelong.tables.limits import MAX_LABELS
from lifelong.tables.sheet import Sheet, quoted

IDENTIFIER = "looks like an identifier, and is left out. To use it, list it under `features`."
FREE_TEXT = (
    "looks like an identifier or free text, and is left out. To use it, list it under `features` "
    "or, if it holds sentences, make it the `text_column`."
)
FIGURES = "holds figures as text, and is used as labels. If they are numbers or dates, convert it."
GROUPING = "may be a grouping, and is left out. If it is one, list it under `categorical`."


def read_features(
    sheet: Sheet,
    listed: Sequence[str] | None,
    categorical: Sequence[str] | None,
    taken: Sequence[str | None],
    time: Times | None,
) -> pd.DataFrame:
    """The `listed` columns, or else every usable one that another role has not `taken`.

    A time that is a date is always among them, since it gives a trend and seasons.
    """
    labelled = [sheet.find(name, "categorical") for name in categorical or []]
    names = sheet.names if listed is None else [sheet.find(name, "features") for name in listed]
    if time and time.dated:
        names.append(time.column.name)
    columns = {}
    for name in dict.fromkeys(name for name in names if name not in taken):
        if name in labelled:
            columns[name] = read_categories(sheet, name)
        elif time and name == time.column.name:
            columns[name] = time.column
        elif (column := _read_feature(sheet, name, listed is not None)) is not None:
            is_doubtful = listed is None and is_numbered_grouping(column)
            if is_doubtful and (categorical is not None or column.hasnans):
                _noted(sheet, name, GROUPING)  # Otherwise `with_numbered_labels` judges it.
                continue
            columns[name] = column
            columns |= _bound_flags(sheet, column)
    return pd.DataFrame(columns, index=sheet.cells.index, copy=False)


def with_numbered_labels(
    sheet: Sheet,
    features: pd.DataFrame,
    time: str | None,
    response: Floats,
    task_of_row: Ints,
    are_listed: bool,
) -> pd.DataFrame:
    """The features, with recurring whole numbers as labels where those predict better.

    Numbers that are named as an identifier have no slope, unless the user listed them.
    """
    names = [name for name in features if name != time and name not in sheet.units]
    if found := numbered_labels(features, names, response, task_of_row):
        sheet.notes.append(
            f"The numbers in {quoted(found)} are used as labels, which predict held-out rows "
            "better than a slope does. To choose yourself, list all such columns under "
            "`categorical`, or none with `categorical: []`."
        )
    features = features.assign(**{name: read_categories(sheet, name) for name in found})
    unused = [name for name in names if not are_listed and is_numbered_grouping(features[name])]
    for name in unused:
        _noted(sheet, name, GROUPING)
    return features.drop(columns=unused)


def flag_name(name: str, side: str) -> str:
    """The feature that tells a bound such as <5 from the number 5."""
    return f"{name} is {side} its bound"


def what_is_wrong(column: pd.Series, sheet: Sheet) -> str:
    """What to say of a cell that gave no value."""
    kind = kind_of(column)
    if kind == "number" and (unit := sheet.units.get(column.name)):
        return f"is not a number in the column's unit, {unit!r}"
    return "stands for a missing value" if kind == "label" else f"is not a {kind}"


def check_gaps(sheet: Sheet, features: pd.DataFrame, fill: bool) -> None:
    """Refuse a missing cell, or else say that it is filled."""
    for name, column in features.items():
        if not (gaps := column.isna().to_numpy()).any():
            continue
        if not fill:
            remedy = "Mend them, or fit the model with `bad_rows: fill`."
            if kind_of(column) == "number":
                remedy = with_reading_as_zero(sheet.cell(int(gaps.argmax()), name), remedy)
            sheet.refuse(gaps, name, what_is_wrong(column, sheet), remedy)
        _refuse_misspelt_values(sheet, column)
        found = sheet.text_where(name, gaps).drop_duplicates()
        spelt = f", written as {quoted(found[found != ''].head(5))}" if (found != "").any() else ""
        sheet.notes.append(
            f"The column {name!r} lacks a value in {gaps.sum():,} row(s){spelt}: "
            f"row {sheet.row_numbers(gaps)}. They get the mean of the training rows."
        )


def _refuse_misspelt_values(sheet: Sheet, column: pd.Series) -> None:
    """A cell with figures in it, such as `12 kg` among plain numbers, is not missing."""
    gaps = column.isna().to_numpy(copy=True)
    cells = sheet.text_where(column.name, gaps)
    marks = sheet.given.missing or sheet.usual.missing or []
    numbered_marks = pd.Series(pd.to_numeric(marks, errors="coerce")).dropna()
    is_mark = cells.isin(marks) | cells.str.fullmatch(AMONG_NUMBERS)
    is_mark |= pd.to_numeric(cells.str.replace(",", "."), errors="coerce").isin(numbered_marks)
    gaps[gaps] = cells.str.contains(r"\d") & ~is_mark
    remedy = "Mend them or, if it stands for a missing value, list it under `missing`."
    sheet.refuse(gaps, column.name, what_is_wrong(column, sheet), remedy)


def _bound_flags(sheet: Sheet, column: pd.Series) -> dict[str, pd.Series]:
    if column.name not in sheet.units or kind_of(column) != "number":
        return {}
    flags = {flag_name(column.name, side): bounds(sheet, column.name, side) for side in SIDES}
    return {name: sheet.column(name, rows * 1.0) for name, rows in flags.items() if rows.any()}


def _read_feature(sheet: Sheet, name: str, is_listed: bool) -> pd.Series | None:
    """The column, unless it is of no use and not asked for. A note says what is amiss."""
    if not is_listed and sheet.is_nested(name):
        return _noted(sheet, name, "holds lists or records, and is left out.")
    if not is_listed and _words_never_repeat(sheet, name):
        return _noted(sheet, name, FREE_TEXT)
    column = read_column(sheet, name)
    refuse_amounts(sheet, column)
    if not is_listed and column.isna().all():
        return _noted(sheet, name, "is empty, and is left out.")
    if not is_listed and is_identifier(sheet, column) and not is_numbered_grouping(column):
        return _noted(sheet, name, FREE_TEXT if kind_of(column) == "label" else IDENTIFIER)
    if sheet.typed and _spells_figures(sheet, column):
        return _noted(sheet, name, FIGURES, column)
    return column


def _noted(sheet: Sheet, name: str, remark: str, used: pd.Series | None = None) -> pd.Series | None:
    sheet.notes.append(f"The column {quoted([name])} {remark}")
    return used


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
    if mostly_amounts(head):
        return False
    return (
        sheet.cells[name].iloc[generator(0, name).choice(len(sheet), size, replace=False)].is_unique
    )
