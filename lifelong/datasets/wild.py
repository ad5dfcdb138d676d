"""Targets so far from all others that they are probably mistyped."""

import numpy as np

from lifelong.arrays import Bools, Floats, Ints

GAP = 10


def wild_rows(targets: Floats, task_of_row: Ints, exposure: Floats | None = None) -> Bools:
    """The few rows that lie `GAP` times as far from their task's median as any other row does.

    A long tail has no such gap. Nor is a row wild whose whole task is large or noisy.

    >>> wild_rows(np.append(np.arange(20.0), 999), np.arange(21) % 3).nonzero()[0]
    array([20])
    """
    exposure = np.ones_like(targets) if exposure is None else exposure / np.median(exposure)
    rates = targets / exposure
    from_overall = rates - np.median(rates)
    level = _middle(from_overall, task_of_row)
    # A small exposure makes a large rate, and a large one a large count. Neither is wild.
    distances = np.abs(from_overall - level) * np.minimum(exposure, 1)
    ranked = np.sort(distances[distances > 0])[::-1]
    most = min(max(3, len(ranked) // 100), len(ranked) // 10)
    gaps = np.flatnonzero(ranked[:most] > GAP * ranked[1 : most + 1])
    if not len(gaps):
        return np.zeros(len(targets), dtype=bool)
    usual = np.maximum(GAP * _middle(distances, task_of_row), np.abs(level))
    return (distances >= ranked[gaps[-1]]) & (distances > usual)


def _middle(values: Floats, task_of_row: Ints) -> Floats:
    """For each row its task's median, as near to 0 as a median can be. A lone row gets 0."""
    ordered = values[np.lexsort((values, task_of_row))]
    sizes = np.bincount(task_of_row)
    first, size = (np.cumsum(sizes) - sizes)[task_of_row], sizes[task_of_row]
    return np.clip(0, ordered[first + (size - 1) // 2], ordered[first + size // 2]) * (size > 1)
