"""What a model must tell apart, and what it must say, when it meets new rows."""

import numpy as np
import pandas as pd
import pytest

from lifelong.cli import main
from lifelong.collective import Mixed
from lifelong.errors import LifelongError
from lifelong.gaussian import reml
from lifelong.model import TransferClassifier, TransferRegressor
from tests.model.shops import shops


@pytest.fixture
def through_files(tmp_path, monkeypatch):
    def predict(model, rows):
        model.save("model.nc")
        rows.to_csv("new.csv", index=False)
        main(["predict", "model.nc", "new.csv", "--to", "out.csv"])
        return pd.read_csv("out.csv").prediction

    monkeypatch.chdir(tmp_path)
    return predict


def fitted_to_labels(column, labels):
    """The target is 10 times the label's place."""
    places = np.arange(60) % len(labels)
    frame = pd.DataFrame({"task": ["a"] * 30 + ["b"] * 30, "x": np.arange(60) % 31})
    frame[column] = np.array(labels)[places]
    model = TransferRegressor("task", {"kind": "stl", "ridge": 1e-6}).fit(frame, 10.0 * places)
    return model, frame.head(len(labels))


@pytest.mark.parametrize(
    ("column", "labels"), [("gene", ["AA", "Aa", "aa"]), ("task", ["7", "7.0", "x"])]
)
def test_labels_that_a_frame_kept_apart_stay_apart_in_a_file(through_files, column, labels):
    found = through_files(*fitted_to_labels(column, labels))
    np.testing.assert_allclose(found, [0, 10, 20], atol=0.01)


def test_labels_that_a_file_cannot_tell_apart_are_named(through_files, capsys):
    through_files(*fitted_to_labels("gene", ["A", "A ", "B"]))
    assert "'A' in 'gene' both with and without spaces" in capsys.readouterr().err


def test_a_mixed_model_says_when_it_has_not_settled(monkeypatch):
    def notes():
        return " ".join(TransferRegressor("shop", "mixed").fit(*shops()).notes_)

    assert "not settled" not in notes()
    monkeypatch.setattr(reml, "MAX_STEPS", 2)
    assert "not settled" in notes()


@pytest.mark.parametrize("likelihood", ["poisson", "lognormal"])
def test_a_mean_levels_off_until_greater_targets_are_learned(through_files, likelihood):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"town": list("abc") * 40, "size": rng.uniform(0, 2, 120)})
    sales = 1 + rng.poisson(np.exp(1 + frame["size"]))
    model = TransferRegressor("town", "mixed", likelihood=likelihood, keep_wild_targets=True)
    rows = pd.DataFrame({"town": "a", "size": [10, 12]})
    far = through_files(model.fit(frame, sales), rows)
    np.testing.assert_allclose(far, 5 * sales.max(), rtol=0.05)
    assert through_files(model.partial_fit(rows, [10**5, 10**6]), rows).min() > 10**4


def test_an_instance_s_likelihood_is_kept_or_refused():
    (frame, revenue), method = shops(), Mixed(likelihood="poisson")
    counts = np.abs(revenue).round()
    kept = TransferRegressor("shop", method).fit(frame, counts)
    assert kept.model_.fitted.method.family.name == "poisson"
    with pytest.raises(LifelongError, match="is normal, but the method's is poisson"):
        TransferRegressor("shop", method, likelihood="normal").fit(frame, counts)
    with pytest.raises(LifelongError, match="is bernoulli, but the method's is poisson"):
        TransferClassifier("shop", method).fit(frame, counts > counts.mean())
