"""Linear methods that need every task at hand."""

from abc import abstractmethod
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np

from lifelong.arrays import Floats
from lifelong.transfer.base import TransferMethod
from lifelong.transfer.course import Course


@dataclass(eq=False, kw_only=True)
class OfflineMethod(TransferMethod):
    """Keeps every task's rows, and solves for them all when a prediction is first needed."""

    offline = True
    _course = None  # the one that it rehearses, if any

    def _start(self) -> None:
        self._tasks: list[tuple[Floats, Floats]] = []
        self._agents: list[int] = []
        self._solution: Floats = np.empty((0, self._width))

    def _learn(self, agent: int, x: Floats, y: Floats) -> None:
        self._tasks.append((x, y))
        self._agents.append(agent)

    def _coefficients(self, place: int) -> Floats:
        if len(self._solution) < len(self._tasks):
            self.numbers_sent_ = sum(self._cost_of_centralising(x) for x, _ in self._tasks)
            self._solution = self._solve()
        return self._solution[place]

    def _rehearse(self, course: Course) -> Floats:
        self._begin(course.width)
        self._course, self._tasks, self._agents = course, course.tasks, course.agents
        return self._solve()

    def _shared(self, work: Callable[..., Any], *settings: Hashable) -> Any:
        """`work(*settings)`, which is done once for all the models that rehearse a course."""
        return self._course.shared(work, *settings) if self._course else work(*settings)

    @abstractmethod
    def _solve(self) -> Floats:
        """The weights of every task."""
