"""A stamp records which published files a job wrote, and what they held.

Published files have fixed names, which cannot say what they were computed from. A stamp's name has
its job's hash, so the files are current exactly when the stamp exists and they still match it.
"""

import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from lifelong.atomic import write_text
from lifelong.cache.digests import HASH_LENGTH, file_digest, has_digest


class Stamp(NamedTuple):
    """`reads` names the records of `cache.reads` that the files rest on."""

    digests: dict[Path, str]
    reads: list[str]

    def altered(self, files: Iterable[str | Path]) -> list[Path]:
        """Those of a job's files that are missing, or that are no longer as it wrote them."""
        return [p for p in map(Path, files) if not has_digest(p, self.digests.get(p, ""))]


def stamp_path(results: Path, job_name: str) -> Path:
    return results / "cache" / "stamps" / f"{job_name.replace('/', '.')}.stamp"


def write_stamp(stamp: Path, files: Iterable[str | Path], reads: Iterable[str] = ()) -> None:
    digests = {os.path.relpath(path, stamp.parents[2]): file_digest(path) for path in files}
    write_text(stamp, json.dumps({**digests, "reads": list(reads)}, indent=1))


def read_stamp(stamp: Path) -> Stamp:
    """A damaged stamp is read as an empty one."""
    try:
        content = json.loads(stamp.read_bytes())
    except ValueError:
        content = {}
    reads = content.pop("reads", [])
    return Stamp({stamp.parents[2] / name: sha256 for name, sha256 in content.items()}, reads)


def set_aside(stamp: Path) -> None:
    """Give a stamp a name that no job has, so that its files count as stale."""
    stamp.replace(stamp.with_stem(f"outdated-{stamp.stem}"))


def stale_files(results: Path, current: Iterable[Path]) -> list[Path]:
    """The files that only other stamps vouch for. One that the user has edited is not stale."""
    others, current = _others(results, current := list(current)), filter(Path.exists, current)
    written = {item for stamp in others for item in read_stamp(stamp).digests.items()}
    if written:
        written -= {item for stamp in current for item in read_stamp(stamp).digests.items()}
    return sorted({path for path, sha256 in written if has_digest(path, sha256)})


def remove_stale(results: Path, current: list[Path]) -> list[Path]:
    """Remove the stale files and then their stamps, and return those files."""
    files = stale_files(results, current)
    for path in (*files, *_others(results, current)):
        path.unlink(missing_ok=True)
    return files


def _others(results: Path, stamps: Iterable[Path]) -> set[Path]:
    pattern = stamp_path(results, f"*-{'?' * HASH_LENGTH}")
    return set(pattern.parent.glob(pattern.name)) - set(stamps)
