"""What the report says about one scenario, study or sweep, before it is given a format."""

from dataclasses import dataclass, field

from lifelong.report.outputs import Figure
from lifelong.report.tables import Table

REMARKS = {"confidence": "How sure:", "advice": "Advice:", "notes": "Note:"}
"""What follows the answer, and the words that set each kind apart from the findings."""

ITEM = "\N{PARAGRAPH SEPARATOR}"
"""Starts an item of a list, within an answer."""


@dataclass(frozen=True)
class Drawing:
    """A figure for the page alone, where only the results can tell whether there is one."""

    svg: str
    caption: str


Part = str | Table | Figure | Drawing
"""A paragraph, a table or a figure. The page leaves out a declared figure that was not drawn."""


@dataclass(frozen=True)
class Section:
    """All text is plain, and is escaped by whatever shows it.

    The page and `summary.txt` open with what was found (`answer`), how sure that is
    (`confidence`), what the user might do (`advice`), and what was read or left out (`notes`).
    The summary adds the `ranking`, and the page all the `parts`.
    """

    answer: list[str] = field(default_factory=list)
    confidence: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    parts: list[Part] = field(default_factory=list)
    ranking: Table | None = None
    advice: list[str] = field(default_factory=list)

    def remarks(self) -> list[tuple[str, str]]:
        """Each paragraph after its heading. Every note and every piece of advice is one."""
        paragraphs = {kind: list(dict.fromkeys(getattr(self, kind))) for kind in REMARKS}
        paragraphs["confidence"] = [" ".join(self.confidence)] if self.confidence else []
        return [(REMARKS[kind], text) for kind, texts in paragraphs.items() for text in texts]

    def __add__(self, other: "Section") -> "Section":
        return Section(
            self.answer + other.answer,
            self.confidence + other.confidence,
            self.notes + other.notes,
            self.parts + other.parts,
            self.ranking or other.ranking,
            self.advice + other.advice,
        )
