"""A table of text, numbers and estimates, in each format that is published."""

import csv
import html
import io
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any, Self

from tabulate import tabulate

from lifelong.report.escaping import for_latex, for_markdown, for_spreadsheet, one_line
from lifelong.report.intervals import Estimate, number
from lifelong.report.latex import BOLD, fitted
from lifelong.report.options import COLUMN_WIDTH


@dataclass(frozen=True)
class Named:
    """A cell that is `key` in a CSV file, and `label` wherever people read it."""

    key: str | float
    label: str


@dataclass(frozen=True)
class Bold:
    """A cell that stands out, such as the best score and those that are level with it."""

    cell: "Cell"


Cell = str | float | Estimate | Named | Bold | None


@dataclass(frozen=True)
class Column:
    """`key` heads the column in a CSV file, and `heading` elsewhere. `meaning` explains it.

    With `interval`, its cells are estimates, and a CSV file adds `<key>_low` and `<key>_high`.
    """

    key: str
    heading: str = ""
    meaning: str = ""
    interval: bool = False

    def __str__(self) -> str:
        return self.heading or self.key


@dataclass(frozen=True)
class Table:
    """`title` heads the table on the page, and `note` stands under it.

    The cells of a `prose` table make sense without their headings, so a phone shows its rows as
    paragraphs. A long table should have names in its first column, its chief columns next, and
    the `file` of the results folder that has all its rows.
    """

    columns: Sequence[Column]
    rows: Sequence[Sequence[Cell]]
    title: str = ""
    note: str = ""
    prose: bool = False
    file: str = ""

    @classmethod
    def of(cls, columns: Mapping[Column, Sequence[Cell]], *words: Any, **options: Any) -> Self:
        """From each column's cells."""
        return cls(list(columns), list(zip(*columns.values(), strict=True)), *words, **options)

    def without(self, *keys: str) -> "Table":
        """The same table, less some of its columns."""
        kept = [k for k, column in enumerate(self.columns) if column.key not in keys]
        rows = [[row[k] for k in kept] for row in self.rows]
        return replace(self, columns=[self.columns[k] for k in kept], rows=rows)

    def csv(self, as_shown: bool = False) -> str:
        """Every digit, under the columns' keys. `as_shown` takes the page's headings and labels."""
        ends = ("", " (low)", " (high)") if as_shown else ("", "_low", "_high")
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(
            for_spreadsheet(f"{column if as_shown else column.key}{end}")
            for column in self.columns
            for end in ends[: 3 if column.interval else 1]
        )
        writer.writerows(self._exact(row, as_shown) for row in self.rows)
        return text.getvalue()

    def markdown(self) -> str:
        table = self._tabulate("pipe", for_markdown, "**{}**")
        return "\n\n".join([table, *map(for_markdown, self.explanations())]) + "\n"

    def latex(self, inches: float = COLUMN_WIDTH) -> str:
        """At most so wide, and with no package. Comments above it hold the words for a caption."""
        comments = "".join(
            f"% {for_latex(line.replace('`', ''))}\n" for line in self.explanations()
        )
        shown = self.written(one_line, BOLD + "{}")
        return comments + fitted(shown, self.numeric(), inches)

    def html(self) -> str:
        """Numbers have no attribute, since a long table has hundreds of thousands of them."""
        kinds = ["" if numeric else ' class="text"' for numeric in self.numeric()]

        def row(tag: str, cells: Sequence[str]) -> str:
            tagged = (f"<{tag}{k}>{cell}</{tag}>" for k, cell in zip(kinds, cells, strict=True))
            return f"<tr>{''.join(tagged)}</tr>\n"

        head, *rows = self.written(html.escape, "<strong>{}</strong>", "\N{MINUS SIGN}")
        body = "".join(row("td", cells) for cells in rows)
        return f"<table>\n<thead>{row('th', head)}</thead>\n<tbody>\n{body}</tbody>\n</table>"

    def text(self) -> str:
        return self._tabulate("plain", one_line, "{}")

    def explanations(self) -> list[str]:
        """What each column means, and then the note."""
        meanings = [f"{column}: {column.meaning}" for column in self.columns if column.meaning]
        return [*meanings, self.note] if self.note else meanings

    def numeric(self) -> list[bool]:
        """Which columns hold numbers."""
        return [any(_is_number(row[k]) for row in self.rows) for k in range(len(self.columns))]

    def written(self, escape: Callable[[str], str], bold: str, minus: str = "-") -> list[list[str]]:
        """The headings and then each row, in one format's way of writing text, bold and minus."""

        def written(cell: Cell) -> str:
            if isinstance(cell, Bold):
                return bold.format(written(cell.cell))
            text = escape(_shown(cell))
            return text.replace("-", minus).replace(f"e{minus}", "e-") if _is_number(cell) else text

        return [[*map(written, row)] for row in ([*map(str, self.columns)], *self.rows)]

    def _tabulate(self, table_format: str, *writing: Any) -> str:
        head, *rows = self.written(*writing)
        sides = ["right" if numeric else "left" for numeric in self.numeric()] if rows else None
        return tabulate(rows, head, table_format, disable_numparse=True, colalign=sides)

    def _exact(self, row: Sequence[Cell], as_shown: bool) -> Iterator[str]:
        for column, cell in zip(self.columns, row, strict=True):
            cell = cell.cell if isinstance(cell, Bold) else cell
            if isinstance(cell, Named):
                cell = cell.label if as_shown and isinstance(cell.key, str) else cell.key
            values: Sequence[Any] = cell if isinstance(cell, Estimate) else (cell, None, None)
            for value in values[: 3 if column.interval else 1]:
                if isinstance(value, str):
                    yield for_spreadsheet(value)
                else:
                    yield "" if value is None or math.isnan(value) else str(value)


def _is_number(cell: Cell) -> bool:
    if isinstance(cell, Bold):
        return _is_number(cell.cell)
    return not isinstance(cell, str | Named | None)


def _shown(cell: str | float | Estimate | Named | None) -> str:
    if isinstance(cell, Named):
        return cell.label
    if isinstance(cell, str):
        return cell
    if isinstance(cell, Estimate):
        return "" if math.isnan(cell.mean) else str(cell)
    if isinstance(cell, Integral):
        return f"{cell:,}"
    return "" if cell is None or math.isnan(cell) else number(cell)
