"""From an experiment to the cached jobs that it needs, each named by a hash."""

from collections.abc import Mapping, Sequence
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import lifelong
from lifelong.errors import LifelongError
from lifelong.pipeline import resources
from lifelong.pipeline.component import Component
from lifelong.pipeline.experiment import Dataset, Scenario, Study, representation_count
from lifelong.pipeline.identity import PACKAGE, code_of, digest
from lifelong.pipeline.job import Job, file_digest
from lifelong.pipeline.stamps import SUFFIX

MAX_JOBS = 100_000
RECORDED = ("numpy", "scipy", "numba", "netCDF4", "pandas", "matplotlib", "snakemake")


class Planner:
    """Collects jobs by name, so that one that is asked for twice is planned once."""

    def __init__(self, results: Path) -> None:
        self.results = results
        self.jobs: dict[str, Job] = {}
        self._versions = {"lifelong": lifelong.__version__} | {p: version(p) for p in RECORDED}
        self._digest_of = cache(file_digest)

    def tasks(self, data: Dataset, seed: int) -> Job:
        needs = resources.for_tasks(data.source.size(), bool(data.component.files))
        return self.add("tasks", [data.name], [seed], needs, components={"dataset": data.component})

    def losses(self, scenario: Scenario, seed: int) -> Job:
        tasks, count = matrix_shape(scenario)
        if scenario.learner is None:
            components = {"losses": scenario.data.component}
            needs = resources.for_matrix(tasks, tasks * count)
            return self.add("given_losses", [scenario.name], [seed], needs, components=components)
        size, loss = scenario.data.source.size(), scenario.section.loss
        return self.add(
            "losses",
            [scenario.name],
            [seed],
            resources.for_losses(size, count, scenario.learner, loss),
            after=[self.tasks(scenario.data, seed)],
            components={"learner": scenario.learner, "representations": scenario.representations},
            options={"loss": loss},
        )

    def regret(self, scenario: Scenario, losses: Job, name: str, algorithm: Component) -> Job:
        tasks, count = matrix_shape(scenario)
        return self.add(
            "regret",
            [scenario.name, name],
            losses.seeds,
            resources.for_matrix(tasks, tasks * count),
            after=[losses],
            components={"algorithm": algorithm},
            options=scenario.section.model_dump(include={"loss_bound", "centre_losses"}),
        )

    def transfer(self, study: Study, name: str, method: Component, seed: int) -> Job:
        options = {"agents", "train_fraction"}
        if hasattr(method.factory, "consensus_distances"):
            options.add("consensus_rounds")
        return self.add(
            "transfer",
            [study.name, name],
            [seed],
            resources.for_transfer(study.data.source.size(), study.section.agents, method),
            after=[self.tasks(study.data, seed)],
            components={"method": method},
            options=study.section.model_dump(include=options),
        )

    def add(
        self,
        step: str,
        words: Sequence[str],
        seeds: list[int],
        needs: resources.Resources,
        *,
        after: Sequence[Job] = (),
        components: Mapping[str, Component | list[Component]] | None = None,
        options: Mapping[str, Any] | None = None,
        publishes: Sequence[str] = (),
    ) -> Job:
        """Plan a job that reads the results of those that it comes `after`.

        With `publishes`, it writes those files of the results folder, and is otherwise cached.
        """
        module = f"lifelong.pipeline.steps.{step}"
        codes = [code_of(PACKAGE / "pipeline" / "steps" / f"{step}.py", module)]
        if step == "report":
            codes.append(code_of(PACKAGE / "report" / "page.html", ""))
        arguments = dict(options or {})
        watched: dict[str, str] = {}
        settings = arguments | (after[0].settings if after and not publishes else {})
        for role, given in (components or {}).items():
            parts = given if isinstance(given, list) else [given]
            for part in parts:
                name = "" if part.source.endswith(".py") else part.source
                codes.append(code_of(Path(part.module.__file__ or ""), name))
                watched |= {path: self._digest_of(path) for path in part.files.values()}
            described, spelt = [self.describe(part) for part in parts], list(map(vars, parts))
            settings[role] = described if isinstance(given, list) else described[0]
            arguments[role] = spelt if isinstance(given, list) else spelt[0]
        for code in codes:
            watched |= code.files

        label = "-".join([step, *words] if publishes else [*words, f"seed{seeds[0]}"])
        upstream = [job.name[-12:] for job in after]
        name = f"{label}-{digest([step, settings, seeds, upstream, [c.meaning for c in codes]])}"
        cached = self.results / "cache" / ("losses" if step == "given_losses" else step)
        job = Job(
            step=step,
            label=label,
            name=name,
            outputs=[str(self.results / file) for file in publishes] or [f"{cached / name}.nc"],
            inputs=[job.proof for job in after],
            settings=settings,
            arguments=arguments,
            watched=watched,
            versions=self._versions,
            seeds=seeds,
            stamp=f"{self.results / 'cache' / 'stamps' / name}{SUFFIX}" if publishes else None,
            **needs,
        )
        if len(self.jobs) >= MAX_JOBS:
            raise LifelongError(f"needs more than {MAX_JOBS:,} jobs; use fewer seeds or values")
        return self.jobs.setdefault(name, job)

    def describe(self, component: Component) -> dict[str, Any]:
        """A component's settings, with a file's content standing for its path."""
        files = {
            name: {"name": Path(path).name, "sha256": self._digest_of(path)}
            for name, path in component.files.items()
        }
        return {**component.parameters, **files, "kind": Path(component.kind).name}


def matrix_shape(scenario: Scenario) -> tuple[int, int]:
    """About how many tasks and representations a scenario has."""
    size = scenario.data.source.size()
    if scenario.learner is None:
        return 1 + size // 2, 2
    return size.tasks, representation_count(scenario.representations, size.features)
