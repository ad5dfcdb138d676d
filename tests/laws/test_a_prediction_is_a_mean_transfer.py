"""A prediction is a mean, and an interval is possible and honest, under every transfer method."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from lifelong.collective import Mixed
from lifelong.grouped import boosting, validated
from lifelong.model import TransferRegressor
from tests.laws.transfer import CASES, REGRESSIONS, estimator, means

pytestmark = pytest.mark.filterwarnings("ignore:.*tasks that the model has not seen")

SKEWED = {
    "normal": lambda rng, v: (rng.random(len(v)) < 0.1) * rng.lognormal(6 + v),
    "bernoulli": lambda rng, v: 1 * (rng.random(len(v)) < expit(v - 3)),
    "poisson": lambda rng, v: (rng.random(len(v)) < 0.2) * rng.poisson(rng.lognormal(2 + v)),
    "lognormal": lambda rng, v: rng.gamma(0.5, np.exp(v)),  # whose logarithm is far from normal
}
UNDER_A_LOGARITHM = [case for case in CASES if case.values[1] in ("poisson", "lognormal")]
WITH_QUICK_INTERVALS = ("mixed", "stl", "pooled", "ella", "sklearn")  # they take ten more fits
QUICK = ["mixed", {"kind": "stl", "ridge": 0.01}]


@pytest.fixture(autouse=True)
def one_short_fold(monkeypatch):
    monkeypatch.setattr(validated, "ENOUGH_ROWS", 1)
    monkeypatch.setattr(boosting, "MAX_TREES", 10)


def rows(tasks, size, rng):
    task = np.repeat(np.arange(tasks), size)
    return pd.DataFrame({"task": task, "x": rng.standard_normal(len(task))})


def covered(model, frame, y):
    low, high = model.predict_interval(frame).T
    return (low <= y) & (y <= high)


@pytest.mark.parametrize(("kind", "likelihood"), CASES)
def test_predictions_average_to_skewed_targets(kind, likelihood):
    rng = np.random.default_rng(0)
    frame = rows(20, 30, rng)
    y = SKEWED[likelihood](rng, 0.4 * frame.x + rng.normal(0, 0.5, 20)[frame.task])
    model = estimator(kind, likelihood).fit(frame, y)
    assert means(model, frame).mean() == pytest.approx(y.mean(), rel=0.03)
    assert means(model, frame.assign(task=-1)).mean() == pytest.approx(y.mean(), rel=0.1)
    if likelihood != "bernoulli" and kind in WITH_QUICK_INTERVALS:
        low, high = model.predict_interval(frame).T
        assert low.min() >= 0 and np.mean((low <= y) & (y <= high)) >= 0.87


@pytest.mark.parametrize("likelihood", REGRESSIONS)
def test_the_mixed_model_follows_the_mean_along_a_feature(likelihood):
    rng, tasks = np.random.default_rng(0), np.repeat(np.arange(300), 30)
    x = rng.integers(2, size=len(tasks))
    y = SKEWED[likelihood](rng, 1.5 * x)
    predictions = Mixed(likelihood=likelihood).fit(x[:, None], y, tasks).predict(x[:, None], tasks)
    assert predictions.mean() == pytest.approx(y.mean(), rel=0.02)
    assert predictions[x == 1].mean() == pytest.approx(y[x == 1].mean(), rel=0.05)


def test_quiet_tasks_still_count_for_more_than_noisy_ones():
    rng = np.random.default_rng(0)
    frame = rows(60, 10, rng)
    truth = frame.x + rng.normal(0, 0.5, 60)[frame.task]
    y = truth + rng.normal(0, np.where(frame.task % 2, 0.2, 4))
    own, shared = (
        np.std(TransferRegressor("task", method).fit(frame, y).predict(frame) - truth)
        for method in ("mixed", {"kind": "mixed", "shared_noise": True})
    )
    assert own < 0.9 * shared


@pytest.mark.parametrize(("kind", "likelihood"), UNDER_A_LOGARITHM)
def test_a_mean_under_a_logarithm_does_not_run_away(kind, likelihood):
    """Sales are proportional to staff, so on a logarithm's scale small firms have steep slopes."""
    rng = np.random.default_rng(0)
    frame = rows(40, 10, rng)
    frame["x"] = np.exp(rng.normal(3, 1.1, 40)[frame.task] + 0.25 * frame.x)
    sales = 1 + rng.poisson(0.6 * frame.x)
    model, largest = estimator(kind, likelihood).fit(frame, sales), frame.x.max()
    new, *far = model.predict(pd.DataFrame({"task": [-1, -1, 0], "x": np.r_[1.05, 9, 9] * largest}))
    assert max(new, *far) < 5.5 * sales.max()
    if kind in ("mixed", "blend"):
        assert 0.5 < new / (0.6 * 1.05 * largest) < 2


@pytest.mark.parametrize("method", QUICK, ids=str)
def test_intervals_cover_new_tasks_after_three(method):
    def coverage(rng):
        frame = rows(43, 8, rng)
        y = frame.x + rng.normal(0, 3, 43)[frame.task] + rng.standard_normal(len(frame))
        known = frame.task < 3
        model = TransferRegressor("task", method).fit(frame[known], y[known])
        return covered(model, frame[~known], y[~known]).mean()

    assert 0.87 <= np.mean([coverage(np.random.default_rng(seed)) for seed in range(40)]) < 0.98


@pytest.mark.parametrize("method", QUICK, ids=str)
@pytest.mark.parametrize("walks", [True, False])
def test_intervals_widen_with_the_lead_as_far_as_errors_do(method, walks):
    rng = np.random.default_rng(0)
    frame = rows(200, 84, rng).assign(month=np.tile(np.arange(84), 200))
    steps = rng.standard_normal((200, 84))
    y, past = (steps.cumsum(axis=1) if walks else steps).ravel(), frame.month < 60
    model = TransferRegressor("task", method, time_column="month").fit(frame[past], y[past])
    by_half_year = pd.Series(covered(model, frame, y)).groupby(frame.month // 6).mean()[10:]
    assert by_half_year.between(0.87, 0.96).all()
