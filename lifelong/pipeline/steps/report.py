"""Write the one page that holds everything."""

from pathlib import Path
from typing import Any

from lifelong.atomic import write_text
from lifelong.pipeline.provenance import Provenance
from lifelong.report.chapters import chapters
from lifelong.report.models.section import ModelFiles
from lifelong.report.options import FigureOptions
from lifelong.report.page import render_page


def run(
    *,
    scenarios: list[Path],
    studies: list[Path],
    sweeps: list[Path],
    coefficients: dict[str, Path],
    importances: dict[str, Path],
    predict_commands: dict[str, str],
    pictures: dict[str, list[Path]],
    sources: list[list[str]],
    options: dict[str, Any],
    page: Path,
    provenance: Provenance,
) -> None:
    chosen = FigureOptions(**options)
    files = {
        name: ModelFiles(command, importances[name], coefficients.get(name))
        for name, command in predict_commands.items()
    }
    found = chapters(scenarios, studies, sweeps, files, chosen)
    write_text(page, render_page(found, pictures, provenance.versions, sources, chosen.table_width))
