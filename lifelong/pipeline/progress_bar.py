"""The one progress bar of a run. The logger plug-in shows it, and says which jobs have ended."""

import io
import sys
import threading
from collections.abc import Iterable

from tqdm import tqdm

from lifelong.pipeline.job import Order

SECONDS_TO_START_A_JOB = 0.2
LINES = 20  # The most that a run prints of its progress when the output is not a terminal.


class ProgressBar:
    """Each job counts for its estimated time, so that the time left is of some use.

    A job is known by the path of its log. `logs` has those of all of lifelong's jobs.
    """

    def __init__(self) -> None:
        self.logs: set[str] = set()
        self._lock, self._closed = threading.Lock(), threading.Event()
        self._seconds: dict[str, float] = {}
        self._shares: dict[str, float] = {}
        self._finished = self._total = self._lines = 0
        self._in_terminal = sys.stderr.isatty()
        self._bar: tqdm | None = None

    def expect(self, orders: Iterable[Order]) -> None:
        with self._lock:
            for job, is_due, _ in orders:
                self.logs.add(str(job.log))
                if is_due:
                    self._seconds[str(job.log)] = SECONDS_TO_START_A_JOB + job.needs.seconds

    def advance(self, log: str, share: float) -> None:
        """Note that this share of a job is done. A share of 1 ends the job."""
        with self._lock:
            self._shares[log] = share

    def count(self, finished: int, total: int) -> None:
        """Note how many of its jobs Snakemake has finished. The first call shows the bar."""
        with self._lock:
            self._finished, self._total = finished, total
            if self._bar is None:
                self._bar = tqdm(
                    total=1.0,
                    desc=f"0 of {total:,} jobs",
                    file=sys.stderr if self._in_terminal else io.StringIO(),
                    bar_format="{percentage:3.0f}% |{bar:20}| {desc}, {elapsed} so far, "
                    "{remaining} left",
                    ascii=not self._in_terminal or None,
                )
                threading.Thread(target=self._show_every_second, daemon=True).start()

    def close(self) -> None:
        self._closed.set()
        with self._lock:
            if self._bar is not None and not self._bar.disable:
                self._update(self._bar)
                if not self._in_terminal and self._finished == self._total:
                    print(self._bar, file=sys.stderr)
                self._bar.close()

    def _update(self, bar: tqdm) -> None:
        """Flags may add jobs or leave some out, so each job that is left counts as a usual one."""
        spent = sum(self._seconds.get(log, 1) * share for log, share in self._shares.items())
        left = [seconds * (1 - self._shares.get(log, 0)) for log, seconds in self._seconds.items()]
        left = [seconds for seconds in left if seconds] or [1]
        to_come = (self._total - self._finished) * sum(left) / len(left)
        bar.n = max(bar.n, spent / (spent + to_come) if to_come else 1)
        bar.set_description_str(f"{self._finished:,} of {self._total:,} jobs", refresh=False)

    def _show_every_second(self) -> None:
        assert self._bar is not None
        while not self._closed.wait(1):
            with self._lock:
                self._update(self._bar)
                if self._in_terminal:
                    self._bar.refresh()
                elif self._lines < (lines_due := int(LINES * self._bar.n)) < LINES:
                    print(self._bar, file=sys.stderr, flush=True)
                    self._lines = lines_due


BAR = ProgressBar()
