"""Write the one page that holds everything."""

from pathlib import Path
from typing import Any

from lifelong.atomic import write_text
from lifelong.pipeline.provenance import Provenance
from lifelong.report.chapters import chapters
from lifelong.report.options import FigureOptions
from lifelong.report.page import render_page


def run(
    *,
    scenarios: list[Path],
    studies: list[Path],
    sweeps: list[Path],
    coefficients: dict[str, Path],
    pictures: dict[str, list[Path]],
    sources: list[list[str]],
    options: dict[str, Any],
    page: Path,
    provenance: Provenance,
) -> None:
    chosen = FigureOptions(**options)
    found = chapters(scenarios, studies, sweeps, coefficients, chosen)
    write_text(page, render_page(found, pictures, provenance.versions, sources, chosen.table_width))
