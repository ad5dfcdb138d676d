"""A representation with state, and learning from its start."""

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import expit

from lifelong import LifelongError
from lifelong.datasets.synthetic import Linear
from lifelong.tasks.stream import Tasks
from lifelong.within import EWA, OGD, OnlineRidge
from lifelong.within.carried import Carried
from lifelong.within.losses import loss_value
from lifelong.within.matrix import loss_matrix
from lifelong.within.trainer import Trainer


class Starts:
    """Starts from a fixed curve of the last feature, which the learner does not get."""

    def transform(self, X):
        return X[:, :-1]

    def start(self, X):
        return 0.3 + 2 * np.sin(3 * X[:, -1])

    def end_task(self, X, y):
        pass


class Unaware:
    """A user's learner, which knows nothing of starts."""

    def __init__(self, n_features, n_samples, rng, loss, radius=1.0):
        self.inner = OGD(n_features, n_samples, loss=loss, radius=radius)

    def predict(self, x):
        return self.inner.predict(x)

    def update(self, x, y):
        assert self.inner.loss != "logistic" or y in (0, 1)
        self.inner.update(x, y)


class Uncompiled(OGD):
    pass


def stream(loss, dimension=3):
    source = Linear(
        tasks=3, samples=80, min_samples=30, dimension=dimension, classification=loss == "logistic"
    )
    return source.load(0).read(0, 3)


def scores(representation, tasks, learner=OGD, loss="square", intercept=False, **parameters):
    family = Carried([], intercept, None, name="mine", representation=representation)
    trainer = Trainer(learner, parameters, loss, 0, loss == "logistic")
    return loss_matrix([tasks.with_intercept() if intercept else tasks], family, trainer, 2)


@pytest.mark.parametrize("learner", [OGD, Uncompiled, EWA, OnlineRidge, Unaware])
@pytest.mark.parametrize("loss", ["square", "absolute"])
def test_for_numbers_a_start_is_a_shift_of_the_target(learner, loss):
    tasks = stream(loss)
    x, starts = Starts().transform(tasks.features), Starts().start(tasks.features.astype(float))
    plain = type("Plain", (), {"transform": lambda _, X: X, "end_task": lambda *_: None})()
    expected = scores(plain, Tasks(x, tasks.targets - starts, tasks.sizes), learner, loss)
    np.testing.assert_allclose(scores(Starts(), tasks, learner, loss)[:2], expected[:2], rtol=1e-7)


@pytest.mark.parametrize("learner", [OGD, Uncompiled])
def test_for_two_classes_a_start_is_added_to_the_log_odds(learner):
    def plain(x, y):
        theta, values = np.zeros(2), []
        for row, start, label in zip(x[:, :2], Starts().start(x), y, strict=True):
            values.append(start + theta @ row)
            theta -= 0.3 * (expit(values[-1]) - label) * row
        values = np.array(values)
        return np.mean(np.log1p(np.exp(values)) - y * values), np.mean((values > 0) != y)

    tasks = stream("logistic")
    found = scores(Starts(), tasks, learner, "logistic", step=0.3, radius=100)
    expected = [plain(x.astype(float), y) for x, y in tasks]
    np.testing.assert_allclose(np.hstack([found.loss, found.error_rate]), expected)


@pytest.mark.parametrize("learner", [Unaware, EWA])
def test_a_classifier_finds_what_the_start_lacks(learner):
    rng = np.random.default_rng(0)
    x = rng.standard_normal((6000, 2))
    x[:, 0] = np.sin(3 * x[:, 1]) + 0.3 * x[:, 0]  # so that it would pass for the start
    truth = Starts().start(x) - 1.5 * x[:, 0]
    y = 1.0 * (rng.random(6000) < expit(truth))
    found = scores(Starts(), Tasks(x, y, np.array([6000])), learner, "logistic", radius=3).loss
    assert found[0, 0] == pytest.approx(loss_value("logistic", truth, y).mean(), abs=0.01)


@pytest.mark.parametrize("loss", ["square", "logistic"])
@pytest.mark.parametrize("dimension", [3, 70])
def test_the_best_predictor_in_hindsight_has_the_start_too(loss, dimension):
    def best(x, y):
        starts, columns = Starts().start(x), np.column_stack([np.ones(len(x)), x[:, :-1]])
        return minimize(
            lambda theta: loss_value(loss, starts + columns @ theta, y).mean(),
            np.zeros(dimension),
            method="SLSQP",
            constraints={"type": "ineq", "fun": lambda theta: 1 - theta @ theta},
            options={"ftol": 1e-12},
        ).fun

    tasks = stream(loss, dimension)
    found = scores(Starts(), tasks, loss=loss, intercept=True).best_loss[:, 0]
    assert found == pytest.approx([best(x.astype(float), y) for x, y in tasks], abs=1e-6)


def test_targets_are_shown_only_once_their_task_is_scored():
    events = []

    class Watched(Starts):
        def transform(self, X):
            events.append("transform")
            assert X.base is None
            return X

        def end_task(self, X, y):
            events.append("end_task")
            X[:], y[:] = 0, 0

    class Watching(OGD):
        def update(self, x, y):
            events.extend(["update"] * (events[-1] != "update"))

    tasks = stream("square")
    scores(Watched(), tasks, Watching)
    assert events == ["transform", "update", "end_task"] * 3
    assert tasks.features.all() and tasks.targets.all()


@pytest.mark.parametrize(
    ("method", "wrong", "message"),
    [
        ("start", lambda _, X: 0.0, r"Task 1: The start of .* mine has the shape \(\)"),
        ("start", lambda _, X: X[:, 0] * np.nan, "has NaN"),
        ("transform", lambda _, X: X[1:], "Task 1: .* must keep the rows"),
        ("transform", lambda _, X: None, "must keep the rows"),
    ],
)
def test_wrong_output_is_refused(method, wrong, message):
    with pytest.raises(LifelongError, match=message):
        scores(type("Wrong", (Starts,), {method: wrong})(), stream("square"))
