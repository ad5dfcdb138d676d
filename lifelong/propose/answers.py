"""What a first look at a table yields: settings for it, or else questions for its owner."""

import json
import shlex
import textwrap
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from lifelong.errors import LifelongError
from lifelong.propose.roles import Guess
from lifelong.tables.columns import read_column
from lifelong.tables.sheet import Sheet, quoted
from lifelong.tables.spelling import as_names


@dataclass
class Survey:
    """Settings for the table, and what its owner should know of how they were chosen."""

    sheet: Sheet
    settings: dict[str, Any]
    remarks: list[str] = field(default_factory=list)
    questions: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, sheet: Sheet, **given: str | list[str] | None) -> "Survey":
        """Begin with the columns that the user has named, by their keys in a config."""
        found = {key: sheet.find_all(name, flag(key)) for key, name in given.items() if name}
        names = {key: each if len(each) > 1 else each[0] for key, each in found.items()}
        # The other notes come again once the table is read.
        return cls(replace(sheet, notes=[n for n in sheet.notes if "`sheet`" in n]), names)

    @property
    def taken(self) -> list[str]:
        """The columns that have a role."""
        return [name for names in self.settings.values() for name in as_names(names)]

    def other_columns(self) -> list[pd.Series]:
        """The columns that have no role yet."""
        names = [name for name in self.sheet.names if name not in self.taken]
        return [read_column(self.sheet, name) for name in names if not self.sheet.is_nested(name)]

    def settle(self, key: str, guess: Guess, role: str) -> None:
        """Take the guess, or else keep the question to ask."""
        if guess.column is not None:
            self.settings[key] = guess.column
            self.remarks.append(f"Guessed that {guess.column!r} {role}; {flag(key)} names another.")
        elif guess.candidates:
            example = f"{flag(key)} {shlex.quote(guess.candidates[0])}"
            self.questions.append(
                f"The table does not show which column {role}. The candidates are "
                f"{quoted(guess.candidates)}. Name one, as in `{example}`."
            )
        else:
            self.questions.append(f"No column looks as if it {role}. Name it with {flag(key)}.")

    def ask(self) -> None:
        """Ask all open questions at once, so that one more try is enough."""
        if self.questions:
            reason = f"No config was written, since {self.sheet.source} leaves a choice open."
            other_sheets = [note for note in self.sheet.notes if "`sheet`" in note]
            raise LifelongError("\n".join([reason, *self.questions, *other_sheets]))


def flag(key: str) -> str:
    return f"--{key.replace('_', '-')}"


def comments(notes: Iterable[str], indent: int = 0) -> str:
    first, later = " " * indent + "# - ", " " * indent + "#   "
    wrapper = textwrap.TextWrapper(100, first, later, break_on_hyphens=False)
    return "".join(wrapper.fill(note) + "\n" for note in notes)


def entries(settings: Mapping[str, Any], indent: int) -> str:
    """JSON is YAML too, and its quotes keep a column named `no` or `2024` a name."""
    return "\n".join(
        f"{' ' * indent}{key}: {json.dumps(value, ensure_ascii=False)}"
        for key, value in settings.items()
    )
