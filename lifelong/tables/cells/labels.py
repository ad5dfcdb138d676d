"""Cells as labels, and when two spellings are one label."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from decimal import Decimal

import numpy as np
import pandas as pd

from lifelong.arrays import Ints
from lifelong.tables.cells.missing import missing_among_labels
from lifelong.tables.kinds import labels_of
from lifelong.tables.sheet import Sheet, quoted, rewritten
from lifelong.tables.spelling import folded, unguarded

NUMBER = re.compile(r"[-+]?\d{1,30}([.,]\d{1,30})?(e[-+]\d{1,2})?")
TRUTH_VALUES = {"false": "0", "true": "1"}


def task_key(label: str) -> str:
    """Tasks differ by letter case. pandas writes 7 as 7.0 once its column has a gap."""
    if label.endswith(".0") and label[:-2].removeprefix("-").isdecimal():
        return label[:-2]
    return unicodedata.normalize("NFC", label)


def label_key(label: str) -> str:
    """The labels of a feature or of a target do not differ by letter case or spacing."""
    return folded(task_key(label))


def keeping_apart(known: Sequence[str], key: Callable[[str], str]) -> Callable[[str], str]:
    """The `key`, unless it would merge `known` labels, as it can those of a typed table."""
    return key if len(set(map(key, known))) == len(known) else str


def read_labels(
    sheet: Sheet,
    name: str,
    missing: pd.Series | None = None,
    key: Callable[[str], str] = label_key,
) -> pd.Series:
    """Spellings with one `key` are one label, unless the sheet is typed.

    `missing` says which distinct cells are no label.
    """
    codes, spellings = sheet.distinct(name)
    known = spellings[~(missing_among_labels(sheet, spellings) if missing is None else missing)]
    keys = known if sheet.typed else np.array([key(word) for word in known.tolist()], dtype=object)
    merged, _ = pd.factorize(keys)
    places = np.full(len(spellings), -1)
    places[known.index] = merged
    labels = known.iloc[np.unique(merged, return_index=True)[1]]
    return sheet.column(name, pd.Categorical.from_codes(places[codes], labels))


def with_zeros_settled(sheet: Sheet, column: pd.Series) -> pd.Series:
    """A spreadsheet turns the code 01 into 1, so only the user knows whether both are one label."""
    keep = sheet.given.keep_leading_zeros
    labels = pd.Series(column.cat.categories, dtype=str)
    if keep or (keep is None and sheet.typed) or not labels.str.fullmatch(r"0\d+").any():
        return column
    bare = rewritten(labels, r"^0+(\d+?)(\.0)?$|^(\d+)\.0$", r"\1\3")
    longest = labels.iloc[np.argsort(-labels.str.len().to_numpy(), kind="stable")]
    padded = longest.groupby(bare).transform("first").sort_index()
    if not (lost := np.flatnonzero(padded != labels)).size:
        return column
    if keep is None:
        raise sheet.error(
            np.argmax(column.cat.codes == lost[0]),
            column.name,
            f"may be {padded[lost[0]]!r}, which the column has too, with a leading zero lost. Set "
            "`keep_leading_zeros` to false if they are the same, or to true if they differ.",
        )
    codes, merged = pd.factorize(padded)
    return sheet.column(
        column.name, pd.Categorical.from_codes(np.append(codes, -1)[column.cat.codes], merged)
    )


def read_categories(sheet: Sheet, name: str) -> pd.Series:
    """A column that the user says holds labels, so that no word is taken for a missing mark."""
    spellings = sheet.distinct(name)[1]
    column = read_labels(sheet, name, spellings.isin(["", *(sheet.given.missing or [])]))
    return with_zeros_settled(sheet, column)


def read_known_labels(sheet: Sheet, name: str, known: Sequence[str]) -> pd.Series:
    """A feature's labels, spelt as the `known` ones are. A known word is never missing."""
    spellings = sheet.distinct(name)[1]
    among_known = pd.concat([spellings, pd.Series(known, dtype=str)], ignore_index=True)
    marks = missing_among_labels(sheet, among_known).head(len(spellings))
    column = read_labels(
        sheet, name, marks & ~spellings.isin(known), keeping_apart(known, label_key)
    )
    codes, labels = match_labels(sheet, column, known)
    if new := labels[len(known) :]:
        sheet.notes.append(
            f"The column {name!r} has labels that the model has not seen: {quoted(new)}. "
            "Each is treated as the average of the known labels."
        )
    return sheet.column(name, pd.Categorical.from_codes(codes, labels))


def match_labels(sheet: Sheet, column: pd.Series, known: Sequence[str]) -> tuple[Ints, list[str]]:
    """Each row's place among the `known` labels followed by the new ones, and all those labels.

    A spreadsheet turns 007 into 7, R writes 100000 as 1e+05, and people vary the letter case. So a
    label that is not known as it is spelt also matches a known one that differs only in such a
    way, if there is just one. Typed text is taken at its word.
    """
    codes, labels = labels_of(column)
    places = np.full(len(labels), -1)
    is_verbatim = sheet.typed and sheet.holds_text(column.name)
    ever_looser: list[Callable[[str], Hashable]] = [str, unguarded, task_key, _loose_key]
    for key in ever_looser[:2] if is_verbatim else ever_looser:
        if (unknown := np.flatnonzero(places < 0)).size:
            keys = [key(label) for label in known]
            counts = Counter(keys)
            only = {spelt: place for place, spelt in enumerate(keys) if counts[spelt] == 1}
            places[unknown] = [only.get(key(labels[k]), -1) for k in unknown.tolist()]
    if respelt := [
        f"{label} as {known[place]}"
        for label, place in zip(labels, places.tolist(), strict=True)
        if place >= 0 and task_key(unguarded(label)) != task_key(known[place])
    ]:
        sheet.notes.append(f"Matched other spellings in {column.name!r}: {quoted(respelt)}.")
    if not sheet.typed and (padded := [label for label in known if label != label.strip()]):
        for label in sorted({label.strip() for label in padded} & {*known} & {*labels}):
            sheet.notes.append(
                f"The model knows {label!r} in {column.name!r} both with and without spaces around "
                "it. A text file's cells lose such spaces, so to tell them apart use Parquet."
            )
    new = np.flatnonzero(places < 0)
    places[new] = len(known) + np.arange(len(new))
    return np.append(places, -1)[codes], [*known, *(labels[place] for place in new)]


def _loose_key(label: str) -> Decimal | str:
    label = TRUTH_VALUES.get(folded(label), folded(label))
    return Decimal(label.replace(",", ".")) if NUMBER.fullmatch(label) else label
