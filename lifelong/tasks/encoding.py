"""From a table's cells to features, targets and tasks."""

import unicodedata
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from lifelong.arrays import Bools, Floats, Ints
from lifelong.errors import LifelongError, listed
from lifelong.tasks.identifiers import is_identifier
from lifelong.tasks.limits import MAX_FEATURES, MAX_LEVELS, MAX_TABLE_VALUES, MAX_TASKS
from lifelong.tasks.numbers import is_missing, read_numbers
from lifelong.tasks.sheet import Sheet, folded, read_sheet
from lifelong.tasks.stream import Rows

if TYPE_CHECKING:
    from lifelong.tasks.table import Table

AMOUNT = r"[-+(]?[$€£¥]\s?[-\d.,\s]+\)?|[-+\d.,\s]+[%$€£¥]"
SPELLING = partial(unicodedata.normalize, "NFC")


def encode(table: "Table") -> Rows:
    sheet = read_sheet(table, [table.task_column, table.target])
    task, target = sheet.find(table.task_column, "task_column"), sheet.find(table.target, "target")
    declared = {sheet.find(name, "categorical") for name in table.categorical}
    if table.features is None:
        features = [column for column in sheet.cells if column not in (task, target)]
    else:
        features = [sheet.find(name, "features") for name in table.features]
    if len({task, target, *features}) < len(features) + 2:
        raise LifelongError(
            f"{sheet.path}: `task_column`, `target` and `features` repeat a column."
        )

    numbers = read_numbers(sheet, [target, *features], table.decimal)
    if table.features is None:
        features = [c for c in features if c in declared or _is_usable(sheet, c, numbers[c])]
    if not features:
        raise LifelongError(" ".join([f"{sheet.path} has no feature column.", *sheet.notes]))
    for column in [target, *features]:
        if column in declared or _is_text(sheet, column, numbers[column], column == target):
            del numbers[column]

    bad = {task: (sheet.cells[task] == "").to_numpy()}
    for column in [target, *features]:
        cells = sheet.cells[column]
        missing = (cells == "") if column in declared else is_missing(cells)
        bad[column] = np.isnan(numbers[column]) if column in numbers else missing.to_numpy()
    kept = _good_rows(sheet, bad, drop=table.bad_rows == "drop")

    task_of_row, names = _tasks(sheet, task, kept)
    targets, classification = _targets(sheet, target, numbers.get(target), kept)
    matrix, feature_names = _features(sheet, features, numbers, kept)
    return Rows(matrix, targets, task_of_row, names, feature_names, classification, sheet.notes)


def _is_usable(sheet: Sheet, column: str, numbers: Floats) -> bool:
    if (sheet.cells[column] == "").all():
        sheet.notes.append(f"The column {column!r} is empty, and is left out.")
    elif is_identifier(column, sheet.cells[column], numbers):
        sheet.notes.append(
            f"The column {column or '(unnamed)'!r} looks like an identifier, and is left out. "
            "To use it, list it under `features`."
        )
    else:
        return True
    return False


def _is_text(sheet: Sheet, column: str, numbers: Floats, is_target: bool) -> bool:
    """A column is numeric if half of its filled cells are, and then the others are errors."""
    if not np.isnan(numbers).any():
        return False
    cells = sheet.cells[column]
    filled = cells[~is_missing(cells)]
    if 2 * np.isfinite(numbers).sum() >= len(filled):
        return False
    amounts = filled.str.fullmatch(AMOUNT)
    if amounts.mean() > 0.5:
        problem = "carries a unit. Save the column as plain numbers."
        raise sheet.error(amounts.idxmax(), column, problem)
    return not is_target or len(_levels(filled, folded)[1]) <= 2


