"""Joins Snakemake's jobs to those of the plan, and steers the run."""

import atexit
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from lifelong.atomic import WriteError, write_text
from lifelong.config.reading import GivenConfig
from lifelong.errors import LifelongError, listed
from lifelong.pipeline.freshness import Freshness
from lifelong.pipeline.job import Job, to_json
from lifelong.pipeline.logs import ADVICE_ON_WRITING
from lifelong.pipeline.plan.graph import Plan
from lifelong.pipeline.run import Run, check_room, name_stale_files
from lifelong.pipeline.snakemake_internals import Execution, Purpose, Scheduled


@contextmanager
def plain_errors() -> Iterator[None]:
    """End with a user's mistake in plain words, where Snakemake would add a traceback."""
    try:
        yield
    except WriteError as error:
        sys.exit(f"Error: {error} {ADVICE_ON_WRITING}")
    except LifelongError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        sys.exit(f"Error: {error}. Check that `output` is writable and that its disk has room.")
    except KeyboardInterrupt:
        sys.exit("The run was interrupted.")


class Director:
    """`snakemake_internals.attach` has Snakemake call `prepare`, `choose` and `start` in turn.

    On a cluster each job reads the Snakefile anew, perhaps after the config was edited. So the jobs
    are saved as they were planned, and the environment variable `saved_in` names that file.
    """

    def __init__(self, plan: Plan, config: GivenConfig, saved_in: str) -> None:
        self._plan, self._config, self._saved_in = plan, config, saved_in
        self.run: Run | None = None
        self.has_prepared = self.has_chosen = self.has_started = False

    @plain_errors()
    def prepare(self, purpose: Purpose, execution: Execution) -> None:
        """Called before Snakemake looks at any file."""
        self._purpose, self._execution, self.has_prepared = purpose, execution, True
        self.run = None
        check_room(self._plan, execution.jobs_at_once)
        if purpose != "run":
            name_stale_files(self._plan)
            self._freshness = Freshness(self._plan, dry=True)
            return
        self.run = Run(self._plan, self._config)
        self._freshness = self.run.freshness
        # Snakemake's own hooks are skipped in a module, and when there is nothing to do.
        atexit.register(plain_errors()(self.run.conclude))
        if execution.is_direct:
            pending = [job for job in self._plan.jobs.values() if job not in self._freshness.done]
            self.run.launcher.warm_up(job for job in pending if job.rule != "tasks")
        else:
            self._save_jobs()

    @plain_errors()
    def choose(self, jobs: list[Scheduled]) -> set[str]:
        """Those of the jobs that must run, each known by the path of its first output."""
        self.has_chosen = True
        forced = [self._planned(job) for job in jobs if job.is_forced]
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
        assert self.run
        self.has_started = True
        self.run.start({self._planned(job): job.log for job in jobs}, self._execution.shows_bar)

    def _planned(self, scheduled: Scheduled) -> Job:
        """A worker takes its files from the plan, so a rule must name the very same ones."""
        job = self._plan.producers.get(scheduled.outputs[0])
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
        path = self._plan.results / "logs" / "plan.json"
        jobs = [replace(j, arguments={}, settings={}, sources=[]) for j in self._plan.jobs.values()]
        saved = [str(self._plan.results), self._plan.keep_tasks, self._execution.slots, jobs]
        write_text(path, to_json(saved))
        os.environ[self._saved_in] = str(path.absolute())
