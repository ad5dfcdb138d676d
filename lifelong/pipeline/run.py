"""What happens before the first job of a run, around each job, and after the last."""

import sys
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from lifelong.atomic import write_text
from lifelong.cache import folder
from lifelong.cache.stamps import remove_stale, stale_files
from lifelong.config.reading import GivenConfig
from lifelong.errors import LifelongError, listed
from lifelong.pipeline.copies import Copies
from lifelong.pipeline.freshness import is_done, undo
from lifelong.pipeline.interruption import interrupted, stop_on_signals
from lifelong.pipeline.job import Job, to_json
from lifelong.pipeline.launcher import Launcher
from lifelong.pipeline.logs import cause_of_failure, description_of
from lifelong.pipeline.plan.graph import Plan
from lifelong.pipeline.progress_bar import ProgressBar

MOST_CAUSES_SHOWN = 5
MOST_FILES_NAMED = 100


class Run:
    """Making one takes the results folder, and clears away what is stale, partial or damaged."""

    def __init__(self, plan: Plan, config: GivenConfig) -> None:
        self._plan, self._config, self._copies = plan, config, Copies(plan, config)
        self._logs: dict[Job, Path] = {}
        self._causes: dict[Job, str] = {}
        self._bar: ProgressBar | None = None
        self.launcher = Launcher()

        stop_on_signals()
        folder.lock(plan.results)
        if partial_files := folder.partial_files(plan.folders):
            _tell("An earlier run was interrupted in mid-write. This one takes up from there.")
        for path in partial_files:
            path.unlink(missing_ok=True)
        self._removed = remove_stale(plan.results, [*plan.stamps, *self._copies.stamps_to_keep()])

    def start(self, logs: Mapping[Job, Path], show_bar: bool) -> None:
        """Describe the jobs that will run to their workers."""
        new = {job: log for job, log in logs.items() if job not in self._logs}
        for path in {path for job in new for path in job.input_files}:
            if (earlier := self._plan.producers[path]) not in logs and not is_done(earlier):
                raise LifelongError(
                    f"{path} is needed and is not current, but the rule {earlier.rule} is left "
                    "out of this run. Run without --allowed-rules, or add that rule."
                )
        for job, log in new.items():
            write_text(description_of(log), to_json(job))
            log.unlink(missing_ok=True)
            undo(job)  # A forced job is done already, and on a cluster it would be passed over.
        self._logs |= new
        if new and show_bar:
            self._bar = self._bar or ProgressBar()
            self._bar.expect(new)

    def launch(self, output: str, threads: int) -> bool:
        """Do the job that has this output, on this machine. Returns whether it succeeded."""
        job = self._plan.producers[output]
        cause = self.launcher.run(job, self._logs[job], threads, partial(self.advance, output))
        if cause is not None:
            self._causes[job] = cause
        return cause is None

    def advance(self, output: str, share: float = 1) -> None:
        if self._bar:
            self._bar.advance(self._plan.producers[output], share)

    def conclude(self) -> None:
        """Print the answer, or else why jobs failed."""
        self.launcher.stop()
        if self._bar:
            self._bar.close()
        if all(stamp.exists() for stamp in self._plan.stamps):
            self._copies.write()
            self._print_answer()
        self._name_files_that_are_not_current()
        if interrupted.is_set():
            _tell("The run was interrupted. Run again to go on; finished jobs are kept.")
        else:
            self._explain_failures()
        read = [self._config.file, *map(self._plan.snapshot, sorted(self._plan.data_files))]
        for file in read:
            if file and Path(file.path).exists() and not file.is_current():
                _tell(
                    f"{file.path} was edited during the run, which kept to the version that it "
                    "started with. Run again to apply the edit."
                )

    def _print_answer(self) -> None:
        results = self._plan.results
        print("", (results / "summary.txt").read_text(encoding="utf-8"), sep="\n")
        figures = [job for job in self._plan.jobs.values() if job.rule.endswith("figure")]
        print("Figures:", ", ".join(sorted({str(job.output.parent) for job in figures})) or "none")
        print("Report: ", results / "report.html")

    def _name_files_that_are_not_current(self) -> None:
        """There are some after a failure, or when flags or targets chose a part of the jobs."""
        if gone := [path for path in self._removed if not path.exists()]:
            _tell(f"Removed, as out of date: {listed(gone, MOST_FILES_NAMED)}.")
        unmade = [p for p, job in self._plan.producers.items() if job.stamp and not is_done(job)]
        if left := [path for path in unmade if Path(path).exists()]:
            _tell(f"Not made again, and perhaps out of date: {listed(left, MOST_FILES_NAMED)}.")
        if unmade and (gone or left):
            _tell("A complete run makes those that the config asks for.")

    def _explain_failures(self) -> None:
        failed: dict[str, list[Job]] = {}
        for job, log in self._logs.items():
            if not is_done(job) and (cause := self._causes.get(job) or cause_of_failure(log)):
                failed.setdefault(cause, []).append(job)
        for cause, jobs in list(failed.items())[:MOST_CAUSES_SHOWN]:
            labels = listed([job.label for job in jobs], most=3)
            _tell(f"Error in {labels} (log: {self._logs[jobs[0]]}): {cause}")
        if (unshown := len(failed) - MOST_CAUSES_SHOWN) > 0:
            _tell(f"The logs in {self._plan.results / 'logs'} give {unshown} more causes.")


def name_stale_files(plan: Plan) -> None:
    """For a dry run. The copies in provenance/ follow the config, and need no mention."""
    stale = stale_files(plan.results, [*plan.stamps, *plan.results.glob("cache/*/provenance-*")])
    if stale:
        _tell(f"Out of date, so a run would first remove them: {listed(stale, MOST_FILES_NAMED)}.")


def check_room(plan: Plan, jobs_at_once: int) -> None:
    """Refuse a plan whose missing task files cannot fit. If none is kept, few exist at once."""
    read = {path for job in plan.jobs.values() if not is_done(job) for path in job.input_files}
    missing = [job for job in plan.of_rule("tasks") if str(job.output) in read and not is_done(job)]
    sizes = sorted(job.needs.disk_bytes for job in missing)
    folder.check_room(plan.results, sum(sizes if plan.keep_tasks else sizes[-jobs_at_once:]))


def _tell(message: str) -> None:
    print(message, file=sys.stderr)