def _good_rows(sheet: Sheet, bad: dict[str, Bools], drop: bool) -> Bools:
    faulty = np.any(list(bad.values()), axis=0)
    rows = sheet.cells.index[faulty]
    if len(rows) and (not drop or faulty.all()):
        column = next(column for column, cells in bad.items() if cells[faulty.argmax()])
        remedy = "" if faulty.all() else ", or set `bad_rows: drop`"
        raise sheet.error(
            rows[0],
            column,
            f"is missing or not a number; {len(rows):,} row(s) have such a cell. Mend them"
            f"{remedy}. If the column holds labels, list it under `categorical`.",
        )
    if len(rows):
        sheet.notes.append(
            f"Dropped {len(rows):,} of {len(faulty):,} rows with a missing or non-numeric cell: "
            f"row {listed(rows, most=10)}."
        )
    return ~faulty


def _levels(cells: pd.Series, key: Callable[[str], str]) -> tuple[Ints, list[str]]:
    """Each cell's level, numbered by first appearance, and each level's first spelling."""
    codes, spellings = pd.factorize(cells)
    merged, _ = pd.factorize(spellings.map(key))
    return merged[codes], list(spellings[np.unique(merged, return_index=True)[1]])


def _tasks(sheet: Sheet, column: str, kept: Bools) -> tuple[Ints, list[str]]:
    cells = sheet.cells[column]
    task_of_row, names = _levels(cells[kept], SPELLING)
    if len(names) > MAX_TASKS:
        raise LifelongError(f"{sheet.path} has {len(names):,} tasks; the limit is {MAX_TASKS:,}.")
    if lost := set(map(SPELLING, cells[~kept])) - set(map(SPELLING, names)) - {""}:
        sheet.notes.append(f"No row is left of the task(s) {listed(map(repr, sorted(lost)))}.")
    series = pd.Series(names)
    if len(alike := series[series.map(folded).duplicated(keep=False)]):
        sheet.notes.append(
            f"Kept apart tasks that differ only in case or spacing: {listed(map(repr, alike))}."
        )
    return task_of_row, names


def _targets(sheet: Sheet, column: str, numbers: Floats | None, kept: Bools) -> tuple[Floats, bool]:
    cells = sheet.cells[column][kept]
    if numbers is None:
        codes, labels = _levels(cells, folded)
        if len(labels) != 2:
            raise LifelongError(
                f"{sheet.path}: the target {column!r} must hold numbers or exactly two labels, "
                f"and holds {listed(map(repr, labels))}."
            )
        values = np.argsort([folded(label) for label in labels])[codes].astype(float)
    else:
        values = numbers[kept]
    if values.min() == values.max() and len(values) > 1:
        raise LifelongError(f"{sheet.path}: the target {column!r} is {cells.iloc[0]} in every row.")
    if len(np.unique(values)) != 2:
        return values, False
    sheet.notes.append(
        f"The target {column!r} has two values, so this is a classification; "
        f"{cells.iloc[values.argmax()]!r} is the positive class."
    )
    return (values == values.max()).astype(float), True


def _features(
    sheet: Sheet, columns: list[str], numbers: dict[str, Floats], kept: Bools
) -> tuple[Floats, list[str]]:
    text = {c: _levels(sheet.cells[c][kept], folded) for c in columns if c not in numbers}
    names = []
    for column in columns:
        levels = text[column][1] if column in text else []
        if len(levels) > MAX_LEVELS:
            raise LifelongError(
                f"{sheet.path}: the column {column!r} is text with {len(levels):,} different "
                f"values, such as {levels[0]!r}; the limit is {MAX_LEVELS}. Make it numeric, or "
                "list `features` without it."
            )
        names += [f"{column}={level}" for level in levels] or [column]
    if len(names) > MAX_FEATURES or len(names) * kept.sum() > MAX_TABLE_VALUES:
        raise LifelongError(
            f"{sheet.path} gives {len(names):,} features of {kept.sum():,} rows. The limits are "
            f"{MAX_FEATURES:,} features and {MAX_TABLE_VALUES:,} values; list fewer `features`."
        )
    if text:
        sheet.notes.append(f"Text became indicator columns: {listed(map(repr, text))}.")
    parts = [
        text[c][0][:, None] == np.arange(len(text[c][1])) if c in text else numbers[c][kept, None]
        for c in columns
    ]
    return np.concatenate(parts, axis=1, dtype=float), names
