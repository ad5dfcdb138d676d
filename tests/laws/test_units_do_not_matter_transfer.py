"""Rescaling or shifting a column, or the target, changes a model by no more than that."""

import numpy as np
import pandas as pd
import pytest

from lifelong.collective import JointFeatures, TraceNorm
from lifelong.grouped import boosting, validated
from tests.laws.transfer import CASES, estimator, means

pytestmark = pytest.mark.filterwarnings("ignore:.*tasks that the model has not seen")

RNG = np.random.default_rng(0)
FRAME = pd.DataFrame(RNG.standard_normal((120, 2)), columns=["a", "b"])
FRAME = FRAME.assign(task=np.arange(120) % 6, time=np.arange(120) // 6)
VALUES = FRAME.a - 0.5 * FRAME.b + RNG.normal(0, 0.5, 6)[FRAME.task] + RNG.normal(0, 0.5, 120)
TARGETS = {
    "normal": VALUES,
    "bernoulli": VALUES > 0,
    "poisson": RNG.poisson(np.exp(VALUES)),
    "lognormal": np.exp(VALUES),
}
CHANGES = {"normal": (1e3, -1e9), "lognormal": (1e-6, 0)}  # a count or a class has no units


@pytest.mark.parametrize(("kind", "likelihood"), CASES)
def test_a_model_follows_a_change_of_units(kind, likelihood, monkeypatch):
    monkeypatch.setattr(validated, "ENOUGH_ROWS", 1)
    monkeypatch.setattr(boosting, "MAX_TREES", 10)
    has_intervals = likelihood != "bernoulli" and kind in ("mixed", "stl")

    def answers(frame, y):
        model = estimator(kind, likelihood, time_column="time").fit(frame[:96], y[:96])
        later = frame[96:].assign(task=np.arange(24) % 7)
        ends = model.predict_interval(later).T if has_intervals else []
        return np.array([means(model, later), *ends])

    y, (factor, shift) = TARGETS[likelihood], CHANGES.get(likelihood, (1, 0))
    other = FRAME.assign(a=1e-6 * FRAME.a, b=1e4 * FRAME.b + 1e8, time=7 * FRAME.time + 2020)
    changed = (answers(other, factor * y + shift) - shift) / factor
    np.testing.assert_allclose(changed, answers(FRAME, y), rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize("method", [TraceNorm, JointFeatures])
def test_a_convex_baseline_on_raw_rows_follows_a_shift_of_the_target(method):
    x, tasks = FRAME[["a", "b"]], FRAME.task
    plain, shifted = (
        method().fit(x, VALUES + shift, tasks).predict(x, tasks) for shift in (0, 1e6)
    )
    np.testing.assert_allclose(shifted - 1e6, plain, atol=1e-4)
