"""Features that give the target away, as its logarithm or a recoding of it does."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from lifelong.arrays import Floats
from lifelong.tables.kinds import kind_of, values_of

MOST_ROWS = 20_000  # that are looked at
FEWEST_ROWS = 20  # with fewer, a perfect fit may be luck
ROWS_PER_VALUE = 4  # with fewer, each value of a feature may have one target by luck
ROUNDING = 1e-6  # the share of the target's variance that an exact formula may leave


def determines(feature: pd.Series, target: pd.Series) -> bool:
    """Whether each value of the feature has one target, or the feature puts the target in order."""
    x, y = _complete_rows([feature, target]).T
    if len(y) < FEWEST_ROWS or np.ptp(y) == 0 or np.ptp(x) == 0:
        return False
    targets_of_value = pd.Series(y).groupby(x).nunique()
    if targets_of_value.max() > 1:
        return False
    if len(targets_of_value) * ROWS_PER_VALUE <= len(y):
        return True
    steps = np.diff(y[np.argsort(x)])
    return kind_of(feature) == "number" and bool((steps >= 0).all() or (steps <= 0).all())


def exact_formula(features: Sequence[pd.Series], target: pd.Series) -> list[str]:
    """The features of which the target is a weighted sum, if there are such."""
    numbers = [column for column in features if kind_of(column) == "number"]
    rows = _complete_rows([*numbers, target])
    if not numbers or len(rows) < FEWEST_ROWS + len(numbers) or np.ptp(rows[:, -1]) == 0:
        return []
    spread = rows.std(axis=0)
    rows = (rows - rows.mean(axis=0)) / np.where(spread > 0, spread, 1)
    weights = np.linalg.lstsq(rows[:, :-1], rows[:, -1])[0]
    if np.var(rows[:, -1] - rows[:, :-1] @ weights) > ROUNDING:
        return []
    return [column.name for column, w in zip(numbers, weights, strict=True) if w**2 > ROUNDING]


def _complete_rows(columns: Sequence[pd.Series]) -> Floats:
    step = 1 + len(columns[0]) // MOST_ROWS
    rows = np.column_stack([values_of(column.iloc[::step]) for column in columns])
    return rows[~np.isnan(rows).any(axis=1)]
