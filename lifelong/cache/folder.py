"""The results folder as a whole: its lock, the room on its disk, and files no longer used."""

import fcntl
import os
import re
import shutil
from collections.abc import Collection, Iterable
from pathlib import Path

from lifelong.atomic import PARTIAL
from lifelong.cache.digests import HASH_LENGTH
from lifelong.errors import LifelongError

HASHED_NAME = re.compile(rf"[\w.-]+-[0-9a-f]{{{HASH_LENGTH}}}")


def readable(size: float) -> str:
    """A number of bytes.

    >>> readable(4.4e9), readable(1200)
    ('4.4 GB', '1.2 kB')
    """
    power = min((len(str(int(size))) - 1) // 3, 4)
    return f"{size / 1000**power:,.1f} {['B', 'kB', 'MB', 'GB', 'TB'][power]}"


def lock(results: Path) -> float:
    """Hold the folder until this process ends. Snakemake's own lock would outlive a kill.

    Returns the present time by the clock of the folder's disk, which may not be this machine's.
    """
    (results / "cache").mkdir(parents=True, exist_ok=True)
    handle = os.open(results / "cache" / "lock", os.O_CREAT | os.O_WRONLY, 0o666)
    try:
        fcntl.lockf(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        raise LifelongError(f"Another run is using {results}. Wait for it to end.") from None
    except OSError:
        pass  # Some cluster file systems have no locks.
    os.utime(handle)
    return os.fstat(handle).st_mtime


def check_room(results: Path, needed: int) -> None:
    """Refuse task files of so many bytes if they cannot fit."""
    tasks = results / "cache" / "tasks"
    existing = next(p for p in (tasks.resolve(), *tasks.resolve().parents) if p.exists())
    free = shutil.disk_usage(existing).free + sum(p.stat().st_size for p in partial_files([tasks]))
    if needed > free:
        raise LifelongError(
            f"The task files need {readable(needed)}, and the disk of {results} has "
            f"{readable(free)} free. Use fewer seeds or smaller datasets, set `keep_tasks: false`, "
            "run `lifelong prune`, or change `output`."
        )


def partial_files(folders: Iterable[Path]) -> list[Path]:
    """The half-written files that killed jobs left in these folders."""
    return [path for folder in sorted(folders) for path in folder.glob(f".*{PARTIAL}")]


def cached_names(results: Path) -> dict[str, str]:
    """The name of each cached file, by the hash that it ends in."""
    names = sorted(path.stem for path in results.glob("cache/*/*.nc"))
    return {name[-HASH_LENGTH:]: name for name in names if HASHED_NAME.fullmatch(name)}


def unused_files(results: Path, used_names: Collection[str]) -> list[Path]:
    """The cached files and logs of other jobs. A file of the user's own naming is never one."""
    patterns = ["cache/*/*.nc", "logs/*.log", "logs/*.json"]
    found = (path for pattern in patterns for path in sorted(results.glob(pattern)))
    return [p for p in found if HASHED_NAME.fullmatch(p.stem) and p.stem not in used_names]
