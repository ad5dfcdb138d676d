"""How the page holds a table of thousands of rows, in which any can be found by name."""

from dataclasses import replace
from typing import NamedTuple

from lifelong.report.tables import Table

MOST_ROWS = 30
ROWS_AT_EACH_END = 8
"""A table of more than `MOST_ROWS` shows its two ends, and keeps the whole folded under them."""

LEAST_COLUMNS = 5
SAMPLED_ROWS = 500


class Folded(NamedTuple):
    """`whole` is as much of a table as there is room for, and `left_out` says what it lacks."""

    whole: Table
    left_out: str


def is_long(table: Table) -> bool:
    return len(table.rows) > MOST_ROWS


def ends(table: Table, rows: int = ROWS_AT_EACH_END) -> Table:
    """The first and last rows, with dots between them."""
    dots = ["⋮", *[None] * (len(table.columns) - 1)]
    return replace(table, rows=[*table.rows[:rows], dots, *table.rows[len(table.rows) - rows :]])


def size(table: Table) -> int:
    """About how many bytes it takes on the page."""
    sample = table.rows[:: len(table.rows) // SAMPLED_ROWS + 1]
    return len(replace(table, rows=sample).html().encode()) * len(table.rows) // len(sample)


def folded(table: Table, room: float) -> Folded:
    """To fit in so many bytes, a table loses its last columns first, and then its middle rows."""
    rows, columns, kept = len(table.rows), len(table.columns), table
    while (taken := size(kept)) > room and (count := len(kept.columns)) > LEAST_COLUMNS:
        count = max(LEAST_COLUMNS, int(count * room / taken))
        kept = replace(kept, columns=kept.columns[:count], rows=[row[:count] for row in kept.rows])
    cuts = [f"the last {n:,} of {columns:,} columns" for n in [columns - len(kept.columns)] if n]
    if taken > room:
        each_end = int(rows * room / taken / 2)
        kept = ends(kept, each_end)
        cuts.append(f"the middle {rows - 2 * each_end:,} of {rows:,} rows")
    return Folded(kept, " and ".join(cuts))


def shared_room(tables: list[Table], room: float) -> dict[int, Folded]:
    """By each table's `id`. Each gets an equal share, and passes on what it does not need."""
    found = {}
    for done, table in enumerate(sorted(tables, key=size)):
        found[id(table)] = fitted = folded(table, max(room, 0) / (len(tables) - done))
        room -= size(fitted.whole)
    return found
