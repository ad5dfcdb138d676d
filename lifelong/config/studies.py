"""The `transfer` section: studies that compare transfer methods on a dataset."""

import csv
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

import lifelong.collective
from lifelong.config.component import Component
from lifelong.config.datasets import Dataset, named_dataset
from lifelong.config.kinds import Role, in_order, resolve, under
from lifelong.config.sections import Entries, Entry, Label, Section, as_list, unknown
from lifelong.config.text import has_text, resolve_encoder
from lifelong.errors import LifelongError
from lifelong.evaluation.data import check_study_size
from lifelong.evaluation.recipe import FOR_ALL, SUPPLIED, supplied_to
from lifelong.evaluation.scores import MetricName, choose_metric
from lifelong.likelihoods import USUAL, check_taken, named
from lifelong.parameters import ParameterError, by_module, declared
from lifelong.tasks.splits import NEEDS_AN_ORDER, SplitName
from lifelong.text.kinds import KINDS
from lifelong.text.pretrained import LARGE_DIMENSION
from lifelong.transfer.base import MAX_AGENTS
from lifelong.transfer.cost import StudySize
from lifelong.transfer.saving import needs_rows, refusal_without_rows

METHOD = Role(
    by_module(vars(lifelong.collective), lifelong.collective.TransferMethod),
    supplied=SUPPLIED,
    needs=("partial_fit", "predict"),
)
CLASS_METHODS = ("fine_tune", "replay", "class_means", "class_sums")
YARDSTICK_OF_CLASSES = "all_rows"
_FIRST: tuple[str, ...] = (
    "stl",
    "pooled",
    "ella",
    "colla",
    "offline_colla",
    "gomtl",
    "hierarchical",
)
_FIRST += (*CLASS_METHODS, YARDSTICK_OF_CLASSES)
METHOD_ORDER = (*_FIRST, *sorted(METHOD.kinds.keys() - _FIRST, key=lambda k: METHOD.kinds[k].style))
"""The order of a study's table: the baselines, the papers' methods, and then all others."""

TEXT_REPRESENTATION = Role(KINDS, supplied=("fingerprint",))

SPLIT_OF_KEY = {"shots": "tasks", "origins": "time"}
USUAL_AGENTS = 20  # a guess for planning, since only reading a table would count its agents


class StudySection(Section):
    label: Label | None = None
    dataset: str
    agents: Annotated[int, Field(ge=1, le=MAX_AGENTS)] = 1
    split: SplitName = "rows"
    train_fraction: Annotated[float, Field(gt=0, lt=1)] = 0.5
    shots: Annotated[int, Field(ge=0)] = 0
    origins: Annotated[int, Field(ge=1, le=1000)] = 3
    metric: MetricName | None = None
    representation: Entry | None = None
    methods: Entries | None = None
    baselines: Annotated[list[str], BeforeValidator(as_list), Field(min_length=1)] = ["stl"]
    reference: str | None = None
    model: str | None = None
    keep_rows: bool = False
    consensus_rounds: Annotated[int, Field(ge=1, le=1_000_000)] = 5000

    def split_settings(self) -> dict[str, Any]:
        """The arguments of `make_split` that this split uses."""
        own_keys = {key for key, split in SPLIT_OF_KEY.items() if split == self.split}
        return self.model_dump(include={"split", "train_fraction", *own_keys})


@dataclass(frozen=True)
class Study:
    """`alone` is the yardstick, which is always run: a tuned `stl`, or for many classes `all_rows`.
    `representation` encodes the dataset's text, if it has any. The saved model is the best of
    `candidates`, and there is none if that is empty."""

    name: str
    section: StudySection
    data: Dataset
    methods: dict[str, Component]
    baselines: dict[str, Component]
    alone: Component
    representation: Component | None

    @property
    def has_many_classes(self) -> bool:
        return _has_many_classes(self.data)

    @property
    def listed_alone(self) -> str | None:
        """The name under which the config lists `alone`, if it does."""
        plain = self.alone.factory, self.alone.parameters
        return next(
            (n for n, m in self.methods.items() if (m.factory, m.parameters) == plain), None
        )

    @property
    def candidates(self) -> dict[str, Component]:
        """The methods of which the best is saved as the model."""
        if self.has_many_classes:
            listed = self.section.methods or CLASS_METHODS
            names = listed if self.section.model == "best" else [self.section.model]
            return {name: method for name, method in self.methods.items() if name in names}
        unlisted = {"(alone)" if "stl" in self.methods else "stl": self.alone}
        if self.section.model == "best":
            return self.methods if self.listed_alone else self.methods | unlisted
        every = self.methods | unlisted
        return {name: method for name, method in every.items() if name == self.section.model}

    @property
    def same_split(self) -> bool:
        """Whether every seed tests the same rows. With times, seeds shuffle only the tasks."""
        source = self.data.source
        has_times = bool(getattr(source, "time_column", None))
        return not getattr(source, "shuffle", True) or (has_times and self.section.split != "tasks")

    @property
    def has_agents(self) -> bool:
        return _agents(self.section, self.data) != 1

    @property
    def size(self) -> StudySize:
        """Exact for generated and published data, and an estimate for a user's table."""
        tasks, rows, features, _ = self.data.source.size()
        if self.representation:
            features += self.representation.parameters.get("dimension", LARGE_DIMENSION)
        agents = _agents(self.section, self.data) or min(tasks, USUAL_AGENTS)
        return StudySize(tasks, rows, features, agents)


