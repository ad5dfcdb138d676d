"""What the Snakefile asks of the library: the plan, in the terms of Snakemake's rules."""

import atexit
import os
import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from snakemake.io import ancient

from lifelong.errors import LifelongError
from lifelong.pipeline.config_file import default_config
from lifelong.pipeline.identity import PACKAGE
from lifelong.pipeline.job import Job
from lifelong.pipeline.plan import make_plan
from lifelong.pipeline.run import FROZEN_PLAN, Run, thaw


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except LifelongError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        sys.exit(f"Error: {error}. Check that `output` is writable and that its disk has room.")


class Session:
    """Methods that take an optional `job` otherwise find it by the rule's `job` wildcard."""

    def __init__(self, workflow: Any) -> None:
        self._workflow = workflow
        self._run: Run | None = None
        # Jobs must import the very code that was hashed.
        paths = [str(PACKAGE.parent), *os.environ.get("PYTHONPATH", "").split(os.pathsep)]
        os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
        with _plain_errors():
            if not workflow.is_main_process and FROZEN_PLAN in os.environ:
                self.plan = thaw(Path(os.environ[FROZEN_PLAN]))
            else:
                self.plan = make_plan(_config_file(workflow), workflow.config_settings.config)

    def cached(self, stage: str) -> str:
        return str(self.plan.results / "cache" / stage / "{job}.nc")

    def log(self, job: Job | None = None) -> str:
        return str(self.plan.log(job.name if job else "{job}"))

    def targets(self, wildcards: Any) -> list[str]:
        self._prepare()
        return self.plan.targets

    def inputs(self, job: Job | None = None) -> Callable[[Any], list[Any]]:
        """A finished job depends on no absent file and on no file's date, unless it is forced:
        its name already says what it was computed from."""

        def paths(wildcards: Any) -> list[Any]:
            self._prepare()
            this, asked = job or self._job(wildcards), self._workflow.dag_settings
            forced = asked.forceall or asked.forcerun or asked.forcetargets
            if forced or not Path(this.proof).exists():
                return list(dict.fromkeys(this.inputs))
            return [ancient(path) for path in this.inputs if Path(path).exists()]

        return paths

    def threads(self, wildcards: Any) -> int:
        return self._job(wildcards).threads

    def resources(self, job: Job | None = None) -> dict[str, Callable[..., int]]:
        """A retry gets more of both."""
        return {
            "mem_mb": lambda wildcards, attempt: attempt * (job or self._job(wildcards)).mem_mb,
            "runtime": lambda wildcards, attempt: attempt * (job or self._job(wildcards)).minutes,
        }

    def command(self, job: Job | None = None) -> Callable[..., str]:
        """Snakemake does not compare a parameter that takes `threads`, so a move reruns nothing."""

        def line(wildcards: Any, threads: int) -> str:
            log = self.plan.log((job or self._job(wildcards)).name)
            worker = [sys.executable, "-P", "-m", "lifelong.pipeline.worker"]
            words = [*worker, str(log.with_suffix(".json")), str(threads)]
            return f"{shlex.join(words)} 2>&1 | tee -- {shlex.quote(str(log))} >&2"

        return line

    def start(self) -> None:
        self._prepare()
        if self._run:
            with _plain_errors():
                self._run.start()

    def _prepare(self) -> None:
        """Snakemake says whether it will execute only once the Snakefile is read. The first call of
        an input function is the moment after that and before it looks at any file."""
        workflow = self._workflow
        if self._run or not workflow.is_main_process or workflow.executor_plugin is None:
            return
        self._run = Run(self.plan, dry=workflow.dryrun or workflow.touch)
        with _plain_errors():
            self._run.prepare(workflow.resource_settings.nodes or workflow.resource_settings.cores)
        atexit.register(self._run.conclude)  # hooks are skipped when there is nothing to do

    def _job(self, wildcards: Any) -> Job:
        if wildcards.job not in self.plan.jobs:
            sys.exit(
                f"Error: {wildcards.job} is not a job of the present config. If the config was "
                "edited during the run, run again."
            )
        return self.plan.jobs[wildcards.job]


def _config_file(workflow: Any) -> Path:
    given = [Path(path) for path in workflow.overwrite_configfiles]
    if len(given) > 1:
        raise LifelongError("Give one --configfile; change single keys with --config.")
    return given[0] if given else default_config(Path(workflow.basedir))
