"""Joins Snakemake's jobs to those of the plan, and steers the run."""

import atexit
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import chdir, contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path

from lifelong.atomic import WriteError, write_text
from lifelong.config.kinds import files_may_be_missing
from lifelong.config.reading import GivenConfig
from lifelong.errors import LifelongError, listed
from lifelong.pipeline.causes import explained
from lifelong.pipeline.freshness import Freshness
from lifelong.pipeline.job import Job, to_json
from lifelong.pipeline.plan import make_plan
from lifelong.pipeline.run import Run, check_room, name_stale_files
from lifelong.pipeline.snakemake_internals import Execution, Purpose, Scheduled


@contextmanager
def plain_errors() -> Iterator[None]:
    """End with a user's mistake in plain words, where Snakemake would add a traceback."""
    try:
        yield
    except LifelongError as error:
        sys.exit(f"Error: {explained(error) if isinstance(error, WriteError) else error}")
    except OSError as error:
        sys.exit(f"Error: {error}. Check that `output` is writable and that its disk has room.")
    except KeyboardInterrupt:
        sys.exit("The run was interrupted.")


@plain_errors()
def _conclude(run: Run, folder: Path) -> None:
    with chdir(folder):  # With --directory, Snakemake has gone back to where it was started.
        run.conclude()


class Director:
    """`snakemake_internals.attach` has Snakemake call `prepare`, `choose` and `start` in turn.

    On a cluster each job reads the Snakefile anew, perhaps after the config was edited. So the jobs
    are saved as they were planned, and the environment variable `saved_in` names that file.
    """

    def __init__(
        self, config: GivenConfig, saved_in: str, output_named: Callable[[str], str | None]
    ) -> None:
        """`output_named` gives the name under which one of the user's rules makes a file."""
        self._config, self._saved_in, self.output_named = config, saved_in, cache(output_named)
        self.run: Run | None = None
        self.has_prepared = self.has_chosen = self.has_started = False
        self.on_new_plan: Callable[[Iterable[Job]], None] = lambda jobs: None
        self.plan_again()

    @plain_errors()
    def plan_again(self) -> None:
        """Which rules there are is not known at first, so any file may be one that a rule makes."""
        with files_may_be_missing() as self._missing:
            self.plan = make_plan(self._config)
        self.awaits_tables = not self.plan.data_files.isdisjoint(self._missing)
        self.on_new_plan(self.plan.jobs.values())

    def made_tables(self) -> list[str]:
        return sorted(filter(None, map(self.output_named, self.plan.data_files)))

    @plain_errors()
    def prepare(self, purpose: Purpose, execution: Execution) -> None:
        """Called before Snakemake looks at any file. Nothing is removed while a table is due."""
        self._purpose, self._execution, self.has_prepared = purpose, execution, True
        for path, complaint in self._missing.items():
            if not self.output_named(path):
                raise LifelongError(f"{self._config.name}: {complaint}")
        if self.awaits_tables:
            self._freshness = Freshness(self.plan, dry=True) if purpose != "run" else None
            return
        check_room(self.plan, execution.jobs_at_once)
        if purpose != "run":
            name_stale_files(self.plan)
        elif not self.run:
            self.run = Run(self.plan, self._config)
            # Snakemake's own hooks are skipped in a module, and when there is nothing to do.
            atexit.register(_conclude, self.run, Path.cwd())
        self._freshness = Freshness(self.plan, dry=purpose != "run")
        if self.run and execution.is_direct:
            pending = [job for job in self.plan.jobs.values() if job not in self._freshness.done]
            self.run.launcher.warm_up(job for job in pending if job.rule != "tasks")
        elif self.run:
            self._save_jobs()

    @plain_errors()
    def choose(self, jobs: list[Scheduled]) -> set[str]:
        """Those of the jobs that must run, each known by the path of its first output."""
        self.has_chosen = True
        if self._freshness is None:
            return {job.outputs[0] for job in jobs}
        forced = [self._planned(j) for j in jobs if j.is_forced and self._purpose != "report"]
        chosen = self._freshness.to_run(map(self._planned, jobs), forced)
        if self._purpose == "report" and (stale := sorted(j.output for j in chosen if j.stamp)):
            raise LifelongError(
                f"The report would show files that the config has outdated: {listed(stale, 3)}. "
                "Run the workflow first, or add --report-after-run."
            )
        return {str(job.output) for job in chosen}

    @plain_errors()
    def start(self, jobs: list[Scheduled]) -> None:
        """Called with the jobs that will run."""
        if self.run:
            self.has_started = True
            self.run.start({self._planned(job): job.log for job in jobs}, self._execution.shows_bar)
        elif jobs:
            raise LifelongError(
                f"{listed(self.made_tables())} must be made before any job of {self._config.name} "
                "starts. So its rule cannot be left out, or need a result of that same config."
            )

    def _planned(self, scheduled: Scheduled) -> Job:
        """A worker takes its files from the plan, so a rule must name the very same ones."""
        job = self.plan.producers.get(scheduled.outputs[0])
        if job is None:
            raise LifelongError(f"No job of the present config makes {scheduled.outputs[0]}.")
        unnamed = set(job.input_files) - set(scheduled.inputs)
        if differing := unnamed | set(job.output_files) ^ set(scheduled.outputs):
            raise LifelongError(
                f"The rule {job.rule} and the plan disagree about {listed(sorted(differing), 3)}. "
                "To move results, set `output` in the config, and leave the rules' paths alone."
            )
        return job

    def _save_jobs(self) -> None:
        path = self.plan.results / "logs" / "plan.json"
        jobs = [replace(j, arguments={}, settings={}, sources=[]) for j in self.plan.jobs.values()]
        saved = [str(self.plan.results), self.plan.keep_tasks, self._execution.slots, jobs]
        write_text(path, to_json(saved))
        os.environ[self._saved_in] = str(path.absolute())
