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
from lifelong.model.kinds import BUILT_IN
from lifelong.text.hashed import HashedText
from tests.model import shops as shops_module
from tests.model.shops import LeastSquares, shops

FRAME, REVENUE = shops(n_shops=5)
ROWS = pd.concat([FRAME, FRAME[:2].assign(shop="new")])
RIDGE = {"kind": "sklearn", "estimator": "sklearn.linear_model.Ridge", "alpha": 2}


def untuned(kind):
    grid = BUILT_IN[kind].grid
    return {"kind": kind, **{name: values[len(values) // 3] for name, values in grid.items()}}


def saved(tmp_path, method="mixed"):
    model = TransferRegressor("shop", method).fit(FRAME, REVENUE)
    model.save(tmp_path / "model.nc")
    return model, tmp_path / "model.nc"


@pytest.mark.parametrize("kind", sorted(BUILT_IN.keys() - {"trees"}))  # `blend` holds those too
def test_every_method_is_the_same_after_loading_and_learns_on(tmp_path, kind):
    model, path = saved(tmp_path, RIDGE if kind == "sklearn" else untuned(kind))
    loaded = load(path)
    np.testing.assert_allclose(loaded.predict_interval(ROWS), model.predict_interval(ROWS))
    more, revenue = shops(n_shops=6, n_rows=3, seed=1)
    np.testing.assert_allclose(
        *(m.partial_fit(more, revenue).predict(more) for m in (loaded, model))
    )
    assert len(loaded.tasks_) == 6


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


@pytest.mark.parametrize(("method", "holds_rows"), [("mixed", False), ("stl", True)])
def test_the_file_is_numbers_and_holds_rows_only_where_it_must(tmp_path, method, holds_rows):
    with xr.open_dataset(saved(tmp_path, method)[1]) as file:
        assert ("y" in file) == holds_rows
        assert {variable.dtype.kind for variable in file.values()} <= {"f", "i"}


@pytest.mark.parametrize("allow", [[LeastSquares], [shops_module.__file__], ["tests.model"]])
def test_a_users_method_loads_only_when_its_code_is_allowed(tmp_path, allow):
    model, path = saved(tmp_path, {"kind": LeastSquares, "ridge": 2})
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
    _, path = saved(tmp_path, LeastSquares)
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
    model, path = saved(tmp_path, {"kind": Capped, "ridge": 0.1})
    assert model.predict(ROWS).max() == pytest.approx(REVENUE.mean())
    np.testing.assert_array_equal(load(path, Capped).predict(ROWS), model.predict(ROWS))


def edit_array(file):
    file["scaling_centre"][0] = 1


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (edit_array, "checksum"),
        (lambda file: file.setncattr("model", file.model.replace("shop 1", "shop 7")), "checksum"),
        (lambda file: file.setncattr("model_format", 3), "format 3.*Upgrade"),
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
