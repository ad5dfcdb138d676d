"""Write one declared table, in the format that the file's ending names."""

from dataclasses import replace
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from lifelong.atomic import write_text
from lifelong.report.options import FigureOptions
from lifelong.report.result import Result
from lifelong.report.tables import Table


def run(
    *, gathered: Path, files: list[Path], function: str, caption: str, options: dict[str, Any]
) -> None:
    chosen = FigureOptions(**options)
    table: Table = resolve_name(function)(Result(gathered, chosen))
    table = replace(table, note=f"{caption} {table.note}".strip())
    formats = {".csv": table.csv, ".md": table.markdown}
    formats[".tex"] = lambda: table.latex(chosen.table_width)
    for path in files:
        write_text(path, formats[path.suffix]())
