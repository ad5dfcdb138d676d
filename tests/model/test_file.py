import sys

import netCDF4
import numpy as np
import pandas as pd
import pytest
import xarray as xr
from sklearn.base import clone
from sklearn.linear_model import Ridge

from lifelong import LifelongError
from lifelong.collective import STL
from lifelong.model import TransferClassifier, TransferRegressor, load
from lifelong.model.archive import read_archive, write_archive
from lifelong.text.hashed import HashedText
from tests.model import shops as shops_module
from tests.model.shops import LeastSquares, shops

FRAME, REVENUE = shops(n_shops=5)
ROWS = pd.concat([FRAME, FRAME[:2].assign(shop="new")])
RIDGE = {"kind": "sklearn", "estimator": "sklearn.linear_model.Ridge", "alpha": 2}
BOOSTING = "sklearn.ensemble.HistGradientBoostingRegressor"


def saved(tmp_path, method="mixed", keep_rows=False):
    model = TransferRegressor("shop", method).fit(FRAME, REVENUE)
    model.save(tmp_path / "model.nc", keep_rows=keep_rows)
    return model, tmp_path / "model.nc"


@pytest.mark.parametrize("method", ["mixed", {"kind": "stl", "ridge": 0.1}, RIDGE])
def test_with_its_rows_a_model_learns_on_as_if_it_had_never_been_saved(tmp_path, method):
    model, path = saved(tmp_path, method, keep_rows=True)
    more, revenue = shops(n_shops=6, n_rows=3, seed=1)
    loaded, model = (each.partial_fit(more, revenue) for each in (load(path), model))
    np.testing.assert_allclose(loaded.predict_interval(more), model.predict_interval(more))


def test_standard_errors_that_come_from_the_rows_outlast_them(tmp_path):
    model, path = saved(tmp_path, {"kind": "pooled", "ridge": 0.1})
    found = load(path).coefficients()
    pd.testing.assert_frame_equal(found, model.coefficients())
    assert (found.standard_error > 0).all()
    assert (found.deviation_between_tasks.dropna() == 0).all()
    with pytest.raises(LifelongError, match="saved without its rows"):
        load(path).save(path, keep_rows=True)


@pytest.mark.parametrize(
    "settings",
    [
        {"estimator": "sklearn.ensemble.RandomForestRegressor", "n_estimators": 2},
        {"estimator": "sklearn.neighbors.KNeighborsRegressor"},
        {"estimator": BOOSTING, "min_samples_leaf": 1, "max_iter": 2},
    ],
)
def test_an_estimator_that_holds_rows_is_refused_without_them(tmp_path, settings):
    with pytest.raises(LifelongError, match="set `keep_rows`"):
        saved(tmp_path, {"kind": "sklearn", **settings})
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("sharing", ["task_feature", "separate"])
def test_outside_boosting_is_saved_as_its_trees(tmp_path, sharing):
    method = {"kind": "sklearn", "estimator": BOOSTING, "max_iter": 2, "min_samples_leaf": 3}
    model, path = saved(tmp_path, method | {"sharing": sharing})
    np.testing.assert_allclose(load(path).predict(ROWS), model.predict(ROWS))


class WithState(LeastSquares):
    def get_state(self):
        return {"fits": np.array([self.fits[task] for task in sorted(self.fits)])}

    def set_state(self, state):
        self.fits = dict(enumerate(state["fits"]))


def test_a_users_method_is_saved_as_its_state_unless_that_predicts_otherwise(tmp_path, monkeypatch):
    model, path = saved(tmp_path, WithState)
    monkeypatch.setattr(WithState, "get_state", lambda self: {"fits": np.ones((5, 4))})
    with pytest.raises(LifelongError, match="would not predict what the model does"):
        model.save(path)
    np.testing.assert_array_equal(load(path, WithState).predict(ROWS), model.predict(ROWS))


def test_a_classifier_keeps_its_labels_its_times_and_its_text(tmp_path):
    frame = FRAME.assign(date=pd.date_range("2024-01-01", periods=50, freq="W"), note=FRAME.day)
    small = {"kind": "hashed_text", "dimension": 8}
    model = TransferClassifier(
        "shop", "pooled", time_column="date", text_column="note", representation=small
    ).fit(frame, REVENUE > 0)
    model.save(tmp_path / "model.nc")
    loaded = load(str(tmp_path / "model.nc"))
    assert loaded.classes_.dtype == bool
    for copy in (loaded, clone(loaded).fit(frame, REVENUE > 0)):
        np.testing.assert_allclose(copy.predict_proba(frame), model.predict_proba(frame))


@pytest.mark.parametrize("keep_rows", [False, True])
def test_the_file_is_numbers(tmp_path, keep_rows):
    with xr.open_dataset(saved(tmp_path, keep_rows=keep_rows)[1]) as file:
        assert ("y" in file, file.model_format) == (keep_rows, 3)
        assert {variable.dtype.kind for variable in file.values()} <= {"f", "i"}


