"""The top level of a config."""

import re
from typing import Annotated, Any

from pydantic import Field, field_validator

from lifelong.config.figures import FigureSection
from lifelong.config.scenarios import Algorithms, ScenarioSection
from lifelong.config.sections import Entry, Name, Section
from lifelong.config.studies import StudySection
from lifelong.config.sweeps import SweepSection
from lifelong.meta.draws import MAX_DRAWS


class Config(Section):
    output: Annotated[str, Field(min_length=1)] = "results"
    seeds: Annotated[
        list[Annotated[int, Field(ge=0, lt=2**63)]], Field(min_length=1, max_length=1000)
    ] = [0, 1, 2, 3, 4]
    keep_tasks: bool = True
    draws: Annotated[int, Field(ge=1, le=MAX_DRAWS)] | None = None
    datasets: dict[Name, Entry] = {}
    scenarios: dict[Name, ScenarioSection] = {}
    algorithms: Algorithms | None = None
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
