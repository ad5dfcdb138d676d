"""Small tasks, made ready once for the many models that tuning tries on them."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from lifelong.arrays import Floats

MOST_VALUES = 2_000_000
"""In the rows of a course, and in its curvatures. Larger tasks gain little from being ready."""

MOST_REMEMBERED = 4


@dataclass(eq=False)
class Course:
    """It is taught as a method is, and keeps the tasks, their agents and the steps in that order.

    A task's features follow a column of ones, if there is an `intercept`. Each of the `steps` is a
    slice of places in `tasks`.
    """

    intercept: bool
    offline: bool
    tasks: list[tuple[Floats, Floats]] = field(default_factory=list)
    agents: list[int] = field(default_factory=list)
    steps: list[slice] = field(default_factory=list)
    places: dict[int, int] = field(default_factory=dict)
    _remembered: dict[Hashable, Any] = field(default_factory=dict)

    def partial_fit(self, X: Floats, y: Floats, task: int, agent: int) -> None:
        self.places[task] = len(self.tasks)
        self.tasks.append((self.design(X), y))
        self.agents.append(agent)

    def end_step(self) -> None:
        self.steps.append(slice(self.steps[-1].stop if self.steps else 0, len(self.tasks)))

    @property
    def width(self) -> int:
        return self.tasks[0][0].shape[1]

    def design(self, X: Floats) -> Floats:
        return np.hstack([np.ones((len(X), int(self.intercept))), X])

    def shared(self, work: Callable[..., Any], *settings: Hashable) -> Any:
        """`work(*settings)`, for a model's method that depends only on those and on the tasks.

        The next models get the same result without the work, so none of them may change it.
        """
        key = work.__name__, settings
        result = self._remembered.pop(key) if key in self._remembered else work(*settings)
        self._remembered[key] = result
        if len(self._remembered) > MOST_REMEMBERED:
            del self._remembered[next(iter(self._remembered))]
        return result
