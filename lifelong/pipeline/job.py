"""One unit of work, as the plan describes it to the process that does it."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from lifelong.cache.digests import Snapshot
from lifelong.config.component import Component
from lifelong.pipeline.resources import Needs


@dataclass(frozen=True, eq=False)
class Job:
    """A call of one step's `run`, whose keyword arguments are `inputs`, `outputs` and `arguments`.

    `hash` covers all that the result depends on. A cached job has one output, whose name is
    `subject` and ends in that hash. A publishing job has outputs with fixed names and a `stamp`,
    and its `subject` is its scenario, study or sweep. In both, `subject` is the rule's wildcard.

    `label` names the job in messages. `settings` and `labels` are recorded in the result.
    `sources` are the files, code included, that the hash was computed from. `input_stamps` has the
    stamp of each input that is a published file, and `results` is the results folder.
    """

    rule: str
    step: str
    subject: str
    label: str
    hash: str
    inputs: dict[str, Any]
    outputs: dict[str, Any]
    needs: Needs
    results: Path
    stamp: str | None = None
    seeds: list[int] = field(default_factory=list)
    arguments: dict[str, Any] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)
    labels: dict[str, Any] = field(default_factory=dict)
    libraries: list[str] = field(default_factory=list)
    sources: list[Snapshot] = field(default_factory=list)
    input_stamps: dict[str, str] = field(default_factory=dict)

    @property
    def input_files(self) -> list[str]:
        return list(dict.fromkeys(leaves(self.inputs)))

    @property
    def output_files(self) -> list[str]:
        return list(leaves(self.outputs))

    @property
    def output(self) -> Path:
        """The first output, which is the one that a later job usually reads."""
        return Path(self.output_files[0])

    @property
    def tasks_file(self) -> str | None:
        """The task file that the job reads, if it reads one."""
        return self.inputs.get("tasks")

    @property
    def log(self) -> Path:
        return self.results / "logs" / f"{self.label if self.stamp else self.subject}.log"

    @property
    def is_done(self) -> bool:
        """Whether the job has left the file whose name has its hash. That file is not read."""
        return Path(self.stamp or self.output).exists()

    @property
    def runs_users_code(self) -> bool:
        """An outside estimator counts, since it may come from a module of the user's."""
        components = components_in(self.arguments)
        return any(not part.is_built_in or part.kind == "sklearn" for part in components)


class Order(NamedTuple):
    """A job for a worker. The run has already checked the inputs of a job that `is_due`.

    Snakemake may run other jobs too, as it does after `--forcerun`.
    """

    job: Job
    is_due: bool
    threads: int = 1


class SavedPlan(NamedTuple):
    """What a run saves for the jobs that it sends to a cluster or to a conda environment.

    They must not read the config, which may be edited meanwhile. `orders` go by the job's log.
    """

    results: Path
    keep_tasks: bool
    orders: dict[str, Order]


def leaves(tree: Any) -> Iterator[Any]:
    """The values in nested lists and maps.

    >>> list(leaves({"a": [[1, 2], [3]], "b": 4}))
    [1, 2, 3, 4]
    """
    if isinstance(tree, Mapping | list | tuple):
        for branch in tree.values() if isinstance(tree, Mapping) else tree:
            yield from leaves(branch)
    else:
        yield tree


def components_in(arguments: Mapping[str, Any]) -> list[Component]:
    """The datasets, algorithms and other components among a job's arguments, at any depth."""
    return [value for value in leaves(arguments) if isinstance(value, Component)]


def map_leaves(change: Callable[[Any], Any], tree: Any) -> Any:
    """The same nested lists and maps, with each value changed.

    >>> map_leaves(str, {"a": [1, 2], "b": 3})
    {'a': ['1', '2'], 'b': '3'}
    """
    if isinstance(tree, Mapping):
        return {key: map_leaves(change, branch) for key, branch in tree.items()}
    if isinstance(tree, list | tuple):
        return [map_leaves(change, branch) for branch in tree]
    return change(tree)
