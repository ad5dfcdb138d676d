"""What users wrote and stored with version 1.2 (commit d7e0b16) keeps working.

That version stored each object, and what the functions of `released` and `released_2` then returned
for it, on the tables of `fixtures/release_2`. Never regenerate these fixtures.
"""

import lzma
import pickle
import shutil
import warnings

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from packaging.version import Version
from sklearn import __version__ as sklearn_version

from lifelong.model import load
from lifelong.pipeline.plan import make_plan
from tests import released_2
from tests.released import _rows, resume
from tests.released_2 import combine, predictions, rows, target

FIXTURES = released_2.FIXTURES.with_name("release_3")
STORED = pickle.loads(lzma.decompress((FIXTURES / "objects.pickle.xz").read_bytes()))


def assert_same(found, expected):
    np.testing.assert_allclose(found, expected, rtol=1e-5, atol=1e-7)


def assert_predicts_and_learns_on(model, name):
    then, later = STORED["models"][name], rows("later")
    # That version's files are fitted again on loading, and a blend's fit depends on the processor.
    tolerance = 1e-3 if name.startswith("blend") else 1e-5
    np.testing.assert_allclose(predictions(model), then["predictions"], tolerance, atol=1e-7)
    targets = target(model, later)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)
        model.partial_fit(later, targets.round() if name.endswith("count") else targets)
    assert "Airport" in model.tasks_
    # What is fitted afresh has today's corrections of the mean, and today's intervals.
    found, expected = predictions(model), then["learned_on"]
    shift = (found - expected)[:, 0].mean() if name == "trees-number" else 0
    np.testing.assert_allclose(found[:, 0] - shift, expected[:, 0], rtol=1e-3, atol=1e-7)
    np.testing.assert_allclose(found, expected, rtol=0.05, atol=1e-7)


def unpickled_stream(name):
    if name.startswith("ScikitLearn") and Version(sklearn_version) < Version("1.9.1"):
        pytest.skip("scikit-learn cannot open the pickles of a later version of itself")
    return pickle.loads(STORED["streams"][name][0])


@pytest.mark.parametrize("name", STORED["models"])
def test_a_saved_model_predicts_and_learns_on_as_it_did(name):
    model = load(FIXTURES / f"models/{name}.nc", allow=[released_2.FIXTURES / "own.py"])
    assert_predicts_and_learns_on(model, name)


@pytest.mark.parametrize("name", sorted(STORED["estimators"].keys() - {"unfitted"}))
def test_a_pickled_estimator_predicts_and_learns_on_as_it_did(name):
    holds_estimators = name.startswith(("blend", "trees", "sklearn"))
    if holds_estimators and Version(sklearn_version) < Version("1.9.1"):
        pytest.skip("scikit-learn cannot open the pickles of a later version of itself")
    assert_predicts_and_learns_on(pickle.loads(STORED["estimators"][name]), name)


def test_a_pickled_estimator_that_was_not_fitted_can_be():
    model, shops = pickle.loads(STORED["estimators"]["unfitted"]), rows("shops")
    expected = STORED["models"]["mixed-number"]["predictions"][:, 0]
    assert_same(predictions(model.fit(shops, shops.revenue))[:, 0], expected)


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
def test_an_example_config_plans(config):
    """The examples that are not here were the same in version 1.1."""
    assert make_plan(config).of_rule("regret", "transfer")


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


def test_its_config_runs_in_its_folder_and_publishes_every_variable_again(project):
    shutil.copytree(FIXTURES, project.folder, dirs_exist_ok=True)
    for table in ("shops.csv", "load.csv"):
        shutil.copy(released_2.FIXTURES / table, project.folder)
    project.run(None)
    for path in FIXTURES.glob("results/*/*.nc"):
        if path.parent.name != "models":
            now = project.dataset(f"{path.parent.name}/{path.name}")
            assert set(xr.load_dataset(path)) <= set(now)
    then = xr.load_dataset(FIXTURES / "results/sweeps/dropout.nc")
    assert project.dataset("sweeps/dropout.nc").sizes == then.sizes
