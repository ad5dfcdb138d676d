"""Write one declared table, in the format that the file's ending names."""

from dataclasses import replace
from pathlib import Path
from pkgutil import resolve_name

from lifelong.atomic import write_text
from lifelong.report.result import Result
from lifelong.report.tables import Table

FORMATS = {".csv": Table.csv, ".md": Table.markdown, ".tex": Table.latex}


def run(*, gathered: Path, files: list[Path], function: str, caption: str) -> None:
    table = resolve_name(function)(Result(gathered))
    table = replace(table, note=f"{caption} {table.note}".strip())
    for path in files:
        write_text(path, FORMATS[path.suffix](table))
