"""The process that runs one job: `python -m lifelong.pipeline.worker logs/NAME.json [THREADS]`."""

import gc
import importlib
import json
import os
import sys
from dataclasses import replace
from pathlib import Path

from lifelong.errors import LifelongError
from lifelong.pipeline.job import FAILURE, SUCCESS, Job, is_unchanged
from lifelong.pipeline.stamps import write_stamp

POOLS = ("OMP", "OPENBLAS", "MKL", "NUMBA", "NUMEXPR")


def execute(job: Job) -> None:
    _check_unchanged(job)
    from numpy.linalg import LinAlgError  # not before the thread pools are set

    try:
        importlib.import_module(f"lifelong.pipeline.steps.{job.step}").run(job)
    except LinAlgError as error:
        raise LifelongError(
            f"A linear system has no usable solution ({error}). Features of very different sizes "
            "cause this: set `standardize: true`, or raise the penalties."
        ) from None
    try:
        _check_unchanged(job)
    except LifelongError:
        for output in job.outputs:
            Path(output).unlink()
        raise
    if job.stamp:
        write_stamp(job)


def _check_unchanged(job: Job) -> None:
    for path, digest in job.watched.items():
        if not is_unchanged(path, digest):
            raise LifelongError(f"{path} changed during the run. Run again to use it as it is now.")


def main(description: str, threads: str = "1") -> None:
    # Libraries get one thread each, before they load: results then do not depend on the core
    # count, and a job uses no more than the threads that it starts itself.
    os.environ.update({f"{pool}_NUM_THREADS": "1" for pool in POOLS})
    if node := os.environ.get("SLURMD_NODENAME"):  # numba's cache races between machines
        os.environ.setdefault("NUMBA_CACHE_DIR", str(Path.home() / ".cache/lifelong/numba" / node))
    gc.set_threshold(100_000)  # most jobs are mostly imports, which make objects and no garbage
    job = replace(Job(**json.loads(Path(description).read_bytes())), threads=int(threads))
    try:
        execute(job)
    except LifelongError as error:
        print(job.label, FAILURE, error, sep="", file=sys.stderr, flush=True)
        os._exit(1)  # after a failed write, HDF5 can crash in its own clean-up
    print(job.label + SUCCESS, file=sys.stderr)
    gc.freeze()  # which spares the exit a last collection


if __name__ == "__main__":
    main(*sys.argv[1:])
