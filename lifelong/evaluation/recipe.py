"""A transfer method with its settings, from which fresh models are made."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Self

from lifelong.evaluation.data import TaskData
from lifelong.evaluation.protocol import answers_any_task
from lifelong.evaluation.tuning import Validation, search
from lifelong.likelihoods import check_taken
from lifelong.parameters import build, declared
from lifelong.tasks.splits import Split
from lifelong.transfer.cost import TooLargeError

FOR_ALL = ("n_agents", "classification", "fit_intercept", "time_ordered", "random_state")
SUPPLIED = (*FOR_ALL, "likelihood", "feature_names")
"""What the study or the estimator tells a method whose constructor names it."""

NOT_TUNED = (
    "The training rows are too few to hold any out, so hyperparameters that were left out are not "
    "tuned, and have their defaults."
)


@dataclass(frozen=True)
class Recipe:
    """`parameters` are those that the user gave, and `tuned` those that validation chose."""

    method: type
    parameters: Mapping[str, Any]
    n_agents: int = 1
    seed: int = 0
    tuned: Mapping[str, Any] = field(default_factory=dict)
    notes: Sequence[str] = ()

    def make(self, data: TaskData) -> Any:
        """A model that has learned nothing, and suits this kind of data."""
        values = self.n_agents, data.family.has_classes, data.intercept, data.ordered, self.seed
        further = data.likelihood, data.feature_names
        context = dict(zip(supplied_to(self.method), values + further, strict=False))
        return build(self.method, if_declared=context, **self.parameters, **self.tuned)

    def tune(self, training: TaskData, split: Split, metric: str) -> Self:
        """Choose each parameter of the method's `grid` that the user left out."""
        check_taken(self.method, training.likelihood)
        if (owners := training.agent_of_task) is not None:
            self = replace(self, n_agents=int(owners.max()) + 1)
        grid = getattr(self.method, "grid", {})
        grid = {name: values for name, values in grid.items() if name not in self.parameters}
        if not grid:
            return self
        validation = Validation(training, split, self.n_agents, metric)

        def error(candidate: dict[str, Any]) -> float:
            try:
                return validation.error(partial(replace(self, tuned=candidate).make, training))
            except TooLargeError:
                return math.inf

        defaults = {name: parameter.default for name, parameter in declared(self.method).items()}
        if not len(validation):
            return replace(self, tuned=search(grid, defaults, lambda _: 1), notes=[NOT_TUNED])
        return replace(self, tuned=search(grid, defaults, error))


def supplied_to(method: type) -> tuple[str, ...]:
    """A class that lists no `likelihoods` may use the later names for parameters of its own."""
    return SUPPLIED if hasattr(method, "likelihoods") else FOR_ALL


def is_linear(method: type) -> bool:
    """Whether it is a built-in method with coefficients."""
    return answers_any_task(method) and getattr(method, "linear", False)
