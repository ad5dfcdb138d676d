import numpy as np
import pytest
from scipy.linalg import block_diag
from scipy.optimize import minimize
from statsmodels.regression.mixed_linear_model import MixedLM

from lifelong import LifelongError
from lifelong.collective import Mixed
from lifelong.logistic import sigmoid

MEAN = np.array([1, -1, 0.5])
BETWEEN = np.array([[1, 0.4, 0], [0.4, 0.5, -0.1], [0, -0.1, 0.3]])
CLASSICAL = {"shrinkage": False, "shared_noise": True, "tolerance": 1e-8}


def draw(sizes, noise=0.5, seed=0):
    """Features, targets, tasks, and each row's target without its noise."""
    rng, tasks = np.random.default_rng(seed), np.repeat(np.arange(len(sizes)), sizes)
    x, weights = (
        rng.normal(0.5, 1, (len(tasks), 2)),
        rng.multivariate_normal(MEAN, BETWEEN, len(sizes)),
    )
    truth = weights[tasks, 0] + np.vecdot(x, weights[tasks, 1:])
    return x, truth + rng.normal(0, np.broadcast_to(noise, len(sizes))[tasks]), tasks, truth


def test_the_classical_model_agrees_with_statsmodels():
    x, y, tasks, _ = draw([2, 5, 9, 20] * 8)
    design = np.column_stack([np.ones(len(y)), x])
    reference, model = MixedLM(y, design, tasks, design).fit(gtol=1e-8), Mixed(**CLASSICAL)
    model.fit(x, y, tasks)
    np.testing.assert_allclose(model.population_coefficients(), reference.fe_params, atol=1e-4)
    np.testing.assert_allclose(model.between_task_covariance(), reference.cov_re, atol=1e-4)
    np.testing.assert_allclose(
        np.diag(model.population_covariance()) ** 0.5, reference.bse_fe, 0.02
    )
    np.testing.assert_allclose(model.predict(x, tasks), reference.fittedvalues, atol=1e-4)
    assert model.noise_deviation(0) ** 2 == pytest.approx(reference.scale, rel=1e-4)


def test_standard_errors_are_those_of_the_joint_posterior():
    """Henderson's equations give the covariance of the mean and all tasks' effects at once."""
    x, y, tasks, _ = draw([1, 3, 8, 12, 6, 30])
    model, design = Mixed(**CLASSICAL | {"tolerance": 0.05}).fit(x, y, tasks), np.insert(x, 0, 1, 1)
    joint = np.hstack([design, block_diag(*(design[tasks == task] for task in range(6)))])
    prior = block_diag(np.zeros((3, 3)), *[np.linalg.inv(model.between_task_covariance())] * 6)
    noise = model.noise_deviation(0) ** 2
    posterior = np.linalg.inv(joint.T @ joint / noise + prior)
    mean_plus_effect = np.kron([1, 0, 1, 0, 0, 0, 0], np.eye(3))
    expected = mean_plus_effect @ posterior @ mean_plus_effect.T
    np.testing.assert_allclose(model.coefficient_covariance(1), expected, rtol=1e-5)
    new = posterior[:3, :3] + model.between_task_covariance()
    for task, covariance in ((1, expected), ("new", new)):
        np.testing.assert_allclose(
            model.predictive_deviation(x, task, allow_new=True) ** 2,
            noise + np.vecdot(design @ covariance, design),
            rtol=1e-5,
        )


def test_intervals_cover_quiet_noisy_and_new_tasks():
    noise = np.tile([0.3, 0.9], 300)
    x, y, tasks, _ = draw([40] * 600, noise)
    trains = (np.arange(len(y)) % 2 == 0) & (tasks < 200)
    model = Mixed().fit(x[trains], y[trains], tasks[trains])
    miss = np.abs(model.predict(x, tasks, allow_new=True) - y)
    covered = miss < 1.645 * model.predictive_deviation(x, tasks, allow_new=True)
    known = ~trains & (tasks < 200)
    assert covered[known].mean() == pytest.approx(0.9, abs=0.03)
    assert covered[tasks >= 200].mean() == pytest.approx(0.9, abs=0.03)
    for parity in (0, 1):
        assert covered[known & (tasks % 2 == parity)].mean() == pytest.approx(0.9, abs=0.07)


def test_tasks_that_never_change_do_not_narrow_the_intervals_of_short_ones():
    x, y, tasks, _ = draw([60] * 20 + [1])
    model = Mixed().fit(x, np.where(tasks < 10, 0, y), tasks)
    assert 0.05 < model.noise_deviation(20) < 0.6


@pytest.mark.parametrize("seed", range(6))
def test_tasks_of_two_rows_keep_some_noise(seed):
    x, y, tasks, _ = draw([2] * 15, seed=seed)
    assert Mixed().fit(x, y, tasks).noise_deviation(0) > 0.3


