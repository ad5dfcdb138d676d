"""Whole methods on many classes, against plain versions, and what cannot take such classes."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax
from sklearn.metrics import log_loss

import lifelong
from lifelong import LifelongError
from lifelong.checks import check_online_method
from lifelong.config.methods import METHODS
from lifelong.datasets.digits import Digits
from lifelong.within.methods import Alone, Reptile
from tests.within.streams import (
    FOR_MANY_CLASSES,
    learned,
    related_tasks,
    stream_of,
    stream_of_classes,
    tasks_of_classes,
)
from tests.within.test_methods import predictions

TASKS = tasks_of_classes(count=4)
LABELS = np.concatenate([y for _, y in TASKS]).astype(int)


class Softmax:
    """A user's own gradient descent, which goes on from the last task."""

    def __init__(self, n_features, rng, n_classes, step: float = 0.3):
        self.w, self.step = np.zeros((n_classes, n_features)), step

    def begin_task(self):
        pass

    def predict(self, x):
        return list(self.w @ x)

    def update(self, x, y):
        slope = softmax(self.w @ x)
        slope[y] -= 1
        self.w -= self.step * np.outer(slope, x)

    def end_task(self):
        pass


class OneNumber(Softmax):
    def predict(self, x):
        return 0.5


def test_a_users_method_has_the_log_loss_and_errors_of_its_scores():
    scores = predictions(Softmax(3, None, 3), [(x, y.astype(int)) for x, y in TASKS])
    errors = 1.0 * (scores.argmax(axis=1) != LABELS)
    errors[0] = 2 / 3  # All three scores tie.
    mine = {"kind": "tests.within.test_many_classes:Softmax", "grid": {"step": [0.3, 1e308]}}
    same = {"kind": "reptile", "step": 0.3, "memory": 0, "normalise": False}
    for entry in (mine, same):
        found = learned({"methods": {"it": entry}}, stream_of_classes(TASKS))
        assert found["loss"].mean() == pytest.approx(log_loss(LABELS, softmax(scores, axis=1)))
        np.testing.assert_allclose(found["error_rate"][:, 0], errors.reshape(4, -1).mean(axis=1))


@pytest.mark.parametrize(("memory", "consolidation"), [(1, None), (0.5, None), (0, 0.5)])
def test_with_a_penalty_it_takes_newton_steps_from_a_start_that_forgets(memory, consolidation):
    expected, ends, past = [], [], np.zeros((3, 3))
    for x, y in TASKS:
        weights = memory ** np.arange(len(ends))[::-1]
        w = np.average(ends, axis=0, weights=weights) if ends else np.zeros((3, 3))
        for i, (row, label) in enumerate(zip(x, y.astype(int), strict=True), 1):
            expected.append(w @ row)
            hessian = 0.7 * np.eye(3) + past + x[:i].T @ x[:i] / 3
            w = w - np.outer(softmax(w @ row) - np.eye(3)[label], np.linalg.solve(hessian, row))
        ends.append(w)
        past = (consolidation or 0) * (past + x.T @ x / 3)
    settings = {"penalty": 0.7, "memory": memory, "consolidation": consolidation}
    found = predictions(Reptile(3, n_classes=3, normalise=False, **settings), TASKS)
    np.testing.assert_allclose(found, expected, atol=1e-10)


@pytest.mark.parametrize("kind", ["reptile", "aruba"])
def test_a_start_that_forgets_follows_numbers_that_switch_too(kind):
    tasks = [(x, y if task < 10 else -y) for task, (x, y) in enumerate(related_tasks(20))]
    steady, forgetful = (
        learned({"methods": {kind: keys}}, stream_of(tasks))["loss"][12:].mean()
        for keys in ({}, {"grid": {"memory": [0.5, 1]}})
    )
    assert forgetful < steady / 2


@pytest.mark.parametrize("kind", FOR_MANY_CLASSES)
def test_candidates_side_by_side_equal_each_one_called_row_by_row(kind):
    found = learned({"methods": [kind]}, stream_of_classes(TASKS))
    for place in range(0, len(found["candidate_settings"]), 5):
        settings = json.loads(found["candidate_settings"][place])
        scores = predictions(METHODS.kinds[kind](3, n_classes=3, **settings), TASKS)
        expected = -np.log(np.maximum(softmax(scores, axis=1)[np.arange(48), LABELS], 1e-15))
        assert found["candidate_loss"][:, place].mean() == pytest.approx(expected.mean())


def test_the_shared_check_asks_for_a_score_for_each_class():
    for method in (Softmax, *(METHODS.kinds[kind] for kind in FOR_MANY_CLASSES)):
        check_online_method(method, n_classes=4)
    with pytest.raises(AssertionError, match="a score for each"):
        check_online_method(OneNumber, n_classes=4)
    with pytest.raises(LifelongError, match="Number the classes from 0 to 2"):
        Alone(1, n_classes=3).update([1], 3)
    with pytest.raises(LifelongError, match="the limit is 50,000,000"):
        Alone(4000, n_classes=5000, step=np.ones(3))


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({}, "the `learner` of a representation takes only"),
        ({"methods": ["identity"]}, "list any of alone, aruba"),
        ({"methods": ["ridge"]}, "Ridge takes only"),
        ({"methods": ["learned_prior"]}, "LearnedPrior takes only"),
        ({"methods": {"alone": {"features": "learned"}}}, "learned cannot learn from"),
        ({"methods": {"alone": {"features": "learned_prior"}}}, "prior cannot learn from"),
        ({"methods": ["alone"], "loss": "square"}, "labels of many classes as amounts"),
    ],
)
def test_what_cannot_take_many_classes_says_so_before_any_row_is_read(keys, message):
    with pytest.raises(LifelongError, match=re.escape(message)):
        learned(keys, stream_of_classes([(np.full((1, 3), np.nan), np.zeros(1))]))


def test_on_turning_digits_a_start_that_forgets_halves_the_errors_of_learning_alone():
    stream = Digits(tasks=12).load(0)
    alone, reptile = (
        learned({"methods": {kind: {"penalty": 0.032}}}, stream)["error_rate"][2:].mean()
        for kind in ("alone", "reptile")
    )
    assert reptile < alone / 2


def test_a_stream_and_a_table_of_named_classes_give_the_same_result():
    words = np.array(["ant", "bee", "cat"])

    def stream(rng):
        yield from ((x, words[y.astype(int)]) for x, y in TASKS)

    table = pd.DataFrame(np.concatenate([x for x, _ in TASKS]), columns=["p", "q", "r"])
    table = table.assign(label=words[LABELS], task=np.repeat(list("abcd"), 12))
    roles = {"path": table, "target": "label", "task_column": "task", "shuffle": False}
    expected = learned({"methods": ["reptile"]}, stream_of_classes(TASKS))
    for data in ({"kind": stream}, {"kind": "table", **roles}):
        data |= {"likelihood": "multinomial", "standardize": False, "intercept": False}
        scenario = {"dataset": "data", "methods": ["reptile"]}
        config = {"seeds": [0], "datasets": {"data": data}, "scenarios": {"one": scenario}}
        result = lifelong.compute(config, "one")
        assert result.attrs["loss_name"] == "log"
        for name in ("loss", "error_rate"):
            np.testing.assert_allclose(result[name][0], expected[name], rtol=1e-6)
