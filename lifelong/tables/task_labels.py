"""Which task each row belongs to."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from lifelong.arrays import Bools, Ints
from lifelong.tables.cells.labels import (
    keeping_apart,
    match_labels,
    read_labels,
    task_key,
    with_zeros_settled,
)
from lifelong.tables.cells.missing import missing_among_labels
from lifelong.tables.kinds import labels_of
from lifelong.tables.sheet import Sheet, quoted
from lifelong.tables.spelling import BETWEEN_PARTS, folded, joined_name

SUBTOTAL = re.compile(r"(?i)^(sub)?total | (sub)?total$")
LONE_SLASHES = re.compile(r"(?<![^ ])/(/*)(?![^ ])")
"""Within one part of a joined label these get a further slash, so that they separate nothing."""


def match_tasks(
    sheet: Sheet,
    columns: str | int | Sequence[str | int],
    known: Sequence[str] = (),
    key: str = "task_column",
) -> tuple[Ints, list[str]]:
    """Each row's place among the `known` tasks followed by the new ones, and all their names.

    The `columns` come from the setting `key`. If there are several, each is matched on its own.
    """
    names = sheet.find_all(columns, key)
    known_parts = [parts_of(task) if len(names) > 1 else [task] for task in known]
    parts = []
    for place, name in enumerate(names):
        labels = list(dict.fromkeys(each[place] for each in known_parts))
        column = read_task_column(sheet, name, labels)
        sheet.refuse(column.isna().to_numpy(), name, f"names no {key.removesuffix('_column')}")
        codes, labels = match_labels(sheet, column, labels)
        if len(names) == 1:
            return codes, labels
        parts.append(sheet.column(name, pd.Categorical.from_codes(codes, labels)))
    codes, found = labels_of(joined_labels(parts))
    tasks = list(dict.fromkeys([*known, *found]))
    return pd.Index(tasks).get_indexer(found)[codes], tasks


def joined_labels(parts: Sequence[pd.Series]) -> pd.Series:
    """One label for each combination of several, as in "north / jam". It is missing if any is."""
    if len(parts) == 1:
        return parts[0]
    codes = pd.DataFrame({place: part.cat.codes.to_numpy() for place, part in enumerate(parts)})
    codes = codes[(codes >= 0).all(axis="columns")]
    places = np.full(len(parts[0]), -1)
    places[codes.index] = codes.groupby(list(codes), sort=False).ngroup()
    spelt = [[LONE_SLASHES.sub(r"//\1", label) for label in part.cat.categories] for part in parts]
    labels = [
        BETWEEN_PARTS.join(words[code] for words, code in zip(spelt, row, strict=True))
        for row in codes.drop_duplicates().to_numpy().tolist()
    ]
    name = joined_name([part.name for part in parts])
    return pd.Series(pd.Categorical.from_codes(places, labels), parts[0].index, name=name)


def parts_of(label: str) -> list[str]:
    """The labels that `joined_labels` has made this one of."""
    return [LONE_SLASHES.sub(r"\1", part) for part in label.split(BETWEEN_PARTS)]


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
    column = read_labels(sheet, name, missing, keeping_apart(known, task_key))
    return filled_down(sheet, column if known else with_zeros_settled(sheet, column))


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