def resolve_study(
    name: str, section: StudySection, datasets: Mapping[str, Dataset], folder: Path
) -> Study:
    key = f"transfer.{name}"
    data = named_dataset(datasets, section.dataset, key)

    def method(name: str, entry: dict[str, Any]) -> Component:
        return _resolve_method(name, entry, section, data, f"{key}.methods.{name}", folder)

    if data.is_described and section.agents > (tasks := data.source.size().tasks):
        raise LifelongError(f"{key}.agents: is {section.agents}, but there are {tasks} tasks")
    if section.agents not in (1, owners := getattr(data.source, "agents", section.agents)):
        raise LifelongError(f"{key}.agents: is {section.agents}, but the dataset has {owners}")
    if _has_many_classes(data):
        _check_keys_for_classes(section, data, key)
    elif getattr(data.source, "time_column", None) and "split" not in section.model_fields_set:
        section = section.model_copy(update={"split": "time"})  # No task may see another's future.
    entries = method_entries(section, data)
    methods = in_order({n: method(n, entry) for n, entry in entries.items()}, METHOD_ORDER)
    _check_names(section, methods, key)
    _check_split(section, data, key)
    if _has_many_classes(data):
        alone, baselines = methods[YARDSTICK_OF_CLASSES], {}
    else:
        alone = method("stl", {})
        baselines = {name: methods.get(name, alone) for name in section.baselines}
    representation = _representation(section, data, f"{key}.representation", folder)
    study = Study(name, section, data, methods, baselines, alone, representation)
    _check_known(study, key)
    _check_saving(study, key)
    return study


def method_entries(section: StudySection, data: Dataset) -> dict[str, dict[str, Any]]:
    """The methods that the config lists, or else those that suit the agents and the target."""
    if _has_many_classes(data):
        entries = section.methods or {name: {} for name in CLASS_METHODS}
        return entries | {YARDSTICK_OF_CLASSES: entries.get(YARDSTICK_OF_CLASSES, {})}
    if _likelihoods(data)[0] not in USUAL:
        return section.methods or {name: {} for name in ["stl", "pooled", "mixed", "blend"]}
    return section.methods or default_methods(_agents(section, data))


def default_methods(agents: int | None) -> dict[str, dict[str, Any]]:
    networks = ["colla", "offline_colla"] if agents != 1 else []
    return {name: {} for name in ["stl", "pooled", "ella", *networks, "gomtl"]}


def _agents(section: StudySection, data: Dataset) -> int | None:
    """How many there are, or None if a table's column says."""
    is_in_a_column = getattr(data.source, "agent_column", None)
    return None if is_in_a_column else getattr(data.source, "agents", section.agents)


def _likelihoods(data: Dataset) -> Sequence[str]:
    """Those that the data may have. Only reading a table tells whether it has two classes."""
    return [data.likelihood] if data.likelihood else USUAL


def _has_many_classes(data: Dataset) -> bool:
    return named(data.likelihood).has_many_classes


def _check_keys_for_classes(section: StudySection, data: Dataset, key: str) -> None:
    given = section.model_dump(exclude_defaults=True)
    for name in ("split", "baselines", "reference", "consensus_rounds"):
        if name in given:
            raise LifelongError(f"{key}.{name}: does not apply to a study of many classes")
    if "train_fraction" in given and data.component.kind == "intents":
        raise LifelongError(f"{key}.train_fraction: has no use, since the test rows are published")
    if section.model == "stl":
        raise LifelongError(f"{key}.model: stl cannot take many classes. Choose class_sums")


def _resolve_method(
    name: str, entry: dict[str, Any], section: StudySection, data: Dataset, key: str, folder: Path
) -> Component:
    agents, graph = _agents(section, data), entry.get("graph")
    if isinstance(graph, str) and Path(graph).suffix:
        graph = _read_edges(folder / graph, f"{key}.graph", by_name=agents is None)
        entry = entry | {"graph": graph}
    has_names = agents is None and isinstance(graph, list)  # which only the table can check
    own = entry.keys() & set(SUPPLIED) - set(FOR_ALL)  # which a user's class may have as its own
    role = replace(METHOD, supplied=tuple(n for n in SUPPLIED if n not in own)) if own else METHOD
    component = resolve(role, entry | {"graph": []} if has_names else entry, name, key, folder)
    for name in own & set(supplied_to(component.factory)):
        raise LifelongError(f"{key}.{name}: comes from the dataset; set it there")
    with under(key):
        _check_method(component, data, agents)
        if has_names:
            component.parameters["graph"] = _named_links(graph)
    return component


