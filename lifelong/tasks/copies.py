"""Rows that were entered more than once, told apart from rows that coincide by chance."""

import numpy as np

from lifelong.arrays import Floats, Ints

LEAST_ODDS_RATIO = 50
LEAST_EVIDENCE = 10  # about five copies, since one or two may be chance and can do little harm
MOST_PAIRS = 1 / 3  # if more of the pairs of rows in a task are equal, it has few possible rows


def find_copies(
    features: Floats, targets: Floats, task_of_row: Ints, times: Floats | None = None
) -> Ints | None:
    """A number for each row that it shares with its copies, or None if there are no copies.

    Rows of a task that have the same features, time and target may be separate observations, as
    when features and target take few values. They count as copies if, among the pairs of rows in a
    task, equal features make an equal target far likelier than any real relation would. The
    measure is Mantel and Haenszel's odds ratio.
    """
    same_target = _refined(task_of_row, targets)
    same_row = _refined(same_target, times, *features.T)
    if same_row.max(initial=-1) + 1 == len(targets):
        return None
    same_features = _refined(task_of_row, times, *features.T)
    pairs, both, with_features, with_target = (
        np.bincount(task_of_row, np.bincount(groups)[groups] - 1)
        for groups in (task_of_row, same_row, same_features, same_target)
    )
    neither = pairs - with_features - with_target + both
    weights = 1 / np.maximum(pairs, 1)
    agreeing = weights @ (both * neither)
    disagreeing = weights @ ((with_features - both) * (with_target - both))
    are_copies = agreeing > max(LEAST_ODDS_RATIO * disagreeing, LEAST_EVIDENCE)
    return same_row if are_copies and both.sum() <= MOST_PAIRS * pairs.sum() else None


def _refined(groups: Ints, *columns: Floats | None) -> Ints:
    """Smaller groups, numbered from 0, whose rows also agree in each of the columns."""
    for column in columns:
        if column is not None:
            values = np.unique(column, return_inverse=True)[1]
            distinct, groups = np.unique(groups * len(values) + values, return_inverse=True)
            if len(distinct) == len(groups):
                break
    return groups
