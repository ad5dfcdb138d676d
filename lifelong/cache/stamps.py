"""A stamp records which published files a job wrote, and what they held.

Published files have fixed names, which cannot say what they were computed from. A stamp's name has
its job's hash, so the files are current exactly when the stamp exists and they still match it.
"""

import json
import os
from collections.abc import Iterable
from pathlib import Path

from lifelong.atomic import write_text
from lifelong.cache.digests import HASH_LENGTH, file_digest, has_digest


def stamp_path(results: Path, job_name: str) -> Path:
    return results / "cache" / "stamps" / f"{job_name}.stamp"


def write_stamp(stamp: Path, files: Iterable[str | Path]) -> None:
    digests = {os.path.relpath(path, stamp.parents[2]): file_digest(path) for path in files}
    write_text(stamp, json.dumps(digests, indent=1))


def altered_files(stamp: Path, files: Iterable[str | Path]) -> list[Path]:
    """Those of a job's files that are missing, or that are no longer as it wrote them."""
    written = _read_stamp(stamp)
    return [path for path in map(Path, files) if not has_digest(path, written.get(path, ""))]


def stale_files(results: Path, current: Iterable[Path]) -> list[Path]:
    """The files of all other stamps. A file that the user has edited is not among them."""
    written = (item for stamp in _others(results, current) for item in _read_stamp(stamp).items())
    return sorted({path for path, sha256 in written if has_digest(path, sha256)})


def remove_stale(results: Path, current: list[Path]) -> list[Path]:
    """Remove the stale files and then their stamps, and return those files."""
    files = stale_files(results, current)
    for path in (*files, *_others(results, current)):
        path.unlink()
    return files


def _others(results: Path, stamps: Iterable[Path]) -> set[Path]:
    pattern = stamp_path(results, f"*-{'?' * HASH_LENGTH}")
    return set(pattern.parent.glob(pattern.name)) - set(stamps)


def _read_stamp(stamp: Path) -> dict[Path, str]:
    """Digests by path. A damaged stamp is read as an empty one."""
    try:
        files = json.loads(stamp.read_bytes())
    except ValueError:
        return {}
    return {stamp.parents[2] / name: sha256 for name, sha256 in files.items()}
