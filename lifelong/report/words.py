"""Sentences' parts, in the words of the user's own table where there is one."""

import json
import re
from collections.abc import Sequence
from typing import Any

from lifelong.report.result import Result

MOST_LISTED = 6


def joined(words: Sequence[str]) -> str:
    """
    >>> joined(["a"]), joined("abc"), joined("abcdefgh")
    ('a', 'a, b and c', 'a, b, c, d, e and 3 others')
    """
    if len(words) > MOST_LISTED:
        words = [*words[: MOST_LISTED - 1], f"{len(words) - MOST_LISTED + 1:,} others"]
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def counted(count: int, noun: str) -> str:
    """
    >>> counted(1, "seed"), counted(1200, "city"), counted(3, "branch"), counted(2, "shops")
    ('1 seed', '1,200 cities', '3 branches', '2 shops')
    """
    return f"{count:,} {noun if count == 1 else _plural(noun)}"


def is_or_are(words: Sequence[str]) -> str:
    """The words as the subject of a sentence, with their verb."""
    return f"{joined(words)} {'is' if len(words) == 1 else 'are'}"


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, this leaves "RMSE" as it is."""
    return text[:1].upper() + text[1:]


def tasks_of(result: Result, count: int) -> str:
    """Such as "40 shops", "40 store_id groups" or, without a table, "40 tasks"."""
    column = _column(result, "task_column") or "task"
    is_noun = re.fullmatch(r"[A-Za-z][a-z]{2,}", column)
    return counted(count, column if is_noun else f"{column} group")


def titled(result: Result) -> str:
    """The title of a figure that averages over seeds."""
    words = (
        result.title if result.title != result.name else capitalised(result.name.replace("_", " "))
    )
    return f"{words} ({counted(len(result['seed']), 'seed')})"


def about_seeds(result: Result, same_split: bool = False) -> str:
    if (seeds := len(result["seed"])) == 1:
        return "There is one seed, and so no interval over seeds."
    if same_split:
        return "Every seed has the same split, so there is no interval over seeds."
    return f"Intervals (±) are 95% over {seeds} seeds."


def target_of(result: Result) -> str:
    """The column that is predicted, or nothing without a table."""
    return _column(result, "target")


def _column(result: Result, role: str) -> str:
    """The header's own spelling or, in a file of version 1.0, the config's."""
    return result.attributes.get(role) or result.settings.get("dataset", {}).get(role) or ""


def _plural(noun: str) -> str:
    if re.search(r"(ss|us|x|z|ch|sh)$", noun):
        return f"{noun}es"
    return noun if noun.endswith("s") else re.sub(r"(?<=[^aeiou])y$", "ie", noun) + "s"


def spelt(value: Any) -> str:
    """A setting as it would be typed in a config."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def how_to_predict(saved: str, command: str) -> str:
    return (
        f"{saved} is fitted again on all rows and saved. To use it, run `{command}` where you "
        "started this run, with your file in place of new_rows.csv."
    )
