"""The flags that say how to read a table, for the commands that take one."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from lifelong.errors import LifelongError

FLAG_OF_KEY = {
    "sheet": "--sheet",
    "decimal": "--decimal",
    "encoding": "--encoding",
    "day_first": "--day-first or --no-day-first",
    "year_first": "--year-first or --no-year-first",
    "missing": "--missing",
    "zero": "--zero",
    "keep_leading_zeros": "--keep-leading-zeros or --no-keep-leading-zeros",
}


def add_reading_flags(parser: argparse.ArgumentParser) -> None:
    flags = parser.add_argument_group("reading the table")
    flags.add_argument("--sheet", help="of a workbook; default: the first")
    flags.add_argument("--decimal", choices=".,", help="the decimal mark, where it is ambiguous")
    flags.add_argument("--encoding", help="default: utf-8")
    flags.add_argument(
        "--day-first",
        action=argparse.BooleanOptionalAction,
        help="whether 01/02/2024 is in February, where it is ambiguous",
    )
    flags.add_argument(
        "--year-first",
        action=argparse.BooleanOptionalAction,
        help="whether 24-01-31 is in 2024, where it is ambiguous",
    )
    flags.add_argument(
        "--missing",
        action="append",
        metavar="MARK",
        help="a word or number that stands for a missing value; repeat the flag for each",
    )
    flags.add_argument(
        "--zero",
        action="append",
        metavar="MARK",
        help="a mark, such as a dash, that stands for 0 among numbers; repeat the flag for each",
    )
    flags.add_argument(
        "--keep-leading-zeros",
        action=argparse.BooleanOptionalAction,
        help="whether 01 and 1 are two labels, where a column has both",
    )


def reading_settings(options: argparse.Namespace) -> dict[str, Any]:
    """The flags that were given, as settings of a `TableFile`."""
    return {key: value for key in FLAG_OF_KEY if (value := getattr(options, key)) is not None}


@contextmanager
def naming_flags() -> Iterator[None]:
    """The reader's messages name config keys. Add the flag that stands for such a key."""
    try:
        yield
    except LifelongError as error:
        flags = [
            f" Here, `{key}` is {flag}."
            for key, flag in FLAG_OF_KEY.items()
            if f"`{key}" in str(error)
        ]
        raise LifelongError(f"{error}{''.join(flags)}") from None
