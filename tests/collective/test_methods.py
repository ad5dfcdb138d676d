import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import Lasso, LogisticRegression, Ridge
from sklearn.metrics import roc_auc_score

from lifelong import LifelongError
from lifelong.checks import check_transfer_method
from lifelong.collective import (
    ELLA,
    GOMTL,
    STL,
    CoLLA,
    OfflineCoLLA,
    Pooled,
    ScikitLearn,
)
from lifelong.collective.codes import lasso
from lifelong.collective.quadratics import Factored, invert, solve
from lifelong.config.studies import METHOD
from lifelong.datasets.synthetic import Planted
from lifelong.evaluation.scores import jumpstart
from lifelong.likelihoods.bernoulli import auc
from lifelong.transfer.cost import StudySize, TooLargeError

TASKS = Planted(tasks=30).load(0).read(0, 30)
NAMES = np.repeat([f"task {t}" for t in range(30)], 24)
TASKS = replace(TASKS, features=TASKS.features.astype(float), targets=TASKS.targets.astype(float))
X, Y = next(iter(TASKS))


@pytest.mark.parametrize("method", [kind for kind in METHOD.kinds.values() if kind.linear])
@pytest.mark.parametrize("agents", [1, 3])
def test_passes_the_shared_checks(method, agents):
    check_transfer_method(method, n_agents=agents)
    check_transfer_method(method, n_agents=agents, classification=True)


@pytest.mark.parametrize("sparsity", [0.01, 0.5, 50])
def test_sparse_codes_agree_with_scikit_learn(sparsity):
    design = X @ np.random.default_rng(0).standard_normal((10, 6))
    found = lasso((design.T @ design / 24)[None], (Y @ design / 24)[None], float(sparsity))[0]
    reference = Lasso(sparsity / 2, fit_intercept=False, tol=1e-14, max_iter=100_000)
    np.testing.assert_allclose(found, reference.fit(design, Y).coef_, atol=1e-7)


def test_single_task_fits_agree_with_scikit_learn():
    found = STL(ridge=0.3).partial_fit(X, Y, "t").predict(X, "t")
    np.testing.assert_allclose(found, Ridge(0.3 * 24).fit(X, Y).predict(X))
    found = STL(ridge=0.3, classification=True).partial_fit(X, Y > 0, "t").predict_proba(X, "t")
    reference = LogisticRegression(C=1 / (2 * 0.3 * 24), tol=1e-10).fit(X, Y > 0)
    np.testing.assert_allclose(found, reference.predict_proba(X), atol=1e-5)


def test_a_task_with_far_more_columns_than_rows_agrees_with_scikit_learn():
    x, queries = np.random.default_rng(0).standard_normal((2, 8, 120))
    found = STL(ridge=0.3).partial_fit(x, Y[:8], "t").predict(queries, "t")
    np.testing.assert_allclose(found, Ridge(0.3 * 8).fit(x, Y[:8]).predict(queries))
    model = STL(ridge=0.3, classification=True).partial_fit(x, Y[:8] > 0, "t")
    reference = LogisticRegression(C=1 / (2 * 0.3 * 8), tol=1e-10).fit(x, Y[:8] > 0)
    np.testing.assert_allclose(
        model.predict_proba(queries, "t"), reference.predict_proba(queries), 1e-4
    )


def test_pooling_is_one_ridge_fit():
    found = Pooled(ridge=0.3).fit(TASKS.features, TASKS.targets, NAMES).predict(X, "task 7")
    np.testing.assert_allclose(
        found, Ridge(0.3 * 720).fit(TASKS.features, TASKS.targets).predict(X)
    )


def test_ella_solves_for_the_dictionary_of_its_codes():
    model = ELLA(fit_intercept=False).fit(TASKS.features, TASKS.targets, NAMES)
    dictionary = model.dictionaries_[0]
    gradient = 0.1 * dictionary
    for (_, code), (x, y) in zip(model._codes, TASKS, strict=True):
        theta = code @ dictionary
        gradient += np.outer(code, x.T @ (x @ theta - y) / 24 + 0.1 * theta) / 30
    np.testing.assert_allclose(gradient, 0, atol=1e-10)


