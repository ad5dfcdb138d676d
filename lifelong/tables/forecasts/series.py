"""Which columns tell apart the series of a table of forecasts."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from lifelong.arrays import Floats, Ints
from lifelong.tables.experts import NAMES_EXPERTS
from lifelong.tables.identifiers import are_whole
from lifelong.tables.kinds import kind_of
from lifelong.tables.sheet import Sheet
from lifelong.tables.spelling import folded

MOST_PARTS = 3  # columns that are tried together
MOST_TRIED = 8  # columns


def groups_of(*columns: Any) -> Ints:
    """A code for each row, counted from zero, that is equal where all the columns are."""
    groups = np.zeros(len(columns[0]), int)
    for column in columns:
        codes, values = pd.factorize(column, use_na_sentinel=False)
        groups = pd.factorize(groups * len(values) + codes)[0]
    return groups


def are_unique(groups: Ints) -> bool:
    return bool(groups.max() + 1 == len(groups))


def agree(groups: Ints, observed: Floats) -> bool:
    """Whether the rows of each group have the same observation, if any."""
    known = ~np.isnan(observed)
    one_of_each = np.empty(groups.max() + 1)
    one_of_each[groups[known]] = observed[known]
    return bool((one_of_each[groups[known]] == observed[known]).all())


def find_series_columns(
    sheet: Sheet, columns: Sequence[pd.Series], times: Ints, leads: Ints, observed: Floats
) -> list[str]:
    """The fewest columns that leave one observation for each series and time, if any are needed.

    `times` and `leads` are codes for each row. If observations were revised between cutoffs, it is
    enough that one row is left for each series, time and lead.
    """

    def suffice(series: Ints) -> bool:
        groups = groups_of(series, times)
        return agree(groups, observed) or are_unique(groups_of(groups, leads))

    if suffice(np.zeros(len(times), int)):
        return []
    columns = [column for column in columns if not NAMES_EXPERTS.fullmatch(folded(column.name))]
    labels = [column.name for column in columns if kind_of(column) == "label"]
    most = min(len(times) / 2, 2 * np.bincount(times).max())
    codes = [column.name for column in columns if _holds_codes(column, most)]
    for names in (labels[:MOST_TRIED], (labels + codes)[:MOST_TRIED]):
        for size in range(1, MOST_PARTS + 1):
            counts = {}
            for chosen in combinations(names, size):
                if suffice(series := groups_of(*(sheet.distinct(name)[0] for name in chosen))):
                    counts[chosen] = series.max()
            if counts:
                return sorted(min(counts, key=counts.__getitem__), key=sheet.names.index)
    return []


def _holds_codes(column: pd.Series, most: float) -> bool:
    """Whether these are a few whole numbers, perhaps beside a word such as US."""
    if kind_of(column) != "number" or column.isna().all():
        return False
    return are_whole(column.dropna().to_numpy()) and column.nunique() <= most
