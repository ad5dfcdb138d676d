"""How a table spells its names, numbers, dates and missing values."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

GUARDED = tuple(f"'{start}" for start in "-+=@ \t\r")
BETWEEN_PARTS = " / "


@dataclass(kw_only=True)
class Spelling:
    """Conventions that differ between tables. None leaves one to be told from the cells."""

    decimal: Literal[".", ","] | None = None
    day_first: bool | None = None  # whether 01/02/2024 is in February
    year_first: bool | None = None  # whether 24-01-31 is in 2024
    missing: list[str] | None = None  # what stands for a missing value, besides an empty cell
    zero: list[str] | None = None  # what stands for 0 among numbers, as a dash often does
    keep_leading_zeros: bool | None = None  # whether the labels 01 and 1 are two


def folded(text: str) -> str:
    """The form in which names and labels are compared.

    >>> folded(" North  Shop") == folded("north shop")
    True
    """
    return " ".join(unicodedata.normalize("NFKC", unguarded(text)).casefold().split())


def unguarded(text: str) -> str:
    """Without the apostrophe that a written table has before what could be a formula."""
    return text[1:] if text.startswith(GUARDED) else text


def as_names(columns: str | int | Sequence[str | int]) -> list[str]:
    """A setting that names one column or several, as a list. An array's columns have numbers."""
    if isinstance(columns, str) or not isinstance(columns, Iterable):
        return [str(columns)]
    return [str(name) for name in columns]


def joined_name(columns: str | Sequence[str]) -> str:
    """What to call columns that together have one role.

    >>> joined_name(["store", "item"])
    'store / item'
    """
    return BETWEEN_PARTS.join(as_names(columns))


def words(name: str) -> str:
    """A column's name as words: `shopID` and `shop_id` both give "shop id"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return " ".join(re.findall(r"[^\W_]+", spaced.casefold()))
