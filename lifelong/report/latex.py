"""A table in LaTeX that fits a given width, with no package and no shrinking of its type.

Headings and text wrap. Columns that still do not fit go on in a further block below, which repeats
the rows' names. A table that is higher than a page comes in pieces, between which a page can end.
"""

import math
import re
from collections.abc import Iterator, Sequence

import numpy as np

from lifelong.arrays import Floats
from lifelong.report.escaping import BREAK, MATH, SPACE, code_point, for_latex

BOLD = "\0"
"""Starts the text of a bold cell."""

# Lengths are in points. No character is wider than this in 8-point Computer Modern, a wide font.
TYPE = r"\fontsize{8}{9.5}\selectfont\setlength{\tabcolsep}{3pt}\renewcommand{\arraystretch}{1.1}"
GAP = 6
CHARACTERS = {
    " .,:;'!il": 2.9, "fjrst()[]-": 3.4, "0123456789": 4.3, "abcdeghknopquvxyz": 4.8,
    "±ABCDEFGHIJKLNOPQRSTUVXYZ": 6.7, BOLD + MATH + BREAK: 0,
}  # fmt: skip
WIDTHS = {character: width for group, width in CHARACTERS.items() for character in group}
WIDEST, BOLDER, MINUS = 8.8, 1.16, 3.3
NARROWEST_TEXT = 60
MOST_LINES = 46


def fitted(cells: Sequence[Sequence[str]], numeric: Sequence[bool], inches: float) -> str:
    """`cells` are the headings and then each row, as plain text."""
    room = 72.27 * inches
    cells = [[_breakable(cell, room / 3) for cell in row] for row in cells]
    natural = np.array([[_width(cell) for cell in row] for row in cells])
    words = np.array([[_longest_word(cell) for cell in row] for row in cells])
    unwrapped = np.minimum(natural[1:], np.where(numeric, room / 2 - GAP, NARROWEST_TEXT))
    least = np.vstack([words, unwrapped]).max(axis=0)
    pieces, lines = [], 0
    for block in _blocks(least + GAP, numeric, room + GAP):
        # Spare room goes first to the rows, since a heading that wraps costs only one line.
        widths = least[block]
        for wanted in (natural[1:].max(axis=0, initial=0)[block], natural.max(axis=0)[block]):
            lacking, spare = np.maximum(wanted - widths, 0), room + GAP - np.sum(widths + GAP)
            widths = widths + lacking * min(1, spare / (lacking.sum() or 1))
        sides = ["r" if numeric[k] else "l" for k in block]
        head, *rows = (
            [_cell(row[k], widths[j], sides[j], is_heading=not n) for j, k in enumerate(block)]
            for n, row in enumerate(cells)
        )
        shares = natural[:, block] / np.maximum(widths, 1)
        heights = np.where(shares > 1.001, np.ceil(1.25 * shares), 1).max(axis=1)
        pages = np.cumsum(heights[1:]) // max(MOST_LINES - heights[0] - heights.max(), 1)
        for page in np.unique(pages) if rows else [0]:
            pieces.append(_tabular(sides, head, [rows[k] for k in np.flatnonzero(pages == page)]))
        lines += heights.sum() + 1
    body = "\n\\par\\medskip\\noindent\n".join(pieces)
    if len(pieces) > 1 and lines <= MOST_LINES:  # As one box, it can go wherever a tabular can.
        stacked = "\n\\\\ \\noalign{\\medskip}\n".join(pieces)
        body = f"\\begin{{tabular}}{{@{{}}l@{{}}}}\n{stacked}\n\\end{{tabular}}"
    return f"{{{TYPE}\\noindent\n{body}}}%\n"


def _blocks(widths: Floats, numeric: Sequence[bool], room: float) -> Iterator[list[int]]:
    """The columns of each block. The first few, as long as they are text, name the rows."""
    is_name = (np.cumsum(numeric) == 0) & (np.cumsum(widths) <= room / 2)
    names = block = list(range(max(1, is_name.sum())))
    for k in range(len(names), len(widths)):
        if widths[[*block, k]].sum() > room and block != names:
            yield block
            block = names
        block = [*block, k]
    yield block


def _tabular(sides: list[str], head: list[str], rows: list[list[str]]) -> str:
    first, *others = (" & ".join(row) + r" \\" for row in (head, *rows))
    start = f"\\begin{{tabular}}{{@{{}}{''.join(sides)}@{{}}}}"
    return "\n".join([start, r"\hline", first, r"\hline", *others, r"\hline", r"\end{tabular}"])


def _cell(text: str, width: float, side: str, is_heading: bool) -> str:
    written = for_latex(text)
    if side == "r" and not is_heading:
        written = re.sub(r"(?<!e)-(?=\d)", "$-$", written)
    if text.startswith(BOLD):
        written = f"\\textbf{{{written}}}"
    if _width(text) <= width + 0.01:
        return written
    box = f"\\parbox[{'b' if is_heading else 't'}]{{{math.floor(10 * width) / 10}pt}}"
    return f"{box}{{\\ragged{'left' if side == 'r' else 'right'}\\strut {written}\\strut}}"


def _breakable(text: str, most: float) -> str:
    """A word that is wider than `most` may break anywhere, unless it holds a formula."""
    bold, words = BOLD * text.startswith(BOLD), text.removeprefix(BOLD).split(" ")
    return bold + " ".join(
        BREAK.join(w) if _width(w) > most and MATH not in w else w for w in words
    )


def _longest_word(text: str) -> float:
    bold = BOLD * text.startswith(BOLD)
    return max(_width(bold + word) for word in re.split(f"[ {BREAK}]", text))


def _as_set(formula: re.Match[str]) -> str:
    """Text of about a formula's width, in which each command is one wide letter."""
    return re.sub(f"[{{}}^_{SPACE}]", "", re.sub(r"\\[A-Za-z]+", "W", formula[0])).replace(
        "=", " = "
    )


def _width(text: str) -> float:
    def of(character: str) -> float:
        is_lacking = "U+" in for_latex(character)
        return _width(code_point(character)) if is_lacking else WIDEST

    text = re.sub(f"{MATH}.*?{MATH}", _as_set, text)
    width = sum(WIDTHS[c] if c in WIDTHS else of(c) for c in text) + MINUS * text.count("-")
    return width * BOLDER if text.startswith(BOLD) else width
