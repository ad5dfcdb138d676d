"""Counts and skewed targets, from a data frame to a saved model."""

import numpy as np
import pandas as pd
import pytest

from lifelong.model import TransferRegressor, load

pytestmark = pytest.mark.filterwarnings("ignore:.*tasks that the model has not seen")


def clinics(likelihood, seed):
    """The log of the mean is 0.5 for each unit of `age`. Counts are negative binomial."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame({"clinic": np.arange(1200) % 40, "age": rng.standard_normal(1200)})
    mean = np.exp(1.5 + np.sin(frame.clinic) + 0.5 * frame.age)
    if likelihood == "lognormal":
        return frame, mean * rng.lognormal(-0.32, 0.8, 1200), mean
    frame["weeks"] = rng.uniform(0.5, 8, 1200)
    return frame, rng.poisson(mean * frame.weeks * rng.gamma(2, 0.5, 1200)), mean * frame.weeks


@pytest.mark.parametrize("likelihood", ["poisson", "lognormal"])
@pytest.mark.parametrize(
    "method", [{"kind": "stl", "ridge": 0.01}, {"kind": "pooled", "ridge": 1e-3}, "mixed"]
)
def test_a_saved_model_gives_means_and_intervals_above_zero(likelihood, method, tmp_path):
    exposure = "weeks" if likelihood == "poisson" else None
    model = TransferRegressor("clinic", method, likelihood=likelihood, exposure_column=exposure)
    model.fit(*clinics(likelihood, 0)[:2]).save(tmp_path / "model.nc", keep_rows=method != "mixed")
    loaded, (frame, y, mean) = load(tmp_path / "model.nc"), clinics(likelihood, 1)
    np.testing.assert_allclose(loaded.predict(frame), model.predict(frame))
    assert loaded.predict(frame).mean() == pytest.approx(mean.mean(), rel=0.12)
    for rows in (frame, frame.assign(clinic=99)):
        low, high = loaded.predict_interval(rows).T
        inside = (low <= y) & (y <= high)
        assert low.min() >= 0 and 0.87 < inside.mean() < 0.95
    low, high = loaded.predict_interval(frame).T
    if method == "mixed":
        assert ((low <= y) & (y <= high))[mean > mean.quantile(0.8)].mean() > 0.83
    slope = loaded.coefficients().set_index(["task", "feature"]).coefficient["(overall)", "age"]
    assert slope == pytest.approx(0.5, abs=0.12)
    before = loaded.predict(frame).mean()
    assert 1.2 < loaded.partial_fit(frame, 2 * y).predict(frame).mean() / before < 1.8


def test_a_task_that_is_learned_later_gets_an_interval():
    frame, y, _ = clinics("lognormal", 0)
    late = frame.clinic >= 38
    model = TransferRegressor("clinic", "mixed", likelihood="lognormal").fit(frame[~late], y[~late])
    low, high = model.partial_fit(frame[late], y[late]).predict_interval(frame[late]).T
    assert ((low <= y[late]) & (y[late] <= high)).mean() == pytest.approx(0.9, abs=0.09)


@pytest.mark.parametrize("likelihood", [None, "poisson"])
def test_an_outside_estimator_fits_the_users_own_target(likelihood, tmp_path):
    frame, y, mean = clinics("lognormal", 0)
    frame, y = frame.astype({"clinic": str}), (100 * y).round()
    method = {"kind": "sklearn", "estimator": "sklearn.linear_model.PoissonRegressor"}
    model = TransferRegressor("clinic", method | {"max_iter": 900}, likelihood=likelihood)
    model.fit(frame, y).save(tmp_path / "model.nc")
    assert np.abs(np.log(load(tmp_path / "model.nc").predict(frame) / (100 * mean))).mean() < 0.2
