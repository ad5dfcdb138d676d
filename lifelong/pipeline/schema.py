"""The sections of a config. An entry's own parameters are checked in `catalogue`."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)

from lifelong.collective.base import MAX_AGENTS
from lifelong.errors import LifelongError, listed
from lifelong.within.losses import Loss

NAME = r"[^\W_][\w-]*"
"""Names become parts of file names and Snakemake wildcards."""

DEFAULT_ALGORITHMS = ("ewa_ll", "ftl", "ftl_dp", "adahedge", "flipflop")


def _check_name(name: str) -> str:
    if not re.fullmatch(NAME, name) or len(name.encode()) > 80:
        raise ValueError(
            "a name is letters and digits, with _ and - after the first, and at most 80 bytes"
        )
    return name


def as_entry(value: Any) -> Any:
    """An entry may be left empty, or be just its kind."""
    return {} if value is None else {"kind": value} if isinstance(value, str) else value


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


Name = Annotated[str, AfterValidator(_check_name)]
Entry = Annotated[dict[str, Any], BeforeValidator(as_entry)]


class Section(BaseModel):
    model_config = ConfigDict(
        extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True, defer_build=True
    )

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return {} if given is None else given
        if cls.model_config["extra"] == "forbid":
            known = [field.alias or name for name, field in cls.model_fields.items()]
            for key in sorted(given.keys() - set(known)):
                raise ValueError(unknown("key", key, known))
        return given

    @field_validator("*", mode="wrap")
    @classmethod
    def _no_truth_as_number(cls, given: Any, validate: Any) -> Any:
        value = validate(given)
        if isinstance(given, bool) and not isinstance(value, bool):
            raise ValueError(f"expected a number, found {str(given).lower()}")
        return value


class ScenarioSection(Section):
    dataset: str | None = None
    representations: Annotated[list[Entry], BeforeValidator(_as_list), Field(min_length=1)] = [
        {"kind": "drop_one"}
    ]
    learner: Entry = {}
    loss: Loss | None = None
    losses: str | dict[str, Any] | None = None
    loss_bound: Annotated[float, Field(gt=0)] | None = None
    centre_losses: bool = True
    switches: Annotated[int, Field(ge=1, le=1000)] | None = None

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if (self.dataset is None) == (self.losses is None):
            raise ValueError("give either `dataset` or `losses`")
        for key in sorted(self.model_fields_set & {"representations", "learner", "loss"}):
            if self.losses is not None:
                raise ValueError(f"`{key}` has no use with ready `losses`")
        return self


class StudySection(Section):
    dataset: str
    agents: Annotated[int, Field(ge=1, le=MAX_AGENTS)] = 1
    train_fraction: Annotated[float, Field(gt=0, lt=1)] = 0.5
    methods: Annotated[dict[Name, Entry], Field(min_length=1)] | None = None
    baselines: Annotated[list[str], BeforeValidator(_as_list), Field(min_length=1)] = ["stl"]
    consensus_rounds: Annotated[int, Field(ge=1, le=1_000_000)] = 5000


class SweepSection(Section):
    scenario: str | None = None
    study: str | None = None
    over: Annotated[
        dict[str, Annotated[list[Any], Field(min_length=1, max_length=100)]],
        Field(min_length=1, max_length=2),
    ]
    quantity: Literal["meta_regret", "regret"] = "meta_regret"
    growth: bool = False

    @model_validator(mode="after")
    def _one_subject(self) -> Self:
        if (self.scenario is None) == (self.study is None):
            raise ValueError("give either `scenario` or `study`")
        if self.study and "quantity" in self.model_fields_set:
            raise ValueError("`quantity` is for scenarios; a study's sweep shows its score")
        return self


class FigureSection(Section):
    dpi: Annotated[int, Field(ge=30, le=600)] = 150
    scale: Literal["log", "linear"] = "log"
    bounds: bool = True
    weights: bool = True


class Config(Section):
    output: Annotated[str, Field(min_length=1)] = "results"
    seeds: Annotated[
        list[Annotated[int, Field(ge=0, lt=2**63)]], Field(min_length=1, max_length=1000)
    ] = [0, 1, 2, 3, 4]
    keep_tasks: bool = True
    datasets: dict[Name, Entry] = {}
    scenarios: dict[Name, ScenarioSection] = {}
    algorithms: Annotated[dict[Name, Entry], Field(min_length=1)] = {
        name: {} for name in DEFAULT_ALGORITHMS
    }
    transfer: dict[Name, StudySection] = {}
    sweeps: dict[Name, SweepSection] = {}
    figures: FigureSection = Field(default_factory=FigureSection)

    @field_validator("datasets", "scenarios", "transfer", "sweeps", mode="before")
    @classmethod
    def _may_be_empty(cls, section: Any) -> Any:
        return {} if section is None else section

    @field_validator("scenarios", "transfer", "sweeps")
    @classmethod
    def _distinct_files(cls, section: dict[str, Any]) -> dict[str, Any]:
        if len({name.casefold() for name in section}) < len(section):
            raise ValueError(
                "names that differ only in letter case would share a file on some disks"
            )
        return section

    @field_validator("seeds")
    @classmethod
    def _distinct_seeds(cls, seeds: list[int]) -> list[int]:
        if len(set(seeds)) < len(seeds):
            raise ValueError("a seed is listed twice")
        return sorted(seeds)

    @field_validator("output")
    @classmethod
    def _no_wildcards(cls, output: str) -> str:
        if re.search(r"[{}\x00-\x1f]|<\w+>|://|^\s|\s$", output):
            raise ValueError(
                "Snakemake would misread braces, <name>, ://, control characters or outer spaces"
            )
        return output


Model = TypeVar("Model", bound=BaseModel)


def validate(model: type[Model], given: Any, *where: str) -> Model:
    """Validate, and name each bad key by its path from the top of the config."""
    try:
        return model.model_validate(given)
    except ValidationError as error:
        problems: dict[str, str] = {}
        for each in error.errors():
            message = each["msg"].removeprefix("Value error, ")
            if each["type"] not in ("missing", "value_error"):
                message += f"; found {each['input']!r:.80}"
            # The other parts of a location name the members of a union.
            keys = [str(part) for part in each["loc"] if re.fullmatch(r"[^\[\]]+", str(part))]
            problems.setdefault(".".join([*where, *keys]), message)
        lines = [f"{key}: {message}" if key else message for key, message in problems.items()]
        raise LifelongError("\n".join(lines[:10])) from None


def unknown(what: str, found: object, known: Iterable[str]) -> str:
    """A message for a misspelt name.

    >>> unknown("key", "sedes", ["seeds", "output"])
    "unknown key 'sedes'; did you mean 'seeds'? Known: output, seeds"
    """
    known = sorted(known)
    close = get_close_matches(str(found).lower(), known, n=1)
    hint = f"; did you mean {close[0]!r}?" if close else "."
    return f"unknown {what} {found!r}{hint} Known: {listed(known) or 'none'}"
