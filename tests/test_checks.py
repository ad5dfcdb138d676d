"""The shared checks must catch the faults that they are for."""

from typing import ClassVar

import numpy as np
import pytest

from lifelong.checks import (
    check_learner,
    check_meta_algorithm,
    check_online_method,
    check_representation,
    check_transfer_method,
)
from lifelong.collective import STL
from lifelong.within import OGD


class Sound:
    def __init__(self, n_representations, n_tasks, rng):
        self.rng, self.last = rng, np.zeros(n_representations)

    def weights(self):
        return np.eye(len(self.last))[self.last.argmin()]

    def update(self, losses):
        self.last = losses.copy()


class Underflows(Sound):
    def weights(self):
        with np.errstate(invalid="ignore"):
            return np.exp(-self.last) / np.exp(-self.last).sum()


class DrawsWhenAsked(Sound):
    def weights(self):
        return self.rng.dirichlet(np.ones(len(self.last)))


class Unseeded(Sound):
    def update(self, losses):
        self.last = np.random.default_rng().random(len(losses))


class KeepsTheArray(Sound):
    def update(self, losses):
        self.last = losses


class AltersTheArray(Sound):
    def update(self, losses):
        losses -= 1


class ForgetsWhenPickled(Sound):
    def __getstate__(self):
        return vars(self) | {"last": 0 * self.last}


class SoundBandit:
    def __init__(self, n_representations, n_tasks, rng):
        self.rng, self.totals = rng, np.zeros(n_representations)

    def weights(self):
        scores = 1 / (1 + self.totals)
        return scores / scores.sum()

    def update_chosen(self, choice, loss, probability):
        self.totals[choice] += loss / probability


class ExploresWhenAsked(SoundBandit):
    def weights(self):
        return self.rng.dirichlet(1 / (1 + self.totals))


class DividesByTheLoss(SoundBandit):
    def update_chosen(self, choice, loss, probability):
        self.totals[choice] += 1 / loss if loss else np.nan


class DividesByZero(OGD):
    def predict(self, x):
        return 1.0 if np.any(x) else np.nan


class PredictsOnce(STL):
    def decision_function(self, X, task):
        return 0.0


class NoIntercept:
    def __init__(self):
        self.fits = {}

    def partial_fit(self, X, y, task):
        self.fits[task] = np.linalg.lstsq(X, y)[0]

    def predict(self, X, task):
        return X @ self.fits[task]


class Carries:
    def __init__(self, n_features, rng):
        self.rng, self.seen = rng, np.zeros((1, n_features))

    def transform(self, X):
        return np.cumsum(X, axis=0)  # earlier rows are no secret

    def start(self, X):
        return X @ self.seen[0]

    def end_task(self, X, y):
        self.seen = X.copy()


class CentresTheTask(Carries):
    def transform(self, X):
        return X - X.mean(axis=0)


class StartsFromTheNextRow(Carries):
    def start(self, X):
        return np.roll(X[:, 0], -1)


class RemembersWhenAsked(Carries):
    def transform(self, X):
        self.asked = X
        return X


class DrawsItsStart(Carries):
    def start(self, X):
        return self.rng.random(len(X))


class KeepsTheRows(Carries):
    def end_task(self, X, y):
        self.seen = X


class StartsAsAColumn(Carries):
    def start(self, X):
        return X[:, :1]


def powers(X, power):
    return X**power


def by_its_largest(X):
    return X / np.abs(X).max()


def test_a_sound_algorithm_passes():
    assert check_meta_algorithm(Sound) is None
    assert check_meta_algorithm(SoundBandit) is None
    assert check_representation(Carries) is None
    assert check_representation(powers, power=2) is None


@pytest.mark.parametrize(
    ("check", "faulty", "message"),
    [
        (check_meta_algorithm, Underflows, "in the thousands"),
        (check_meta_algorithm, DrawsWhenAsked, "changes its state"),
        (check_meta_algorithm, Unseeded, "one seed"),
        (check_meta_algorithm, KeepsTheArray, "copy it"),
        (check_meta_algorithm, AltersTheArray, "alters"),
        (check_meta_algorithm, ForgetsWhenPickled, "pickling"),
        (check_meta_algorithm, ExploresWhenAsked, "changes its state"),
        (check_meta_algorithm, DividesByTheLoss, "all zero"),
        (check_learner, DividesByZero, "NaN"),
        (check_transfer_method, PredictsOnce, "finite predictions"),
        (check_transfer_method, NoIntercept, "no intercept"),
        (check_representation, CentresTheTask, "looks ahead"),
        (check_representation, StartsFromTheNextRow, "looks ahead"),
        (check_representation, by_its_largest, "looks ahead"),
        (check_representation, RemembersWhenAsked, "changes its state"),
        (check_representation, DrawsItsStart, "changes its state"),
        (check_representation, KeepsTheRows, "copy it"),
        (check_representation, StartsAsAColumn, "one finite number for each row"),
        (check_representation, Sound, "no method transform"),
    ],
)
def test_a_fault_is_named(check, faulty, message):
    with pytest.raises(AssertionError, match=message):
        check(faulty)


class Method:
    grid: ClassVar = {"step": [0.01, 0.1]}

    def __init__(self, n_features, rng, step=0.1):
        self.step, self.w, self.shape = step, rng.normal(size=n_features), lambda value: value

    def begin_task(self):
        self.rows = []

    def predict(self, x):
        return self.shape(self.w @ x)

    def update(self, x, y):
        self.rows.append(x.copy())
        self.w -= self.step * (self.w @ x - y) * x

    def end_task(self):
        self.w += self.rows[0] / 100


def test_a_sound_online_method_passes():
    check_online_method(Method)
    check_online_method(Method, step=0.5)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"predict": lambda self, x: x}, "one number"),
        ({"predict": lambda self, x: None}, "one number"),
        ({"predict": lambda self, x: 1.0 if x.any() else np.nan}, "NaN"),
        ({"predict": lambda self, x: self.rows.append(x.copy()) or len(self.rows)}, "when asked"),
        ({"predict": lambda self, x: np.random.default_rng().random()}, "between two runs"),
        ({"all": [], "predict": lambda s, x: s.all.append(1) or len(s.all)}, "class attributes"),
        ({"update": lambda self, x, y: self.rows.append(x)}, "keeps an array"),
        ({"grid": {"stpe": [1]}}, "cannot be made with {'stpe': 1}"),
        ({"grid": {"step": 0.1}}, "must be a list"),
    ],
)
def test_a_faulty_online_method_is_caught(changes, message):
    with pytest.raises(AssertionError, match=message):
        check_online_method(type("Faulty", (Method,), changes))


def test_a_learner_is_no_online_method():
    with pytest.raises(AssertionError, match=r"no method begin_task\(\)"):
        check_online_method(OGD)
