"""A figure of the width that was asked for: its panels, its legend and its files."""

import json
import math
import textwrap
import warnings
from collections.abc import Iterable, Sequence
from io import BytesIO
from pathlib import Path
from typing import Any

from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.transforms import Bbox

from lifelong.atomic import atomic
from lifelong.errors import LifelongError
from lifelong.report.curves import set_limits
from lifelong.report.options import FigureOptions
from lifelong.report.style import plain, styled

# Lengths are in ems, the font's size, so that a layout suits any font.
PANEL_WIDTH = 29
NARROWEST_PANEL = 20
CHARACTER_WIDTH = 0.56
LINE_HEIGHT = 1.25
AXIS_ROOM = 4  # for an axis's ticks and label
HANDLE_ROOM = 4  # for the sample of a line in a legend
MOST_COLUMNS = 3
MOST_ENTRIES_BELOW = 8
"""A longer legend goes beside the panels, if the figure's width is ours to choose."""

NO_DATE: dict[str, dict[str, Any]] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}


class StyledFigure(Figure):
    """It keeps its style when it is saved later, and a notebook shows it without `pyplot`."""

    options: FigureOptions

    def savefig(self, *arguments: Any, **keywords: Any) -> None:
        with styled(self.options):
            super().savefig(*arguments, **keywords)

    def _repr_png_(self) -> bytes:
        self.savefig(picture := BytesIO(), format="png")
        return picture.getvalue()


