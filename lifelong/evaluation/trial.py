"""One fold, scaled and cut into tasks, ready for any number of models."""

from typing import Any

import numpy as np

from lifelong.arrays import Floats
from lifelong.evaluation.data import TaskData
from lifelong.evaluation.protocol import answer_all, learn_in_steps, teach
from lifelong.features.label_means import with_label_means
from lifelong.features.scaling import Scaling
from lifelong.likelihoods import USUAL
from lifelong.tasks.folds import Fold
from lifelong.tasks.stream import Tasks
from lifelong.transfer.course import MOST_VALUES, Course
from lifelong.transfer.inputs import all_finite


class Trial:
    """The scaling comes from the fold's training rows, unless one is given.

    `test` holds the scaled `test_rows`, and `task_of_test_row` their tasks. Answers are in the
    order of those rows and scaled like their targets, of which 1 is `unit` in the table.
    """

    def __init__(self, data: TaskData, fold: Fold, scaling: Scaling | None = None) -> None:
        label_means, train = data.select(fold.train).encoded()
        self.scaling = scaling or train.fit_scaling()
        self.unit = float(self.scaling.scale[-1])
        self.test_rows = np.flatnonzero(fold.test)
        test = data.select(fold.test)
        features = self.scaling.features(with_label_means(test.tasks.features, label_means))
        self.test = Tasks(features, self.scaling.targets(test.tasks.targets), test.tasks.sizes)
        self.task_of_test_row = test.task_of_row
        self.learned = fold.order[train.tasks.sizes[fold.order] > 0]
        self._training = train.training(self.scaling)
        self._queries = [features for features, _ in self.test]
        self._family, self._owners, self._exposure = data.family, data.agent_of_task, test.weights
        self._course: Course | None = None

    def teach(self, model: Any, n_agents: int) -> None:
        """Teach the last model of this trial, and let go of the training rows."""
        teach(model, self._training, self.learned, n_agents, self._owners)
        self._training.clear()

    def learn(self, model: Any, n_agents: int) -> Floats:
        """Teach a fresh model, and answer each task's test rows just after its step."""
        answers = learn_in_steps(
            model, self._training, self._queries, n_agents, self.learned, self._family, self._owners
        )
        return np.concatenate(answers) * self._exposure

    def rehearse(self, model: Any, n_agents: int) -> Floats:
        """The answers of `learn`, for one of many models of one method, which is not used again."""
        if self._course is None:
            if not self._can_rehearse(model):
                return self.learn(model, n_agents)
            self._course = Course(model.fit_intercept, model.offline)
            teach(self._course, self._training, self.learned, n_agents, self._owners)
            self._test_design = self._course.design(self.test.features)
            self._test_places = np.array([self._course.places[t] for t in self.task_of_test_row])
        weights = model._rehearse(self._course)[self._test_places]
        return self._family.answer(np.vecdot(self._test_design, weights))

    def _can_rehearse(self, model: Any) -> bool:
        """Whether the tasks are small and sound, and their weights are all that an answer needs.
        A user's subclass may learn or predict in its own way."""
        width, rows = self.test.features.shape[1] + 1, sum(len(task[0]) for task in self._training)
        return bool(
            type(model).__module__.startswith("lifelong.collective.")
            and model.linear
            and self._family.name in USUAL
            and max(rows, len(self.learned) * width) * width <= MOST_VALUES
            and np.isin(self.task_of_test_row, self.learned).all()
            and all_finite(self.test.features)
            and all(all_finite(x) and all_finite(y) for x, y in self._training)
        )

    def answer(self, model: Any) -> Floats:
        """The answers of a model that has learned every task."""
        answers = answer_all(model, self._queries, self.learned, self._family, self._owners)
        return np.concatenate(answers) * self._exposure
