"""A valid config, with every kind looked up and every reference followed."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lifelong.errors import LifelongError
from lifelong.pipeline import catalogue
from lifelong.pipeline.catalogue import Role, resolve, under
from lifelong.pipeline.component import Component
from lifelong.pipeline.schema import (
    DEFAULT_ALGORITHMS,
    Config,
    ScenarioSection,
    StudySection,
    unknown,
    validate,
)
from lifelong.tasks.limits import MAX_LOSSES

METHOD_ORDER = ("stl", "pooled", "ella", "colla", "offline_colla", "gomtl", "hierarchical")


@dataclass(frozen=True)
class Dataset:
    name: str
    component: Component
    source: Any


@dataclass(frozen=True)
class Scenario:
    """With ready losses, `data` is their source and there is no learner."""

    name: str
    section: ScenarioSection
    data: Dataset
    representations: list[Component]
    learner: Component | None


@dataclass(frozen=True)
class Study:
    name: str
    section: StudySection
    data: Dataset
    methods: dict[str, Component]
    baselines: dict[str, Component]


class Experiment:
    """Entries are put in an order of their own, so that reordering a config changes nothing."""

    def __init__(self, given: Mapping[str, Any], folder: Path) -> None:
        self.given, self.folder = given, folder
        self.config = config = validate(Config, given)
        self.datasets = {
            name: self._dataset(catalogue.DATASET, name, entry, name, f"datasets.{name}")
            for name, entry in sorted(config.datasets.items())
        }
        self.algorithms = _ordered(
            {
                name: resolve(catalogue.ALGORITHM, entry, name, f"algorithms.{name}", folder)
                for name, entry in config.algorithms.items()
            },
            (*DEFAULT_ALGORITHMS, *catalogue.ALGORITHM.kinds),
        )
        self.scenarios = {n: self._scenario(n, s) for n, s in sorted(config.scenarios.items())}
        self.studies = {n: self._study(n, s) for n, s in sorted(config.transfer.items())}

    def _dataset(self, role: Role, name: str, entry: Any, default: str, key: str) -> Dataset:
        component = resolve(role, entry, default, key, self.folder)
        with under(key):
            return Dataset(name, component, component.factory(**component.arguments))

    def _named_dataset(self, name: str, key: str) -> Dataset:
        if name not in self.datasets:
            raise LifelongError(f"{key}.dataset: {unknown('dataset', name, self.datasets)}")
        return self.datasets[name]

    def _scenario(self, name: str, section: ScenarioSection) -> Scenario:
        key = f"scenarios.{name}"
        if section.dataset is None:
            entry = {"path": section.losses} if isinstance(section.losses, str) else section.losses
            data = self._dataset(catalogue.LOSSES, name, entry, "table", f"{key}.losses")
            return Scenario(name, section, data, [], None)

        data = self._named_dataset(section.dataset, key)
        where = f"{key}.representations"
        families = []
        for entry in section.representations:
            default = "subsets" if "subsets" in entry else "drop_one"
            families.append(resolve(catalogue.REPRESENTATIONS, entry, default, where, self.folder))
        size = data.source.size()
        if (
            not data.component.files
            and size.tasks * representation_count(families, size.features) > MAX_LOSSES
        ):
            raise LifelongError(f"{where}: tasks x representations may be at most {MAX_LOSSES:,}")
        learner = resolve(catalogue.LEARNER, section.learner, "ogd", f"{key}.learner", self.folder)
        if learner.folder is None:
            loss = section.loss or ("logistic" if _classifies(data) else "square")
            with under(f"{key}.learner"):
                learner.factory(1, 1, loss=loss, **learner.arguments)
        return Scenario(name, section, data, families, learner)

    def _study(self, name: str, section: StudySection) -> Study:
        key = f"transfer.{name}"
        data = self._named_dataset(section.dataset, key)
        if not data.component.files and section.agents > (tasks := data.source.size().tasks):
            raise LifelongError(f"{key}.agents: is {section.agents}, but there are {tasks} tasks")

        def method(name: str, entry: dict[str, Any]) -> Component:
            where = f"{key}.methods.{name}"
            if isinstance(graph := entry.get("graph"), str) and Path(graph).suffix:
                entry = entry | {"graph": _read_edges(self.folder / graph, f"{where}.graph")}
            component = resolve(catalogue.METHOD, entry, name, where, self.folder)
            if component.folder is None:
                context = {"n_agents": section.agents, "classification": _classifies(data)}
                with under(where):
                    component.factory(**context, **component.arguments)
            return component

        entries = section.methods or default_methods(section.agents)
        methods = _ordered({n: method(n, entry) for n, entry in entries.items()}, METHOD_ORDER)
        for baseline in set(section.baselines) - {"stl", *methods}:
            raise LifelongError(f"{key}.baselines: {unknown('method', baseline, methods)}")
        baselines = {n: methods.get(n) or method(n, {}) for n in section.baselines}
        return Study(name, section, data, methods, baselines)


def default_methods(agents: int) -> dict[str, dict[str, Any]]:
    networks = ["colla", "offline_colla"] if agents > 1 else []
    return {name: {} for name in ["stl", "pooled", "ella", *networks, "gomtl"]}


def representation_count(families: list[Component], features: int) -> int:
    """K, without reading the data."""
    counts = {"drop_one": features + 1, "alternating": 2}
    return sum(
        counts.get(f.kind) or len(f.parameters.get("subsets", "")) or f.parameters.get("count", 1)
        if f.folder is None
        else 1
        for f in families
    )


def _classifies(data: Dataset) -> bool:
    return getattr(data.source, "classification", False)  # a table's is known only once it is read


def _ordered(components: dict[str, Component], kinds: tuple[str, ...]) -> dict[str, Component]:
    def place(name: str) -> tuple[int, bool, str]:
        kind = components[name].kind
        return kinds.index(kind) if kind in kinds else len(kinds), name != kind, name

    return {name: components[name] for name in sorted(components, key=place)}


def _read_edges(path: Path, key: str) -> list[list[int]]:
    """Two agents' numbers on each line, below any lines of heading."""
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except (OSError, UnicodeError) as error:
        raise LifelongError(f"{key}: cannot read {path} as UTF-8 text ({error})") from None
    edges = []
    for number, line in enumerate(lines, 1):
        cells = re.findall(r'[^\s,;|"]+', line.partition("#")[0])
        if len(cells) == 2 and all(cell.isdecimal() for cell in cells):
            edges.append([int(cell) for cell in cells])
        elif cells and (edges or cells[0].isdecimal()):
            raise LifelongError(
                f"{key}: {path}, line {number}: expected two agents, found {line!r}"
            )
    return edges
