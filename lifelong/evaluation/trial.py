"""One fold, scaled and cut into tasks, ready for any number of models."""

from typing import Any

import numpy as np

from lifelong.arrays import Floats
from lifelong.evaluation.data import TaskData
from lifelong.evaluation.protocol import answer_all, learn_in_steps, teach
from lifelong.features.scaling import Scaling
from lifelong.tasks.folds import Fold


class Trial:
    """The scaling comes from the fold's training rows, unless one is given.

    `test` holds the scaled test rows, and `task_of_test_row` their tasks. Answers are in the
    order of those rows and scaled like their targets, of which 1 is `unit` in the table.
    """

    def __init__(self, data: TaskData, fold: Fold, scaling: Scaling | None = None) -> None:
        train = data.select(fold.train)
        self.scaling = scaling or train.fit_scaling()
        self.unit = float(self.scaling.scale[-1])
        self.test = data.select(fold.test).scaled(self.scaling)
        self.task_of_test_row = data.task_of_row[fold.test]
        self.learned = fold.order[train.tasks.sizes[fold.order] > 0]
        self._training = list(train.scaled(self.scaling))
        self._queries = [features for features, _ in self.test]
        self._family = data.family

    def teach(self, model: Any, n_agents: int) -> None:
        teach(model, self._training, self.learned, n_agents)

    def learn(self, model: Any, n_agents: int) -> Floats:
        """Teach a fresh model, and answer each task's test rows just after its step."""
        answers = learn_in_steps(
            model, self._training, self._queries, n_agents, self.learned, self._family
        )
        return np.concatenate(answers)

    def answer(self, model: Any) -> Floats:
        """The answers of a model that has learned every task."""
        return np.concatenate(answer_all(model, self._queries, self.learned, self._family))
