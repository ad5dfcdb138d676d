"""The whole plan of a config: the files that it publishes, and through them every job."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lifelong.errors import LifelongError
from lifelong.pipeline import resources
from lifelong.pipeline.component import Component
from lifelong.pipeline.config_file import read_config
from lifelong.pipeline.experiment import Experiment, Scenario, Study
from lifelong.pipeline.job import Job, file_digest
from lifelong.pipeline.planner import Planner, matrix_shape
from lifelong.pipeline.sweep_points import sweep_axes, sweep_points


@dataclass(frozen=True)
class Plan:
    config: str
    config_digest: str
    results: Path
    keep_tasks: bool
    jobs: dict[str, Job]

    def of_step(self, *steps: str) -> list[Job]:
        return [job for job in self.jobs.values() if job.step in steps]

    def log(self, name: str) -> Path:
        return self.results / "logs" / f"{name}.log"

    @property
    def targets(self) -> list[str]:
        """Everything but the task files, which are made only when some other job needs them."""
        return [job.proof for job in self.jobs.values() if job.step != "tasks"]

    @property
    def files(self) -> set[str]:
        return {path for job in self.jobs.values() for path in (*job.outputs, job.proof)}


def make_plan(config: Path, overrides: Mapping[str, Any] | None = None) -> Plan:
    """Validate a config and plan it. Nothing is written."""
    try:
        given, digest = read_config(config, overrides), file_digest(config)
        experiment = Experiment(given, config.absolute().parent)
        planner = Planner(Path(experiment.config.output).expanduser())
        _Publisher(experiment, planner).everything()
        _check_inputs_are_safe(planner.jobs.values())
    except LifelongError as error:
        raise LifelongError(f"{config}: {error}") from None
    return Plan(str(config), digest, planner.results, experiment.config.keep_tasks, planner.jobs)


def _check_inputs_are_safe(jobs: Collection[Job]) -> None:
    read = {Path(path).resolve() for path in {path for job in jobs for path in job.watched}}
    for path in (path for job in jobs if job.stamp for path in job.outputs):
        if Path(path).resolve() in read:
            raise LifelongError(f"output: the run would write over its own input, {path}")


def _pictures(*stems: str) -> list[str]:
    return [f"{stem}.{extension}" for stem in stems for extension in ("png", "pdf")]


class _Publisher:
    def __init__(self, experiment: Experiment, planner: Planner) -> None:
        self.experiment, self.planner = experiment, planner
        self.seeds, self.looks = experiment.config.seeds, experiment.config.figures

    def everything(self) -> None:
        experiment = self.experiment
        sections = {
            "scenarios": {n: self.scenario(s) for n, s in experiment.scenarios.items()},
            "studies": {n: self.study(s) for n, s in experiment.studies.items()},
            "sweeps": {n: self.sweep(n) for n in sorted(experiment.config.sweeps)},
        }
        names = {section: list(entries) for section, entries in sections.items()}
        pairs = [pair for entries in sections.values() for pair in entries.values()]
        self.publish(
            "summary",
            [],
            ["summary.csv", "summary.txt"],
            [data for data, _ in pairs if data.step != "sweep_values"],
            {section: names[section] for section in ("scenarios", "studies")},
        )
        pictures = [
            str(Path(path).relative_to(self.planner.results))
            for _, figures in pairs
            for path in figures.outputs
            if path.endswith(".png")
        ]
        after = [job for pair in pairs for job in pair]
        self.publish("report", [], ["report.html"], after, {**names, "pictures": pictures})

    def scenario(self, scenario: Scenario) -> tuple[Job, Job]:
        name, algorithms = scenario.name, self.experiment.algorithms
        losses, regrets = self.regrets(self.experiment, name)
        tasks, count = matrix_shape(scenario)
        needs = resources.for_matrix(0, tasks * (count + len(regrets)), len(regrets))
        options = {
            **{key: value for key, value in regrets[0].settings.items() if key != "algorithm"},
            "switches": scenario.section.switches,
            "algorithms": [[n, self.planner.describe(a)] for n, a in algorithms.items()],
        }
        data = self.publish(
            "scenario", [name], [f"regret/{name}.nc"], losses + regrets, options, needs
        )
        stems = [f"figures/{name}", *[f"figures/weights/{name}"] * self.looks.weights]
        looks = {"name": name, **self.looks.model_dump()}
        return data, self.publish(
            "scenario_figures", [name], _pictures(*stems), [data], looks, needs
        )

    def study(self, study: Study) -> tuple[Job, Job]:
        name = study.name
        compared = self.transfers(study, study.methods)
        runs = compared + self.transfers(study, study.baselines)
        options = {
            **study.section.model_dump(include={"agents", "train_fraction"}),
            "dataset": runs[0].settings["dataset"],
            "methods": [[n, self.planner.describe(m)] for n, m in study.methods.items()],
            "baselines": [[n, self.planner.describe(m)] for n, m in study.baselines.items()],
        }
        needs = resources.for_summary(len(runs), len(runs) * study.data.source.size().tasks)
        files = [f"transfer/{name}.{extension}" for extension in ("nc", "csv", "md", "tex")]
        data = self.publish("study", [name], files, runs, options, needs)
        stems = [f"transfer/{name}"]
        if study.section.agents > 1:
            stems.append(f"transfer/{name}.traffic")
            if any("consensus_rounds" in run.arguments for run in compared):
                stems.append(f"transfer/{name}.consensus")
        looks = {"name": name, "dpi": self.looks.dpi}
        return data, self.publish("study_figures", [name], _pictures(*stems), [data], looks, needs)

    def sweep(self, name: str) -> tuple[Job, Job]:
        section, axes = self.experiment.config.sweeps[name], sweep_axes(self.experiment, name)
        points, runs = sweep_points(self.experiment, name, axes), []
        for point in points:
            if section.scenario:
                entries = point.algorithms
                runs.append(self.regrets(point, section.scenario)[1])
            else:
                study = point.studies[str(section.study)]
                entries = study.methods
                runs.append(self.transfers(study, entries))
        subject = section.scenario or section.study
        if len(runs) > 1 and all(jobs == runs[0] for jobs in runs):
            raise LifelongError(f"sweeps.{name}.over: these settings do not affect {subject!r}")
        options = {
            "subject": subject,
            "axes": list(axes.items()),
            "entries": [[n, self.planner.describe(entry)] for n, entry in entries.items()],
            "quantity": section.quantity if section.scenario else "score",
            "growth": section.growth,
            "first_point": runs[0][0].settings,
        }
        files = [f"sweeps/{name}.{end}" for end in ("nc", "csv", *["growth.csv"] * section.growth)]
        data = self.publish(
            "sweep_values", [name], files, [j for jobs in runs for j in jobs], options
        )
        looks = {"name": name, "dpi": self.looks.dpi, "scale": self.looks.scale}
        return data, self.publish(
            "sweep_figure", [name], _pictures(f"sweeps/{name}"), [data], looks
        )

    def regrets(self, experiment: Experiment, name: str) -> tuple[list[Job], list[Job]]:
        """A scenario's losses by seed, and its regrets by algorithm and then seed."""
        scenario = experiment.scenarios[name]
        losses = [self.planner.losses(scenario, seed) for seed in self.seeds]
        return losses, [
            self.planner.regret(scenario, job, algorithm, component)
            for algorithm, component in experiment.algorithms.items()
            for job in losses
        ]

    def transfers(self, study: Study, methods: Mapping[str, Component]) -> list[Job]:
        """A study's runs of these methods, by method and then seed."""
        return [
            self.planner.transfer(study, name, component, seed)
            for name, component in methods.items()
            for seed in self.seeds
        ]

    def publish(
        self,
        step: str,
        words: list[str],
        files: list[str],
        after: list[Job],
        options: Mapping[str, Any],
        needs: resources.Resources | None = None,
    ) -> Job:
        needs = needs or resources.for_summary(len(after), 0)
        if step in ("summary", "report"):
            needs["mem_mb"] = max([needs["mem_mb"], *(job.mem_mb for job in after)])
        return self.planner.add(
            step, words, self.seeds, needs, after=after, options=options, publishes=files
        )
