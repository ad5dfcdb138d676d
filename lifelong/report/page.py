"""The report: one HTML page that needs no other file, and can be read without scripts."""

import base64
import json
import mimetypes
import re
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape
from PIL import Image

from lifelong.report import long_tables
from lifelong.report.chapters import Chapter
from lifelong.report.escaping import as_typed
from lifelong.report.options import COLUMN_WIDTH
from lifelong.report.outputs import Figure
from lifelong.report.provenance import data_table, date_of
from lifelong.report.sections import ITEM, Drawing
from lifelong.report.tables import Table

MOST_BYTES = 9_500_000
"""With a margin for the estimated sizes of long tables, the page stays under 10 MB."""

MOST_SAVED_CELLS = 2000
"""A larger table is of no use in a paper. It can be saved as CSV alone, if there is room."""

BYTES_OF_SAVED_CELL = 30
"""A number with all its digits, in base 64."""

PIXELS_PER_INCH = 130
"""Figures are shown a third larger than life, so that their text is as large as a caption's."""


def render_page(
    chapters: Sequence[Chapter],
    figures: Mapping[str, Sequence[Path]],
    versions: Mapping[str, str],
    sources: Sequence[Sequence[str]] = (),
    table_width: float = COLUMN_WIDTH,
) -> str:
    """`figures` has each picture's files by its stem. One of them is a PNG. `sources` have the
    kind of each built-in dataset, and where it comes from."""
    results = [chapter.result for chapter in chapters if chapter.result]
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "prose": _prose,
        "ends": long_tables.ends,
        "id": id,
        "cells": _cells,
        "layout": _layout,
        "file_name": _file_name,
        "data_url": _data_url,
    }
    environment.tests |= {
        "table": lambda part: isinstance(part, Table),
        "long": long_tables.is_long,
        "drawing": lambda part: isinstance(part, Drawing),
        "picture": lambda part: isinstance(part, Figure),
    }
    embedded = {stem: _embedded(paths) for stem, paths in figures.items()}
    render = partial(
        environment.get_template("page.html").render,
        chapters=chapters,
        figures=embedded,
        most_saved_cells=MOST_SAVED_CELLS,
        large_copies=False,
        data=data_table(results, sources),
        date=date_of(results),
        table_width=table_width,
        versions=versions,
        item=ITEM,
    )
    parts = [part for chapter in chapters for part in chapter.section.parts]
    long = [part for part in parts if isinstance(part, Table) and long_tables.is_long(part)]
    # Files to save and pictures for a phone are copies, and are the first to go if room is short.
    page = render(folded={}, copies=True)
    wanted = min(sum(map(long_tables.size, long)), 0.7 * MOST_BYTES)
    if not (copies := len(page.encode()) + wanted <= MOST_BYTES):
        excess = len(render(folded={}, copies=False).encode()) + wanted - MOST_BYTES
        for figure in reversed(embedded.values()):  # Then the last pictures go too.
            if excess > 0:
                excess -= len(figure["files"].pop("png"))
        page = render(folded={}, copies=False)
    if not long:
        return as_typed(page)
    large = sum(cells for table in long if (cells := _cells(table)) > MOST_SAVED_CELLS)
    if copies and large and len(page.encode()) + wanted + BYTES_OF_SAVED_CELL * large <= MOST_BYTES:
        render = partial(render, large_copies=True)
        page = render(folded={}, copies=True)
    folded = long_tables.shared_room(long, MOST_BYTES - len(page.encode()))
    return as_typed(render(folded=folded, copies=copies))


def _embedded(paths: Sequence[Path]) -> dict[str, Any]:
    """A figure's files as addresses, and its size in pixels, whole and in parts."""
    with Image.open(next(path for path in paths if path.suffix == ".png")) as image:
        size, info = image.size, image.info
    return {
        "files": {path.suffix[1:]: _data_url(path.read_bytes(), path.suffix) for path in paths},
        "size": size,
        "width": round(size[0] / info["dpi"][0] * PIXELS_PER_INCH),
        "parts": json.loads(info["Parts"]),
        "caption": info["Description"],
    }


def _cells(table: Table) -> int:
    return len(table.rows) * len(table.columns)


def _layout(table: Table) -> str:
    """The class that tells page.css how to fit a table on a narrow screen."""
    if table.prose:
        return "prose"
    count = len(table.columns)
    return f"columns-{'few' if count <= 4 else 'several' if count <= 8 else 'many'}"


def _data_url(content: str | bytes, suffix: str = ".txt") -> str:
    """Without a byte order mark, Excel would misread the accents and signs of a CSV file."""
    encoding = "utf-8-sig" if suffix == ".csv" and not content.isascii() else "utf-8"
    data = content.encode(encoding) if isinstance(content, str) else content
    return f"data:{mimetypes.types_map[suffix]};base64,{base64.b64encode(data).decode()}"


def _prose(text: str) -> Markup:
    """Plain text, in which a key or a command between backticks is set as code."""
    return Markup(re.sub(r"`(\w[\w./ :,{}\[\]-]*)`", r"<code>\1</code>", str(escape(text))))


def _file_name(text: str) -> str:
    return re.sub(r"[^\w.]+", "-", text).strip("-").lower()
