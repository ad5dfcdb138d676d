"""Columns that label rows, which would leak or add noise if they were taken for data."""

import re

import numpy as np
import pandas as pd

from lifelong.arrays import Floats
from lifelong.tables.kinds import kind_of
from lifelong.tables.limits import MAX_LABELS
from lifelong.tables.sheet import Sheet
from lifelong.tables.spelling import folded

INDEX_NAME = re.compile(
    r"|unnamed: \d+(\.\d+)?|\.\.\.\d+|__index_level_\d+__|level_\d+|#"
    r"|id|idx|index|uuid|row[ _.]?(id|no|number|names?)?"
)
"""What pandas, R and spreadsheets call a column of row labels, the empty name included."""

ID_SUFFIX = re.compile(r".*([ _.-][iI][dD]|[a-z]I[dD])")
STEP_NAME = re.compile(
    r"t|task|round|step|time|timestamp|date|year|quarter|month|week|day|hour|period|fold|split"
    r"|cutoff|horizon|seed|run|trial|epoch|iteration|name|dataset"
)
"""What people call the column that says which task or time a row of losses or forecasts is for."""

FEWEST_ROWS = 8  # with fewer, all-different values are no evidence


def is_identifier(sheet: Sheet, column: pd.Series) -> bool:
    """By its name, or as labels that seldom recur, or as cells with no type that count the rows."""
    is_named, is_long = _is_named_as_id(column.name), len(column) >= FEWEST_ROWS
    if kind_of(column) == "label":
        count = len(column.cat.categories)
        is_suspect = is_named or count > MAX_LABELS or (is_long and count == len(column))
        return is_suspect and 2 * count > column.count()
    may_count = is_long and kind_of(column) == "number" and not sheet.typed
    may_count = may_count and column.name not in sheet.units
    return is_named or (may_count and counts_rows(column.to_numpy()))


def recurs_as_codes(column: pd.Series) -> bool:
    """Whether these are a few whole numbers that recur, as the codes of groups would."""
    if kind_of(column) != "number" or not are_whole(column.dropna().to_numpy(float)):
        return False
    return 2 < column.nunique() <= min(column.count() / 3, MAX_LABELS)


def is_numbered_grouping(column: pd.Series) -> bool:
    """Whether these are whole numbers that recur under a name such as `sample_id`."""
    if kind_of(column) != "number" or not _is_named_as_id(column.name):
        return False
    return 2 < column.nunique() <= column.count() / 2 and are_whole(column.dropna().to_numpy(float))


def are_years(column: pd.Series) -> bool:
    if kind_of(column) != "number" or not 1800 <= column.min() <= column.max() < 2200:
        return False
    return are_whole(column.dropna().to_numpy(float))


def names_rows(name: str) -> bool:
    """Whether the name is one for the labels beside a matrix of losses or forecasts."""
    return _is_named_as_id(name) or bool(STEP_NAME.fullmatch(folded(name)))


def counts_rows(numbers: Floats) -> bool:
    """A counter may be shuffled, or in order with gaps where rows were filtered out."""
    if not are_whole(numbers):
        return False
    if (np.diff(numbers) > 0).all():
        return True
    return bool(np.ptp(numbers) == len(numbers) - 1 and (np.diff(np.sort(numbers)) == 1).all())


def are_whole(numbers: Floats) -> bool:
    return bool((numbers == np.floor(numbers)).all())


def _is_named_as_id(name: str) -> bool:
    return bool(INDEX_NAME.fullmatch(folded(name)) or ID_SUFFIX.fullmatch(name))
