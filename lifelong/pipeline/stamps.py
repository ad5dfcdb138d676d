"""A stamp records which published files a job wrote. Only those are ever deleted."""

import json
import os
from collections.abc import Iterable
from pathlib import Path

from lifelong.atomic import write_text
from lifelong.pipeline.job import Job, file_digest, is_unchanged

SUFFIX = ".stamp"


def write_stamp(job: Job) -> None:
    files = {os.path.relpath(path, job.results): file_digest(path) for path in job.outputs}
    write_text(Path(job.proof), json.dumps(files, indent=1))


def retire_stamps(folder: Path, keep: Iterable[str]) -> None:
    """Remove all other stamps, with those of their files that are just as they were written."""
    for stamp in set(folder.glob(f"*-{'?' * 12}{SUFFIX}")) - set(map(Path, keep)):
        for path, digest in read_stamp(stamp).items():
            if is_unchanged(path, digest):
                path.unlink()
        stamp.unlink()


def read_stamp(stamp: Path) -> dict[Path, str]:
    """Digests by path. A damaged stamp vouches for nothing."""
    try:
        files = json.loads(stamp.read_bytes())
    except ValueError:
        return {}
    return {stamp.parents[2] / name: digest for name, digest in files.items()}