def test_many_features_do_not_lead_to_differences_between_tasks_that_are_alike():
    rng, tasks = np.random.default_rng(0), np.repeat(np.arange(20), 30)
    weights, (x, queries) = rng.normal(0, 0.1, 40), rng.standard_normal((2, 600, 40))
    y = x @ weights + rng.standard_normal(600)
    pooled = np.std(queries @ (np.linalg.lstsq(x, y)[0] - weights))
    assert (
        np.std(Mixed().fit(x, y, tasks).predict(queries, tasks) - queries @ weights) < 1.2 * pooled
    )


def test_two_classes_recover_the_population_and_are_calibrated_for_new_tasks():
    x, _, tasks, truth = draw([60] * 300)
    y, known = np.random.default_rng(1).random(len(x)) < sigmoid(truth), tasks < 150
    model = Mixed(classification=True).fit(x[known], y[known], tasks[known])
    np.testing.assert_allclose(model.population_coefficients(), MEAN, atol=0.2)
    np.testing.assert_allclose(model.between_task_covariance(), BETWEEN, atol=0.25)
    probabilities = model.predict_proba(x[~known], "new", allow_new=True)[:, 1]
    sure = probabilities > 0.75
    assert y[~known][sure].mean() == pytest.approx(probabilities[sure].mean(), abs=0.025)
    with pytest.raises(LifelongError, match="use predict_proba"):
        model.predictive_deviation(x, 0)


def test_units_and_constant_columns_change_nothing():
    x, y, tasks, _ = draw([1, 4, 9] * 5)
    raw = np.column_stack([x * [1e-6, 3e4] + [5e-3, 1.7e9], np.full(len(y), 0.1)])
    plain, scaled = Mixed().fit(x, y, tasks), Mixed().fit(raw, 1e5 * y - 7e6, tasks)
    np.testing.assert_allclose(
        (scaled.predict(raw, tasks) + 7e6) / 1e5, plain.predict(x, tasks), atol=1e-7
    )
    np.testing.assert_allclose(
        scaled.predictive_deviation(raw, tasks), 1e5 * plain.predictive_deviation(x, tasks), 1e-6
    )
    assert scaled.coefficients(0)[-1] == 0


def test_rows_that_come_later_count_as_if_they_had_come_at_once_and_are_not_kept():
    x, y, tasks, _ = draw([50] * 6)
    early = np.arange(300) % 50 < 3
    model = Mixed().fit(x[early], y[early], tasks[early])
    for task in range(6):
        model.coefficients(task)
        model.partial_fit(x[~early & (tasks == task)], y[~early & (tasks == task)], task)
    np.testing.assert_allclose(model.predict(x, tasks), Mixed().fit(x, y, tasks).predict(x, tasks))
    assert model.get_state()["blocks"].shape == (6 * 4, 4)


@pytest.mark.parametrize("sizes", [[1], [9], [1] * 30, [2, 2]])
@pytest.mark.parametrize("options", [{}, CLASSICAL], ids=["default", "classical"])
def test_degenerate_tables_get_finite_answers(sizes, options):
    x, y, tasks, _ = draw(sizes)
    x = np.column_stack([x, x[:, 0], tasks])
    for target in (y, 0 * y + 3, x[:, 0]):
        model = Mixed(**options).fit(x, target, tasks)
        assert np.abs(model.predict(x, tasks) - target).max() <= np.ptp(target) + 1e-6
        assert (model.predictive_deviation(x, "new", allow_new=True) > 0).all()
    for labels in (x[:, 0] > 0, np.ones(len(y))):
        model = Mixed(classification=True, **options).fit(x, labels, tasks)
        assert (model.predict(x, tasks) == labels).mean() > 0.9


@pytest.mark.parametrize("seed", range(3))
def test_a_singular_covariance_reaches_the_optimum_of_the_reml_criterion(seed):
    rng, tasks = np.random.default_rng(seed), np.repeat(np.arange(15), 10)
    x = np.insert(rng.standard_normal((150, 2)), 0, 1, axis=1)
    y = x @ [1, 0.3, -0.2] * rng.standard_normal(15)[tasks] + rng.standard_normal(150)

    def criterion(between, noise):
        covariance = x @ between @ x.T * (tasks == tasks[:, None]) + noise * np.eye(150)
        weighted = np.linalg.solve(covariance, np.column_stack([x, y]))
        products = np.column_stack([x, y]).T @ weighted
        log_sizes = np.linalg.slogdet(covariance)[1] + np.linalg.slogdet(products[:3, :3])[1]
        return log_sizes + 1 / np.linalg.inv(products)[3, 3]

    def of_root(p):
        root = np.zeros((3, 3))
        root[np.tril_indices(3)] = p[:6]
        return criterion(root @ root.T, p[6] ** 2)

    model = Mixed(shrinkage=False, shared_noise=True).fit(x[:, 1:], y, tasks)
    found = criterion(model.between_task_covariance(), model.noise_deviation(0) ** 2)
    assert found < minimize(of_root, [1, 0, 0.3, 0, 0, 0.3, 1], tol=1e-3).fun + 1e-3
