"""The files that a user's code opened, listed or imported while a job ran.

They cannot be part of the job's hash, since only running it shows which they are. So the job saves
a record of them in `cache/reads/`, and its result names that record and those of its inputs. A
result is current only while every file of those records is as it was.
"""

import json
import os
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from lifelong.atomic import write_text
from lifelong.cache.code import is_installed
from lifelong.cache.digests import digest, file_digest
from lifelong.cache.syntax import PACKAGE, read_source
from lifelong.errors import LifelongError
from lifelong.user_cache import user_cache

SYSTEM_FOLDERS = ("/dev", "/etc", "/lib", "/proc", "/run", "/sys", "/usr", sys.prefix)
"""What libraries read here differs between a cluster's nodes, and is not the user's data."""


class Recorder:
    """From its making until the process ends, this notes what Python opens and lists.

    It passes over the `known` files, and whatever is in the `known` folders.
    """

    def __init__(self, known: Iterable[str | Path]) -> None:
        self._known = {Path(path).absolute() for path in known} | {PACKAGE, user_cache()}
        self._modules_before = set(sys.modules)
        self._read: dict[Path, str | None] = {}
        self._written: set[Path] = set()
        self._is_paused = False
        sys.addaudithook(self._hear)

    def save(self, results: Path) -> list[str]:
        """Stop, and return the name of the record. There is none if nothing was read."""
        self._is_paused = True
        for name in sys.modules.keys() - self._modules_before:
            if file := getattr(sys.modules[name], "__dict__", {}).get("__file__"):
                self._note(Path(file).absolute())
        # A file that the job wrote, or that is gone by its end, was only its scratch space.
        record = {
            _portable(path): content
            for path, content in self._read.items()
            if path not in self._written and (content is None or path.exists())
        }
        if not record:
            return []
        write_text(record_path(results, digest(record)), json.dumps(record, indent=1))
        return [digest(record)]

    def _hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event not in ("open", "os.listdir", "os.scandir") or self._is_paused:
            return
        caller = sys._getframe().f_back
        is_import = caller and "importlib" in caller.f_globals.get("__name__", "")
        if is_import or isinstance(arguments[0], int):  # A number is a file that is open already.
            return
        path = Path(os.fsdecode(arguments[0] or ".")).absolute()
        if event == "open" and arguments[2] & (os.O_CREAT | os.O_TRUNC):
            self._written.add(path)
            return
        self._is_paused = True  # Hashing the file opens it too.
        try:
            self._note(path)
        finally:
            self._is_paused = False

    def _note(self, path: Path) -> None:
        if path in self._read or is_installed(path) or self._known & {path, *path.parents}:
            return
        if path.is_relative_to(Path.cwd()) or not any(map(path.is_relative_to, SYSTEM_FOLDERS)):
            self._read[path] = _content(path)


def record_path(results: Path, name: str) -> Path:
    return results / "cache" / "reads" / f"{name}.json"


@cache
def is_unchanged(results: Path, name: str) -> bool:
    """Whether every file of a record is as it was. If the record is lost, nobody can tell."""
    try:
        record = json.loads(record_path(results, name).read_bytes())
    except (OSError, ValueError):
        return False
    return all(_content(Path(path)) == content for path, content in record.items())


def _content(path: Path) -> str | None:
    """A hash of a folder's names, of a module's syntax or of a file's bytes, if it can be read."""
    try:
        if path.is_dir():
            names = (entry.name for entry in path.iterdir())
            return digest(sorted(name for name in names if not name.startswith((".", "__"))))
        if not path.is_file():
            return None
        return read_source(path.absolute()).hash if path.suffix == ".py" else file_digest(path)
    except (OSError, LifelongError):
        return None


def _portable(path: Path) -> str:
    """A path in the working folder is kept relative to it, so that the folder can be moved."""
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
