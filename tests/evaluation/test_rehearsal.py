"""Tuning's quick way through small tasks gives the answers of the protocol itself."""

from dataclasses import replace

import numpy as np
import pytest

from lifelong.collective import ELLA, STL
from lifelong.config.studies import METHOD
from lifelong.datasets.synthetic import Planted
from lifelong.evaluation.data import TaskData
from lifelong.evaluation.recipe import Recipe
from lifelong.evaluation.trial import Trial
from lifelong.tasks.folds import Fold

LINEAR = [kind for kind in METHOD.kinds.values() if "collective" in kind.__module__ and kind.grid]


def trial_of(classification=False, hidden_task=None, **changes):
    source = Planted(tasks=7, samples=16, min_samples=9, dimension=3, classification=classification)
    data = replace(TaskData.from_stream(source.load(0)), **changes)
    test = (data.place_in_task % 3 == 0) | (data.task_of_row == hidden_task)
    return data, Trial(data, Fold(train=~test, test=test, order=np.array([3, 0, 6, 1, 5, 2, 4])))


@pytest.mark.parametrize(
    "setting",
    [
        {},
        {"classification": True},
        {"intercept": False, "agent_of_task": np.array([2, 2, 0, 2, 1, 0, 2])},
    ],
)
@pytest.mark.parametrize(
    ("method", "given"), [*((kind, {}) for kind in LINEAR), (ELLA, {"isolated": False})]
)
def test_candidates_that_share_a_course_answer_as_if_each_were_taught(method, given, setting):
    data, trial = trial_of(**setting)
    given = given | {"iterations": 3} if hasattr(method, "iterations") else given
    name = "ridge" if hasattr(method, "ridge") else "penalty"
    for value in (0.1, 3.0, 0.1):
        recipe = Recipe(method, given | {name: value}, n_agents=3)
        rehearsed, taught = recipe.make(data), recipe.make(data)
        np.testing.assert_allclose(trial.rehearse(rehearsed, 3), trial.learn(taught, 3), atol=1e-9)
        assert not rehearsed.tasks_  # so it did take the quick way


def test_a_subclass_is_tuned_through_its_own_methods():
    class Doubling(STL):
        def partial_fit(self, X, y, task):
            return super().partial_fit(X, 2 * y, task)

    _, trial = trial_of()
    np.testing.assert_allclose(trial.rehearse(Doubling(), 1), 2 * trial.learn(STL(), 1))


def test_a_task_with_no_training_row_is_answered_as_a_new_task():
    _, trial = trial_of(hidden_task=5)
    np.testing.assert_allclose(trial.rehearse(ELLA(), 1), trial.learn(ELLA(), 1))
