import pickle

import numpy as np
import pytest
from sklearn.datasets import load_digits
from sklearn.linear_model import Ridge
from sklearn.neighbors import NearestCentroid

from lifelong import LifelongError
from lifelong.collective import AllRows, ClassMeans, ClassSums, FineTune, Replay

X, Y = load_digits(return_X_y=True)
X, TEST_X, Y, TEST_Y = X[:600] / 16, X[600:] / 16, Y[:600], Y[600:]
SUMS = [ClassMeans, lambda **options: ClassSums(dimension=200, **options)]


def taught(model, order=range(5)):
    for task in order:
        model.partial_fit(X[task == Y // 2], Y[task == Y // 2], task)
    return model


def accuracy(model):
    return np.mean(model.predict(TEST_X) == TEST_Y)


def test_class_sums_is_ridge_on_its_random_features_of_all_rows():
    model = taught(ClassSums(dimension=200))
    z = model._random_features(X)
    ridge = Ridge(0.01 * (z**2).sum() / 200, fit_intercept=False).fit(z, np.eye(10)[Y])
    expected = ridge.predict(model._random_features(TEST_X))
    np.testing.assert_allclose(model._scores(TEST_X)[:, np.argsort(list(model._labels))], expected)


@pytest.mark.filterwarnings("ignore:.*zero standard deviation")
def test_class_means_is_the_nearest_centroid():
    expected = NearestCentroid().fit(X, Y).predict(TEST_X)
    assert np.array_equal(taught(ClassMeans()).predict(TEST_X), expected)


@pytest.mark.parametrize("make", SUMS)
def test_scores_that_calibrate_are_those_of_a_fit_without_the_row(make):
    model, rest = make().fit(X, Y), make().fit(X[:-1], Y[:-1])
    (found,), (expected,) = model._solve(X[-1:], Y[-1:]), rest._scores(X[-1:])
    assert found == pytest.approx(
        expected, rel=1e-2, abs=1e-3
    )  # Penalty and variance move a little.
    assert found != pytest.approx(model._scores(X[-1:])[0], rel=1e-2, abs=1e-3)


@pytest.mark.parametrize("make", SUMS)
def test_the_order_of_tasks_changes_no_prediction(make):
    forward, mixed = taught(make()), taught(make(), [3, 0, 4, 2, 1])
    assert np.array_equal(forward.predict(TEST_X), mixed.predict(TEST_X))
    assert mixed.classes_.tolist() == list(range(10))


@pytest.mark.parametrize("make", SUMS)
@pytest.mark.parametrize("agents", [3, 5])
@pytest.mark.parametrize("graph", ["line", "star", "complete", "random"])
def test_agents_on_any_graph_end_with_the_central_classifier(make, agents, graph):
    shared, central = taught(make(n_agents=agents, graph=graph)), taught(make())
    assert np.array_equal(shared.predict(TEST_X), central.predict(TEST_X))
    np.testing.assert_allclose(shared._scores(TEST_X), central._scores(TEST_X), atol=1e-9)
    assert central.numbers_sent_ == 0


def test_sums_cross_each_link_of_a_spanning_tree_once_in_each_direction():
    triangle, for_a_class, temperature = 200 * 201 // 2, 201, 123
    down = 4 * (triangle + 10 * for_a_class + 2 * temperature)
    for graph, classes_sent_up in {"line": 2 + 4 + 6 + 8, "star": 4 * 2}.items():
        model = taught(ClassSums(dimension=200, n_agents=5, graph=graph))
        assert model.numbers_sent_ == 4 * triangle + classes_sent_up * for_a_class + down
    assert model.numbers_kept_ == triangle + 10 * for_a_class


def test_fine_tuning_forgets_and_kept_rows_cure_it():
    tuned, replayed, every = (accuracy(taught(kind())) for kind in (FineTune, Replay, AllRows))
    assert tuned < 0.6 and 0.75 < replayed < every and every > 0.88
    assert taught(Replay(rows_per_class=3)).numbers_kept_ == (10 + 30) * 65


@pytest.mark.parametrize("make", [*SUMS, AllRows])
def test_probabilities_are_calibrated(make):
    rng = np.random.default_rng(0)
    centres, y = rng.normal(0, 0.25, (8, 12)), np.arange(6000) % 8
    x, model = centres[y] + rng.normal(0, 0.35, (6000, 12)), make()
    for task in range(4):
        rows = np.flatnonzero(y[:2000] // 2 == task)
        model.partial_fit(x[rows], y[rows])
    right = np.mean(model.predict(x[2000:]) == y[2000:])
    assert 0.6 < right < 0.9
    assert model.predict_proba(x[2000:]).max(axis=1).mean() == pytest.approx(right, abs=0.05)


@pytest.mark.parametrize("make", [*SUMS, FineTune, Replay, AllRows])
def test_any_labels_may_come_and_come_again(make):
    model = make().partial_fit([[1, 0], [0.9, 0]], ["east", "east"], "first")
    assert model.predict_proba([[0, 1]]).tolist() == [[1]]
    model = pickle.loads(pickle.dumps(model))
    model.partial_fit([[0, 1], [1, 0.1], [-1, 0]], [7, "east", "west"], "first")
    assert model.predict([[1, 0], [0, 1], [-1, 0]]).tolist() == ["east", 7, "west"]
    for x, y in [([[0, 1]], [np.nan]), ([[0, 1]], [None]), ([[0]], [1]), ([[0, 1]], [1, 2])]:
        with pytest.raises(LifelongError):
            model.partial_fit(x, y)
    assert model.classes_.tolist() == [7, "east", "west"]
