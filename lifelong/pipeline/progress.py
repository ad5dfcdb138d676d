"""Progress of a job that has proved long. Jobs share a terminal, so each report is a line."""

from collections.abc import Iterable
from typing import Any

from tqdm import tqdm


def bar(label: str, unit: str, items: Iterable[Any] | None = None) -> tqdm:
    done = "{n_fmt}" if items is None else "{percentage:.0f}% of {total_fmt}"
    line = f"{{desc}}: {done} {unit} in {{elapsed}}\n"
    return tqdm(items, label, bar_format=line, delay=2, mininterval=2, leave=False)
