"""Draw one declared figure, and write it in each format."""

from pathlib import Path
from pkgutil import resolve_name
from typing import Any

# Matplotlib imports these only when it first writes a PDF, which would then take twice as long in
# every job. Imported here, they are loaded once for all of a run's figures.
import fontTools.subset  # noqa: F401
import matplotlib.backends.backend_pdf  # noqa: F401

from lifelong.pipeline.job import map_leaves
from lifelong.report.canvas import Canvas
from lifelong.report.options import FigureOptions
from lifelong.report.result import Result
from lifelong.report.style import styled


def run(
    *,
    gathered: Path | list[Path],
    files: list[Path],
    function: str,
    caption: str,
    options: dict[str, Any],
) -> None:
    chosen = FigureOptions(**options)
    results = map_leaves(lambda path: Result(path, chosen), gathered)
    draw(function, results, chosen, files, caption)


def draw(
    function: str, results: Any, options: FigureOptions, files: list[Path], caption: str
) -> None:
    with styled(options):
        canvas: Canvas = resolve_name(function)(results, options)
        canvas.save(files, caption)