def _check_method(method: Component, data: Dataset, agents: int | None) -> None:
    """Refuse a method that suits none of the likelihoods that the data may have."""
    takes = declared(method.factory.partial_fit)
    if getattr(data.source, "exposure_column", None) and "exposure" not in takes:
        check_taken(method.factory, "poisson")
        raise ParameterError("kind", "the data has exposures, so partial_fit() needs `exposure`")
    if agents is None and "n_agents" in declared(method.factory) and "agent" not in takes:
        raise ParameterError("kind", "agents own these tasks, so partial_fit() needs `agent`")
    refusals = []
    for likelihood in _likelihoods(data):
        try:
            check_taken(method.factory, likelihood)
            if method.is_built_in:
                target = {"likelihood": likelihood, "classification": named(likelihood).has_classes}
                method.factory(n_agents=agents or 1, **target, **method.arguments)
            return
        except ParameterError as refusal:
            refusals.append(refusal)
    raise refusals[0]


def _named_links(links: Any) -> list[list[str]]:
    for link in links:
        if not isinstance(link, list) or len(link) != 2:
            raise ParameterError("graph", f"a link must name two agents, found {link!r}")
    return [[str(end) for end in link] for link in links]


def _check_names(section: StudySection, methods: Mapping[str, Component], key: str) -> None:
    for baseline in set(section.baselines) - {"stl", *methods}:
        raise LifelongError(f"{key}.baselines: {unknown('method', baseline, methods)}")
    if section.reference not in (None, *methods, *section.baselines):
        known = dict.fromkeys([*methods, *section.baselines])
        raise LifelongError(f"{key}.reference: {unknown('method', section.reference, known)}")
    if section.model not in (None, "none", "best", "stl", *methods):
        raise LifelongError(f"{key}.model: {unknown('method', section.model, ['best', *methods])}")


def _check_split(section: StudySection, data: Dataset, key: str) -> None:
    for name, split in SPLIT_OF_KEY.items():
        if name in section.model_fields_set and section.split != split:
            raise LifelongError(f"{key}.{name}: applies only with `split: {split}`")
    is_shuffled = getattr(data.source, "shuffle", True)
    if section.split == "time" and is_shuffled and not getattr(data.source, "time_column", None):
        raise LifelongError(f"{key}: {NEEDS_AN_ORDER}")


def _check_known(study: Study, key: str) -> None:
    """What can be refused before any job, as far as the target and the size are known unread."""
    where = key
    try:
        if study.data.likelihood:
            choose_metric(study.section.metric, study.data.likelihood)
        if not study.data.is_described:
            return
        check_study_size(study.size.rows, study.size.features)
        for name, method in study.methods.items():
            where = f"{key}.methods.{name}"
            if method.is_built_in:
                method.factory.check_size(study.size, method.parameters)
    except LifelongError as error:
        raise LifelongError(f"{where}: {error}") from None


def _check_saving(study: Study, key: str) -> None:
    """Any candidate may turn out best, so each must be one that can be saved as the study asks."""
    if study.section.keep_rows and not study.candidates:
        raise LifelongError(f"{key}.keep_rows: applies only with a `model` to save")
    for name, method in study.candidates.items():
        if not study.section.keep_rows and needs_rows(method.factory, method.arguments):
            raise LifelongError(f"{key}.model: {refusal_without_rows(name)}")


def _representation(
    section: StudySection, data: Dataset, key: str, folder: Path
) -> Component | None:
    if not has_text(data):
        if section.representation is not None:
            raise LifelongError(f"{key}: encodes text, and the dataset has no `text_column`")
        return None
    entry = section.representation or {}
    component = resolve(TEXT_REPRESENTATION, entry, "hashed_text", key, folder)
    if component.kind == "encoder":
        return resolve_encoder(component.parameters["model"], key, folder)
    return component


def _read_edges(path: Path, key: str, by_name: bool) -> list[list[Any]]:
    """Two agents' numbers or names on each line, below any heading."""
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except (OSError, UnicodeError) as error:
        raise LifelongError(f"{key}: cannot read {path} as UTF-8 text ({error})") from None
    if by_name:
        lines = [line for line in lines if line.strip() and not line.startswith("#")]
        separator = next((mark for mark in "\t;|," if all(mark in line for line in lines)), " ")
        rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        return [[cell.strip() for cell in row if cell.strip()] for row in rows]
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
