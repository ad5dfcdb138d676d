"""Write the one page that holds everything."""

from pathlib import Path

from lifelong.atomic import write_text
from lifelong.pipeline.provenance import Provenance
from lifelong.report.chapters import chapters
from lifelong.report.page import render_page


def run(
    *,
    scenarios: list[Path],
    studies: list[Path],
    sweeps: list[Path],
    coefficients: dict[str, Path],
    pictures: dict[str, list[Path]],
    page: Path,
    provenance: Provenance,
) -> None:
    found = chapters(scenarios, studies, sweeps, coefficients)
    write_text(page, render_page(found, pictures, provenance.versions))
