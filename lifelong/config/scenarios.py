"""The `scenarios` section."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import Field, WrapValidator, model_validator

from lifelong.config.algorithms import (
    DEFAULT_ALGORITHMS,
    DEFAULT_PARAMETERS,
    needs_every_loss,
    resolve_algorithms,
)
from lifelong.config.component import Component
from lifelong.config.datasets import Dataset, named_dataset, resolve_source
from lifelong.config.forecasts import resolve_forecast_loss, resolve_forecasts
from lifelong.config.kinds import Role
from lifelong.config.learning import Learning, LearningKeys, resolve_learning
from lifelong.config.sections import Entries, Label, unknown
from lifelong.datasets import loss_streams as streams
from lifelong.datasets import table
from lifelong.errors import LifelongError
from lifelong.meta.forecast_loss import ForecastLoss
from lifelong.meta.plays import is_bandit
from lifelong.tasks.limits import MAX_TASKS
from lifelong.within.losses import Loss

LOSSES = Role(
    {
        "table": table.LossTable,
        "gap": streams.Gap,
        "switching": streams.Switching,
        "deterministic": streams.Deterministic,
    }
)

KEYS_WITH_NO_USE = {
    "dataset": {"gradient", "level"},
    "losses": {"gradient", "level", "loss", *LearningKeys.model_fields},
    "forecasts": {"centre_losses", "loss_bound", "switches", *LearningKeys.model_fields},
}
"""For each source of a scenario's losses."""

DEFAULT_LEVEL = 90

Algorithms = Annotated[Entries, WrapValidator(lambda v, check: {} if v in ([], {}) else check(v))]
"""With an empty list, no meta-algorithm plays, and only the losses are compared."""


class ScenarioSection(LearningKeys):
    label: Label | None = None
    dataset: str | None = None
    losses: str | dict[str, Any] | None = None
    forecasts: str | dict[str, Any] | None = None
    loss: str | dict[str, Any] | None = None
    gradient: bool = True
    level: Annotated[float, Field(ge=50, lt=100)] | None = None
    loss_bound: Annotated[float, Field(gt=0)] | None = None
    centre_losses: bool = True
    switches: Annotated[int, Field(ge=1, le=1000)] | None = None
    feedback: Literal["full", "bandit"] = "full"
    delay: Annotated[int, Field(ge=0, le=MAX_TASKS)] = 0
    algorithms: Algorithms | None = None

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        sources = [key for key in KEYS_WITH_NO_USE if getattr(self, key) is not None]
        if len(sources) != 1:
            raise ValueError("give either `dataset` or `losses` or `forecasts`")
        for key in sorted(self.model_fields_set & KEYS_WITH_NO_USE[sources[0]]):
            ready = "ready " if self.losses is not None else ""
            raise ValueError(f"`{key}` has no use with {ready}`{sources[0]}`")
        if self.dataset is not None and self.loss not in (None, *get_args(Loss)):
            raise ValueError(unknown("loss", self.loss, get_args(Loss)))
        return self

    @model_validator(mode="after")
    def _bandit_feedback_hides_the_rest(self) -> Self:
        if self.feedback == "bandit":
            if self.forecasts is not None:
                raise ValueError(
                    "`feedback: bandit` has no use with `forecasts`: an observation shows every "
                    "expert's loss"
                )
            if self.centre_losses and "centre_losses" in self.model_fields_set:
                raise ValueError(
                    "`centre_losses` would reveal each task's least loss, which `feedback: bandit` "
                    "hides; leave it out"
                )
            self.centre_losses = False
        return self


@dataclass(frozen=True)
class Scenario:
    """`data` is a dataset, with `learning`; forecasts, with a `forecast_loss`; or ready losses.

    `left_out` names the top level's algorithms that cannot work under its feedback.
    """

    name: str
    section: ScenarioSection
    data: Dataset
    learning: Learning | None
    forecast_loss: ForecastLoss | None
    algorithms: dict[str, Component]
    left_out: list[str]

    @property
    def level(self) -> float | None:
        """The percentage of observations that its forecasts' intervals are to hold, if any."""
        return (self.section.level or DEFAULT_LEVEL) if self.forecast_loss else None

    @property
    def hides_losses(self) -> bool:
        """Whether one of its algorithms sees only a part of a loss matrix."""
        has_bandit = any(is_bandit(algorithm.factory) for algorithm in self.algorithms.values())
        return not self.forecast_loss and (has_bandit or self.section.delay > 0)


def resolve_scenario(
    name: str,
    section: ScenarioSection,
    datasets: Mapping[str, Dataset],
    shared_algorithms: dict[str, Component] | None,
    folder: Path,
) -> Scenario:
    key, learning, forecast_loss = f"scenarios.{name}", None, None
    if section.dataset is not None:
        data = named_dataset(datasets, section.dataset, key)
        loss = None if section.loss is None else str(section.loss)
        learning = resolve_learning(section, data, loss, key, folder)
    elif section.forecasts is not None:
        data = resolve_forecasts(name, section.forecasts, f"{key}.forecasts", folder)
        forecast_loss = resolve_forecast_loss(section.loss, f"{key}.loss")
    else:
        entry = {"path": section.losses} if isinstance(section.losses, str) else section.losses
        data = resolve_source(LOSSES, name, entry or {}, "table", f"{key}.losses", folder)
        if section.switches and getattr(data.source, "allow_absent", False):
            raise LifelongError(f"{key}.switches: needs every loss, so not `allow_absent`")
    algorithms, left_out = _algorithms(section, data, shared_algorithms, key, folder)
    return Scenario(name, section, data, learning, forecast_loss, algorithms, left_out)


def check_every_algorithm_plays(scenarios: Mapping[str, Scenario]) -> None:
    """An algorithm may sit out a scenario of bandit feedback only if it plays in another."""
    playing = {name for scenario in scenarios.values() for name in scenario.algorithms}
    for scenario in scenarios.values():
        if idle := [name for name in scenario.left_out if name not in playing]:
            raise needs_every_loss(idle, f"scenarios.{scenario.name}")


def _algorithms(
    section: ScenarioSection,
    data: Dataset,
    shared: dict[str, Component] | None,
    key: str,
    folder: Path,
) -> tuple[dict[str, Component], list[str]]:
    """Those that play: the scenario's own, or else the top level's, or else the defaults.

    A scenario of `methods` is about their losses, and so has no default algorithms.
    """
    asked, listed = shared or {}, shared if section.algorithms is None else section.algorithms
    if listed == {} and section.forecasts is not None:
        raise LifelongError(f"{key}.algorithms: it takes at least one to combine `forecasts`")
    if listed == {} or (listed is None and section.methods):
        return {}, []
    if section.algorithms or not shared:
        table_kind = "many series" if getattr(data.source, "series_column", None) else "forecasts"
        defaults = DEFAULT_ALGORITHMS[section.feedback if section.forecasts is None else table_kind]
        entries = section.algorithms or {
            name: DEFAULT_PARAMETERS.get(name, {}) for name in defaults
        }
        asked = resolve_algorithms(entries, f"{key}.algorithms", folder, shared)
    if section.forecasts is None and any(each.kind == "shared" for each in asked.values()):
        raise LifelongError(
            f"{key}: `shared` learns across the series of a table of `forecasts`, and this "
            "scenario has none. List it under the `algorithms` of a scenario that has one."
        )
    if section.feedback == "full":
        return asked, []
    able = {name: algorithm for name, algorithm in asked.items() if is_bandit(algorithm.factory)}
    unable = [name for name in asked if name not in able]
    if unable and (section.algorithms or not able):
        raise needs_every_loss(unable, key)
    return able, unable
