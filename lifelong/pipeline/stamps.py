"""A stamp records which published files a job wrote. Only those are ever deleted."""

import json
import os
from collections.abc import Collection
from pathlib import Path

from lifelong.atomic import write_text
from lifelong.pipeline.job import Job, file_digest

SUFFIX = ".stamp"


def write_stamp(job: Job) -> None:
    stamp = Path(job.proof)
    files = {os.path.relpath(path, _results(stamp)): file_digest(path) for path in job.outputs}
    write_text(stamp, json.dumps(files, indent=1))


def retire_stamps(folder: Path, label: str = "*", keep: Collection[str] = ()) -> None:
    """Remove a label's stamps, with the files that are still just as they were written."""
    for stamp in folder.glob(f"{label}-{'?' * 12}{SUFFIX}"):
        if str(stamp) in keep:
            continue
        for name, digest in read_stamp(stamp).items():
            path = _results(stamp) / name
            if str(path) not in keep and path.is_file() and file_digest(path) == digest:
                path.unlink()
        stamp.unlink()


def read_stamp(stamp: Path) -> dict[str, str]:
    """Digests by path within the results folder. A damaged stamp vouches for nothing."""
    try:
        return dict(json.loads(stamp.read_bytes()))
    except ValueError:
        return {}


def _results(stamp: Path) -> Path:
    return stamp.parents[2]
