"""Keeping a results folder sound: room on the disk, damaged files, and files no longer used."""

import fcntl
import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from lifelong import netcdf
from lifelong.atomic import PARTIAL
from lifelong.errors import LifelongError
from lifelong.pipeline.job import Job, is_unchanged
from lifelong.pipeline.plan import Plan
from lifelong.pipeline.stamps import read_stamp

STAGES = ("tasks", "losses", "regret", "transfer")
HASHED = re.compile(r"[\w-]+-[0-9a-f]{12}")


def readable(size: float) -> str:
    """A number of bytes.

    >>> readable(4.4e9), readable(1200)
    ('4.4 GB', '1.2 kB')
    """
    power = min((len(str(int(size))) - 1) // 3, 4)
    return f"{size / 1000**power:,.1f} {['B', 'kB', 'MB', 'GB', 'TB'][power]}"


def lock(results: Path) -> None:
    """Hold the folder until this process ends. Snakemake's own lock outlives a kill."""
    (results / "cache").mkdir(parents=True, exist_ok=True)
    handle = os.open(results / "cache" / "lock", os.O_CREAT | os.O_WRONLY, 0o666)
    try:
        fcntl.lockf(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        raise LifelongError(f"Another run is using {results}. Wait for it to end.") from None
    except OSError:
        pass  # some cluster file systems have no locks


def check_room(plan: Plan, at_once: int) -> None:
    """Refuse a plan whose missing task files cannot fit. Unkept ones exist `at_once` at a time."""
    wanted = {
        path for job in plan.jobs.values() if not Path(job.proof).exists() for path in job.inputs
    }
    sizes = sorted(
        job.disk_bytes
        for job in plan.of_step("tasks")
        if job.proof in wanted and not job.output.exists()
    )
    needed = sum(sizes if plan.keep_tasks else sizes[-at_once:])
    target = (plan.results / "cache" / "tasks").resolve()
    existing = next(folder for folder in (target, *target.parents) if folder.exists())
    free = shutil.disk_usage(existing).free + sum(p.stat().st_size for p in partial_files(plan))
    if needed > free:
        raise LifelongError(
            f"The task files need {readable(needed)}, and the disk of {plan.results} has "
            f"{readable(free)} free. Use fewer seeds or smaller datasets, set `keep_tasks: false`, "
            "run `lifelong prune`, or change `output`."
        )


def damaged_files(plan: Plan) -> Iterator[tuple[Job, Path]]:
    """Finished jobs with a cached file that does not open, or a published one not as written."""
    for job in plan.jobs.values():
        if not Path(job.proof).exists():
            continue
        if job.stamp:
            written = read_stamp(Path(job.stamp))
            bad = [p for p in map(Path, job.outputs) if not is_unchanged(p, written.get(p, ""))]
            yield from ((job, path) for path in bad[:1])
        else:
            try:
                netcdf.open_file(job.output).close()
            except LifelongError:
                yield job, job.output


def partial_files(plan: Plan) -> list[Path]:
    """What killed jobs left behind."""
    folders = {Path(path).parent for path in plan.files} | {plan.log("any").parent}
    return [path for folder in sorted(folders) for path in folder.glob(f".*{PARTIAL}")]


def unused_files(plan: Plan) -> list[Path]:
    """Files of the workflow's own naming that this plan does not use."""
    used = {name for name, job in plan.jobs.items() if plan.keep_tasks or job.step != "tasks"}
    patterns = [*(f"cache/{stage}/*.nc" for stage in STAGES), "logs/*.log", "logs/*.json"]
    found = (path for pattern in patterns for path in sorted(plan.results.glob(pattern)))
    return [p for p in found if HASHED.fullmatch(p.stem) and p.stem not in used] + partial_files(
        plan
    )
