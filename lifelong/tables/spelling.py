"""How a table spells its names, numbers, dates and missing values."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Literal

GUARDED = tuple(f"'{start}" for start in "-+=@ \t\r")


@dataclass(kw_only=True)
class Spelling:
    """Conventions that differ between tables. None leaves one to be told from the cells."""

    decimal: Literal[".", ","] | None = None
    day_first: bool | None = None  # whether 01/02/2024 is in February
    year_first: bool | None = None  # whether 24-01-31 is in 2024
    missing: list[str] | None = None  # what stands for a missing value, besides an empty cell


def folded(text: str) -> str:
    """The form in which names and labels are compared.

    >>> folded(" North  Shop") == folded("north shop")
    True
    """
    return " ".join(unicodedata.normalize("NFKC", unguarded(text)).casefold().split())


def unguarded(text: str) -> str:
    """Without the apostrophe that a written table has before what could be a formula."""
    return text[1:] if text.startswith(GUARDED) else text


def words(name: str) -> str:
    """A column's name as words: `shopID` and `shop_id` both give "shop id"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return " ".join(re.findall(r"[^\W_]+", spaced.casefold()))
