"""Writing a file so that it is either whole or absent."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from lifelong.errors import LifelongError

PARTIAL = ".lifelong-partial"


class WriteError(LifelongError):
    """Whoever chose the file's name adds the advice: a command its flag, and a run its keys."""


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn a failure to write into an error that names the file."""
    try:
        yield
    except (OSError, RuntimeError) as error:
        # netCDF reports a full disk as a RuntimeError, "NetCDF: HDF error", or as no permission.
        raise WriteError(
            f"Cannot write {path} ({getattr(error, 'strerror', None) or error}). The disk is full "
            "or over its quota, or the folder cannot be written to."
        ) from error


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a temporary path, and give it the name `path` once it is written.

    A link is followed, and a file that is replaced keeps its mode and, if it may, its owner.
    """
    target = Path(os.path.realpath(path))
    partial = target.with_name(f".{os.urandom(8).hex()}{PARTIAL}")
    with writing(path):
        _check_replaceable(path, target)
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            if target.exists():
                partial.touch(0o600)
                with suppress(PermissionError):
                    os.chown(partial, target.stat().st_uid, target.stat().st_gid)
                shutil.copymode(target, partial)
            yield partial
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    """Write UTF-8 text atomically."""
    with atomic(path) as partial:
        partial.write_text(text, encoding="utf-8")


def _check_replaceable(path: Path, target: Path) -> None:
    """Renaming would replace what opening the file for writing leaves alone."""
    if not path.exists():
        if target.exists():  # As with absent/../table.csv, which passes for a new file.
            raise WriteError(f"Cannot write {path}: one of the folders in it does not exist.")
    elif not path.is_file():
        raise WriteError(f"Cannot write {path}: it is a folder, a pipe or a device.")
    elif not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        raise WriteError(f"Cannot write {path}: it is read-only.")
