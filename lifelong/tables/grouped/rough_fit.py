"""What the quick linear fits share, by which the reader judges a table's columns and rows."""

import numpy as np
import pandas as pd

from lifelong.arrays import Floats, Ints
from lifelong.seeding import generator
from lifelong.tables.kinds import kind_of, values_of

MOST_ROWS = 10_000
MOST_ROWS_OF_TASK = 1000
MOST_TERMS = 100
MOST_INDICATORS = 30  # of one column


def sampled_rows(task_of_row: Ints) -> Ints:
    """All rows of a small table. A large one gives some of its tasks, so that none is left thin."""
    if len(task_of_row) <= MOST_ROWS:
        return np.arange(len(task_of_row))
    rng, sizes = generator(0, "rough fit"), np.bincount(task_of_row)
    taken, order = np.minimum(sizes, MOST_ROWS_OF_TASK), rng.permutation(len(sizes))
    taken[order[np.cumsum(taken[order]) > MOST_ROWS]] = 0
    return np.flatnonzero(rng.random(len(task_of_row)) * sizes[task_of_row] < taken[task_of_row])


def terms_of(features: pd.DataFrame) -> Floats:
    """Numbers and dates standardised, with 0 for a missing one, and an indicator for each label."""
    terms: list[Floats] = []
    for _, column in features.items():
        values = values_of(column)
        if np.isnan(values).all() or len(terms) >= MOST_TERMS:
            continue
        if kind_of(column) != "label":
            terms.append(np.nan_to_num((values - np.nanmean(values)) / (np.nanstd(values) or 1)))
        elif (count := int(np.nanmax(values)) + 1) <= MOST_INDICATORS:
            terms += [(values == label) * 1.0 for label in range(1, count)]
    return np.reshape(terms, (len(terms), len(features))).T


def group_means(values: Floats, group_of_row: Ints) -> Floats:
    """The mean of a vector, or of each column of a matrix, in each of the groups 0, 1, 2 ..."""
    return (
        pd.DataFrame(values)
        .groupby(group_of_row)
        .mean()
        .to_numpy()
        .reshape(group_of_row.max() + 1, *values.shape[1:])
    )


def basis_of(terms: Floats) -> Floats:
    """Orthonormal columns that span the terms, which have about unit size and may be collinear."""
    variances, directions = np.linalg.eigh(terms.T @ terms)
    is_real = variances > 1e-9 * len(terms)
    return terms @ (directions[:, is_real] / np.sqrt(variances[is_real]))