@pytest.mark.parametrize("method", [GOMTL, OfflineCoLLA])
def test_offline_methods_recover_a_planted_dictionary(method):
    tasks = Planted(tasks=30, noise=0).load(0).read(0, 30)
    model = method(ridge=1e-6, sparsity=1e-6, shrinkage=1e-6, fit_intercept=False)
    model.fit(tasks.features, tasks.targets, NAMES)
    for task, (x, y) in enumerate(tasks):
        np.testing.assert_allclose(model.predict(x, f"task {task}"), y, atol=0.01)


def test_tasks_kept_as_rows_give_the_codes_and_statistics_of_their_gram_matrices():
    rng = np.random.default_rng(0)
    factors = [rng.standard_normal((rows, 5)) for rows in (1, 3, 2, 7)]
    moments, dictionary = rng.standard_normal((4, 5)), rng.standard_normal((2, 5))
    penalty = np.diag([0, 0.3, 0.3, 0.3, 0.3])
    grams = [factor.T @ factor + penalty for factor in factors]
    tasks, a, b = Factored(factors, moments, penalty), np.zeros((10, 10)), np.zeros(10)
    codes = tasks.encode(dictionary, 0)
    tasks.add_statistics(codes, a, b)
    for code, gram, moment in zip(codes, grams, moments, strict=True):
        np.testing.assert_allclose(dictionary @ gram @ dictionary.T @ code, dictionary @ moment)
        a -= np.kron(np.outer(code, code), gram)
        b -= np.kron(code, moment)
    np.testing.assert_allclose(np.append(a, b), 0, atol=1e-12)


@pytest.mark.parametrize("method", [GOMTL, OfflineCoLLA])
def test_short_wide_tasks_are_not_held_as_gram_matrices(method):
    rng, tasks = np.random.default_rng(0), np.repeat(np.arange(400), 2)
    x, y = np.eye(60)[rng.integers(60, size=800)], rng.standard_normal(800)
    model = method(atoms=2, iterations=1).fit(x, y, tasks)
    model.coefficients(0)  # compiles
    tracemalloc.start()
    model.fit(x, y, tasks).coefficients(0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 400 * 61**2 / 2


@pytest.mark.parametrize("matrix", [[[2.0, 1], [1, 3]], [[1.0, 2], [2, 1]]])
def test_systems_are_solved_whether_or_not_they_are_definite(matrix):
    matrix = np.array(matrix)
    np.testing.assert_allclose(matrix @ solve(matrix, np.array([1.0, 2])), [1, 2])
    np.testing.assert_allclose(matrix @ invert(matrix), np.eye(2), atol=1e-12)


def test_a_study_past_the_limit_is_refused_from_its_size_alone():
    size = StudySize(tasks=400, rows=8000, features=599, agents=100)
    with pytest.raises(TooLargeError, match=r"100 x \(10 x 600\)\^2"):
        CoLLA.check_size(size, {"atoms": 10})
    with pytest.raises(TooLargeError):
        ELLA.check_size(size, {})
    ELLA.check_size(size, {"atoms": 10, "isolated": False})
    GOMTL.check_size(size, {"atoms": 10})


def test_every_kind_describes_itself_and_costs_more_for_more_rows():
    kinds = METHOD.kinds.values()
    assert len({(kind.style, "multinomial" in kind.likelihoods) for kind in kinds}) == len(kinds)
    named = [kind for kind in kinds if kind is not ScikitLearn]  # It goes by its entry.
    assert len({kind.label for kind in named}) == len(named)
    for kind in kinds:
        small, large = (kind.cost(StudySize(10, rows, 5), {}) for rows in (100, 100_000))
        assert 0 < small.seconds < large.seconds and 0 < small.values < large.values
        assert kind.description.endswith(".")


def test_scores_agree_with_their_definitions():
    assert auc(X[:, 0].round(), Y > 0) == pytest.approx(roc_auc_score(Y > 0, X[:, 0].round()))
    assert jumpstart(np.array(1.5), np.array(2.0), "rmse") == 25
    assert jumpstart(np.array(0.75), np.array(0.5), "auc") == 50


def test_misuse_gets_a_clear_error():
    model = ELLA().partial_fit(X, Y, "t")
    with pytest.raises(LifelongError, match="has not been fitted"):
        model.predict(X, "other")
    with pytest.raises(LifelongError, match="fitted already"):
        model.partial_fit(X, Y, "t")
    with pytest.raises(LifelongError, match="earlier tasks had 10"):
        model.partial_fit(X[:, :3], Y, "u")
