"""The one progress bar of a run."""

import io
import sys
import threading
from collections.abc import Iterable

from tqdm import tqdm

from lifelong.pipeline.job import Job

SECONDS_TO_START_A_JOB = 0.2
LINES = 20  # The most that a run prints of its progress when the output is not a terminal.


class ProgressBar:
    """Each job counts for its estimated time, so that the time left is of some use."""

    def __init__(self) -> None:
        self._lock, self._closed = threading.Lock(), threading.Event()
        self._shares: dict[Job, float] = {}
        self._finished = self._lines = 0
        self._in_terminal = sys.stderr.isatty()
        self._bar = tqdm(
            total=0.0,
            file=sys.stderr if self._in_terminal else io.StringIO(),
            bar_format="{percentage:3.0f}% |{bar:20}| {desc}, {elapsed} so far, {remaining} left",
            smoothing=0,
            ascii=not self._in_terminal or None,
        )
        threading.Thread(target=self._show_every_second, daemon=True).start()

    def expect(self, jobs: Iterable[Job]) -> None:
        with self._lock:
            for job in set(jobs) - self._shares.keys():
                self._shares[job] = 0
                self._bar.total += _weight(job)
            self._count_jobs()

    def advance(self, job: Job, share: float) -> None:
        """Note that this share of a job is done. A share of 1 ends the job."""
        with self._lock:
            if share > self._shares[job]:
                gained = (share - self._shares[job]) * _weight(job)
                self._shares[job] = share
                self._finished += share == 1
                self._count_jobs()
                left = self._bar.total - self._bar.n  # Sums of weights are not exact.
                self._bar.update(left if self._finished == len(self._shares) else min(gained, left))

    def close(self) -> None:
        self._closed.set()
        with self._lock:
            if not self._in_terminal and self._finished == len(self._shares):
                print(self._bar, file=sys.stderr)
            self._bar.close()

    def _count_jobs(self) -> None:
        self._bar.set_description_str(f"{self._finished:,} of {len(self._shares):,} jobs", False)

    def _show_every_second(self) -> None:
        while not self._closed.wait(1):
            with self._lock:
                lines_due = int(LINES * self._bar.n / (self._bar.total or 1))
                if self._in_terminal:
                    self._bar.refresh()
                elif self._lines < lines_due < LINES:
                    print(self._bar, file=sys.stderr, flush=True)
                    self._lines = lines_due


def _weight(job: Job) -> float:
    return SECONDS_TO_START_A_JOB + job.needs.seconds
