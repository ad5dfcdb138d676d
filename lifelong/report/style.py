"""How figures look: fonts, colours that colour-blind readers can tell apart, and users' text."""

import textwrap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import matplotlib.style
from matplotlib import font_manager, rcParams

from lifelong.report.escaping import MATH, SPACE, around_formulas, code_point, one_line
from lifelong.report.options import FONT_SIZE, FigureOptions
from lifelong.report.result import Result

# The palettes of Okabe and Ito, and of Paul Tol.
COLOURS = (
    "#0072B2", "#D55E00", "#009E73", "#E69F00", "#CC79A7", "#000000", "#56B4E9", "#882255",
    "#999933", "#332288", "#888888", "#44AA99", "#AA4499", "#117733", "#661100", "#6699CC",
)  # fmt: skip
DASHES = ("-", (0, (5, 2)), (0, (6, 1.5, 1.5, 1.5)), (0, (2.5, 1.5)), (0, (9, 2)))
MARKERS = "os^DvPX<>*ph"

DEFAULTS: dict[Any, Any] = {
    "font.size": FONT_SIZE,
    "axes.prop_cycle": f"cycler(color={COLOURS})",
    "axes.titlesize": "medium",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": "0.92",
    "grid.linewidth": 0.5,
    "legend.frameon": False,
    "legend.handlelength": 2.6,
    "legend.columnspacing": 1,
    "legend.labelspacing": 0.35,
    "lines.linewidth": 1.3,
    "lines.markersize": 4.5,
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
    "svg.fonttype": "none",  # text stays text, which an editor can change
}
"""A user's style may change these."""

FIXED: dict[Any, Any] = {
    "text.usetex": False,
    "axes.formatter.use_mathtext": False,
    "figure.autolayout": False,  # the canvas lays itself out, once for all formats
    "figure.constrained_layout.use": False,
    "savefig.bbox": "standard",  # the width is the one that was asked for
    "svg.hashsalt": "lifelong",  # equal results give equal bytes
}
"""A user's style may not change these."""

TEXT_SIZES = (
    "axes.labelsize", "axes.titlesize", "xtick.labelsize", "ytick.labelsize", "legend.fontsize",
)  # fmt: skip


@contextmanager
def styled(options: FigureOptions) -> Iterator[None]:
    """Draw and save inside this. A user's `matplotlibrc` has no effect there."""
    sheets: list[Any] = ["default", DEFAULTS, options.style or {}, FIXED]
    sheets.append({"text.parse_math": options.math})
    if options.font_size:
        sheets.append(dict.fromkeys(("font.size", *TEXT_SIZES), options.font_size))
    with matplotlib.style.context([*sheets, {"figure.dpi": options.dpi, "savefig.dpi": "figure"}]):
        yield


@dataclass(frozen=True)
class Appearance:
    """How one algorithm, method or expert is drawn. `label` is ready for a legend."""

    label: str
    colour: Any
    dashes: Any = "-"
    marker: str = ""


def appearances(result: Result, names: Sequence[str] | None = None) -> dict[str, Appearance]:
    """By name. A kind has one colour in every figure, and its further entries take spare ones.

    Without `names`, they are those of the algorithms or methods that are compared.
    """
    names = list(result.entries if names is None else names)
    labels, places = [result.label(n) for n in names], [result.style(n) for n in names]
    return {
        name: replace(usual, colour=result.options.colours.get(name, usual.colour))
        for name, usual in zip(names, palette(labels, places), strict=True)
    }


def palette(labels: Sequence[str], places: Sequence[int | None] | None = None) -> list[Appearance]:
    """A distinct appearance for each label, at any place in the palette that it asks for."""
    colours = rcParams["axes.prop_cycle"].by_key().get("color", COLOURS)
    wanted = [p if p is not None and p < len(colours) else None for p in places or []]
    spare = (place for place in range(2 * len(labels)) if place not in wanted)
    given: list[int] = []
    for place in wanted or [None] * len(labels):
        given.append(next(spare) if place is None or place in given else place)
    return [
        Appearance(
            plain(label),
            colours[k % len(colours)],
            DASHES[k % len(DASHES)],
            MARKERS[k % len(MARKERS)],
        )
        for label, k in zip(labels, given, strict=True)
    ]


def plain(text: str, width: int = 28, lines: int = 3) -> str:
    """A user's text, fit for a figure: wrapped, cut if very long, and with no missing glyph.

    An author's formula is never broken, and any other dollar sign stands for itself.
    """
    text = one_line(text)
    if not text.isascii():
        text = "".join(c if c in MATH + SPACE or _font_has(c) else code_point(c) for c in text)
    may_break = MATH not in text
    wrapped = textwrap.wrap(text, width, break_long_words=may_break, break_on_hyphens=may_break)
    if len(wrapped) > lines and may_break:  # names often differ at their ends, so both are kept
        wrapped = [*wrapped[: lines - 1], f"…{text[-(width - 1) :]}"]
    text = "\n".join(wrapped)
    if rcParams["text.parse_math"]:
        text = around_formulas(lambda words: words.replace("$", "\\$"), text)
    # Matplotlib leaves a label that starts with an underscore out of the legend.
    return f"\N{ZERO WIDTH SPACE}{text}" if text.startswith("_") else text


def _font_has(character: str) -> bool:
    families = [font_manager.FontProperties(family=[family]) for family in rcParams["font.family"]]
    fonts = [font_manager.get_font(font_manager.findfont(family)) for family in families]
    return any(font.get_char_index(ord(character)) for font in fonts)
