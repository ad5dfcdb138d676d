"""Running a fresh learner on each task, by the fastest way that its class offers."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from lifelong.arrays import Bools, Floats
from lifelong.parameters import build, declared
from lifelong.seeding import generator
from lifelong.tasks.stream import Tasks
from lifelong.within.base import Learner
from lifelong.within.losses import Loss, error_value, loss_value
from lifelong.within.starts import updater, with_starts

OWN_SECONDS_PER_ROW = 1e-4  # of a learner that does not state its cost, and is called row by row


@dataclass(frozen=True)
class Trainer:
    """A learner's class, with the `parameters` that the user gave it."""

    learner: Any
    parameters: Mapping[str, Any]
    loss: Loss
    seed: int
    has_classes: bool = False  # whether errors of class are counted too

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
        return OWN_SECONDS_PER_ROW

    def online_scores(self, tasks: Tasks, masks: Bools, starts: Floats | None = None) -> Floats:
        """The mean loss and, for two classes, the error rate, as an array (task, mask, 2)."""
        if self.is_compiled:
            learner = self._fresh(tasks.first, *tasks.features.shape)
            return learner._online_scores(tasks, masks, self.has_classes, starts)
        return np.array(
            [
                [self._learn_task(task, np.multiply(x, mask, dtype=float), y, s) for mask in masks]
                for task, (x, y, s) in enumerate(with_starts(tasks, starts), tasks.first)
            ]
        )

    def _learn_task(self, task: int, x: Floats, y: Floats, starts: Floats) -> tuple[float, float]:
        learner = self._fresh(task, *x.shape)
        if self._defines("_predictions"):
            predictions = starts + learner._predictions(x, y, starts)
        else:
            update = updater(learner, self.loss, generator(self.seed, "kept rows", task))
            predictions = np.empty(len(y))
            for i, row in enumerate(x):
                predictions[i] = starts[i] + learner.predict(row.copy())
                update(row.copy(), float(y[i]), float(starts[i]))
        with np.errstate(over="ignore", invalid="ignore"):  # reported later, as divergence
            loss = loss_value(self.loss, predictions, y).mean()
            errors = error_value(self.loss, predictions, y).mean() if self.has_classes else 0.0
        return float(loss), float(errors)

    def _defines(self, shortcut: str) -> bool:
        # An inherited shortcut would bypass whatever a subclass overrides.
        return shortcut in vars(self.learner)

    def _fresh(self, task: int, n_samples: int, n_features: int) -> Any:
        rng = generator(self.seed, "learner", task)
        arguments = (n_features, n_samples, rng)
        return build(self.learner, *arguments, if_declared={"loss": self.loss}, **self.parameters)
