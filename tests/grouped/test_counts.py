import numpy as np
import pytest
from sklearn.linear_model import PoissonRegressor
from sklearn.metrics import mean_poisson_deviance

from lifelong import LifelongError
from lifelong.collective import ELLA, STL, Blend, Pooled, ScikitLearn, Trees
from lifelong.evaluation.scores import METRICS
from lifelong.grouped import blend, boosting, validated

RNG = np.random.default_rng(0)
TASKS, X = np.repeat(np.arange(8), 150), RNG.standard_normal((1200, 2))
LOG_MEAN, EXPOSURE = 0.2 * TASKS + 0.5 * X[:, 0], RNG.uniform(0.2, 5, 1200)
COUNTS = RNG.poisson(EXPOSURE * np.exp(LOG_MEAN))


@pytest.fixture(autouse=True)
def one_short_fold(monkeypatch):
    monkeypatch.setattr(validated, "ENOUGH_ROWS", 1)
    monkeypatch.setattr(boosting, "MAX_TREES", 40)


@pytest.mark.parametrize("method", [STL, Pooled])
@pytest.mark.parametrize("size", [1, 1e7])
def test_a_linear_fit_is_scikit_learns_poisson_regression(method, size):
    model = method(likelihood="poisson", ridge=0.3 * size)
    model.fit(X, size * COUNTS, np.zeros(1200), EXPOSURE)
    peer = PoissonRegressor(alpha=0.6 / EXPOSURE.mean(), tol=1e-10)
    peer.fit(X, COUNTS / EXPOSURE, EXPOSURE)
    expected = [peer.intercept_ + np.log(size), *peer.coef_]
    np.testing.assert_allclose(model.coefficients(0), expected, atol=1e-5)


@pytest.mark.parametrize("method", [STL, Trees, Blend])
def test_counts_are_predicted_in_proportion_to_their_exposure(method):
    model = method(likelihood="poisson").fit(X, COUNTS, TASKS, EXPOSURE / 1000)
    ratios = model.predict(X, TASKS, exposure=EXPOSURE / 1000) / (EXPOSURE * np.exp(LOG_MEAN))
    assert np.abs(np.log(ratios)).mean() < 0.15


@pytest.mark.parametrize("method", [STL, Pooled, Trees, Blend])
def test_a_lognormal_prediction_is_the_mean_and_not_the_median(method):
    y = np.exp(LOG_MEAN + np.random.default_rng(1).standard_normal(1200))
    model, mean = method(likelihood="lognormal").fit(X, y, TASKS), np.exp(LOG_MEAN + 0.5).mean()
    assert model.predict(X, TASKS).mean() == pytest.approx(mean, rel=0.15)
    assert model.predict(X, "new", allow_new=True).mean() == pytest.approx(mean, rel=0.25)


@pytest.mark.parametrize("method", [STL, Pooled, Trees, Blend])
@pytest.mark.parametrize("events", [0, 1])
def test_counts_that_are_nearly_all_zero_give_small_means(method, events):
    model = method(likelihood="poisson").fit(X[::20], np.arange(60) < events, TASKS[::20])
    assert 0 < model.predict(X[::20], TASKS[::20]).mean() < 0.1


def test_the_blend_bends_its_lines_of_counts_unless_the_table_is_large(monkeypatch):
    """Beyond the rows that were seen, trees stay level, so only a bent line follows the rise."""
    counts = np.random.default_rng(1).poisson(np.exp(2 + np.maximum(X[:, 0] - 0.43, 0)))

    def far_out():
        return Blend(likelihood="poisson").fit(X, counts, TASKS).predict([[4.43, 0]], 0)[0]

    bent = far_out()
    monkeypatch.setattr(blend, "MAX_BENT_VALUES_OF_COUNTS", X.size - 1)
    assert 1.5 * far_out() < bent < 5 * counts.max()  # Any mean levels off at that.


def test_the_deviance_is_scikit_learns():
    found = METRICS["poisson_deviance"].score(EXPOSURE, COUNTS)
    assert found == pytest.approx(mean_poisson_deviance(COUNTS, EXPOSURE))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ELLA(likelihood="poisson"), "ELLA takes only normal, bernoulli"),
        (lambda: STL(likelihood="poisson").fit([[0]], [-1], [0]), "-1, and each must be a count"),
        (lambda: STL(likelihood="lognormal").fit([[0]], [0], [0]), "must be a number above 0"),
        (lambda: STL(likelihood="poisson").fit([[0]], [1], [0], [0]), "exposure must hold"),
        (lambda: STL().fit([[0]], [1], [0], [2]), "exposure is for counts"),
    ],
)
def test_what_does_not_suit_the_likelihood_is_refused(call, message):
    with pytest.raises(LifelongError, match=message):
        call()


def test_an_outside_estimator_may_not_predict_a_negative_count():
    model = ScikitLearn(estimator="sklearn.linear_model.Ridge", likelihood="poisson")
    with pytest.raises(LifelongError, match="negative count"):
        model.fit(X, COUNTS, TASKS).predict([[-9, 0]], 0)
