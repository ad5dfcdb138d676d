"""The `sweeps` section."""

from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from lifelong.config.sections import Label, Section, unknown
from lifelong.report.sweeps.quantities import QUANTITIES

MAX_POINTS = 1000


class SweepSection(Section):
    label: Label | None = None
    scenario: str | None = None
    study: str | None = None
    over: Annotated[
        dict[str, Annotated[list[Any], Field(min_length=1, max_length=MAX_POINTS)]],
        Field(min_length=1, max_length=2),
    ]
    quantity: str = ""
    growth: bool = False

    @model_validator(mode="after")
    def _one_subject_with_its_quantity(self) -> Self:
        if (self.scenario is None) == (self.study is None):
            raise ValueError("give either `scenario` or `study`")
        known = QUANTITIES["study" if self.scenario is None else "scenario"]
        if self.quantity and self.quantity not in known:
            raise ValueError(unknown("quantity", self.quantity, known))
        return self