class Canvas:
    """Panels stand side by side as far as the width allows, and go on in further rows.

    Make it inside `style.styled`. `panels` is their number, or the names that the config knows them
    by. `aspect` is a panel's height over its width, `least_lines` the lines of text that it must
    hold one above another, and `width` its usual width in ems.
    """

    def __init__(
        self,
        options: FigureOptions,
        title: str,
        panels: int | Sequence[str] = 1,
        *,
        aspect: float = 0.72,
        least_lines: int = 0,
        width: float = PANEL_WIDTH,
    ) -> None:
        self.options, self.em = options, rcParams["font.size"] / 72
        self._names = [""] * panels if isinstance(panels, int) else panels
        panels = len(self._names)
        self._explanations: list[str] = []
        most_columns = MOST_COLUMNS
        if options.width:
            fitting = options.width / (self.em * width * NARROWEST_PANEL / PANEL_WIDTH)
            most_columns = max(1, min(most_columns, int(fitting)))
        rows = math.ceil(panels / most_columns)
        columns = math.ceil(panels / rows)
        inches = options.width or columns * width * self.em
        height = max(
            aspect * inches / columns, (AXIS_ROOM + LINE_HEIGHT * max(least_lines, 5)) * self.em
        )
        height = options.height / rows if options.height else height
        self.figure = StyledFigure(figsize=(inches, rows * height))
        self.figure.options = options
        FigureCanvasAgg(self.figure)
        grid = self.figure.add_gridspec(rows, columns)
        self.panels: list[Axes] = [self.figure.add_subplot(grid[k]) for k in range(panels)]
        self._characters = int(inches / columns / self.em / CHARACTER_WIDTH) - 5
        self._upright_characters = int(0.7 * height / self.em / CHARACTER_WIDTH)  # the axis's share
        if options.title:
            text = plain(title, int(inches / self.em / CHARACTER_WIDTH) - 4)
            self.figure.suptitle(text, x=0.01, ha="left", size=rcParams["axes.titlesize"])
            self._grow(0, (text.count("\n") + 1.5) * LINE_HEIGHT * self.em)

    def label(self, axes: Axes, x: str = "", y: str = "", heading: str = "") -> None:
        """Finish a panel that is drawn: set any limits that the config has for it, and name its
        axes, and perhaps the panel, in lines that fit."""
        name, limits = self._names[self.panels.index(axes)], self.options.limits
        for side, ends in {**limits.get(name, {}), **limits.get("", {})}.items():
            set_limits(axes, side, ends)
        ticks = "\n".join(tick.get_text() for tick in axes.get_yticklabels())
        across = max(self._characters - max(map(len, ticks.split("\n"))), 12)
        for axis, words, room in (axes.xaxis, x, across), (axes.yaxis, y, self._upright_characters):
            text, scale = plain(words, room), "(log scale)"
            if text and axis.get_scale() != "linear":
                text += (" " if len(text.split("\n")[-1] + scale) < room else "\n") + scale
            axis.set_label_text(text)
        axes.set_title(plain(heading, across))

    def explain(self, *sentences: str) -> None:
        """Add to the caption, which the PNG file carries to the page: what the marks mean."""
        self._explanations += sentences

    def legend(self) -> None:
        """One legend for the labelled marks of all panels. Sides that are not set grow for it."""
        entries: dict[str, Any] = {}
        for axes in self.panels:
            for handle, label in zip(*axes.get_legend_handles_labels(), strict=True):
                entries.setdefault(label, handle)
        handles, labels = list(entries.values()), list(entries)
        is_long = self.options.width is None and len(entries) > MOST_ENTRIES_BELOW
        place: Any = self.options.legend or ("right" if is_long else "below")
        if place == "none" or not entries:
            return
        if place == "below":
            self._legend_below(handles, labels)
        elif place == "right":
            box = self._inches(self.figure.legend(handles, labels, loc="outside right center"))
            spare = self.figure.get_figheight() - box.height - AXIS_ROOM * self.em
            self._grow(box.width, max(0, -spare))
        else:
            self.panels[0].legend(handles, labels, loc=place, frameon=True, edgecolor="none")

    def lay_out(self) -> None:
        """Make room for the labels and the legend, once all is drawn."""
        with warnings.catch_warnings():
            if self.options.height or self.options.legend:
                warnings.filterwarnings("error", "constrained_layout not applied")
            try:
                ConstrainedLayoutEngine(wspace=0.05, hspace=0.05).execute(self.figure)
            except UserWarning:
                raise LifelongError(
                    "The labels and legend leave no room for this figure's panels. In `figures`, "
                    "raise `height` or `width`, move the `legend`, or choose fewer `panels`."
                ) from None

    def save(self, paths: Iterable[str | Path], caption: str = "") -> None:
        """Lay the figure out once, and write it in the format of each path's suffix."""
        self.lay_out()
        for path in map(Path, paths):
            file_format = path.suffix[1:]
            metadata = self._for_the_page(caption) if file_format == "png" else NO_DATE[file_format]
            with atomic(path) as partial:
                self.figure.savefig(partial, format=file_format, metadata=metadata)

    def _legend_below(self, handles: list[Any], labels: list[str]) -> None:
        """In as many columns as fit. A phone shows it by itself, so it is at most a little wider
        than a panel, unless the user has chosen the width."""
        room = min(self.figure.get_figwidth(), self.options.width or 1.2 * PANEL_WIDTH * self.em)
        fitting = int((room / self.em - HANDLE_ROOM - 1) / CHARACTER_WIDTH)
        labels = ["\n".join(_wrapped(p, fitting) for p in n.split("\n")) for n in labels]
        longest = max(len(line) for label in labels for line in label.split("\n"))
        most = int(room / self.em / (HANDLE_ROOM + CHARACTER_WIDTH * longest)) + 1
        for columns in range(min(most, len(labels)), 0, -1):
            even = math.ceil(len(labels) / math.ceil(len(labels) / columns))
            legend = self.figure.legend(handles, labels, loc="outside lower center", ncols=even)
            if (box := self._inches(legend)).width <= room or even == 1:
                break
            legend.remove()
        self._grow(0, box.height)

    def _for_the_page(self, caption: str) -> dict[str, str]:
        """The whole caption, and each panel's and legend's left, top, width and height in pixels.

        With these the page sets the parts one below another on a phone, with no second drawing.
        """
        artists = [*self.figure.axes, *self.figure.legends]
        boxes = [box.padded(2) for artist in artists if (box := artist.get_tightbbox())]
        top = self.figure.bbox.height
        parts = [[round(v) for v in (b.x0, top - b.y1, *b.size)] for b in boxes]
        return {"Description": " ".join([caption, *self._explanations]), "Parts": json.dumps(parts)}

    def _inches(self, artist: Any) -> Bbox:
        return artist.get_window_extent().transformed(self.figure.dpi_scale_trans.inverted())

    def _grow(self, width: float, height: float) -> None:
        wide, high = self.figure.get_size_inches()
        self.figure.set_size_inches(
            self.options.width or wide + width, self.options.height or high + height
        )


def _wrapped(line: str, width: int) -> str:
    """A line that may hold a formula cannot be broken."""
    return line if rcParams["text.parse_math"] and "$" in line else textwrap.fill(line, width)