@pytest.mark.parametrize("allow", [[LeastSquares], [shops_module.__file__], ["tests.model"]])
def test_a_users_method_loads_only_when_its_code_is_allowed(tmp_path, allow):
    model, path = saved(tmp_path, {"kind": LeastSquares, "ridge": 2}, keep_rows=True)
    for other in ([], [Ridge], ["tests.mod"]):
        with pytest.raises(LifelongError, match=r"allow=\['tests.model.shops'\]"):
            load(path, other)
    np.testing.assert_array_equal(load(path, allow).predict(ROWS), model.predict(ROWS))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"kind": "unwanted:Method"}, "allow"),
        ({"parameters": {"estimator": "unwanted.Forest"}}, "needs to import unwanted"),
        ({"tuned": {"estimator": "unwanted.Forest"}}, "needs to import unwanted"),
        ({"parameters": {"estimator": "sklearn.utils.Bunch"}}, "estimator"),
        ({"kind": "future_method"}, "Upgrade"),
    ],
)
def test_a_file_cannot_have_other_code_imported(tmp_path, monkeypatch, change, message):
    (tmp_path / "unwanted.py").write_text("")
    monkeypatch.syspath_prepend(tmp_path)
    _, path = saved(tmp_path, RIDGE)
    description, arrays = read_archive(path)
    (description if "kind" in change else description["recipe"]).update(change)
    variables = {k: (" ".join(f"{k}{i}" for i in range(v.ndim)), v) for k, v in arrays.items()}
    write_archive(path, description, variables, {})
    with pytest.raises(LifelongError, match=message):
        load(path)
    assert "unwanted" not in sys.modules


def test_a_method_that_has_changed_since_it_was_saved_gives_a_warning(tmp_path, monkeypatch):
    _, path = saved(tmp_path, LeastSquares, keep_rows=True)
    monkeypatch.setattr(LeastSquares, "predict", lambda self, X, task: X[:, 0])
    with pytest.warns(UserWarning, match="predictions differ"):
        load(path, LeastSquares)


def test_an_estimator_instance_is_fitted_but_not_saved(tmp_path):
    _, path = saved(tmp_path, RIDGE)
    model = TransferRegressor("shop", Ridge(alpha=2)).fit(FRAME, REVENUE)
    with pytest.raises(LifelongError, match="given by name"):
        model.save(path)
    np.testing.assert_array_equal(load(path).predict(ROWS), model.predict(ROWS))


class Capped(STL):
    def decision_function(self, X, task):
        return np.minimum(super().decision_function(X, task), 2)


def test_a_subclass_keeps_its_own_way_of_predicting(tmp_path):
    model, path = saved(tmp_path, {"kind": Capped, "ridge": 0.1}, keep_rows=True)
    assert model.predict(ROWS).max() == pytest.approx(REVENUE.mean())
    np.testing.assert_array_equal(load(path, Capped).predict(ROWS), model.predict(ROWS))


def edit_array(file):
    file["scaling_centre"][0] = 1


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (edit_array, "checksum"),
        (lambda file: file.setncattr("model", file.model.replace("shop 1", "shop 7")), "checksum"),
        (lambda file: file.setncattr("model_format", 4), "format 4.*Upgrade"),
        (lambda file: file.delncattr("model_format"), "not a model"),
    ],
)
def test_an_altered_file_is_refused(tmp_path, edit, message):
    _, path = saved(tmp_path)
    with netCDF4.Dataset(path, "a") as file:
        edit(file)
    with pytest.raises(LifelongError, match=f"model.nc.*{message}"):
        load(path)


def test_a_truncated_foreign_or_absent_file_is_refused(tmp_path):
    _, path = saved(tmp_path)
    for content in (path.read_bytes()[:-500], b"shop,price\n", b""):
        path.write_bytes(content)
        with pytest.raises(LifelongError, match="not a model file, or is truncated"):
            load(path)
    with pytest.raises(LifelongError, match="no model file"):
        load(tmp_path / "absent.nc")


def test_a_text_encoder_of_a_later_release_asks_for_an_upgrade(tmp_path, monkeypatch):
    frame = pd.DataFrame({"shop": list("ab") * 5, "review": ["very good", "bad"] * 5})
    model = TransferRegressor("shop", {"kind": "stl", "ridge": 1}, text_column="review")
    model.fit(frame, np.arange(10))
    monkeypatch.setattr(HashedText, "settings", lambda self: {"kind": "not_yet_invented"})
    model.save(tmp_path / "model.nc")
    with pytest.raises(LifelongError, match=r"model\.nc: .*not_yet_invented.*Upgrade"):
        load(tmp_path / "model.nc")
