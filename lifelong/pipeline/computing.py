"""One result of a config, computed in the calling process by the steps that a run would call."""

import importlib
import os
import sys
import uuid
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from threadpoolctl import threadpool_limits

from lifelong import netcdf
from lifelong.cache.code import is_installed
from lifelong.cache.digests import Snapshot, digest
from lifelong.cache.syntax import PACKAGE
from lifelong.config.component import Component, forget_plug_ins
from lifelong.config.experiment import Experiment
from lifelong.config.reading import from_file
from lifelong.config.sections import unknown
from lifelong.errors import LifelongError, listed
from lifelong.pipeline.calling import call_step
from lifelong.pipeline.gathering import read_dataset
from lifelong.pipeline.job import Job, components_in, map_leaves
from lifelong.pipeline.plan.graph import Plan
from lifelong.pipeline.plan.scenarios import plan_scenario
from lifelong.pipeline.plan.studies import plan_study
from lifelong.pipeline.plan.sweeps import plan_sweep
from lifelong.pipeline.provenance import installed_versions, merged_versions
from lifelong.tables.in_memory import HeldTable

SECTIONS = {
    "scenarios": (plan_scenario, "scenario"),
    "transfer": (plan_study, "study"),
    "sweeps": (plan_sweep, "sweep"),
}
"""For each section of a config, how an entry is planned, and the rule that gathers its result."""


def compute(config: str | os.PathLike | Mapping[str, Any], name: str | None = None) -> xr.Dataset:
    """The result of one scenario, study or sweep, equal to the file that a run would publish.

    It is computed in this process, so a debugger works. No result is written or read from a cache.

    `config` is the path of a config, or a dict of the same keys whose paths start at the working
    folder. In a dict, a `kind` may be the class or function itself, and a `path` a data frame.

    `name` may be left out if there is only one. Where two sections use the same name, put the
    section first, as in "transfer.sales".

    >>> scenario = {"losses": {"kind": "gap", "tasks": 50}, "algorithms": ["ftl"]}
    >>> compute({"seeds": [0, 1], "scenarios": {"easy": scenario}}).meta_regret.shape
    (1, 2, 50)
    """
    if isinstance(config, Mapping):
        called, keys, folder = "the config", _as_in_a_file(config), Path.cwd()
    else:
        given = from_file(Path(config).expanduser())
        called, keys, folder = given.name, given.keys, given.folder
    try:
        with _plug_ins_loaded_anew():
            experiment = Experiment(keys, folder)
            section, name = _find(experiment, name)
            plan, (plan_entry, rule) = _PlanInMemory(experiment.config.seeds), SECTIONS[section]
            plan_entry(plan, experiment, name)
    except LifelongError as error:
        raise LifelongError(f"{called}: {error}") from None
    (gathering,) = plan.of_rule(rule)
    return _run(plan, replace(gathering, outputs={"gathered": gathering.outputs["gathered"]}))


def _as_in_a_file(value: Any, key: str = "") -> Any:
    """A copy with the values that YAML would give, such as a list for a range or an array."""
    if isinstance(value, pd.DataFrame):
        return HeldTable.of(value) if key == "path" else {"path": HeldTable.of(value)}
    if isinstance(value, Mapping):
        return {str(name): _as_in_a_file(item, name) for name, item in value.items()}
    if isinstance(value, np.ndarray | np.generic | pd.Index):
        return value.tolist()
    if isinstance(value, list | tuple | range):
        return list(map(_as_in_a_file, value))
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _find(experiment: Experiment, wanted: str | None) -> tuple[str, str]:
    """The section and the name of the entry that is asked for."""
    entries = [(s, name) for s in SECTIONS for name in getattr(experiment.config, s)]
    found = [entry for entry in entries if wanted in (None, entry[1], ".".join(entry))]
    if len(found) == 1:
        return found[0]
    if found:
        uses = Counter(name for _, name in found)
        choices = (repr(f"{section}.{n}" if uses[n] > 1 else n) for section, n in found)
        raise LifelongError(f"say which result to compute: {listed(choices)}")
    if not entries:
        raise LifelongError("there is nothing to compute: it has no `scenarios` and no `transfer`")
    raise LifelongError(unknown("scenario, study or sweep", wanted, {name for _, name in entries}))


