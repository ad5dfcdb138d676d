"""The error that a user can mend."""

from collections.abc import Iterable


class LifelongError(ValueError):
    """Bad input, with a message that says where it is and what to do."""


def listed(items: Iterable[object], most: int = 20) -> str:
    """Join items for a message, cutting a long list short.

    >>> listed("abcd", most=2)
    'a, b and 2 more'
    """
    words = [str(item) for item in items]
    rest = f" and {len(words) - most:,} more" if len(words) > most else ""
    return ", ".join(words[:most]) + rest
