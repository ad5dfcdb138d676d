"""What happens before the first job of a run, around each job, and after the last."""

import pickle
import sys
import threading
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from lifelong.atomic import atomic
from lifelong.cache import folder
from lifelong.cache.stamps import remove_stale, stale_files
from lifelong.config.reading import GivenConfig
from lifelong.errors import listed
from lifelong.pipeline.causes import cause_in_log
from lifelong.pipeline.copies import Copies
from lifelong.pipeline.freshness import Freshness
from lifelong.pipeline.job import Job, Order, SavedPlan
from lifelong.pipeline.launcher import Launcher
from lifelong.pipeline.plan.graph import Plan
from lifelong.pipeline.progress_bar import BAR

MOST_CAUSES_SHOWN = 5
MOST_FILES_NAMED = 100


class Run:
    """One run of a plan. It locks the results folder, and clears away what is partial or damaged.

    Stale files are removed later, once Snakemake has chosen its jobs: when the first job starts on
    this machine, or else when the run ends.
    """

    def __init__(self, plan: Plan, config: GivenConfig, freshness: Freshness) -> None:
        self._plan, self._config, self._copies = plan, config, Copies(plan, config)
        self._orders = {str(j.log): Order(j, j in freshness.due) for j in plan.jobs.values()}
        self._launcher: Launcher | None = None
        self._running: set[Job] = set()
        self._causes: dict[Job, str] = {}
        self._lock, self._has_removed_stale = threading.Lock(), False

        self._started_at = folder.lock(plan.results)
        if partial_files := folder.partial_files(plan.folders):
            _tell("An earlier run was interrupted in mid-write. This one takes up from there.")
        for path in partial_files:
            path.unlink(missing_ok=True)
        freshness.discard_unusable()
        self._stamps = [*plan.stamps, *self._copies.stamps_to_keep()]
        self._stale = stale_files(plan.results, self._stamps)
        BAR.expect(self._orders.values())

    def launch_jobs_here(self) -> str:
        """Do the jobs from warm processes. Returns the command that asks for one."""
        self._launcher = Launcher()
        self._launcher.warm_up(order.job for order in self._orders.values() if order.is_due)
        return self._launcher.listen(self._launch)

    def save_jobs(self) -> Path:
        """Write the file from which a worker that starts elsewhere takes its job."""
        path = (self._plan.results / "logs" / "plan.pickle").absolute()
        with atomic(path) as partial_file:
            saved = SavedPlan(self._plan.results, self._plan.keep_tasks, self._orders)
            partial_file.write_bytes(pickle.dumps(saved))
        return path

    def conclude(self) -> None:
        """Print the answer, or else why jobs failed."""
        was_interrupted, causes = bool(self._running), dict(self._causes)
        if self._launcher:
            self._launcher.stop()
        else:
            causes = self._causes_in_logs()
        self._remove_stale()
        unmade = [job for job in self._plan.jobs.values() if job.stamp and not _has_its_files(job)]
        if not unmade:
            self._copies.write()
            self._print_answer()
        self._name_files_that_are_not_current(unmade)
        if was_interrupted:
            _tell("The run was interrupted. Run again to go on; finished jobs are kept.")
        else:
            self._explain_failures(causes)
        read = [self._config.file, *map(self._plan.snapshot, sorted(self._plan.data_files))]
        for file in read:
            if file and Path(file.path).exists() and not file.is_current():
                _tell(
                    f"{file.path} was edited during the run, which kept to the version that it "
                    "started with. Run again to apply the edit."
                )

    def _launch(self, log: str, threads: int) -> bool:
        """Do the job that has this log, and return whether it succeeded."""
        assert self._launcher
        self._remove_stale()
        order = self._orders[log]._replace(threads=threads)
        self._running.add(order.job)
        if cause := self._launcher.run(order, partial(BAR.advance, log)):
            self._causes[order.job] = cause
        self._running.remove(order.job)
        return not cause

    def _remove_stale(self) -> None:
        with self._lock:
            if not self._has_removed_stale:
                remove_stale(self._plan.results, self._stamps)
            self._has_removed_stale = True

    def _print_answer(self) -> None:
        results = self._plan.results
        print("", (results / "summary.txt").read_text(encoding="utf-8"), sep="\n")
        folders = {str(job.output.parent) for job in self._plan.of_rule("publish_figure")}
        print("Figures:", ", ".join(sorted(folders)) or "none")
        print("Report: ", results / "report.html")

    def _name_files_that_are_not_current(self, unmade: list[Job]) -> None:
        """There are some after a failure, or when flags or targets chose a part of the jobs."""
        if gone := [path for path in self._stale if not path.exists()]:
            _tell(f"Removed, as out of date: {listed(gone, MOST_FILES_NAMED)}.")
        if left := [path for job in unmade for path in job.output_files if Path(path).exists()]:
            _tell(f"Not made again, and perhaps out of date: {listed(left, MOST_FILES_NAMED)}.")
        if unmade and (gone or left):
            _tell("A complete run makes those that the config asks for.")

    def _causes_in_logs(self) -> dict[Job, str]:
        jobs = (job for job in self._plan.jobs.values() if job.log.exists())
        tried = (job for job in jobs if job.log.stat().st_mtime >= self._started_at)
        return {job: cause for job in tried if (cause := cause_in_log(job.log))}

    def _explain_failures(self, causes: dict[Job, str]) -> None:
        failed: dict[str, list[Job]] = {}
        for job, cause in causes.items():
            if not _has_its_files(job):  # It may have succeeded when it was tried again.
                failed.setdefault(cause, []).append(job)
        for cause, jobs in list(failed.items())[:MOST_CAUSES_SHOWN]:
            labels = listed(sorted(job.label for job in jobs), most=3)
            _tell(f"Error in {labels} (log: {jobs[0].log}): {cause}")
        if (unshown := len(failed) - MOST_CAUSES_SHOWN) > 0:
            _tell(f"The logs in {self._plan.results / 'logs'} give {unshown} more causes.")


def name_damaged_files(freshness: Freshness) -> None:
    for path in freshness.damaged:
        _tell(f"{path} is missing, truncated or altered, and must be made again.")


def name_stale_files(plan: Plan) -> None:
    """For a dry run. The copies in provenance/ follow the config, and need no mention."""
    if stale := stale_results(plan):
        _tell(f"Out of date, so a run would first remove them: {listed(stale, MOST_FILES_NAMED)}.")


def stale_results(plan: Plan) -> list[Path]:
    return stale_files(plan.results, [*plan.stamps, *plan.results.glob("cache/*/provenance-*")])


def check_room(plan: Plan, due: Iterable[Job], jobs_at_once: int) -> None:
    """Refuse a plan whose missing task files cannot fit. If none is kept, few exist at once."""
    sizes = sorted(job.needs.disk_bytes for job in due)
    folder.check_room(plan.results, sum(sizes if plan.keep_tasks else sizes[-jobs_at_once:]))


def _has_its_files(job: Job) -> bool:
    """Snakemake removes the files of a job that it forces, and leaves the job's stamp."""
    return job.is_done and all(Path(path).exists() for path in job.output_files)


def _tell(message: str) -> None:
    print(message, file=sys.stderr)
