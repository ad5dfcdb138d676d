"""What the report says about one scenario, study or sweep, before it is given a format."""

from dataclasses import dataclass, field

from lifelong.report.outputs import Figure
from lifelong.report.tables import Table

Part = str | Table | Figure
"""A paragraph, a table or a declared figure. The page leaves out a figure that was not drawn."""


@dataclass(frozen=True)
class Section:
    """All text is plain, and is escaped by whatever shows it.

    The sentences of `answer`, and then of `confidence`, open the page and `summary.txt`. So do
    `notes`, which say what was read and what was left out. `parts` are on the page alone, and
    `ranking` is the table that the summary shows.
    """

    answer: list[str] = field(default_factory=list)
    confidence: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    parts: list[Part] = field(default_factory=list)
    ranking: Table | None = None

    def __add__(self, other: "Section") -> "Section":
        return Section(
            self.answer + other.answer,
            self.confidence + other.confidence,
            self.notes + other.notes,
            self.parts + other.parts,
            self.ranking or other.ranking,
        )
