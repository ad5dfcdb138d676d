"""What the rules in workflow/ ask of the plan.

Snakemake decides what to run from the dates of files, and the plan knows better from hashes. So
each job has one more input, a file that is written anew whenever the Snakefile is read. It is newer
than any result, and makes the job run. For a job that need not run, it is marked `ancient`.
"""

import atexit
import os
import pickle
import re
import shlex
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import chdir, contextmanager
from pathlib import Path
from typing import Any, NoReturn

from snakemake.io import ancient

from lifelong.atomic import WriteError, write_text
from lifelong.cache.digests import digest
from lifelong.config.kinds import files_may_be_missing
from lifelong.errors import LifelongError
from lifelong.pipeline.causes import explained
from lifelong.pipeline.freshness import Freshness, is_current
from lifelong.pipeline.invocation import NOTES, Invocation
from lifelong.pipeline.job import Job, SavedPlan, leaves
from lifelong.pipeline.plan import make_plan
from lifelong.pipeline.resources import Needs
from lifelong.pipeline.run import (
    Run,
    check_room,
    name_damaged_files,
    name_stale_files,
    stale_results,
)
from lifelong.pipeline.table_questions import ask_about_tables

Function = Callable[..., Any]
"""A function of a job's wildcards, as a rule's directives take it."""


@contextmanager
def plain_errors() -> Iterator[None]:
    """End with a user's mistake in plain words, where Snakemake would add a traceback."""
    try:
        yield
    except LifelongError as error:
        _stop(f"Error: {explained(error) if isinstance(error, WriteError) else error}")
    except OSError as error:
        _stop(f"Error: {error}. Check that `output` is writable and that its disk has room.")
    except KeyboardInterrupt:
        _stop("The run was interrupted.")


def _stop(message: str) -> NoReturn:
    print(message, file=sys.stderr)  # After a checkpoint, Snakemake drops the message of an exit.
    sys.exit(1)


class PlannedJobs:
    """The jobs of a config. A rule finds its job by the rule's name and its one wildcard.

    As it stands, this class serves the Snakemake that a cluster starts for each of its jobs. That
    one does what it is told, and decides nothing.
    """

    def __init__(
        self, how: Invocation, results: Path, keep_tasks: bool, jobs: Iterable[Job]
    ) -> None:
        self.results, self.keep_tasks, self._how = results, keep_tasks, how
        self.target_name = "lifelong" if how.has_rule("all") and not how.module else "all"
        self.tables: list[str] = []
        self._client = ""
        self.outdated_files = "(?!)"
        notes = NOTES / digest(str(results))
        self.tables_are_made, self._now = notes / "tables-are-made", notes / "present-config"
        self._take(jobs)

    def inputs(self, rule: str) -> Function:
        def inputs(wildcards: Any) -> list[str]:
            self._get_ready()
            return self._inputs(self._job(rule, wildcards))

        return inputs

    def published_files(self, wildcards: Any) -> list[str]:
        self._get_ready()
        return [path for job in leaves(self._jobs) if job.stamp for path in job.output_files]

    def one_of(self, rule: str) -> str:
        """A constraint that leaves the wildcard's other values to a user's own rules."""
        return _any_of(self._jobs.get(rule, {}))

    @property
    def figure_formats(self) -> list[str]:
        """The endings of a figure's files, which the config chooses."""
        figures = list(self._jobs.get("publish_figure", {}).values())
        files = figures[0].output_files if figures else ["figure.png"]
        return [Path(path).suffix for path in files if "/cache/previews/" not in path]

    def argument(self, rule: str, name: str) -> Function:
        """For `params`: one of a job's arguments, such as the caption of a figure."""
        return lambda wildcards: self._job(rule, wildcards).arguments.get(name)

    def threads(self, rule: str) -> Function:
        return lambda wildcards: self._job(rule, wildcards).needs.threads

    def resources(self, rule: str) -> dict[str, Any]:
        """Memory and minutes, from the size of the job. A retry gets more of both.

        Each job also takes one `slot`. A profile that allows one slot thereby tells Snakemake that
        the jobs of a group run one after another, as they do on SLURM.
        """

        def needs(wildcards: Any) -> Needs:
            return self._job(rule, wildcards).needs

        resources: dict[str, Any] = {
            "mem_mb": lambda wildcards, attempt: attempt * needs(wildcards).mem_mb,
            "runtime": lambda wildcards, attempt: attempt * needs(wildcards).minutes,
            "slot": 1,
        }
        if self._how.is_on_a_node:
            # The limit on slots does not reach a node, where SLURM's plug-in would ask for a CPU
            # for each job of a group. Given a negative number, it takes those that the group has.
            resources["cpus_per_task"] = lambda wildcards, threads: threads if threads > 1 else -1
        return resources

    def worker(self, wildcards: Any, output: Any) -> str:
        """For `params`: the command that does a job, when given the job's log and threads.

        It differs from run to run. Snakemake takes that for no change of a parameter, since this
        function takes the job's `output`.
        """
        return self._client or shlex.join(self._how.worker_command())

    def category(self, rule: str) -> Function:
        """For `snakemake --report`, which asks for this only as it is about to show a file."""

        @plain_errors()
        def category(wildcards: Any) -> str:
            job = self._job(rule, wildcards)
            if not is_current(job):
                raise LifelongError(
                    f"The report would show {job.output}, which the config has outdated. Run the "
                    "workflow first, or add --report-after-run."
                )
            return job.subject.partition("/")[0].capitalize() or "Summary"

        return category

    @plain_errors()
    def refuse_outdated(self, wildcards: Any) -> list[str]:
        raise LifelongError(
            f"{self.results / wildcards[0]} is left from an earlier config, and the present one "
            "does not make it."
        )

    @plain_errors()
    def check_paths(self) -> None:
        """A worker takes its files from the plan, so a module's `prefix` cannot move them."""
        page = [str(self.results / "report.html")]
        if (
            self._how.module
            and self._how.has_rule("report")
            and self._how.rules.report.output != page
        ):
            raise LifelongError(
                f"module {self._how.module}: cannot take a prefix. Set `output` in its config "
                "instead."
            )

    def _take(self, jobs: Iterable[Job]) -> None:
        self._jobs: dict[str, dict[str, Job]] = {}
        for job in jobs:
            self._jobs.setdefault(job.rule, {})[job.subject] = job

    def _get_ready(self) -> None:
        """Called whenever Snakemake asks for inputs, which is its first question about a job."""

    def _inputs(self, job: Job) -> list[str]:
        return job.input_files

    def _job(self, rule: str, wildcards: Any) -> Job:
        subject = wildcards[0] if wildcards else ""
        if subject not in self._jobs.get(rule, {}):
            raise LifelongError(f"{subject} is not a job of the rule {rule} in the present config")
        return self._jobs[rule][subject]


