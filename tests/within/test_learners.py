import numpy as np
import pytest
from sklearn.linear_model import Ridge

from lifelong import LifelongError
from lifelong.checks import check_learner
from lifelong.datasets.synthetic import Linear
from lifelong.within import EWA, OGD, OnlineRidge
from lifelong.within.trainer import Trainer

TASKS = Linear(tasks=2, samples=150, dimension=2, noise=0).load(0).read(0, 2)
X, Y = next(iter(TASKS))


@pytest.mark.parametrize("learner", [OGD, EWA, OnlineRidge])
@pytest.mark.parametrize("loss", ["square", "absolute"])
def test_passes_the_shared_checks(learner, loss):
    check_learner(learner, loss=loss)


@pytest.mark.parametrize("learner", [OGD, EWA])
def test_passes_the_shared_checks_as_a_classifier(learner):
    check_learner(learner, loss="logistic")


@pytest.mark.parametrize("learner", [OGD, EWA, OnlineRidge])
def test_many_rows_at_once_equal_one_at_a_time(learner):
    by_row = type("ByRow", (learner,), {})
    fast, slow = (
        Trainer(c, {}, "square", 0).predictions(0, X, Y, X[:, 0] / 2) for c in (learner, by_row)
    )
    np.testing.assert_allclose(fast, slow, rtol=1e-9, atol=1e-12)


@pytest.mark.parametrize("learner", [OGD, EWA, OnlineRidge])
@pytest.mark.parametrize(
    ("x", "y", "message"),
    [
        ([1, np.nan], 1, r"x\[1\] = nan"),
        ([-np.inf, 1], 1, r"x\[0\] = -inf"),
        ([1, 1], np.nan, "the target nan"),
        ([1, 1, 1], 1, r"one row of 2 features .* shape \(3,\)"),
    ],
)
def test_a_bad_row_is_refused_and_leaves_no_trace(learner, x, y, message):
    refusing, untouched = learner(2, 10, 0), learner(2, 10, 0)
    with pytest.raises(LifelongError, match=message):
        refusing.update(x, y)
    for each in (refusing, untouched):
        each.update(X[0], Y[0])
    assert refusing.predict(X[1]) == untouched.predict(X[1])
    with pytest.raises(LifelongError, match="nan"):
        refusing.predict([np.nan, 0])


def test_an_integer_is_a_seed():
    predictions = [EWA(2, 10, rng).predict(X[0]) for rng in (7, np.random.default_rng(7), 8)]
    assert predictions[0] == predictions[1] != predictions[2]


def test_online_ridge_is_the_ridge_fit_of_the_past_rows():
    learner = OnlineRidge(2, 20, penalty=0.7)
    for x, y in zip(X[:20], Y[:20], strict=True):
        learner.update(x, y)
    expected = Ridge(alpha=0.7, fit_intercept=False).fit(X[:20], Y[:20]).predict(X[20:21])
    assert learner.predict(X[20]) == pytest.approx(expected[0])


def test_ewa_is_within_its_bound_of_its_best_predictor():
    # Errors are at most 2, where the square loss is 1/8-exp-concave.
    learner = EWA(2, 150, np.random.default_rng(0), predictors=200, learning_rate=1 / 8)
    best = ((X @ learner._thetas.T - Y[:, None]) ** 2).sum(axis=0).min()
    assert ((learner._predictions(X, Y, 0 * Y) - Y) ** 2).sum() <= best + 8 * np.log(200)
