"""Doing one job: `python -m lifelong.pipeline.worker logs/NAME.log THREADS`.

The job is described in `logs/NAME.json`, so a worker reads no config.
"""

import json
import os
import platform
import sys
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

import lifelong
from lifelong.atomic import writing
from lifelong.cache.digests import Snapshot
from lifelong.cache.seals import read_seal, seal
from lifelong.cache.stamps import write_stamp
from lifelong.errors import LifelongError
from lifelong.pipeline.causes import explained, place_in_plug_in
from lifelong.pipeline.job import Job, from_json
from lifelong.pipeline.logs import FAILED, FINISHED, STARTED, description_of
from lifelong.pipeline.provenance import merged_versions

THREAD_POOLS = ("OMP", "OPENBLAS", "MKL", "NUMBA", "NUMEXPR")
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
SECONDS_BETWEEN_REPORTS = 1

Report = Callable[[float], None]
"""Is told what share of a job is done."""


def set_environment() -> None:
    """Settings that libraries read when they are imported."""
    # With one thread for each library, results do not depend on the number of cores, and a job
    # uses no more than the threads that it starts itself.
    os.environ.update({f"{pool}_NUM_THREADS": "1" for pool in THREAD_POOLS})
    os.environ["VECLIB_MAXIMUM_THREADS"] = "1"
    # pyarrow would start a thread on import, and a process with threads is not safe to fork.
    os.environ["JE_ARROW_MALLOC_CONF"] = "background_thread:false"
    os.environ["MPLBACKEND"] = "agg"  # A notebook names a backend that only it can load.
    if node := os.environ.get("SLURMD_NODENAME"):  # numba's cache is not safe between machines.
        os.environ.setdefault("NUMBA_CACHE_DIR", str(Path.home() / ".cache/lifelong/numba" / node))


def work(log: Path, threads: int, report: Report = lambda share: None) -> str | None:
    """Do a job, with all that it prints going to its log. Returns why it failed, if it did."""
    try:
        with writing(log), log.open("wb") as file:
            os.dup2(file.fileno(), sys.stdout.fileno())
            os.dup2(file.fileno(), sys.stderr.fileno())
            print(STARTED, flush=True)
        _execute(from_json(description_of(log).read_bytes()), threads, report)
        cause = None
    except (Exception, SystemExit) as error:
        cause = explained(error)
        if place_in_plug_in(error) or not isinstance(error, LifelongError):
            with suppress(OSError):
                traceback.print_exc()
    with suppress(OSError):  # On a full disk, the cause must still be returned.
        print(FINISHED if cause is None else FAILED + cause, flush=True)
    return cause


@cache
def installed_versions(*other_libraries: str) -> dict[str, str]:
    versions = {"lifelong": lifelong.__version__, "python": platform.python_version()}
    for name in (*RECORDED_LIBRARIES, *other_libraries):
        with suppress(PackageNotFoundError):  # A job's conda environment has no Snakemake.
            versions[name] = version(name)
    return versions


def _execute(job: Job, threads: int, report: Report) -> None:
    from lifelong.pipeline.calling import call_step  # NumPy must wait for `set_environment`.

    _check_sources(job)
    earlier = (_versions_in(Path(path)) for path in job.input_files)
    versions = merged_versions([installed_versions(*job.libraries), *earlier])
    call_step(job, versions, threads, partial(_with_progress, report))
    try:
        _check_sources(job)
    except LifelongError:
        for output in job.output_files:
            Path(output).unlink()
        raise
    if job.stamp:
        write_stamp(Path(job.stamp), job.output_files)
    else:
        seal(job.output, job.hash, versions)


def _check_sources(job: Job) -> None:
    """A result must not be stored under the hash of code or data that has since changed."""
    for source in job.sources:
        if not Snapshot(*source).is_current():
            raise LifelongError(
                f"{source[0]} changed during the run. Run again to use it as it is now."
            )


def _versions_in(path: Path) -> dict[str, str]:
    """The versions that computed an input. A figure or a table records none."""
    if path.suffix != ".nc":
        return {}
    if fields := read_seal(path):
        return fields["versions"]
    from lifelong import netcdf

    with netcdf.open_file(path) as file:
        return json.loads(getattr(file, "versions", "{}"))


def _with_progress(report: Report, items: Sequence[Any]) -> Iterator[Any]:
    reported_at = time.monotonic()
    for done, item in enumerate(items):
        if time.monotonic() > reported_at + SECONDS_BETWEEN_REPORTS:
            print(f"{done:,} of {len(items):,} are done.", flush=True)
            report(done / len(items))
            reported_at = time.monotonic()
        yield item


def main(log: str, threads: str = "1") -> None:
    set_environment()
    terminal = os.dup(sys.stderr.fileno())
    cause = work(Path(log), int(threads))
    if cause is not None:
        os.write(terminal, f"{Path(log).stem}: {cause}\n".encode())
    os._exit(cause is not None)  # After a failed write, HDF5 can crash in its own clean-up.


if __name__ == "__main__":
    main(*sys.argv[1:])
