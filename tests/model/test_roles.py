"""Counts with an exposure, a second grouping and wild targets, through the estimators."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

from lifelong import LifelongError
from lifelong.cli import main
from lifelong.collective import STL
from lifelong.model import TransferRegressor, load
from tests.model.shops import shops

RNG = np.random.default_rng(0)
VISITS = pd.DataFrame(
    {"ward": list("abcd") * 100, "x": RNG.standard_normal(400), "weeks": RNG.uniform(1, 9, 400)}
)
MEANS = VISITS.weeks * np.exp(0.5 + 0.4 * VISITS.x)
COUNTS = pd.Series(RNG.poisson(MEANS))
POISSON = TransferRegressor("ward", "pooled", likelihood="poisson", exposure_column="weeks")


def test_counts_are_predicted_in_proportion_to_their_exposure(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    model = clone(POISSON).fit(VISITS[:300], COUNTS[:300]).partial_fit(VISITS[300:], COUNTS[300:])
    np.testing.assert_allclose(model.predict(VISITS), MEANS, rtol=0.15)
    model.save("model.nc")
    VISITS.assign(weeks=2 * VISITS.weeks).to_csv("new.csv", index=False)
    main(["predict", "model.nc", "new.csv", "--to", "out.csv"])
    out = pd.read_csv("out.csv")
    np.testing.assert_allclose(out.prediction, 2 * model.predict(VISITS))
    assert out.low.min() >= 0
    assert pd.Series(RNG.poisson(2 * MEANS)).between(out.low, out.high).mean() > 0.85
    assert (load("model.nc").likelihood, load("model.nc").exposure_column) == ("poisson", "weeks")


def test_a_method_s_own_likelihood_is_kept():
    model = TransferRegressor("ward", STL(likelihood="poisson"), exposure_column="weeks")
    assert model.fit(VISITS, COUNTS).model_.fitted.data.likelihood == "poisson"


@pytest.mark.parametrize(
    ("changes", "frame", "y", "message"),
    [
        ({}, VISITS, COUNTS.mask(COUNTS.index == 7, -1), "y, row 7.*found -1"),
        ({}, VISITS.assign(weeks=range(400)), COUNTS, "row 0, column 'weeks'.*positive"),
        ({"likelihood": None}, VISITS, COUNTS, "is for counts"),
        ({"likelihood": "bernoulli"}, VISITS, COUNTS, "TransferClassifier"),
        ({"method": "ella"}, VISITS, COUNTS, "ELLA takes only"),
    ],
)
def test_what_a_likelihood_rules_out_is_named(changes, frame, y, message):
    with pytest.raises(LifelongError, match=message):
        clone(POISSON).set_params(**changes).fit(frame, y)


def test_a_second_grouping_with_hundreds_of_labels_is_used():
    frame, revenue = shops(n_rows=300)
    clerk = RNG.integers(300, size=len(frame))
    frame["clerk"], revenue = pd.Categorical(clerk), revenue + 30 * RNG.standard_normal(300)[clerk]
    model = TransferRegressor("shop", "mixed").fit(frame[:3000], revenue[:3000])
    assert np.std(model.predict(frame[3000:]) - revenue[3000:]) < 15


def test_a_new_task_needs_a_known_agent_to_be_learned_but_not_to_be_predicted():
    frame, revenue = shops()
    model = TransferRegressor("shop", "stl").fit(frame, revenue)
    saved = model.model_
    saved.columns = replace(saved.columns, agent="owner", agent_names=["u", "v"])
    saved.fitted.data = replace(saved.fitted.data, agent_of_task=np.arange(12) % 2)
    saved.fitted.recipe = replace(saved.fitted.recipe, n_agents=2)
    rows = frame[:2].assign(shop="kiosk")
    with pytest.warns(UserWarning, match="tasks that the model has not seen"):
        assert np.isfinite(model.predict(rows)).all()
    for owners, problem in [("uv", "second agent"), ("ww", "no agent of this model")]:
        with pytest.raises(LifelongError, match=problem):
            model.partial_fit(rows.assign(owner=list(owners)), [1, 2])
    model.partial_fit(rows.assign(owner="v"), [1, 2])
    assert list(saved.fitted.data.agent_of_task[11:]) == [1, 1]


def test_a_wild_target_is_named_by_the_frame_s_own_row():
    frame, revenue = shops()
    frame.index += 100
    with pytest.raises(LifelongError, match=r"row 105 \(99999"):
        TransferRegressor("shop", "mixed").fit(frame, revenue.mask(revenue.index == 5, 99999))
