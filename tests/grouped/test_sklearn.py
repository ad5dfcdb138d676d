import numpy as np
import pytest
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from lifelong import LifelongError
from lifelong.checks import check_transfer_method
from lifelong.collective import ScikitLearn

RIDGE, TREE = "sklearn.linear_model.Ridge", "sklearn.tree.ExtraTreeRegressor"
RNG = np.random.default_rng(0)
X, TASKS = RNG.standard_normal((60, 2)), np.tile([0, 1, 2], 20)
Y = X @ [1, -2] + TASKS + RNG.standard_normal(60)


@pytest.mark.parametrize("sharing", ["task_feature", "separate"])
def test_passes_the_shared_checks(sharing):
    classifier = "sklearn.tree.ExtraTreeClassifier"
    check_transfer_method(ScikitLearn, estimator=classifier, sharing=sharing, classification=True)


def test_each_way_of_sharing_is_the_estimator_on_those_rows():
    with_task, pooled = np.column_stack([X, np.eye(3)[TASKS]]), Ridge(5).fit(X, Y).predict(X)
    alone = [Ridge(5).fit(X[task == TASKS], Y[task == TASKS]).predict(X) for task in range(3)]
    expected = {
        "task_feature": Ridge(5).fit(with_task, Y).predict(with_task),
        "pooled": pooled,
        "separate": np.choose(TASKS, alone),
    }
    for sharing, values in expected.items():
        model = ScikitLearn(estimator=RIDGE, alpha=5, sharing=sharing).fit(X, Y, TASKS)
        np.testing.assert_allclose(model.predict(X, TASKS), values)
        np.testing.assert_allclose(model.predict(X, "new", allow_new=True), pooled)


def test_many_tasks_are_told_apart_by_their_mean():
    tasks = np.repeat(np.arange(300), 12)
    x, y = np.random.default_rng(0).standard_normal((3600, 1)), tasks % 7
    found = ScikitLearn(estimator=RIDGE).fit(x, y, tasks).predict(x, tasks)
    np.testing.assert_allclose(found, y, atol=0.2)


def test_a_classifier_gives_its_probabilities():
    pipeline = make_pipeline(StandardScaler(), LogisticRegression())
    model = ScikitLearn(estimator=pipeline, sharing="pooled", classification=True)
    found = model.fit(X, Y > 1, TASKS).predict_proba(X, 0)
    np.testing.assert_allclose(found, pipeline.fit(X[:], Y > 1).predict_proba(X), atol=1e-6)


def test_the_seed_and_parameters_reach_the_estimator():
    model = ScikitLearn(estimator=TREE, max_depth=3, random_state=1)
    first, same, other, shallow = (
        clone(model).set_params(**changed).fit(X, Y, TASKS).predict(X, 0)
        for changed in ({}, {}, {"random_state": 2}, {"max_depth": 1})
    )
    assert (first == same).all() and (first != other).any()
    assert len(set(shallow)) <= 2 < len(set(first))


def test_a_known_task_takes_more_rows():
    model = ScikitLearn(estimator=RIDGE).fit(X[:30], Y[:30], TASKS[:30])
    for task in range(3):
        model.predict(X, task)
        model.partial_fit(X[30 + task :: 3], Y[30 + task :: 3], task)
    at_once = ScikitLearn(estimator=RIDGE).fit(X, Y, TASKS)
    np.testing.assert_allclose(model.predict(X, TASKS), at_once.predict(X, TASKS))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"estimator": "Ridge"}, "estimator: must be a full name"),
        ({"estimator": "sklearn.linear_model.Rigde"}, "did you mean Ridge"),
        ({"estimator": "sklearn.linear.Ridge"}, "cannot import sklearn.linear"),
        ({"estimator": "pathlib.Path"}, "not a scikit-learn estimator"),
        ({"estimator": "sklearn.cluster.KMeans"}, "KMeans is no regressor"),
        ({"estimator": "sklearn.ensemble.VotingRegressor"}, "needs arguments"),
        ({"classification": True}, "two classes, and Ridge is no classifier"),
        ({"alfa": 1}, "alfa: is not a parameter of Ridge"),
        ({"alpha": -1}, "alpha: .* Got -1"),
        ({"sharing": "all"}, "sharing: must be one of"),
    ],
)
def test_a_mistake_is_named_at_construction(settings, message):
    with pytest.raises(LifelongError, match=message):
        ScikitLearn(**{"estimator": RIDGE} | settings)


def test_an_estimator_that_needs_more_rows_is_named():
    model = ScikitLearn(estimator="sklearn.neighbors.KNeighborsRegressor", sharing="separate")
    with pytest.raises(LifelongError, match="KNeighborsRegressor cannot predict"):
        model.fit(X[:9], Y[:9], TASKS[:9]).predict(X, 0)
