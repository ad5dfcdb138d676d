"""The graph of jobs that a config needs, and how each job gets its hash."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from lifelong.cache.code import Code, code_of, is_installed
from lifelong.cache.digests import Snapshot, digest
from lifelong.cache.folder import cached_names
from lifelong.cache.stamps import stamp_path
from lifelong.cache.syntax import PACKAGE
from lifelong.config.component import Component, or_empty
from lifelong.errors import LifelongError
from lifelong.pipeline.job import Job, components_in, leaves, map_leaves
from lifelong.pipeline.resources import Needs

MAX_JOBS = 100_000


class Plan:
    """Jobs are collected by hash, so work that is asked for twice is planned once.

    In `inputs` and `arguments`, each key is a parameter of the step's `run`, and its value may be
    nested in lists and maps. An input is a `Job`, which stands for its first output, or the path of
    any job's output. An argument is a JSON value or a `Component`.
    """

    def __init__(self, results: Path, seeds: list[int], keep_tasks: bool) -> None:
        self.results, self.seeds, self.keep_tasks = results, seeds, keep_tasks
        self.jobs: dict[str, Job] = {}
        self.producers: dict[str, Job] = {}
        self.plug_in_files: set[Path] = set()
        self.data_files: set[str] = set()
        self._names_in_cache = cached_names(results)
        self.snapshot = cache(lambda path: Snapshot.take(or_empty(path)))

    @property
    def folders(self) -> set[Path]:
        """Every folder that a run writes in."""
        own = {self.results / name for name in ("logs", "provenance", "cache/stamps")}
        return own | {Path(path).parent for path in self.producers}

    @property
    def stamps(self) -> list[Path]:
        return [Path(job.stamp) for job in self.jobs.values() if job.stamp]

    def of_rule(self, *rules: str) -> list[Job]:
        return [job for job in self.jobs.values() if job.rule in rules]

    def cached(
        self,
        rule: str,
        names: Sequence[str],
        *,
        seed: int | None,
        needs: Needs,
        step: str | None = None,
        inputs: Mapping[str, Any] | None = None,
        arguments: Mapping[str, Any] | None = None,
        libraries: Sequence[str] = (),
    ) -> Job:
        """Plan a job whose `output` is one file in `cache/<rule>/`, named after `names`.

        The names are no part of the hash: after a rename, the file keeps the name that it has.
        Its recorded settings are its arguments and those of the jobs before it. `libraries` are
        packages whose versions it records, beyond those that every job does.
        """
        step, seeds = step or rule, [] if seed is None else [seed]
        inputs, arguments = self._paths(inputs or {}), dict(arguments or {})
        label = "-".join([*names, *(f"seed{seed}" for seed in seeds)])
        settings: dict[str, Any] = {}
        for path in leaves(inputs):
            settings |= self.producers[path].settings
        earlier = map_leaves(lambda path: self.producers[path].hash, inputs)
        job_hash, sources = self._hash(step, arguments, [seeds, earlier])
        name = self._names_in_cache.get(job_hash, f"{label}-{job_hash}")
        job = Job(
            rule=rule,
            step=step,
            subject=name,
            label=label,
            hash=job_hash,
            inputs=inputs,
            outputs={"output": str(self.results / "cache" / rule / f"{name}.nc")},
            needs=needs,
            results=self.results,
            seeds=seeds,
            arguments=arguments,
            settings=settings | self.describe(arguments),
            libraries=list(libraries),
            sources=sources,
        )
        return self._add(job)

    def published(
        self,
        rule: str,
        subject: str = "",
        *,
        inputs: Mapping[str, Any],
        outputs: Mapping[str, Any],
        needs: Needs,
        step: str | None = None,
        arguments: Mapping[str, Any] | None = None,
        settings: Mapping[str, Any] | None = None,
        labels: Mapping[str, Any] | None = None,
        reads: Sequence[Path] = (),
    ) -> Job:
        """Plan a job whose `outputs` have fixed paths, given from the results folder.

        `settings` and `labels` are recorded in its NetCDF file. `reads` are any other files that
        the step reads, such as a template.
        """
        step, label = step or rule, "-".join(filter(None, [rule, subject]))
        inputs, arguments = self._paths(inputs), dict(arguments or {})
        settings, labels = self.describe(settings or {}), dict(labels or {})
        earlier = map_leaves(lambda path: self.producers[path].hash, inputs)
        facts = [self.seeds, earlier, outputs, settings, labels]
        job_hash, sources = self._hash(step, arguments, facts, reads)
        job = Job(
            rule=rule,
            step=step,
            subject=subject,
            label=label,
            hash=job_hash,
            inputs=inputs,
            outputs=map_leaves(lambda path: str(self.results / path), outputs),
            needs=needs,
            results=self.results,
            stamp=str(stamp_path(self.results, f"{label}-{job_hash}")),
            seeds=self.seeds,
            arguments=arguments,
            settings=settings,
            labels=labels,
            sources=sources,
            input_stamps={p: s for p in leaves(inputs) if (s := self.producers[p].stamp)},
        )
        return self._add(job)

    def rename_tasks(self, reader: Job, name: str) -> Job:
        """Have a job read its tasks from a file of this name. Returns the job that makes it."""
        tasks = self.producers[reader.inputs["tasks"]]
        reader.inputs["tasks"] = path = str(tasks.output.with_stem(name))
        if path not in self.producers:
            renamed = replace(tasks, subject=name, outputs={"output": path})
            self.jobs[name] = self.producers[path] = renamed
        return self.producers[path]

    def describe(self, settings: Any) -> Any:
        """Settings as results record them. A component's file is given by its name and digest."""

        def described(value: Any) -> Any:
            if not isinstance(value, Component):
                return value
            files = {
                key: {"name": Path(path).name, "sha256": self.snapshot(path).sha256}
                for key, path in value.files.items()
            }
            return {**value.parameters, **files, "kind": Path(value.kind).name}

        return map_leaves(described, settings)

    def _hash(
        self, step: str, arguments: Mapping[str, Any], facts: Any, reads: Sequence[Path] = ()
    ) -> tuple[str, list[Snapshot]]:
        """The job's hash, and the files that it was computed from."""
        components = components_in(arguments)
        codes = [code_of(PACKAGE / "pipeline" / "steps" / f"{step}.py", *reads)]
        codes += [self._code(component) for component in components]
        sources = {file for code in codes for file in code.files}
        for component in components:
            self.data_files.update(component.files.values())
            sources.update(map(self.snapshot, [*component.files.values(), *component.depends_on]))
        meaning = [step, map_leaves(self._meaning, arguments), [code.hash for code in codes], facts]
        return digest(meaning), sorted(sources)

    def _code(self, component: Component) -> Code:
        loaded = [path for path in component.loaded_files if _is_the_users(path)]
        attribute = None if component.is_built_in else component.attribute
        code = code_of(Path(component.load().__file__ or ""), *loaded, attribute=attribute)
        if not component.is_built_in:
            self.plug_in_files.update(filter(_is_the_users, (Path(f.path) for f in code.files)))
        return code

    def _meaning(self, value: Any) -> Any:
        """What an argument means, whatever its files and its label are called."""
        if not isinstance(value, Component):
            return value
        files = {
            key: [Path(path).suffix.lower(), self.snapshot(path).sha256]
            for key, path in value.files.items()
        }
        parameters = value.parameters if value.identity is None else value.identity
        if not value.is_built_in:  # A user's code may go through a map in the order of its keys.
            parameters = {name: json.dumps(given) for name, given in parameters.items()}
        others = [self.snapshot(path).sha256 for path in value.depends_on]
        return [value.attribute, parameters, files, others]

    def _paths(self, inputs: Mapping[str, Any]) -> dict[str, Any]:
        return map_leaves(lambda i: i.output_files[0] if isinstance(i, Job) else i, inputs)

    def _add(self, job: Job) -> Job:
        if len(self.jobs) >= MAX_JOBS:
            raise LifelongError(f"needs more than {MAX_JOBS:,} jobs; use fewer seeds or values")
        job = self.jobs.setdefault(job.hash, job)
        for path in job.output_files:
            if self.producers.setdefault(path, job) is not job:
                raise LifelongError(f"two entries would both write {path}; rename one of them")
        return job


def _is_the_users(path: Path) -> bool:
    return not (is_installed(path) or path.is_relative_to(PACKAGE)) and path.is_file()
