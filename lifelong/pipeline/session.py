"""What the Snakefile asks of the library: the plan, in the terms of Snakemake's rules."""

import atexit
import json
import os
import re
import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from snakemake.io import ancient

from lifelong.atomic import write_text
from lifelong.errors import LifelongError
from lifelong.pipeline import cache
from lifelong.pipeline.identity import PACKAGE
from lifelong.pipeline.job import Job, file_digest
from lifelong.pipeline.plan import Plan, make_plan
from lifelong.pipeline.stamps import retire_stamps

FROZEN_PLAN = "LIFELONG_PLAN"
"""Cluster jobs read the Snakefile anew. This variable leads them to the plan that was submitted."""


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except LifelongError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        sys.exit(f"Error: {error}. Check that `output` is writable and that its disk has room.")


class Session:
    def __init__(self, workflow: Any) -> None:
        self._workflow = workflow
        # Jobs must import the very code that was hashed.
        paths = [str(PACKAGE.parent), *os.environ.get("PYTHONPATH", "").split(os.pathsep)]
        os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
        with _plain_errors():
            if workflow.is_main_process:
                self._plan_afresh()
            elif FROZEN_PLAN in os.environ:
                self.plan = _thaw(Path(os.environ[FROZEN_PLAN]))
            else:
                self.plan = make_plan(self._config, workflow.config_settings.config)
        self._damaged: set[str] = set()

    def cached(self, stage: str) -> str:
        return str(self.plan.results / "cache" / stage / "{job}.nc")

    def log(self, name: str = "{job}") -> str:
        return str(self.plan.results / "logs" / f"{name}.log")

    def targets(self) -> list[str]:
        """Everything but the task files, which are made only when some other job needs them."""
        return [job.proof for job in self.plan.jobs.values() if job.step != "tasks"]

    def rule_name(self, job: Job) -> str:
        return re.sub(r"\W", lambda match: f"_{ord(match[0]):x}_", job.label.replace("-", "_", 1))

    def inputs(self, job: Job | None = None) -> Callable[[Any], list[Any]]:
        """A finished job depends on nothing that is absent and on no file's date: its name
        already says what it was computed from."""

        def paths(wildcards: Any) -> list[Any]:
            this, asked = job or self._job(wildcards), self._workflow.dag_settings
            if (
                asked.forceall
                or asked.forcerun
                or asked.forcetargets
                or not Path(this.proof).exists()
            ):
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
            log = self.log((job or self._job(wildcards)).name)
            worker = [sys.executable, "-P", "-m", "lifelong.pipeline.worker"]
            words = [*worker, str(Path(log).with_suffix(".json")), str(threads)]
            return f"{shlex.join(words)} 2>&1 | tee -- {shlex.quote(log)} >&2"

        return line

    def start(self) -> None:
        """Describe each job to its worker, and clear away what no longer belongs."""
        plan, logs = self.plan, self.plan.results / "logs"
        with _plain_errors():
            for path in cache.partial_files(plan):
                path.unlink(missing_ok=True)
            retire_stamps(plan.results / "cache" / "stamps", keep=plan.files)
            for name, job in plan.jobs.items():
                write_text(logs / f"{name}.json", json.dumps(vars(job)))
            frozen = {"results": str(plan.results), "keep_tasks": plan.keep_tasks}
            write_text(logs / "plan.json", json.dumps(frozen | {"jobs": plan.jobs}, default=vars))
        os.environ[FROZEN_PLAN] = str((logs / "plan.json").absolute())

    @cached_property
    def _config(self) -> Path:
        given = self._workflow.overwrite_configfiles
        if len(given) > 1:
            raise LifelongError("Give one --configfile; change single keys with --config.")
        packaged = Path(self._workflow.basedir) / "config.yaml"
        return Path(
            next(
                path
                for path in (*given, "config.yaml", packaged)
                if path is packaged or Path(path).exists()
            )
        )

    def _plan_afresh(self) -> None:
        self._config_digest = file_digest(self._config)
        self.plan = make_plan(self._config, self._workflow.config_settings.config)
        atexit.register(self._conclude)

    def prepare(self) -> None:
        """Before Snakemake looks at any file: check the disk, take the folder, drop bad files."""
        workflow = self._workflow
        if not workflow.is_main_process:
            return
        with _plain_errors():
            cache.check_room(self.plan, workflow.resource_settings.cores or 1)
            for path in cache.damaged_files(self.plan):
                print(f"{path} is truncated or damaged, and will be made again.", file=sys.stderr)

    def _job(self, wildcards: Any) -> Job:
        if wildcards.job not in self.plan.jobs:
            sys.exit(
                f"Error: {wildcards.job} is not a job of the present config. If the config was "
                "edited during the run, run again."
            )
        return self.plan.jobs[wildcards.job]

    def _conclude(self) -> None:
        """Print the ranking. Snakemake's own hooks are skipped when there was nothing to do."""
        if getattr(self._workflow, "scheduler", None) is None or self._workflow.dryrun:
            return
        if all(Path(path).exists() for path in self.targets()):
            results = self.plan.results
            print((results / "summary.txt").read_text(encoding="utf-8"))
            folders = {
                Path(job.output).parent for job in self.plan.jobs.values() if "figure" in job.step
            }
            print(f"Figures: {', '.join(sorted(map(str, folders))) or 'none'}")
            print(f"Report:  {results / 'report.html'}")
        if not self._config.is_file() or file_digest(self._config) != self._config_digest:
            print(
                f"{self._config} was edited during the run, and these results are for the version "
                "that it started with. Run again to apply the edit.",
                file=sys.stderr,
            )


def _thaw(path: Path) -> Plan:
    frozen = json.loads(path.read_bytes())
    jobs = {name: Job(**fields) for name, fields in frozen["jobs"].items()}
    return Plan(Path(frozen["results"]), frozen["keep_tasks"], jobs)
