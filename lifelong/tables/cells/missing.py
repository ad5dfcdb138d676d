"""Whether a word stands for a missing value, or is a label like any other."""

import re

import pandas as pd

from lifelong.tables.sheet import Sheet

DASHES = "\u2013\u2014"
AMONG_LABELS = (
    rf"NA|na|N/A|n/a|NaN|nan|NAN|NULL|null|<NA>|NaT|\\N|#N/A|#[A-Z/0]+[!?]|[-{DASHES}.?]*"
)
DASH = rf"[$€£]?\s*[-{DASHES}]+\s*[$€£]?"
"""In accounts and statistical tables a dash is zero, and elsewhere it is a missing value."""

AMONG_NUMBERS = (
    rf"{AMONG_LABELS}|None|(?i:n[./]?[ad]\.?|nan|null|missing|unknown)|[-{DASHES}….:?*/_ ]*|{DASH}"
)
LOOKALIKES = {"NA": r"[A-Z]{2,4}", "-": r"[-+]+|0"}
"""A mark is a label where most of the other labels look like it, as NA does among EU and APAC."""


def missing_among_numbers(sheet: Sheet, spellings: pd.Series) -> pd.Series:
    """Which of a column's distinct cells are missing marks, if the rest are numbers or dates."""
    declared = _declared(sheet, spellings)
    return spellings.str.fullmatch(AMONG_NUMBERS) if declared is None else declared


def with_reading_as_zero(cell: str, remedy: str) -> str:
    """The advice for a missing number, which for a dash begins with its other reading."""
    if not re.fullmatch(DASH, cell):
        return remedy
    otherwise = remedy[0].lower() + remedy[1:]
    return f'If it means zero, set `zero: ["{cell}"]`. If it means a missing value, {otherwise}'


def missing_among_labels(sheet: Sheet, spellings: pd.Series) -> pd.Series:
    """Which of a column's distinct cells are missing marks, if the rest are labels."""
    if (declared := _declared(sheet, spellings)) is not None:
        return declared
    among_numbers = spellings.str.fullmatch(AMONG_NUMBERS)
    rest = spellings[~among_numbers]
    if len(rest) > 1 and rest.str.fullmatch(r"[-+]?[\d.,]*\d\+?").all():
        return among_numbers
    missing = spellings.str.fullmatch(AMONG_LABELS)
    others = spellings[~missing]
    for mark, lookalike in LOOKALIKES.items():
        if 2 * others.str.fullmatch(lookalike).sum() > len(others):
            missing &= spellings != mark
    return missing


def _declared(sheet: Sheet, spellings: pd.Series) -> pd.Series | None:
    marks = sheet.usual.missing if sheet.given.missing is None else sheet.given.missing
    return None if marks is None and not sheet.typed else spellings.isin(["", *(marks or [])])
