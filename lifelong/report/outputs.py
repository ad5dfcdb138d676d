"""How a subject declares, in its `__init__.py`, the figures and tables that a run publishes.

The plan reads these declarations, so they name their functions and do not import them.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any, Literal

SUBJECTS = ("scenarios", "forecasts", "feedback", "sweeps", "studies", "models", "classes")

Condition = Callable[[Any], object]
"""Is given the config's entry: its scenario, study or sweep."""


def always(entry: Any) -> bool:
    return True


def has_task_models(study: Any) -> bool:
    """Whether each task of a study has its own model. Many classes have one for all tasks."""
    return not study.has_many_classes


@dataclass(frozen=True)
class Output:
    """It is made for each entry `of` one kind that meets `when`, and `path` takes the entry's name.
    A path with no place for a name is made once, from the results of all those entries.

    `function` is `module:name` below `lifelong.report`. `caption` says what the output shows.
    """

    of: Literal["scenario", "study", "sweep"]
    path: str
    function: str
    caption: str
    when: Condition = always


@dataclass(frozen=True)
class Figure(Output):
    """Its function takes the `Result` and the `FigureOptions`, and returns a `Canvas`.

    `panels` are those that a config can choose among, and `switch` is a key of the config's
    `figures` that turns the figure off.
    """

    panels: Mapping[str, Condition] = field(default_factory=dict)
    switch: str = ""


@dataclass(frozen=True)
class TableFile(Output):
    """Its function takes the `Result`, and returns a `Table`."""

    formats: tuple[str, ...] = ("tex", "md")


def declared(kind: type[Output]) -> list[Any]:
    """Every subject's declarations of one kind, in order."""
    subjects = (vars(import_module(f"lifelong.report.{name}")) for name in SUBJECTS)
    return [value for subject in subjects for value in subject.values() if isinstance(value, kind)]
