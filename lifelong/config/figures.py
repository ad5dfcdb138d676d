"""The `figures` section."""

import logging
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from lifelong.config.sections import Section, as_list, unknown
from lifelong.errors import LifelongError
from lifelong.report.options import FONT_SIZE, FORMATS

LEAST_WIDTH_IN_EMS = 14
"""In a narrower figure, the labels of the axes leave no room for the curves."""

MOST_INCHES = 30
MOST_PIXELS = 10_000

Choices = Annotated[list[str], Field(min_length=1)]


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
    def _possible_width(self) -> Self:
        if self.width is None:
            return self
        font_size = self.font_size or FONT_SIZE
        least = round(LEAST_WIDTH_IN_EMS * font_size / 72, 2)
        most = round(min(MOST_INCHES, MOST_PIXELS / self.dpi), 2)
        if not least <= self.width <= most:
            raise ValueError(
                f"`width` is in inches, and must be from {least:g} to {most:g} with a `font_size` "
                f"of {font_size:g} and a `dpi` of {self.dpi}; found {self.width:g}"
            )
        return self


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
