"""Law 6, for every built-in method under every likelihood that it takes."""

import numpy as np
import pandas as pd
import pytest

from lifelong import LifelongError
from lifelong.likelihoods import LIKELIHOODS
from lifelong.model import TransferClassifier, TransferRegressor, coefficients, load
from lifelong.model.archive import read_archive
from lifelong.model.kinds import BUILT_IN

pytestmark = pytest.mark.filterwarnings("ignore:.*tasks that the model has not seen")

CASES = [(kind, name) for kind, method in BUILT_IN.items() for name in method.likelihoods]
CASES = [case for case in CASES if case[1] in LIKELIHOODS]  # Many classes have their own test.
ESTIMATORS = {"normal": "Ridge", "bernoulli": "LogisticRegression", "poisson": "PoissonRegressor"}
SIZES = [2, 3, 4, 4, 4, 5, 14, 20]
FEATURES = ["dose", "pulse", "weight", "ward"]


def patients(likelihood, seed=0):
    """Most have fewer visits than coefficients. The last was in one ward only once."""
    rng, patient = np.random.default_rng(seed), np.repeat(np.arange(len(SIZES)), SIZES)
    x = rng.standard_normal((len(patient), 3))
    ward = np.append(np.resize([0.0, 1.0], len(patient) - SIZES[-1]), np.arange(SIZES[-1]) == 7)
    frame = pd.DataFrame(np.column_stack([x, ward]), columns=FEATURES)
    values = 0.5 * x[:, 0] + 0.3 * np.sin(patient) + rng.normal(0, 0.3, len(x))
    targets = {
        "normal": 50 + 9 * values,
        "lognormal": np.exp(values),
        "poisson": rng.poisson(200 * np.exp(values)),
        "bernoulli": values > 0,
    }
    return frame.assign(patient=[f"p{number}" for number in patient]), targets[likelihood]


def fitted(kind, likelihood):
    method = {"kind": kind, **{k: v[len(v) // 3] for k, v in BUILT_IN[kind].grid.items()}}
    if kind == "sklearn":
        method["estimator"] = f"sklearn.linear_model.{ESTIMATORS[likelihood]}"
    if LIKELIHOODS[likelihood].has_classes:
        return TransferClassifier("patient", method).fit(*patients(likelihood))
    return TransferRegressor("patient", method, likelihood=likelihood).fit(*patients(likelihood))


def numbers_in(path):
    def numbers(value):
        if isinstance(value, dict | list):
            items = value.values() if isinstance(value, dict) else value
            return [number for item in items for number in numbers(item)]
        return [value] if isinstance(value, float) else []

    description, arrays = read_archive(path)
    return [np.array(numbers(description)), *arrays.values()]


def rows_found(path, model, likelihood):
    """The rows of which the file has all three measurements or the target, raw or scaled."""
    frame, y = patients(likelihood)
    x, scaling, stored = frame[FEATURES].to_numpy(), model.model_.fitted.scaling, numbers_in(path)
    every = np.abs(np.concatenate([array.ravel() for array in stored]))
    found = np.zeros(len(x), dtype=bool)
    for features, targets in [(x, y), (scaling.features(x), scaling.targets(y))]:
        found |= np.isclose(np.abs(features[:, :3, None]), every, 1e-7, 0).any(-1).all(-1)
        if LIKELIHOODS[likelihood].has_noise:
            is_kept = np.isclose(np.abs(targets[:, None]), every, 1e-7, 0).any(-1)
            found |= is_kept & (y < y.max())  # the greatest target limits a mean
    return found.sum()


@pytest.fixture(autouse=True)
def few_further_fits(monkeypatch):
    monkeypatch.setattr(coefficients, "RESAMPLES", 2)
    monkeypatch.setattr("lifelong.grouped.boosting.MAX_TREES", 4)
    monkeypatch.setattr("lifelong.grouped.validated.ENOUGH_ROWS", 1)
    monkeypatch.setattr("lifelong.model.held_out.ENOUGH_ERRORS", 1)


@pytest.mark.parametrize(("kind", "likelihood"), CASES)
def test_a_file_predicts_as_its_model_and_has_no_row(kind, likelihood, tmp_path, monkeypatch):
    model, path = fitted(kind, likelihood), tmp_path / "model.nc"
    later, targets = patients(likelihood, seed=1)
    later.loc[:5, "patient"] = "new"
    ask = "predict_proba" if LIKELIHOODS[likelihood].has_classes else "predict_interval"
    expected = getattr(model, ask)(later)
    model.save(path)
    assert rows_found(path, model, likelihood) == 0

    with monkeypatch.context() as patch:
        patch.delattr(BUILT_IN["stl"].__base__, "partial_fit")  # so nothing can be fitted
        loaded = load(path)
        np.testing.assert_allclose(getattr(loaded, ask)(later), expected, rtol=1e-9)
    if not BUILT_IN[kind].learns_from_state:
        with pytest.raises(LifelongError, match="keep_rows"):
            loaded.partial_fit(later, targets)

    model.save(path, keep_rows=True)
    assert rows_found(path, model, likelihood) == len(later)
    assert "new" in load(path).partial_fit(later, targets).tasks_


@pytest.mark.parametrize("likelihood", BUILT_IN["mixed"].likelihoods)
def test_the_sums_that_a_mixed_model_keeps_give_no_row_back(likelihood, tmp_path):
    """Rows lie in the span of a task's block, and a label's sums are the one row that has it."""
    model, (frame, _) = fitted("mixed", likelihood), patients(likelihood)
    model.save(tmp_path / "model.nc")
    arrays = read_archive(tmp_path / "model.nc")[1]
    blocks = np.split(arrays["state_blocks"][:, :5], np.cumsum(arrays["state_heights"])[:-1])
    x = model.model_.fitted.scaling.features(frame[FEATURES].to_numpy())
    rows = np.split(np.column_stack([np.ones(len(x)), x]), np.cumsum(SIZES)[:-1])
    for block, own in zip(blocks[:5], rows[:5], strict=True):
        assert np.abs(own - own @ np.linalg.pinv(block) @ block).max(axis=1).min() > 1e-3
    in_that_ward = blocks[-1][:, 4] - rows[-1][0, 4] * blocks[-1][:, 0]
    sums = in_that_ward @ blocks[-1]
    assert np.abs(sums / sums[0] - rows[-1][7]).max() > 0.1
