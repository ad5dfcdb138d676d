import numpy as np
import pandas as pd
import pytest

from lifelong import LifelongError
from lifelong.collective import STL, Trees
from lifelong.evaluation.data import TaskData
from lifelong.evaluation.recipe import Recipe
from lifelong.evaluation.study import evaluate
from lifelong.model import TransferRegressor, load
from lifelong.tasks.splits import RowSplit
from lifelong.tasks.stream import Tasks


def sites(seed, rows=160):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame({"site": rng.choice(list("abcdefgh"), rows), "x": rng.normal(size=rows)})
    return frame, frame.site.map(ord) - 80 + 2 * frame.x + rng.normal(0, 0.5, rows)


def examined(x, y, tasks, **options):
    empty = Tasks(x[:0], y[:0], np.zeros(0, dtype=int))
    return TaskData(tasks=empty, **options).with_rows(x, y, tasks, None)


@pytest.mark.parametrize("method", ["mixed", "stl"])
@pytest.mark.parametrize("site", ["a", "a task of one row"])
def test_a_wild_target_is_asked_about_and_harms_no_task_once_left_out(method, site):
    (frame, y), (new, truth) = sites(0), sites(1)
    frame.loc[3, "site"], y[3] = site, 99999
    with pytest.raises(LifelongError, match=rf"row 3 \(99999, in {site!r}.*keep_wild_targets"):
        TransferRegressor("site", method).fit(frame, y)
    with pytest.warns(UserWarning, match="row 3 .* left out"):
        model = TransferRegressor("site", method, keep_wild_targets=False).fit(frame, y)
    assert np.std(model.predict(new) - truth) < 0.6
    assert np.diff(model.predict_interval(new)).max() < 3
    kept = TransferRegressor("site", method, keep_wild_targets=True).fit(frame, y)
    assert kept.predict_interval(frame).max() > 100


def test_further_rows_are_asked_about_too(tmp_path):
    (frame, y), (more, wild) = sites(0), sites(1)
    wild[3] = 99999
    model = TransferRegressor("site", "mixed").fit(frame, y)
    with pytest.raises(LifelongError, match="keep_wild_targets"):
        model.partial_fit(more, wild)
    model.set_params(keep_wild_targets=False).fit(frame, y).save(tmp_path / "model.nc")
    with pytest.warns(UserWarning, match="row 3 .* left out"):
        model = load(tmp_path / "model.nc").partial_fit(more, wild)
    assert np.std(model.predict(frame) - y) < 0.6


def test_copies_of_pure_noise_are_not_predicted():
    rng = np.random.default_rng(0)
    x, y = rng.standard_normal((160, 3)), rng.standard_normal(160)
    rows = rng.permutation(480) // 3
    data = examined(x[rows], y[rows], rows // 20)
    outcome = evaluate(data, list("abcdefgh"), Recipe(Trees, {}), RowSplit())
    assert (
        0.9 < outcome.final.mean() / y.std() < 1.1 and "320 row(s) are copies" in outcome.notes[0]
    )
    assert outcome.model.predict(x, np.arange(160) // 20).std() < 0.3  # it grew few trees


def test_labels_of_pure_noise_leak_nothing_into_a_study():
    rng = np.random.default_rng(0)
    codes, y = rng.integers(400, size=(1200, 1)) * 1.0, rng.standard_normal(1200)
    data = examined(codes, y, np.arange(1200) // 300, coded=[0])
    outcome = evaluate(data, list("abcd"), Recipe(STL, {"ridge": 1e-4}), RowSplit())
    assert outcome.final.mean() == pytest.approx(y.std(), rel=0.05)


@pytest.mark.parametrize("method", ["mixed", {"kind": "stl", "ridge": 0.01}])
def test_a_second_grouping_of_hundreds_of_labels_is_used_and_saved(method, tmp_path):
    (frame, y), rng = sites(0, 4000), np.random.default_rng(1)
    clerks = rng.integers(300, size=4000)
    frame, y = frame.assign(clerk=[f"c{n}" for n in clerks]), y + rng.normal(0, 2, 300)[clerks]
    model = TransferRegressor("site", method).fit(frame[:3000], y[:3000])
    model.save(tmp_path / "model.nc", keep_rows=method != "mixed")
    model = load(tmp_path / "model.nc").partial_fit(frame[3000:3500], y[3000:3500])
    assert np.std(model.predict(frame[3500:]) - y[3500:]) < 1.3  # 2.1 without the clerks


def test_a_users_names_are_told_apart_from_ours():
    frame, y = sites(0)
    frame = frame.replace({"a": "(overall)"}).rename(columns={"x": "(intercept)"})
    table = TransferRegressor("site", "mixed").fit(frame, y).coefficients()
    table = table.set_index(["task", "feature"]).coefficient
    assert table.index.is_unique
    assert table["(overall) (input)", "(intercept)"] == pytest.approx(17, abs=0.5)
    assert table["(overall)", "(intercept) (input)"] == pytest.approx(2, abs=0.2)
