"""What each column of a grouped table was used for, in the header's own spelling."""

import json
from dataclasses import asdict, dataclass

from lifelong.tables.spelling import joined_name


@dataclass(frozen=True, kw_only=True)
class Schema:
    """It travels with a table's tasks, so that reports and models can use the user's words."""

    task_column: str | list[str]  # an empty list if there is none
    target: str
    classes: list[str]  # the labels of the classes, from class 0; empty for a regression
    time_column: str | None = None
    text_column: str | None = None
    encoder: str  # the fitted `Encoder`, as JSON
    exposure_column: str | None = None
    agent_column: str | None = None
    keep_wild_targets: bool | None = None

    @property
    def task_heading(self) -> str:
        """What reports call a task."""
        return joined_name(self.task_column)

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> "Schema":
        return cls(**json.loads(text))
