"""Which task each row belongs to."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from lifelong.arrays import Bools, Ints
from lifelong.tables.cells.labels import keeping_apart, match_labels, read_labels, task_key
from lifelong.tables.cells.missing import missing_among_labels
from lifelong.tables.sheet import Sheet, quoted
from lifelong.tables.spelling import folded

SUBTOTAL = re.compile(r"(?i)^(sub)?total | (sub)?total$")


def match_tasks(sheet: Sheet, name: str, known: Sequence[str]) -> tuple[Ints, list[str]]:
    """Each row's place among the `known` tasks followed by the new ones, and all their names."""
    column = read_task_column(sheet, sheet.find(name, "task_column"), known)
    sheet.refuse(column.isna().to_numpy(), column.name, "names no task")
    return match_labels(sheet, column, known)


def read_task_column(sheet: Sheet, name: str, known: Sequence[str] = ()) -> pd.Series:
    """The task labels, which may be missing in some rows."""
    spellings = sheet.distinct(name)[1]
    missing = missing_among_labels(sheet, spellings) & ~spellings.isin(known)
    if not sheet.holds_text(name):
        missing |= spellings.isin(["inf", "-inf"])
    are_words = spellings[~missing].str.contains(r"[^-+.,\d]").any()
    if are_words and sheet.given.missing is None and (missing & (spellings == "NA")).any():
        missing &= spellings != "NA"
        sheet.notes.append(
            f"'NA' in the column {name!r} is taken as the name of a task. If it means that the "
            "task is not known, set `missing: [NA]`."
        )
    return filled_down(sheet, read_labels(sheet, name, missing, keeping_apart(known, task_key)))


def subtotal_rows(sheet: Sheet, column: pd.Series) -> Bools:
    """The rows that a spreadsheet adds after each group, with a label such as "North Total"."""
    labels = [] if sheet.typed else column.cat.categories.tolist()
    tasks = set(labels)
    places = [
        place
        for place, label in enumerate(labels)
        if "total" in label.lower() and label != (task := SUBTOTAL.sub("", label)) and task in tasks
    ]
    return np.isin(column.cat.codes, places)


def note_lookalikes(sheet: Sheet, names: list[str]) -> None:
    words = pd.Series([name for name in names if not name.isdecimal()], dtype=object)
    if alike := words[words.map(folded).duplicated(keep=False)].tolist():
        sheet.notes.append(
            f"Kept apart tasks that differ only in case or spacing: {quoted(alike)}."
        )


def filled_down(sheet: Sheet, column: pd.Series) -> pd.Series:
    """A report, or a sheet with merged cells saved as text, names each task in its first row only.

    Read in any other way, such a table would have one row in every task.
    """
    named = column.notna().to_numpy()
    if sheet.typed or not named[0] or not 1 < named.sum() <= len(sheet) / 2:
        return column
    has_repeats = column.nunique() < named.sum()
    if has_repeats or (sheet.text_where(column.name, ~named) != "").any():
        return column
    sheet.notes.append(
        f"The column {column.name!r} names each task once, so its empty cells take the name above."
    )
    return column.ffill()
