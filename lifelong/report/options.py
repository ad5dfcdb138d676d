"""How figures are drawn, from a config's `figures`. Nothing here imports Matplotlib."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

FONT_SIZE = 9
FORMATS = ("png", "pdf", "svg")


@dataclass(frozen=True)
class FigureOptions:
    """`width` is in inches and `font_size` in points. Left out, they suit a screen."""

    width: float | None = None
    font_size: float | None = None
    panels: Sequence[str] | None = None
    title: bool = True
    style: str | None = None
    dpi: int = 150
    scale: str = "log"
    bounds: bool = True

    @property
    def log(self) -> bool:
        return self.scale == "log"

    def chosen_panels(self, available: Collection[str]) -> list[str]:
        """The panels that a figure draws. If `panels` names none of its own, it draws them all.

        >>> FigureOptions(panels=["regret", "jumpstart"]).chosen_panels(["meta_regret", "regret"])
        ['regret']
        """
        return [name for name in self.panels or [] if name in available] or list(available)
