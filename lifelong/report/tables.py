"""A table of text, numbers and estimates, in each format that is published."""

import csv
import io
import math
import re
from dataclasses import dataclass

from lifelong.report.intervals import Estimate, number

Cell = str | float | Estimate | None
LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}


@dataclass(frozen=True)
class Table:
    """In CSV, each column among `estimates` is followed by its `_low` and `_high`."""

    columns: list[str]
    rows: list[list[Cell]]
    estimates: tuple[str, ...] = ()

    def shown(self) -> list[list[str]]:
        """The rows as people read them."""
        return [[_shown(cell) for cell in row] for row in self.rows]

    def csv(self) -> str:
        ends = [("", "_low", "_high") if c in self.estimates else ("",) for c in self.columns]
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(c + end for c, its in zip(self.columns, ends, strict=True) for end in its)
        for row in self.rows:
            writer.writerow(
                _exact(value)
                for cell, its in zip(row, ends, strict=True)
                for value in (cell if isinstance(cell, Estimate) else [cell] * len(its))
            )
        return text.getvalue()

    def markdown(self) -> str:
        special = re.compile(r"[\\|*<`]|(?<![^\W_])_|_(?![^\W_])")
        rows = [self.columns, ["---"] * len(self.columns), *self.shown()]
        lines = [" | ".join(special.sub(r"\\\g<0>", cell) for cell in row) for row in rows]
        return "".join(f"| {line} |\n" for line in lines)

    def latex(self) -> str:
        head, *body = [
            " & ".join(map(_latex, row)) + r" \\" for row in [self.columns, *self.shown()]
        ]
        begin = rf"\begin{{tabular}}{{l{'r' * (len(self.columns) - 1)}}}"
        return "\n".join([begin, r"\hline", head, r"\hline", *body, r"\hline", "\\end{tabular}\n"])

    def text(self) -> str:
        rows = [self.columns, *self.shown()]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        return "\n".join("  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def _shown(cell: Cell) -> str:
    if isinstance(cell, str | Estimate):
        return str(cell)
    return "" if cell is None else number(cell)


def _exact(value: str | float | None) -> str:
    """A spreadsheet would run text that starts like a formula; an apostrophe keeps it text."""
    if isinstance(value, str):
        return f"'{value}" if value.startswith(tuple("=+-@\t\r")) else value
    return "" if value is None or math.isnan(value) else str(value)


def _latex(text: str) -> str:
    return re.sub(r"[\\~^&%$#_{}]", lambda match: LATEX.get(match[0], f"\\{match[0]}"), text)
