"""What every result records about how it was made."""

import json
import platform
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

import lifelong
from lifelong.cache.seals import read_seal
from lifelong.errors import listed

RECORDED_LIBRARIES = (
    "matplotlib",
    "netCDF4",
    "numba",
    "numpy",
    "pandas",
    "scikit-learn",
    "scipy",
    "snakemake",
    "xarray",
)
SEVERAL = ", "  # Between the versions of one library that computed the parts of a result.


@dataclass(frozen=True)
class Provenance:
    """`versions` are those of this job and of every job that led to it."""

    settings: dict[str, Any]
    seeds: list[int]
    versions: dict[str, str]
    labels: dict[str, Any]

    def attributes(self, notes: Iterable[str] = ()) -> dict[str, Any]:
        """The attributes of a NetCDF file. `notes` are what the user should know of its input."""
        attributes = {
            "settings": json.dumps(self.settings, sort_keys=True),
            "seed": self.seeds,
            "versions": json.dumps(self.versions, sort_keys=True),
        }
        if self.labels:  # Only a published file has labels, and only there is the note read.
            attributes["labels"] = json.dumps(self.labels)
            notes = [*notes, *self._note_on_versions()]
        return attributes | {"notes": json.dumps(list(notes))}

    def _note_on_versions(self) -> list[str]:
        mixed = [f"{name} ({used})" for name, used in self.versions.items() if SEVERAL in used]
        if not mixed:
            return []
        return [
            f"Parts of this result were computed with different versions of {listed(mixed)}. "
            "Run with --forceall to compute all of it with those now installed."
        ]


@cache
def installed_versions(*other_libraries: str) -> dict[str, str]:
    versions = {"lifelong": lifelong.__version__, "python": platform.python_version()}
    for name in (*RECORDED_LIBRARIES, *other_libraries):
        with suppress(PackageNotFoundError):  # A job's conda environment has no Snakemake.
            versions[name] = version(name)
    return versions


def versions_in(path: Path) -> dict[str, str]:
    """The versions that computed a file. A figure or a table records none."""
    if path.suffix != ".nc":
        return {}
    if seal := read_seal(path):
        return seal.versions
    from lifelong import netcdf  # Planning imports this module, and has no need of NetCDF.

    with netcdf.open_file(path) as file:
        return json.loads(getattr(file, "versions", "{}"))


def merged_versions(records: Iterable[Mapping[str, str]]) -> dict[str, str]:
    """Each library's versions in any of the records.

    >>> merged_versions([{"numpy": "2.1", "scipy": "1.9"}, {"numpy": "2.0, 2.1"}])
    {'numpy': '2.0, 2.1', 'scipy': '1.9'}
    """
    found: dict[str, set[str]] = {}
    for record in records:
        for name, used in record.items():
            found.setdefault(name, set()).update(used.split(SEVERAL))
    return {name: SEVERAL.join(sorted(found[name])) for name in sorted(found)}
