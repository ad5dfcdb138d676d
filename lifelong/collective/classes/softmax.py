"""A softmax layer, trained by stochastic gradient descent on each task and on any kept rows."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from lifelong.arrays import Floats, Ints
from lifelong.collective.classes.base import CALIBRATION_ROWS, Batch, ClassMethod
from lifelong.likelihoods import MULTINOMIAL
from lifelong.parameters import Count, Positive
from lifelong.seeding import generator
from lifelong.transfer.cost import Cost, StudySize

BATCH_ROWS = 128
FEWEST_UPDATES = 100  # however few the rows are
MOMENTUM = 0.9
HELD_OUT_SHARE = 0.2


@dataclass(eq=False, kw_only=True)
class SoftmaxLayer(ClassMethod):
    """The layer has an output for each class so far. Agents send their rows to one learner."""

    saved = ("_weights", "_length", "_n_learned")
    starts_afresh: ClassVar[bool] = False  # for each task, and not from the weights that it has
    balances_classes: ClassVar[bool] = False  # whether each class is drawn equally often

    learning_rate: Positive = 10.0
    epochs: Count = 10

    @classmethod
    def cost(cls, size: StudySize, parameters: Mapping[str, Any]) -> Cost:
        passes = (parameters.get("epochs") or cls.epochs) * (size.tasks if cls.starts_afresh else 2)
        seconds = size.tasks + 1e-7 * passes * size.rows * size.features
        return Cost(seconds, 10.0 * size.rows * size.features)

    @abstractmethod
    def _rows_to_keep(self, classes: Ints, rng: np.random.Generator) -> Ints:
        """Among those that were kept, followed by the task's own."""

    def _start(self) -> None:
        self._weights = np.zeros((0, 1 + self._width), dtype=np.float32)
        self._kept = np.empty((0, 1 + self._width), dtype=np.float32)
        self._kept_classes = np.empty(0, dtype=np.int64)
        self._length, self._n_learned = 0.0, 0

    def _learn_step(self, batches: list[Batch]) -> None:
        for _, x, classes in batches:
            self._learn_task(x, classes)
            self.numbers_sent_ += (x.size + len(x)) * (self.n_agents > 1)

    def _learn_task(self, new_x: Floats, new_classes: Ints) -> None:
        rng = generator(self.random_state, "softmax layer", self._n_learned)
        self._length = self._length or float(np.sqrt((new_x**2).sum(axis=1).mean())) or 1.0
        self._weights = self._with_new_classes(self._weights)
        x = np.concatenate([self._kept, self._inputs(new_x)])
        classes = np.concatenate([self._kept_classes, new_classes])

        # A trial without some of the task's rows shows how sure the layer may be.
        count = min(CALIBRATION_ROWS, int(HELD_OUT_SHARE * len(new_x)))
        if len(held := len(self._kept) + rng.permutation(len(new_x))[:count]):
            trial = self._trained(np.delete(x, held, axis=0), np.delete(classes, held), rng)
            scores = (x[held] @ trial.T).astype(float)
            self._temperature.add(scores, classes[held], len(new_x) / count)

        self._weights, kept = self._trained(x, classes, rng), self._rows_to_keep(classes, rng)
        self._kept, self._kept_classes = x[kept], classes[kept]
        self._n_learned += 1

    def _trained(self, x: Floats, classes: Ints, rng: np.random.Generator) -> Any:
        """New weights. The steps shrink in a line to nothing."""
        weights = self._weights * np.float32(not self.starts_afresh)
        updates = max(FEWEST_UPDATES, self.epochs * len(x) // BATCH_ROWS)
        chances = 1 / np.bincount(classes)[classes] if self.balances_classes else np.ones(len(x))
        draws = rng.choice(len(x), (updates, BATCH_ROWS), p=chances / chances.sum())
        velocity = np.zeros_like(weights)
        for done, rows in enumerate(draws):
            gradient = MULTINOMIAL.gradient(x[rows] @ weights.T, classes[rows]).T @ x[rows]
            velocity = MOMENTUM * velocity + gradient / BATCH_ROWS
            weights -= self.learning_rate * (1 - done / updates) * velocity
        return weights

    def _scores(self, x: Floats) -> Floats:
        return self._inputs(x).astype(float) @ self._weights.T

    def _inputs(self, x: Floats) -> Any:
        """Rows as long as the first task's have unit length, after a constant for the intercept."""
        constant = np.full(len(x), self.fit_intercept / self._width**0.5)
        return np.column_stack([constant, x / self._length]).astype(np.float32)

    def _numbers_kept(self) -> int:
        return self._weights.size + self._kept.size
