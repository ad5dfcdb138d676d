"""Columns that label rows, which would leak or add noise as features."""

import re

import numpy as np
import pandas as pd

from lifelong.arrays import Floats
from lifelong.tasks.sheet import folded

INDEX_NAME = re.compile(
    r"|unnamed: \d+(\.\d+)?|\.\.\.\d+|__index_level_\d+__|level_\d+|#"
    r"|id|idx|index|uuid|row[ _.]?(id|no|number|names?)?"
)
"""What pandas, R and spreadsheets call a column of row labels, the empty name included."""

ID_SUFFIX = re.compile(r".*([ _.-][iI][dD]|[a-z]I[dD])")
FEWEST_ROWS = 8  # with fewer, all-different values are no evidence


def is_identifier(name: str, cells: pd.Series, numbers: Floats) -> bool:
    """By its name, or because it counts the rows, or is text that never repeats."""
    if INDEX_NAME.fullmatch(folded(name)) or ID_SUFFIX.fullmatch(name):
        return True
    if len(cells) < FEWEST_ROWS:
        return False
    if np.isnan(numbers).all():
        return bool(cells.is_unique)
    if (numbers != np.floor(numbers)).any():
        return False
    # A counter may be shuffled, or in order with gaps where rows were filtered out.
    return bool((np.diff(numbers) > 0).all() or (np.diff(np.sort(numbers)) == 1).all())
