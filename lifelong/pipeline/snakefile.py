"""What the rules in workflow/ ask of the plan."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from lifelong.config.reading import (
    PACKAGED_CONFIG,
    GivenConfig,
    default_config,
    from_file,
    from_mapping,
)
from lifelong.errors import LifelongError
from lifelong.pipeline import snakemake_internals
from lifelong.pipeline.director import Director, plain_errors
from lifelong.pipeline.freshness import is_done
from lifelong.pipeline.job import Job, components_in, from_json, leaves
from lifelong.pipeline.launcher import shell_command
from lifelong.pipeline.resources import Needs
from lifelong.pipeline.snakemake_internals import Invocation, Scheduled
from lifelong.pipeline.snakemake_tables import directors_of, output_named

_LOADED: dict[tuple[int, str | None], "PlannedJobs"] = {}


class PlannedJobs:
    """The jobs of a config. A rule finds its job by the rule's name and its one wildcard."""

    def __init__(
        self, results: Path, keep_tasks: bool, jobs: Iterable[Job], how: Invocation
    ) -> None:
        self.results, self.keep_tasks = results, keep_tasks
        self.command = shell_command(how.uses_conda)
        self.target_name = "lifelong" if "all" in how.rule_names and not how.module else "all"
        self.director: Director | None = None
        self._jobs: dict[str, dict[str, Job]] = {}
        self.take(jobs)

    def take(self, jobs: Iterable[Job]) -> None:
        self._jobs = {}
        for job in jobs:
            self._jobs.setdefault(job.rule, {})[job.subject] = job

    def published_files(self) -> list[str]:
        return [path for job in leaves(self._jobs) if job.stamp for path in job.output_files]

    def names(self, rule: str) -> list[str]:
        """The values of a rule's wildcard: for a published file, its scenario, study or sweep."""
        return list(self._jobs.get(rule, {}))

    def one_of(self, rule: str) -> str:
        """A constraint that leaves the wildcard's other values to a user's own rules."""
        return "|".join(map(re.escape, self.names(rule))) or "(?!)"

    def suffixes(self, rule: str) -> list[str]:
        """The endings of a rule's outputs, for a figure whose formats the config chooses."""
        jobs = list(self._jobs.get(rule, {}).values())
        return [Path(path).suffix for path in jobs[0].output_files] if jobs else [".png"]

    def upstream(self, rule: str, input_name: str) -> Callable[[Any], list[str]]:
        """For `expand`: the names, without folder or ending, of the files of one named input."""
        return lambda wildcards: [
            Path(path).stem for path in self.paths(rule, input_name)(wildcards)
        ]

    def paths(self, rule: str, input_name: str) -> Callable[[Any], list[str]]:
        """An input function for the files of one named input, if they follow no one pattern."""

        def paths(wildcards: Any) -> list[str]:
            # Any Snakemake must ask for inputs, so this check depends on none of its internals.
            if self.director and not self.director.has_prepared:
                snakemake_internals.refuse_this_snakemake("it did not call _build_dag")
            files = self._job(rule, wildcards).inputs.get(input_name) or []
            return list(dict.fromkeys(leaves(files)))

        return paths

    def tables(self, rule: str) -> Callable[[Any], list[str]]:
        """An input function for those of a job's tables that the user's own rules make."""

        def tables(wildcards: Any) -> list[str]:
            if self.director is None:  # On a cluster's node, they were made long ago.
                return []
            components = components_in(self._job(rule, wildcards).arguments)
            paths = [path for component in components for path in component.files.values()]
            return list(filter(None, map(self.director.output_named, paths)))

        return tables

    def argument(self, rule: str, name: str) -> Callable[[Any], Any]:
        """For `params`: one of a job's arguments, such as the caption of a figure."""
        return lambda wildcards: self._job(rule, wildcards).arguments.get(name)

    def threads(self, rule: str) -> Callable[[Any], int]:
        return lambda wildcards: self._job(rule, wildcards).needs.threads

    def resources(self, rule: str) -> dict[str, Any]:
        """Memory and minutes, from the size of the job. A retry gets more of both.

        Each job also takes one `slot`. A profile that allows one slot thereby tells Snakemake that
        the jobs of a group run one after another, as they do on SLURM.
        """

        def needs(wildcards: Any) -> Needs:
            return self._job(rule, wildcards).needs

        return {
            "mem_mb": lambda wildcards, attempt: attempt * needs(wildcards).mem_mb,
            "runtime": lambda wildcards, attempt: attempt * needs(wildcards).minutes,
            "slot": 1,
        }

    def _job(self, rule: str, wildcards: Any) -> Job:
        subject = wildcards[0] if wildcards else ""
        if subject not in self._jobs.get(rule, {}):
            raise LifelongError(f"{subject} is not a job of the rule {rule} in the present config")
        return self._jobs[rule][subject]


@plain_errors()
def planned_jobs(workflow: Any, config: Mapping[str, Any]) -> PlannedJobs:
    """Plan the config, and put the plan in charge of which of its jobs run."""
    how = snakemake_internals.invocation(workflow)
    if (key := (id(workflow), how.module)) not in _LOADED:  # Each `use rule` reads the file anew.
        _LOADED[key] = _load(workflow, config, how)
    return _LOADED[key]


def _load(workflow: Any, config: Mapping[str, Any], how: Invocation) -> PlannedJobs:
    saved_in = f"LIFELONG_PLAN_{how.module or ''}"
    if not how.is_main_process and saved_in in os.environ:
        results, keep_tasks, slots, jobs = from_json(Path(os.environ[saved_in]).read_bytes())
        planned = PlannedJobs(Path(results), keep_tasks, jobs, how)
        # When a group of jobs is tried again, those that finished the first time are passed over.
        choose = partial(_unfinished, {str(job.output): job for job in jobs})
        logs = planned.results / "logs"
        snakemake_internals.direct_cluster_job(workflow, choose, planned.command, logs, slots)
        return planned
    director = Director(_given_config(config, how), saved_in, partial(output_named, workflow))
    plan = director.plan
    planned = PlannedJobs(plan.results, plan.keep_tasks, plan.jobs.values(), how)
    if how.is_main_process:
        planned.director, director.on_new_plan = director, planned.take
        directors_of(workflow).append(director)
        snakemake_internals.attach(workflow, director, planned.command, plan.results / "logs")
    return planned


def _unfinished(jobs: Mapping[str, Job], scheduled: list[Scheduled]) -> set[str]:
    return {job.outputs[0] for job in scheduled if not is_done(jobs[job.outputs[0]])}


def _given_config(config: Mapping[str, Any], how: Invocation) -> GivenConfig:
    """A file is read here, since Snakemake's reader takes 1e-3 as text and allows a key twice."""
    if how.module_moves_paths:
        raise LifelongError(
            f"module {how.module}: cannot take a prefix. Set `output` in its config instead."
        )
    if how.module_has_config:
        return from_mapping(f"the config of module {how.module}", config)
    if len(how.config_files) > 1:
        raise LifelongError("Give one --configfile; change single keys with --config.")
    otherwise = how.declared_config_files[-1:] or [PACKAGED_CONFIG]
    path = how.config_files[0] if how.config_files else default_config(otherwise[0])
    return from_file(path, how.overrides)
