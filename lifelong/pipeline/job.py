"""One unit of work, as the planner describes it to the process that does it."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lifelong.pipeline.component import Component

FAILURE, SUCCESS = " failed: ", " is done."
"""How a job's log ends, after its label."""


@dataclass(frozen=True)
class Job:
    """`name` is `label` and then a hash of everything that the result depends on.

    A cached job has one output, named after it. A publishing job has outputs with fixed names, and
    a `stamp` named after it. `settings` are recorded in the result, and hold no path. `watched`
    has the digests of the files, code included, that the hash was computed from.
    """

    step: str
    label: str
    name: str
    outputs: list[str]
    inputs: list[str]
    settings: dict[str, Any]
    arguments: dict[str, Any]
    watched: dict[str, str]
    versions: dict[str, str]
    seeds: list[int]
    stamp: str | None = None
    threads: int = 1
    mem_mb: int = 0
    minutes: int = 0
    disk_bytes: int = 0

    @property
    def output(self) -> Path:
        return Path(self.outputs[0])

    @property
    def proof(self) -> str:
        """The file whose existence shows that this job is done."""
        return self.stamp or self.outputs[0]

    @property
    def rule(self) -> str:
        """The name of a publishing job's own rule."""
        return self.label.replace("-", "__", 1)

    @property
    def results(self) -> Path:
        return Path(self.proof).parents[2]

    @property
    def seed(self) -> int:
        (seed,) = self.seeds
        return seed

    def component(self, role: str) -> Component:
        return Component(**self.arguments[role])

    def attributes(self, notes: list[str] | None = None) -> dict[str, Any]:
        """The provenance that every NetCDF file carries."""
        return {
            "settings": json.dumps(self.settings, sort_keys=True),
            "seed": self.seeds,
            "versions": json.dumps(self.versions, sort_keys=True),
            "notes": json.dumps(notes or []),
        }


def file_digest(path: str | Path) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def is_unchanged(path: str | Path, digest: str) -> bool:
    return Path(path).is_file() and file_digest(path) == digest
