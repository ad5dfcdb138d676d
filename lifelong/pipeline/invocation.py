"""How Snakemake was started, as its settings and the Snakefile's global names tell it."""

import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from snakemake.exceptions import WorkflowError

from lifelong import SNAKEFILE
from lifelong.cache.syntax import PACKAGE
from lifelong.config.reading import (
    PACKAGED_CONFIG,
    GivenConfig,
    default_config,
    from_file,
    from_mapping,
)
from lifelong.errors import LifelongError
from lifelong.pipeline.launcher import workers_environment

NOTES = Path(".snakemake", "lifelong")
"""The folder of the small files through which the plan speaks to Snakemake."""


@dataclass(frozen=True)
class Invocation:
    """`module` names the module that the Snakefile is loaded as, if it is loaded as one."""

    workflow: Any
    module: str | None
    config: Mapping[str, Any]
    rules: Any
    checkpoints: Any

    @property
    def saved_in(self) -> str:
        """The environment variable that names the saved plan, for jobs that start elsewhere."""
        return f"LIFELONG_PLAN_{self.module or ''}"

    @property
    def is_on_a_node(self) -> bool:
        """Whether this is the Snakemake that a cluster starts anew for each of its jobs."""
        return self.saved_in in os.environ and not self.workflow.is_main_process

    @property
    def has_users_rules(self) -> bool:
        return not SNAKEFILE.samefile(self.workflow.main_snakefile)

    @property
    def executes(self) -> bool:
        """A dry run, `--touch`, `--summary`, `--dag` and `--report` only look at the jobs."""
        executor = self.workflow.executor_plugin
        if not (executor and self.workflow.is_main_process):
            return False
        return not (executor.common_settings.dryrun_exec or executor.common_settings.touch_exec)

    @property
    def runs_jobs_directly(self) -> bool:
        """Whether jobs run on this machine, and not in a conda environment or a container."""
        is_remote = self.workflow.executor_plugin.common_settings.non_local_exec
        return not (is_remote or self.workflow.deployment_settings.deployment_method)

    @property
    def jobs_at_once(self) -> int:
        limits = self.workflow.resource_settings
        return max(limits.cores or 1, limits.nodes or 1)

    def has_rule(self, name: str) -> bool:
        try:
            return bool(getattr(self.rules, name))
        except (WorkflowError, AttributeError):
            return False

    def quicken_scheduler(self, order_matters: bool) -> None:
        """Choose the scheduler's settings for hundreds of small jobs on one machine."""
        settings = self.workflow.scheduling_settings
        # The rate limit spares a cluster's queue, and here its timers only cause needless passes.
        settings.max_jobs_per_timespan = None
        if not (order_matters or self.has_users_rules or settings.prioritytargets):
            # Each pass then weighs a sample of the jobs that are ready, and not every one.
            settings.subsample = settings.subsample or 4 * self.jobs_at_once

    def given_config(self) -> GivenConfig:
        """A file is read anew, as Snakemake's reader takes 1e-3 for text and allows a key twice."""
        if self.module and self.config:
            return from_mapping(f"the config of module {self.module}", self.config)
        settings = self.workflow.config_settings
        if len(settings.configfiles) > 1:
            raise LifelongError("Give one --configfile; change single keys with --config.")
        declared = [PACKAGED_CONFIG, *self.workflow.configfiles]
        path = (
            settings.configfiles[0] if settings.configfiles else default_config(Path(declared[-1]))
        )
        return from_file(Path(path), settings.config)

    def worker_command(self) -> list[str]:
        """The command that starts a new worker for a job of the saved plan."""
        python, folder = sys.executable, PACKAGE.parent
        if any(way.name == "CONDA" for way in self.workflow.deployment_settings.deployment_method):
            # A folder with lifelong alone in it, so that the libraries come from the environment.
            python, folder = "python", (NOTES / "path").absolute()
            folder.mkdir(parents=True, exist_ok=True)
            if (link := folder / PACKAGE.name).resolve() != PACKAGE.resolve():
                link.unlink(missing_ok=True)
                link.symlink_to(PACKAGE)
        settings = [f"{name}={value}" for name, value in workers_environment(folder).items()]
        plan = os.environ.get(self.saved_in, "PLAN")  # A dry run saves none.
        return ["env", *settings, python, "-P", "-m", "lifelong.pipeline.worker", plan]