class LeadingJobs(PlannedJobs):
    """The jobs as the Snakemake that the user started has them, which decides what must run."""

    def __init__(self, how: Invocation) -> None:
        self._config = how.given_config()
        self._freshness: Freshness | None = None
        if how.has_users_rules:  # One of them may make a table that is missing now.
            with files_may_be_missing():
                self._plan = make_plan(self._config)
        else:
            self._plan = make_plan(self._config)
        plan = self._plan
        super().__init__(how, plan.results, plan.keep_tasks, plan.jobs.values())
        write_text(self._now, f"{time.time_ns()}\n")
        if how.has_users_rules:
            self._expect_tables()
        unplanned = (path for path in stale_results(plan) if str(path) not in plan.producers)
        self.outdated_files = _any_of(str(path.relative_to(plan.results)) for path in unplanned)

    def _expect_tables(self) -> None:
        """While the tables exist, the checkpoint runs only if a user's rule must make one again."""
        as_given = set(leaves(self._config.keys))
        paths = sorted(self._plan.data_files)
        self.tables = [path if path in as_given else os.path.relpath(path) for path in paths]
        if all(Path(path).exists() for path in paths):
            write_text(self.tables_are_made, "")
        else:
            self.tables_are_made.unlink(missing_ok=True)

    @plain_errors()
    def _get_ready(self) -> None:
        """Only now has Snakemake read all rules, and settled whether it will run any."""
        if self._freshness:
            return
        if self.tables:
            self._how.checkpoints.wait_for_tables.get()  # This makes Snakemake wait for them.
            planned_from = map(self._plan.snapshot, self._plan.data_files)
            if not all(table.is_current() for table in planned_from):
                self._plan = make_plan(self._config)
        freshness = Freshness(self._plan)
        self._take(self._plan.jobs.values())
        ask_about_tables(freshness.due)
        check_room(self._plan, freshness.due, self._how.jobs_at_once)
        name_damaged_files(freshness)
        if self._how.executes:
            self._begin(Run(self._plan, self._config, freshness))
        else:
            name_stale_files(self._plan)
        self._freshness = freshness

    def _begin(self, run: Run) -> None:
        # Snakemake's `onsuccess` is skipped in a module, and when there is nothing to do.
        atexit.register(_conclude, run, Path.cwd())
        if self._how.runs_jobs_directly:
            self._client = run.launch_jobs_here()
            self._how.quicken_scheduler(order_matters=not self.keep_tasks)
        else:
            os.environ[self._how.saved_in] = str(run.save_jobs())

    def _inputs(self, job: Job) -> list[str]:
        assert self._freshness
        now = str(self._now)
        # A table that is marked as temp() is kept while some job names it.
        others = [ancient(table) for table in self.tables] if job.stamp else []
        if job in self._freshness.due:
            for path in job.output_files:  # An archive from another time zone dates files ahead.
                if _date(path) >= _date(now):
                    os.utime(path, (0, _date(now) - 1))
            return [*job.input_files, *others, now]
        # A copy of a results folder has dates in any order, and they must cause no job to run.
        made_at = min(map(_date, job.output_files))
        files = [ancient(path) if _date(path) > made_at else path for path in job.input_files]
        return [*files, *others, ancient(now)]


_PLANNED: dict[tuple[int, str | None], PlannedJobs] = {}


@plain_errors()
def planned_jobs(
    workflow: Any, config: Mapping[str, Any], module: str | None, rules: Any, checkpoints: Any
) -> PlannedJobs:
    """Plan the config. The arguments are the Snakefile's own, and `module` is its `__name__`."""
    if (key := (id(workflow), module)) not in _PLANNED:  # Each `use rule` reads the file anew.
        _PLANNED[key] = _plan(Invocation(workflow, module, config, rules, checkpoints))
    return _PLANNED[key]


def _plan(how: Invocation) -> PlannedJobs:
    if how.is_on_a_node:
        saved: SavedPlan = pickle.loads(Path(os.environ[how.saved_in]).read_bytes())
        jobs = [order.job for order in saved.orders.values()]
        return PlannedJobs(how, saved.results, saved.keep_tasks, jobs)
    return LeadingJobs(how)


@plain_errors()
def _conclude(run: Run, folder: Path) -> None:
    with chdir(folder):  # With --directory, Snakemake has gone back to where it was started.
        run.conclude()


def _any_of(names: Iterable[str]) -> str:
    return "|".join(map(re.escape, names)) or "(?!)"


def _date(path: str) -> float:
    """When a file was last written. One that is missing counts as older than any other."""
    return Path(path).stat().st_mtime if Path(path).exists() else -1
