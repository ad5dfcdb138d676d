"""Which jobs of a plan must run. This is decided by hashes, seals and stamps, never by dates."""

import sys
from collections.abc import Iterable
from pathlib import Path

from lifelong.cache.seals import is_intact, is_sealed
from lifelong.cache.stamps import altered_files
from lifelong.pipeline.job import Job
from lifelong.pipeline.plan.graph import Plan


class Freshness:
    """`done` are the jobs whose files pass the quick checks. A `dry` one deletes no bad file."""

    def __init__(self, plan: Plan, dry: bool) -> None:
        self._plan, self._dry = plan, dry
        self.done: set[Job] = set()
        self._checked_in_full: set[Job] = set()
        for job in plan.jobs.values():
            if _hashed_file(job).exists():
                self.done.add(job)
                for path in _bad_files(job)[:1]:
                    self._discard(job, path)

    def to_run(self, wanted: Iterable[Job], forced: Iterable[Job] = ()) -> set[Job]:
        """Those of the wanted jobs that are forced or not done, and the jobs that they need.

        A task file is made only for a job that reads it. Every cached file that will be read is
        first checked in full, and a damaged one is made again.
        """
        chosen = {job for job in wanted if job not in self.done and job.rule != "tasks"}
        waiting = list(chosen := chosen | set(forced))
        while waiting:
            for earlier in {self._plan.producers[path] for path in waiting.pop().input_files}:
                if earlier not in chosen and not self._is_fit_to_read(earlier):
                    chosen.add(earlier)
                    waiting.append(earlier)
        return chosen

    def _is_fit_to_read(self, job: Job) -> bool:
        if job in self.done and not job.stamp and job not in self._checked_in_full:
            self._checked_in_full.add(job)
            if not is_intact(job.output):
                self._discard(job, job.output)
        return job in self.done

    def _discard(self, job: Job, path: Path) -> None:
        print(f"{path} is missing, truncated or altered, and must be made again.", file=sys.stderr)
        self.done.remove(job)
        if not self._dry:
            undo(job)


def is_done(job: Job) -> bool:
    """Whether a job has left its files. Their content is not checked."""
    return _hashed_file(job).exists()


def undo(job: Job) -> None:
    _hashed_file(job).unlink(missing_ok=True)


def _hashed_file(job: Job) -> Path:
    """The file whose name has the job's hash."""
    return Path(job.stamp) if job.stamp else job.output


def _bad_files(job: Job) -> list[Path]:
    if job.stamp:
        return altered_files(Path(job.stamp), job.output_files)
    return [] if is_sealed(job.output, job.hash) else [job.output]
