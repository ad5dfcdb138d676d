"""The `figures` section."""

import logging
from collections.abc import Collection
from datetime import date
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    Field,
    FiniteFloat,
    ValidationInfo,
    field_validator,
    model_validator,
)

from lifelong.config.sections import Section, as_list, unknown
from lifelong.errors import LifelongError
from lifelong.report.escaping import FORMULA
from lifelong.report.options import COLUMN_WIDTH, FONT_SIZE, FORMATS

LEAST_EMS = {"width": 14, "height": 8}
"""In a smaller figure, the labels of the axes leave no room for the curves."""

MOST_INCHES = 30
MOST_PIXELS = 10_000


def _rising(ends: list[Any]) -> list[Any]:
    low, high = ends
    if None not in ends and (type(low) is not type(high) or low >= high):
        raise ValueError(f"must be [lower, higher], where either may be null; found {low}, {high}")
    return ends


Choices = Annotated[list[str], Field(min_length=1)]
Range = Annotated[
    list[FiniteFloat | date | None], Field(min_length=2, max_length=2), AfterValidator(_rising)
]
LegendPlace = Literal[
    "below", "right", "none", "best", "upper left", "upper right", "lower left", "lower right"
]


class FigureSection(Section):
    width: Annotated[float, Field(gt=0)] | None = None
    font_size: Annotated[float, Field(ge=4, le=30)] | None = None
    formats: Choices = ["png", "pdf"]
    panels: Choices | None = None
    title: bool = True
    style: Annotated[str, Field(min_length=1)] | None = None
    dpi: Annotated[int, Field(ge=30, le=600)] = 150
    scale: Literal["log", "linear"] = "log"
    bounds: bool = True
    weights: bool = True
    losses: bool = True
    height: Annotated[float, Field(gt=0)] | None = None
    legend: LegendPlace | None = None
    limits: dict[str, dict[Literal["x", "y"], Range]] = {}
    colours: dict[str, str] = {}
    math: bool = False
    table_width: Annotated[float, Field(ge=2, le=MOST_INCHES)] = COLUMN_WIDTH

    @field_validator("formats", "panels", mode="before")
    @classmethod
    def _known_choices(cls, given: Any, info: ValidationInfo) -> Any:
        if given is None:
            return None
        chosen = [str(choice).lower() for choice in as_list(given)]
        for choice in chosen:
            if info.field_name == "formats" and choice not in FORMATS:
                raise ValueError(unknown("format", choice, FORMATS))
        return list(dict.fromkeys(chosen))

    @model_validator(mode="after")
    def _possible_size(self) -> Self:
        font_size, most = self.font_size or FONT_SIZE, min(MOST_INCHES, MOST_PIXELS / self.dpi)
        for side, ems in LEAST_EMS.items():
            least, given = round(ems * font_size / 72, 2), getattr(self, side)
            if given is not None and not least <= given <= round(most, 2):
                raise ValueError(
                    f"`{side}` is in inches, and must be from {least:g} to {round(most, 2):g} with "
                    f"a `font_size` of {font_size:g} and a `dpi` of {self.dpi}; found {given:g}"
                )
        return self


def check_colours(colours: dict[str, str], entries: Collection[str]) -> None:
    for name, colour in colours.items():
        from matplotlib.colors import is_color_like  # Most configs are planned without Matplotlib.

        if name not in entries:
            raise LifelongError(f"figures.colours: {unknown('algorithm or method', name, entries)}")
        if not is_color_like(colour):
            raise LifelongError(
                f"figures.colours.{name}: {colour!r} is not a colour. Give a name such as "
                "darkred, or a code in quotes such as '#8b0000'."
            )


def check_formulas(label: str) -> None:
    from matplotlib.mathtext import MathTextParser

    for formula in FORMULA.finditer(label):
        try:
            MathTextParser("path").parse(formula[0])
        except ValueError as error:
            raise LifelongError(
                f"figures.math: Matplotlib cannot set {formula[0]} in the label '{label}' "
                f"({str(error).splitlines()[-1].partition(': ')[2]}). For a dollar sign, write \\$."
            ) from None


def resolve_style(style: str | None, folder: Path) -> Path | str | None:
    """The checked file that `style` names, or the name of one of Matplotlib's own styles."""
    if style is None:
        return None
    import matplotlib.style  # It is slow to import, and most configs name no style.

    if (path := folder / Path(style).expanduser()).is_file():
        if problem := _first_problem(path):
            raise LifelongError(f"figures.style: {path} is not a valid style file. {problem}")
        return path
    known = ["default", *matplotlib.style.available]
    if style not in known:
        raise LifelongError(
            f"figures.style: there is no file {path}, and it is an {unknown('style', style, known)}"
        )
    return style


def _first_problem(style_file: Path) -> str:
    """Matplotlib only logs a bad line of a style file, and goes on without it."""
    import matplotlib

    logger, warnings = logging.getLogger("matplotlib"), BufferingHandler(capacity=10_000)
    logger.addHandler(warnings)
    try:
        matplotlib.rc_params_from_file(style_file, use_default_template=False)
    except (OSError, UnicodeDecodeError) as error:
        return f"It cannot be read as UTF-8 text ({error})."
    finally:
        logger.removeHandler(warnings)
    return warnings.buffer[0].getMessage().strip().partition("\n")[0] if warnings.buffer else ""
