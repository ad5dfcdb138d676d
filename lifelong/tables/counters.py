"""Columns of numbers that label the rows of a matrix, such as a year, a fold or a task's number.

A label shows in two ways. It has a pattern that losses lack: it counts, or repeats evenly. And its
numbers are unlike the losses: they alone are whole, or they lie apart. A column that shows both is
left out, and the user is asked about one that stands where labels do and shows only one.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from lifelong.arrays import Floats
from lifelong.errors import LifelongError
from lifelong.tables.cells.numbers import SAMPLE
from lifelong.tables.identifiers import are_whole
from lifelong.tables.sheet import Sheet

FEWEST_FOR_PATTERN = 3  # values; any two numbers rise or fall
FEWEST_FOR_EVIDENCE = 5  # rows; fewer losses are often all different, or in order, by chance


def counters_among_losses(sheet: Sheet, columns: Sequence[pd.Series]) -> list[pd.Series]:
    plain = {column.name: column.values for column in columns if not has_pattern(column.values)}
    counters: list[pd.Series] = []
    for place, column in enumerate(columns):
        is_first = place == len(counters)
        if column.isna().any() or (column.name in plain and not is_first):
            continue
        losses = [values for name, values in plain.items() if name != column.name]
        if not losses:  # as in a made-up matrix, where every column has a pattern
            continue
        is_certain, is_possible = _evidence(column.values, np.concatenate(losses), is_first)
        if len(losses) == 1:  # one expert alone is no comparison, so this may be the second
            is_certain, is_possible = False, is_certain and len(sheet) >= FEWEST_FOR_EVIDENCE
        if is_certain:
            counters.append(column)
            plain.pop(column.name, None)
        elif is_possible:
            raise LifelongError(
                f"{sheet.source}: the column {column.name!r} may label the tasks or hold an "
                "expert's losses. List the experts under `columns`, as in "
                "`losses: {path: losses.csv, columns: [a, b]}`."
            )
    return counters


def repeats_evenly(values: Floats) -> bool:
    """Whether three or more whole numbers recur as in 1 1 2 2 3 3 or in 1 2 3 1 2 3."""
    if not are_whole(values):
        return False
    codes, distinct = pd.factorize(values)
    if not FEWEST_FOR_PATTERN <= len(distinct) <= len(values) / 2:
        return False
    in_blocks = (np.diff(codes) >= 0).all() and np.bincount(codes).min() > 1
    return bool(in_blocks or (codes == np.arange(len(codes)) % len(distinct)).all())


def _overlap(values: Floats, others: Floats) -> bool:
    return bool(np.nanmin(values) <= np.nanmax(others) and np.nanmax(values) >= np.nanmin(others))


def _evidence(values: Floats, losses: Floats, is_first: bool) -> tuple[bool, bool]:
    """Whether the values are certainly labels, and whether they may be."""
    lies_apart = not _overlap(values, losses)
    alone_whole = are_whole(values) and not are_whole(losses[~np.isnan(losses)])
    is_long = len(values) >= FEWEST_FOR_EVIDENCE
    if _counts(values):
        is_certain = alone_whole or (are_whole(values) and is_long) or (lies_apart and is_first)
        return is_certain, is_first or is_long
    if repeats_evenly(values):
        return alone_whole or lies_apart, is_first
    if alone_whole and is_long:  # identifiers in no order, or losses that count errors
        all_differ = len(pd.unique(values)) == len(values)
        return lies_apart and all_differ, lies_apart or all_differ
    return False, False


def has_pattern(values: Floats) -> bool:
    """Whether the values count, or repeat evenly."""
    return _counts(values) or repeats_evenly(values)


def _counts(values: Floats) -> bool:
    """Whether the values are evenly spaced, or are whole numbers that only rise or only fall."""
    head = values[:SAMPLE]
    if len(values) < FEWEST_FOR_PATTERN or len(pd.unique(head)) < len(head):
        return False
    steps = np.diff(values)
    if are_whole(values):
        # Shuffled, a few small losses would be evenly spaced by chance.
        is_shuffled = len(values) >= FEWEST_FOR_EVIDENCE and np.ptp(np.diff(np.sort(values))) == 0
        return bool((steps > 0).all() or (steps < 0).all() or is_shuffled)
    return len(values) >= FEWEST_FOR_EVIDENCE and bool(np.allclose(steps, steps[0], 0.15, 0))
