"""Progress bars, which appear only once a job has proved long."""

from collections.abc import Iterable
from typing import Any

from tqdm import tqdm


def bar(label: str, unit: str, items: Iterable[Any] | None = None) -> tqdm:
    return tqdm(items, desc=label, unit=unit, delay=2, mininterval=1, ncols=80)
