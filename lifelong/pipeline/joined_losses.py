"""One seed's loss matrix, from the cached files of a scenario's methods and representations."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from lifelong import netcdf
from lifelong.errors import LifelongError
from lifelong.tasks.limits import MAX_LOSSES


def read_joined(paths: Sequence[Path], *names: str) -> dict[str, Any]:
    """Those of the named variables that all the files have, joined along `representation`."""
    parts: dict[str, list[Any]] = {name: [] for name in names}
    by_column, losses = set(), 0
    for path in paths:
        with netcdf.open_file(path) as file:
            if (losses := losses + file["loss"].size) > MAX_LOSSES:
                raise LifelongError(f"tasks x representations may be at most {MAX_LOSSES:,}.")
            for name in parts.keys() & file.variables.keys():
                parts[name].append(file[name][...])
                if "representation" in file[name].dimensions:
                    by_column.add(name)
    return {
        name: np.concatenate(arrays, axis=-1) if name in by_column else arrays[0]
        for name, arrays in parts.items()
        if len(arrays) == len(paths)
    }


def column_names(paths: Sequence[Path], namings: Sequence[str | None]) -> list[str]:
    """What the results call each column. The cached files know nothing of names in the config.

    Each file's naming, if it has one, replaces the name of a single column, and goes before those
    of several.
    """
    names = []
    for path, name in zip(paths, namings, strict=True):
        own = list(netcdf.read(path, "representation")["representation"])
        if name:
            own = [name] if len(own) == 1 else [f"{name}: {each}" for each in own]
        names += own
    return _distinct(names)


def _distinct(names: list[str]) -> list[str]:
    """Number the repeats of a name.

    >>> _distinct(["a", "b", "a"])
    ['a', 'b', 'a (2)']
    """
    seen: Counter[str] = Counter()
    distinct = []
    for name in names:
        seen[name] += 1
        distinct.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return distinct
