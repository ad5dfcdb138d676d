"""Running a fresh learner on each task, by the fastest way that its class offers."""

from collections.abc import Callable, Hashable, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from lifelong.arrays import Floats
from lifelong.parameters import build, declared
from lifelong.seeding import generator
from lifelong.within.base import Learner
from lifelong.within.family import View
from lifelong.within.losses import Loss
from lifelong.within.scores import OnlineScores
from lifelong.within.starts import row_by_row

OWN_SECONDS_PER_ROW = 1e-4  # of a learner that does not state its cost, and is called row by row

Isolation = Callable[[Hashable], AbstractContextManager[Any]]
"""Gives the context in which a user's code runs for one column of losses, or one candidate."""


@dataclass(frozen=True)
class Trainer:
    """A learner's class, with the `parameters` that the user gave it."""

    learner: Any
    parameters: Mapping[str, Any]
    loss: Loss
    seed: int
    has_classes: bool = False  # whether errors of class are counted too
    isolation: Isolation = nullcontext
    n_classes: int = 0  # if a prediction is a score for each of many classes

    @property
    def radius(self) -> float:
        """The best predictor in hindsight keeps to the learner's ball, if the learner has one."""
        parameter = declared(self.learner).get("radius")
        default = parameter.default if parameter else None
        return float(self.parameters.get("radius", default) or np.inf)

    @property
    def is_compiled(self) -> bool:
        """Whether threads help. Other learners, which may not be thread-safe, get one."""
        return self._defines("_online_scores")

    def with_default_radius(self, radius: float | None) -> "Trainer":
        """The same trainer, with this radius for a built-in learner that was given none."""
        if radius and issubclass(self.learner, Learner) and "radius" in declared(self.learner):
            return replace(self, parameters={"radius": radius, **self.parameters})
        return self

    def seconds_per_row(self, n_features: int) -> float:
        """An upper estimate, for one representation, from which a cluster is asked for time."""
        if self._defines("seconds_per_row"):
            return self.learner.seconds_per_row(n_features, **self.parameters)
        return 1e-8 * n_features if self._defines("side_by_side") else OWN_SECONDS_PER_ROW

    def online_scores(self, view: View, map_groups: Any = map) -> OnlineScores:
        """A compiled learner's groups of tasks go through `map_groups`, which may use threads."""
        tasks = view.tasks
        if self.is_compiled:
            learner = self._fresh(tasks.first, *tasks.features.shape)
            return learner._online_scores(view, has_classes=self.has_classes, map_groups=map_groups)
        scores = OnlineScores.zeros(tasks.sizes, len(view.masks))
        for k in range(len(view.masks)):
            with self.isolation(view.first + k):
                for task, x, y, starts in view.under(k):
                    predictions = self.predictions(task, x, y, starts)
                    scores.record(task - tasks.first, k, self.loss, predictions, y)
        return scores

    def predictions(self, task: int, x: Floats, y: Floats, starts: Floats) -> Floats:
        """What a fresh learner predicts for each row of one task, before it learns from it."""
        learner = self._fresh(task, *x.shape)
        if self._defines("_predictions"):
            return starts + learner._predictions(x, y, starts)
        return row_by_row(learner, x, y, starts, self.loss, generator(self.seed, "kept rows", task))

    def _defines(self, shortcut: str) -> bool:
        # An inherited shortcut would bypass whatever a subclass overrides.
        return shortcut in vars(self.learner)

    def _fresh(self, task: int, n_samples: int, n_features: int) -> Any:
        rng = generator(self.seed, "learner", task)
        arguments = (n_features, n_samples, rng)
        return build(self.learner, *arguments, if_declared={"loss": self.loss}, **self.parameters)
