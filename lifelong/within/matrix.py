"""The task x representation loss matrix: every task learned under every representation."""

from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from lifelong.arrays import Bools, Floats
from lifelong.errors import LifelongError
from lifelong.parameters import build, declared
from lifelong.seeding import generator
from lifelong.tasks.stream import Tasks
from lifelong.within.hindsight import best_losses
from lifelong.within.losses import Loss, loss_value
from lifelong.within.representations import Family

DIVERGED = 1e6
"""A learner has diverged when it loses this many times as much as predicting zero."""


@dataclass(frozen=True)
class Trainer:
    """Runs a fresh learner on each task."""

    learner: type
    parameters: Mapping[str, Any]
    loss: Loss
    seed: int

    @property
    def radius(self) -> float:
        """The comparator's ball is the learner's own; without one it is the whole space."""
        return float(self.parameters.get("radius") or np.inf)

    @property
    def releases_interpreter(self) -> bool:
        """Whether threads help. Other learners, which may not be thread-safe, get one."""
        return self._defines("_mean_losses")

    def mean_losses(self, tasks: Tasks, masks: Bools) -> Floats:
        """The mean online loss of each task under each mask."""
        if self._defines("_mean_losses"):
            return self._fresh(tasks.first, *tasks.features.shape)._mean_losses(tasks, masks)
        return np.array(
            [
                [self._mean_loss(task, x * mask, y) for mask in masks]
                for task, (x, y) in enumerate(tasks, tasks.first)
            ]
        )

    def _mean_loss(self, task: int, x: Floats, y: Floats) -> float:
        learner = self._fresh(task, *x.shape)
        if self._defines("_predictions"):
            predictions = learner._predictions(x, y)
        else:
            predictions = np.empty(len(y))
            for i, row in enumerate(x):
                predictions[i] = learner.predict(row.copy())
                learner.update(row.copy(), float(y[i]))
        with np.errstate(over="ignore", invalid="ignore"):  # reported as divergence
            return float(loss_value(self.loss, predictions, y).mean())

    def _defines(self, shortcut: str) -> bool:
        # An inherited shortcut would bypass whatever a subclass overrides.
        return shortcut in vars(self.learner)

    def _fresh(self, task: int, n_samples: int, n_features: int) -> Any:
        rng = generator(self.seed, "learner", task)
        arguments = (n_features, n_samples, rng)
        return build(self.learner, *arguments, offered={"loss": self.loss}, **self.parameters)


def loss_matrix(
    blocks: Iterable[Tasks], families: Sequence[Family], trainer: Trainer, threads: int = 1
) -> tuple[Floats, Floats]:
    """The learner's mean losses and the best in hindsight, each as (task, representation)."""
    threads = threads if trainer.releases_interpreter else 1

    def score_part(tasks: Tasks, masks: Bools) -> Floats:
        best = best_losses(tasks, masks, trainer.radius, trainer.loss)
        return np.stack([trainer.mean_losses(tasks, masks), best], axis=-1)

    def score(tasks: Tasks, masks: Bools) -> Floats:
        if threads == 1:
            return score_part(tasks, masks)
        cuts = np.searchsorted(tasks.bounds, np.linspace(0, tasks.bounds[-1], threads + 1))
        parts = [tasks.part(start, stop) for start, stop in pairwise(np.unique(cuts))]
        return np.concatenate(list(pool.map(score_part, parts, [masks] * len(parts))))

    scores, cost_of_zero = [], 0.0
    with ThreadPoolExecutor(threads) as pool:
        for block in blocks:
            scores.append(np.concatenate([f.evaluate(block, score) for f in families], axis=1))
            cost_of_zero = max(cost_of_zero, loss_value(trainer.loss, 0.0, block.targets).max())
            _check_stable(scores[-1][..., 0], block.first, cost_of_zero, trainer)
    losses, best = np.moveaxis(np.concatenate(scores), -1, 0)
    return losses, best


def _check_stable(losses: Floats, first: int, cost_of_zero: float, trainer: Trainer) -> None:
    unstable = np.argwhere(~(losses < DIVERGED * (cost_of_zero or np.inf)))
    if len(unstable):
        task, representation = unstable[0]
        knobs = [f"`{name}`" for name in ("step", "radius") if name in declared(trainer.learner)]
        raise LifelongError(
            f"The learner {trainer.learner.__name__} diverged on task {first + task + 1}: its mean "
            f"loss is {losses[task, representation]:.3g}, where predicting zero costs at most "
            f"{cost_of_zero:.3g}. Lower its {' or '.join(knobs) or 'step'}, or standardize "
            "the data."
        )
