"""Doing one job: `python -m lifelong.pipeline.worker PLAN LOG THREADS`.

PLAN is the file in which the run saved its jobs, so a worker reads no config.
"""

import os
import pickle
import sys
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from lifelong.atomic import writing
from lifelong.cache.reads import Recorder
from lifelong.cache.seals import is_intact, read_seal, seal
from lifelong.cache.stamps import read_stamp, write_stamp
from lifelong.errors import LifelongError
from lifelong.pipeline.causes import FAILED, FINISHED, STARTED, explained, place_in_plug_in
from lifelong.pipeline.job import Job, Order
from lifelong.pipeline.provenance import installed_versions, merged_versions, versions_in
from lifelong.user_cache import user_cache

THREAD_POOLS = ("OMP", "OPENBLAS", "MKL", "NUMBA", "NUMEXPR")
SECONDS_BETWEEN_REPORTS = 1

ProgressReport = Callable[[float], None]
"""A function that is called with the share of a job that is done, from 0 to 1."""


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
        os.environ.setdefault("NUMBA_CACHE_DIR", str(user_cache() / "lifelong/numba" / node))


def work(order: Order, report: ProgressReport = lambda share: None) -> str | None:
    """Do a job, with all that it prints going to its log. Returns why it failed, if it did."""
    try:
        with writing(order.job.log), order.job.log.open("wb") as file:
            os.dup2(file.fileno(), sys.stdout.fileno())
            os.dup2(file.fileno(), sys.stderr.fileno())
            print(STARTED, flush=True)
        _execute(order, report)
        cause = None
    except (Exception, SystemExit) as error:
        cause = explained(error)
        if place_in_plug_in(error) or not isinstance(error, LifelongError):
            with suppress(OSError):
                traceback.print_exc()
    with suppress(OSError):  # On a full disk, the cause must still be returned.
        print(FINISHED if cause is None else FAILED + cause, flush=True)
    return cause


def _execute(order: Order, report: ProgressReport) -> None:
    from lifelong.pipeline.calling import call_step  # NumPy must wait for `set_environment`.

    job = order.job
    _check_sources(job)
    reads = {name for path in job.input_files for name in _reads_of_input(order, path)}
    earlier = (versions_in(Path(path)) for path in job.input_files)
    versions = merged_versions([installed_versions(*job.libraries), *earlier])
    if job.runs_users_code:
        hashed = [source.path for source in job.sources]
        recorder = Recorder([*hashed, *job.input_files, *job.output_files, job.results / "cache"])
    call_step(job, versions, order.threads, partial(_with_progress, report))
    if job.runs_users_code:
        reads.update(recorder.save(job.results))
    try:
        _check_sources(job)
    except LifelongError:
        for output in job.output_files:
            Path(output).unlink()
        raise
    if job.stamp:
        write_stamp(Path(job.stamp), job.output_files, sorted(reads))
    else:
        tasks = job.tasks_file and Path(job.tasks_file).stem
        seal(job.output, job.hash, versions, sorted(reads), tasks)


def _check_sources(job: Job) -> None:
    """A result must not be stored under the hash of code or data that has since changed."""
    for source in job.sources:
        if not source.is_current():
            raise LifelongError(
                f"{source.path} changed during the run. Run again to use it as it is now."
            )


def _reads_of_input(order: Order, path: str) -> list[str]:
    """The records of `cache.reads` that an input rests on. An unsound input is refused."""
    if stamp := order.job.input_stamps.get(path):
        if not Path(stamp).exists():
            raise LifelongError(
                f"{path} is not current, and its rule is left out of this run. Run without "
                "--allowed-rules, or add that rule."
            )
        return read_stamp(Path(stamp)).reads
    found = read_seal(Path(path))
    if not (found and (order.is_due or is_intact(Path(path)))):
        Path(path).unlink(missing_ok=True)
        raise LifelongError(f"{path} was truncated or altered. Run again to have it made anew.")
    return found.reads


def _with_progress(report: ProgressReport, items: Sequence[Any]) -> Iterator[Any]:
    reported_at = time.monotonic()
    for done, item in enumerate(items):
        if time.monotonic() > reported_at + SECONDS_BETWEEN_REPORTS:
            print(f"{done:,} of {len(items):,} are done.", flush=True)
            report(done / len(items))
            reported_at = time.monotonic()
        yield item


def main(plan: str, log: str, threads: str) -> None:
    set_environment()
    terminal = os.dup(sys.stderr.fileno())
    order = pickle.loads(Path(plan).read_bytes()).orders[log]._replace(threads=int(threads))
    cause = work(order)
    if cause is not None:
        os.write(terminal, f"{order.job.label}: {cause}\n".encode())
    os._exit(cause is not None)  # After a failed write, HDF5 can crash in its own clean-up.


if __name__ == "__main__":
    main(*sys.argv[1:])
