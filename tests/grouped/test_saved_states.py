"""What `mixed` and the trees keep in place of rows."""

import numpy as np
import pytest
from sklearn.ensemble import HistGradientBoostingRegressor

from lifelong.collective import Mixed
from lifelong.grouped.forest import Forest
from lifelong.transfer.saving import restored, state_of

N_TASKS, WIDTH = 40, 5


def visits(likelihood, tasks, seed):
    """Two features are the task's own, as a patient's age is."""
    fixed, rng = np.random.default_rng(0), np.random.default_rng(seed)
    weights = 0.3 + fixed.normal(0, [0.6] + [0.1] * WIDTH, (2 * N_TASKS, 1 + WIDTH))[tasks]
    x = rng.standard_normal((len(tasks), WIDTH))
    x[:, :2] = fixed.standard_normal((2 * N_TASKS, 2))[tasks]
    values = weights[:, 0] + np.vecdot(x, weights[:, 1:]) + rng.normal(0, 0.4, len(x))
    targets = {
        "normal": values,
        "lognormal": np.exp(values),
        "poisson": rng.poisson(np.exp(1 + values)),
        "bernoulli": values > rng.logistic(0, 0.3, len(x)),
    }
    return x, targets[likelihood], tasks


def whole_and_saved(likelihood, n_rows):
    rows = visits(likelihood, np.arange(N_TASKS).repeat(n_rows), seed=1)
    whole = Mixed(likelihood=likelihood).fit(*rows)
    return whole, restored(Mixed(likelihood=likelihood), range(N_TASKS), state_of(whole))


@pytest.mark.parametrize(("n_rows", "share"), [(4, 0.3), (25, 0.08)])
@pytest.mark.parametrize("likelihood", Mixed.likelihoods)
def test_without_its_rows_mixed_learns_on_nearly_as_with_them(likelihood, n_rows, share):
    models = whole_and_saved(likelihood, n_rows)
    x, y, tasks = visits(likelihood, np.arange(N_TASKS - 10, N_TASKS + 10).repeat(5), seed=2)
    asked, _, of_tasks = visits(likelihood, np.arange(N_TASKS + 10).repeat(5), seed=3)
    before = models[0].decision_function(asked, of_tasks, allow_new=True)
    for model in models:
        for task in np.unique(tasks):
            model.partial_fit(x[tasks == task], y[tasks == task], task)
    whole, saved = (model.decision_function(asked, of_tasks) for model in models)
    # Four labels make a poor quadratic, and enough numbers with normal noise an exact one.
    share = {("bernoulli", 4): 0.6, ("normal", 25): 1e-6}.get((likelihood, n_rows), share)
    assert np.std(saved - whole) < share * np.std(whole - before)


def test_stand_ins_leave_the_means_and_on_average_the_doubt():
    whole, saved = whole_and_saved("normal", n_rows=4)
    x, _, tasks = visits("normal", np.arange(N_TASKS).repeat(10), seed=3)
    np.testing.assert_array_equal(saved.predict(x, tasks), whole.predict(x, tasks))
    ratios = saved.predictive_deviation(x, tasks) / whole.predictive_deviation(x, tasks)
    assert ratios.mean() == pytest.approx(1, abs=0.03) and ratios.std() > 0


@pytest.mark.parametrize("categories", [[0], None])
def test_a_forest_predicts_what_scikit_learn_does(categories):
    rng = np.random.default_rng(0)
    x = np.column_stack([2.0 * rng.integers(40, size=900), rng.standard_normal((900, 2))])
    y = np.sin(x[:, 0]) + x[:, 1] ** 2
    if categories:
        x[:60, 0] = np.nan
    trees = HistGradientBoostingRegressor(max_iter=8, categorical_features=categories).fit(x, y)
    x[-20:, 0] = np.resize([7, 700], 20)  # which are no category
    np.testing.assert_allclose(Forest.of(trees).values(x, 0), trees.predict(x), atol=1e-12)
