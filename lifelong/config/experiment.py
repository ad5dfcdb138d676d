"""A valid config, with every kind looked up and every reference followed."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lifelong.config.algorithms import resolve_algorithms
from lifelong.config.datasets import DATASET, resolve_source
from lifelong.config.scenarios import check_every_algorithm_plays, resolve_scenario
from lifelong.config.schema import Config
from lifelong.config.sections import validate
from lifelong.config.studies import resolve_study


class Experiment:
    """`given` is the config as it was read, and its paths are relative to `folder`."""

    def __init__(self, given: Mapping[str, Any], folder: Path) -> None:
        self.given, self.folder = given, folder
        self.config = config = validate(Config, given)
        self.datasets = {
            name: resolve_source(DATASET, name, entry, name, f"datasets.{name}", folder)
            for name, entry in sorted(config.datasets.items())
        }
        algorithms = None
        if config.algorithms is not None:
            algorithms = resolve_algorithms(config.algorithms, "algorithms", folder)
        self.scenarios = {
            name: resolve_scenario(name, section, self.datasets, algorithms, folder)
            for name, section in sorted(config.scenarios.items())
        }
        check_every_algorithm_plays(self.scenarios)
        self.studies = {
            name: resolve_study(name, section, self.datasets, folder)
            for name, section in sorted(config.transfer.items())
        }

    def with_algorithms_named(self) -> dict[str, Any]:
        """The config as it was given, with no algorithm left to a default, for a sweep to edit."""
        shared, scenarios = dict(self.config.algorithms or {}), {}
        for name, scenario in self.scenarios.items():
            own = scenario.section.algorithms or {entry: {} for entry in scenario.algorithms}
            scenarios[name] = {**self.given["scenarios"][name], "algorithms": own}
            shared = {entry: {} for entry in own if not own[entry]} | shared
        return {**self.given, "scenarios": scenarios, "algorithms": shared or None}
