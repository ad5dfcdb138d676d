"""Which columns of grouped rows are features, by one rule for files and for data frames."""

from collections.abc import Sequence

import pandas as pd

from lifelong.tables.columns import read_column, refuse_amounts
from lifelong.tables.dates import looks_like_date
from lifelong.tables.identifiers import is_identifier
from lifelong.tables.kinds import kind_of
from lifelong.tables.labels import read_categories
from lifelong.tables.limits import MAX_LABELS
from lifelong.tables.numbers import SAMPLE
from lifelong.tables.sheet import Sheet, quoted
from lifelong.tables.spelling import folded
from lifelong.tables.times import Times

MANY_VALUES = (
    f"looks like an identifier or free text, with over {MAX_LABELS} different values, and is left "
    "out. If it holds sentences, make it the `text_column`."
)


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
        elif listed is not None:
            columns[name] = _read_feature(sheet, name)
        elif isinstance(found := _feature_or_objection(sheet, name), str):
            sheet.notes.append(f"The column {quoted([name])} {found}")
        else:
            columns[name] = found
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


def _read_feature(sheet: Sheet, name: str) -> pd.Series:
    column = read_column(sheet, name)
    refuse_amounts(sheet, column)
    return column


def _feature_or_objection(sheet: Sheet, name: str) -> pd.Series | str:
    if sheet.is_nested(name):
        return "holds lists or records, and is left out."
    if _begins_with_many_words(sheet, name):
        return MANY_VALUES
    column = _read_feature(sheet, name)
    if column.isna().all():
        return "is empty, and is left out."
    if kind_of(column) == "label" and len(column.cat.categories) > MAX_LABELS:
        return MANY_VALUES
    if is_identifier(sheet, column):
        return "looks like an identifier, and is left out. To use it, list it under `features`."
    return column


def _begins_with_many_words(sheet: Sheet, name: str) -> bool:
    """The first rows can show that a column is of no use, which saves reading a million labels."""
    if not sheet.holds_text(name):
        return False
    spellings = sheet.text_where(name, slice(SAMPLE)).drop_duplicates()
    words, many = spellings[spellings.str.contains("[a-df-zA-DF-Z]")], 0.9 * len(spellings)
    if len(words) <= many:  # Looking for dates is slow, and most columns have no words at all.
        return False
    return len(set(map(folded, words[~looks_like_date(words)]))) > max(MAX_LABELS, many)
