"""Hashes of settings and of files."""

import hashlib
import json
from pathlib import Path
from typing import Any, NamedTuple

HASH_LENGTH = 12


def digest(value: Any) -> str:
    """A hash of JSON values that ignores the order of keys.

    1 and 1.0 differ, as they do for scikit-learn's `max_features`. A parameter that is declared a
    float has become one by now.

    >>> digest({"a": 1, "b": 2}) == digest({"b": 2, "a": 1}) != digest({"a": 1.0, "b": 2})
    True
    """
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:HASH_LENGTH]


def file_digest(path: str | Path) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def has_digest(path: str | Path, sha256: str) -> bool:
    return Path(path).is_file() and file_digest(path) == sha256


class Snapshot(NamedTuple):
    """A file as it was when a run was planned, so that an edit during the run is noticed."""

    path: str
    changed_at: int
    sha256: str

    @classmethod
    def take(cls, path: str | Path) -> "Snapshot":
        return cls(str(path), Path(path).stat().st_ctime_ns, file_digest(path))

    def is_current(self) -> bool:
        """The file is read again only if the file system says that something changed it."""
        path = Path(self.path)
        untouched = path.is_file() and path.stat().st_ctime_ns == self.changed_at
        return untouched or has_digest(path, self.sha256)