class _PlanInMemory(Plan):
    """Its results folder is on no disk. Nothing outlives the call, so a hash need only tell the
    jobs of this plan apart, and no code is read for it."""

    def __init__(self, seeds: list[int]) -> None:
        super().__init__(Path(os.devnull, uuid.uuid4().hex), seeds, keep_tasks=False)
        self._held: dict[str, Snapshot] = {}
        of_file = self.snapshot
        self.snapshot = lambda path: self._held.get(path) or of_file(path)  # type: ignore[assignment]

    def describe(self, settings: Any) -> Any:
        for component in components_in({"": settings}):
            for key, path in component.files.items():
                if key in component.given and path not in self._held:
                    self._held[path] = Snapshot(path, 0, component.given[key].sha256)
        return super().describe(settings)

    def _hash(
        self, step: str, arguments: Mapping[str, Any], facts: Any, reads: Sequence[Path] = ()
    ) -> tuple[str, list[Snapshot]]:
        def identity(value: Any) -> Any:
            if not isinstance(value, Component):
                return value
            own = id(value.given["kind"]) if "kind" in value.given else value.source
            return [own, value.attribute, value.parameters, value.files]

        return digest([step, map_leaves(identity, arguments), facts]), []


def _run(plan: Plan, last: Job) -> xr.Dataset:
    """Do the jobs that lead to the last, and let go of each file when no job is left to read it."""
    jobs = _in_order(plan, last, {})
    readers = Counter(path for job in jobs for path in job.input_files)
    versions: dict[str, dict[str, str]] = {}
    for step in {job.step for job in jobs}:  # Only a library that is loaded can be limited.
        importlib.import_module(f"lifelong.pipeline.steps.{step}")
    with netcdf.in_memory(plan.results) as files, threadpool_limits(1):
        for job in jobs:
            earlier = (versions[path] for path in job.input_files)
            used = merged_versions([installed_versions(*job.libraries), *earlier])
            has_plug_ins = not all(each.is_built_in for each in components_in(job.arguments))
            with _plug_ins_loaded_anew() if has_plug_ins else nullcontext(), _named_in_errors(job):
                call_step(job, used, min(job.needs.threads, os.cpu_count() or 1))
            versions[str(job.output)] = used
            readers.subtract(job.input_files)
            for path in job.input_files:
                if not readers[path]:
                    del files[Path(path)]
        return read_dataset(last.output)


def _in_order(plan: Plan, job: Job, done: dict[Job, None]) -> dict[Job, None]:
    """The job, after all that it needs."""
    if job not in done:
        for path in job.input_files:
            _in_order(plan, plan.producers[path], done)
        done[job] = None
    return done


@contextmanager
def _named_in_errors(job: Job) -> Iterator[None]:
    """An error keeps its type and its frames, for a debugger."""
    try:
        yield
    except Exception as error:
        error.add_note(f"It was raised in the step `{job.step}` of {job.label}.")
        raise


@contextmanager
def _plug_ins_loaded_anew() -> Iterator[None]:
    """In a run, a plug-in's job has a new process, which reads the user's files as they are now.
    To match that, whatever modules of the user's are imported in here are forgotten afterwards."""
    modules, path, flag = set(sys.modules), list(sys.path), sys.dont_write_bytecode
    forget_plug_ins()
    importlib.invalidate_caches()
    try:
        yield
    finally:
        new = sys.modules.keys() - modules
        for name in [name for name in new if _is_the_users(sys.modules[name])]:
            del sys.modules[name]
        sys.path[:], sys.dont_write_bytecode = path, flag
        forget_plug_ins()


def _is_the_users(module: Any) -> bool:
    fields = getattr(module, "__dict__", {})
    place = fields.get("__file__") or next(iter(fields.get("__path__") or ()), None)
    if not (isinstance(place, str) and Path(place).is_absolute()):
        return False
    return not (is_installed(Path(place)) or Path(place).is_relative_to(PACKAGE))
