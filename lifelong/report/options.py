"""How figures are drawn, from a config's `figures`. Nothing here imports Matplotlib."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

FONT_SIZE = 9
FORMATS = ("png", "pdf", "svg")
COLUMN_WIDTH = 3.15
"""In inches: just under the column of LaTeX's `article` with `twocolumn`, which is a narrow one."""


@dataclass(frozen=True)
class FigureOptions:
    """Lengths are in inches and `font_size` in points. Left out, they suit a screen.

    `limits` are by the name of a panel, or under "" for every panel.
    """

    width: float | None = None
    font_size: float | None = None
    panels: Sequence[str] | None = None
    title: bool = True
    style: str | None = None
    dpi: int = 150
    scale: str = "log"
    bounds: bool = True
    height: float | None = None
    legend: str | None = None
    limits: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    colours: Mapping[str, str] = field(default_factory=dict)
    math: bool = False
    table_width: float = COLUMN_WIDTH

    @property
    def log(self) -> bool:
        return self.scale == "log"

    def chosen_panels(self, available: Collection[str]) -> list[str]:
        """The panels that a figure draws. If `panels` names none of its own, it draws them all.

        >>> FigureOptions(panels=["regret", "jumpstart"]).chosen_panels(["meta_regret", "regret"])
        ['regret']
        """
        return [name for name in self.panels or [] if name in available] or list(available)
