"""What users wrote and stored with release 2 keeps working. Never regenerate these fixtures."""

import lzma
import pickle
import shutil

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from packaging.version import Version
from sklearn import __version__ as sklearn_version

from lifelong.model import load
from lifelong.pipeline.plan import make_plan
from tests.project import ROOT
from tests.released import _rows, resume
from tests.released_2 import FIXTURES, combine, learn_on, predictions, rows, target

STORED = pickle.loads(lzma.decompress((FIXTURES / "objects.pickle.xz").read_bytes()))

CORRECTED = {"mixed-classes", "blend-classes"}
"""Release 2 fitted two classes by penalised quasi-likelihood. Learning on fits them rightly."""


def unpickled_stream(name):
    if name.startswith("ScikitLearn") and Version(sklearn_version) < Version("1.9.1"):
        pytest.skip("scikit-learn cannot open the pickles of a later version of itself")
    return pickle.loads(STORED["streams"][name][0])


def assert_same(found, expected):
    np.testing.assert_allclose(found, expected, rtol=1e-5, atol=1e-7)


def assert_predicts_and_learns_on(model, name):
    then = STORED["models"][name]
    assert_same(predictions(model), then["predictions"])
    if then["coefficients"] is not None and name.startswith("mixed"):
        assert_same(model.coefficients()[["coefficient"]], then["coefficients"])
    if name in CORRECTED:
        np.testing.assert_allclose(learn_on(model), then["learned_on"], atol=0.1)
    else:
        found = learn_on(model)
        assert_same(found[:, 0], then["learned_on"][:, 0])
        np.testing.assert_allclose(found, then["learned_on"], rtol=0.05)  # today's intervals
    assert "Airport" in model.tasks_


@pytest.mark.filterwarnings("error:The model was fitted again")
@pytest.mark.parametrize("name", STORED["models"])
def test_a_saved_model_predicts_and_learns_on_as_it_did(name):
    model = load(FIXTURES / f"models/{name}.nc", allow=[FIXTURES / "own.py"])
    assert_predicts_and_learns_on(model, name)


@pytest.mark.parametrize("name", ["mixed-classes", "blend-time", "svr-number", "stl-text"])
def test_a_saved_model_is_the_same_when_it_is_saved_again(name, tmp_path):
    load(FIXTURES / f"models/{name}.nc").save(tmp_path / "again.nc", keep_rows="svr" in name)
    assert_same(predictions(load(tmp_path / "again.nc")), STORED["models"][name]["predictions"])


@pytest.mark.parametrize("name", sorted(STORED["estimators"].keys() - {"unfitted estimator"}))
def test_a_pickled_estimator_predicts_and_learns_on_as_it_did(name):
    stored, model_name = STORED["estimators"][name]
    model = pickle.loads(stored)
    assert model.get_params()["task_column"] == "shop"
    assert_predicts_and_learns_on(model, model_name)


def test_a_pickled_estimator_that_was_not_fitted_can_be():
    stored, name = STORED["estimators"]["unfitted estimator"]
    model, shops = pickle.loads(stored), rows("shops")
    model.fit(shops, target(model, shops))
    as_first_spelt = rows("later").eval("shop == 'North' and display == 'window'").to_numpy()
    assert as_first_spelt.any()
    expected = STORED["models"][name]["predictions"][as_first_spelt]
    assert_same(predictions(model)[as_first_spelt], expected)


@pytest.mark.parametrize("name", STORED["methods"])
def test_a_pickled_method_predicts_what_it_did(name):
    method = unpickled_stream(name)
    values = [method.decision_function(_rows(99)[0], task) for task in range(5)]
    assert_same(np.concatenate(values), STORED["methods"][name])


@pytest.mark.parametrize("name", STORED["streams"])
def test_a_pickle_resumes_as_it_did(name):
    assert_same(resume(unpickled_stream(name)), STORED["streams"][name][1])


@pytest.mark.parametrize("name", STORED["combiners"])
def test_a_pickled_combiner_resumes_as_it_did(name):
    stored, expected = STORED["combiners"][name]
    assert_same(combine(pickle.loads(stored), range(10, 20)), expected)


@pytest.mark.parametrize("config", sorted(FIXTURES.glob("examples/*.yaml")), ids=lambda p: p.stem)
def test_an_example_config_plans(config, tmp_path):
    if config.stem == "intents":
        pytest.skip("planning it would download a pretrained model")
    for table in ("sales.csv", "monthly_sales.csv"):
        shutil.copy(ROOT / "examples" / table, tmp_path)
    plan = make_plan(tmp_path / shutil.copy(config, tmp_path))
    assert plan.of_rule("regret", "transfer")


def test_its_results_open_whole():
    files = list(FIXTURES.glob("results/**/*.nc"))
    assert len(files) > 30
    for path in files:
        assert xr.load_dataset(path).format_version == 1


@pytest.mark.parametrize("study", ["shops", "stock"])
def test_the_model_of_a_study_has_the_coefficients_that_were_published(study):
    published = pd.read_csv(FIXTURES / f"results/models/{study}.csv")
    found = load(FIXTURES / f"results/models/{study}.nc").coefficients()
    assert list(found.feature) == list(published.feature)
    assert_same(found.coefficient, published.coefficient)


def test_its_config_and_folder_give_the_same_numbers_today(project):
    shutil.copytree(FIXTURES, project.folder, dirs_exist_ok=True)
    project.run(None)
    for path in FIXTURES.glob("results/*/*.nc"):
        if path.parent.name != "models":
            then, now = xr.load_dataset(path), project.dataset(f"{path.parent.name}/{path.name}")
            now = now[list(then)].sel({axis: then[axis] for axis in then.indexes})
            xr.testing.assert_allclose(now, then, rtol=1e-3, atol=1e-6)
    then = pd.read_csv(FIXTURES / "results/forecasts/load.csv")
    pd.testing.assert_frame_equal(project.table("forecasts/load.csv")[list(then)], then)
