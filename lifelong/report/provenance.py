"""What made a result: its settings, its entries and the files that it read."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from typing import Any

from lifelong.report.result import Result
from lifelong.report.tables import Cell, Column, Table
from lifelong.report.words import spelt

SHOWN_ELSEWHERE = (
    "algorithms", "methods", "online_methods", "baselines", "entries", "axes", "algorithm",
    "method",
)  # fmt: skip
UNSET = "A setting that is not listed is unused, tuned, or worked out from the data."


def entries_table(result: Result) -> Table:
    """Who is who among the algorithms or methods."""
    entries = result.methods | result.entries | dict(result.settings.get("baselines", []))
    rows: list[list[Cell]] = [
        [result.named(name), result.description(name), f"{name}: {_in_a_line(settings)}"]
        for name, settings in entries.items()
    ]
    is_swept = "first_point" in result.settings
    columns = [
        Column("name", "Name"),
        Column("description", "What it does"),
        Column("settings", "At the sweep's first point" if is_swept else "In the config"),
    ]
    return Table(columns, rows, "What was compared", prose=True)


def settings_table(result: Result) -> Table:
    """The settings that the run used, defaults included."""
    settings = result.settings | result.settings.get("first_point", {})
    rows = [
        [key, _in_a_line(value)]
        for key, value in settings.items()
        if key not in (*SHOWN_ELSEWHERE, "first_point") and value is not None
    ]
    seeds = ["seeds", _in_a_line(result["seed"].tolist())]
    first = " These are the settings at the sweep's first point."
    return Table(
        [Column("setting", "Setting"), Column("value", "Value")],
        [*rows, seeds],
        "Settings",
        UNSET + first if "first_point" in settings else UNSET,
        prose=True,
    )


def data_table(results: list[Result], sources: Sequence[Sequence[str]]) -> Table:
    """The built-in `sources`, and the user's files, which the settings name by their content."""
    files = sorted({file for result in results for file in _files(result.settings)})
    rows = [*sources, *([name, f"Your file, with the SHA-256 {digest}"] for name, digest in files)]
    return Table([Column("data", "Data"), Column("source", "Source")], rows, "Data", prose=True)


def date_of(results: list[Result]) -> str:
    """The day on which the last of them was written. A page that is made again keeps it."""
    days = [date.fromtimestamp(result.path.stat().st_mtime) for result in results]
    return f"{max(days).day} {max(days):%B %Y}" if days else ""


def _files(value: Any) -> Iterator[tuple[str, str]]:
    if isinstance(value, Mapping) and "sha256" in value:
        yield value.get("name", ""), value["sha256"]
    elif isinstance(value, Mapping | list):
        for inner in value.values() if isinstance(value, Mapping) else value:
            yield from _files(inner)


def _in_a_line(value: Any) -> str:
    """As a config would have it, without the settings that are unset.

    >>> _in_a_line({"step": None, "radius": [1.0], "kind": "ogd"})
    '{kind: ogd, radius: [1.0]}'
    """
    if isinstance(value, list):
        return f"[{', '.join(map(_in_a_line, value))}]"
    if not isinstance(value, Mapping):
        return spelt(value)
    if "sha256" in value:
        return value.get("name", "")
    keys = sorted((key for key in value if value[key] is not None), key=lambda key: key != "kind")
    return f"{{{', '.join(f'{key}: {_in_a_line(value[key])}' for key in keys)}}}"
