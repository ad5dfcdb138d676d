"""`mixed` beyond normal noise, against marginal likelihoods that are worked out the slow way."""

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from scipy.special import expit, logsumexp

from lifelong import LifelongError
from lifelong.collective import Mixed
from lifelong.likelihoods import named

DRAWS = {
    "bernoulli": lambda rng, values: 1.0 * (rng.random(values.shape) < expit(values)),
    "poisson": lambda rng, values: rng.poisson(np.exp(values)),
    "overdispersed": lambda rng, values: rng.poisson(rng.gamma(2, np.exp(values) / 2)),
    "lognormal": lambda rng, values: rng.lognormal(values, 0.8),
}


def draw(kind, tasks=100, rows=5, deviations=(1.5, 0), seed=0):
    """One feature, targets, and tasks. The mean intercept is -1 and the mean slope 1."""
    rng, task = np.random.default_rng(seed), np.repeat(np.arange(tasks), rows)
    x, weights = rng.standard_normal(len(task)), rng.normal([-1, 1], deviations, (tasks, 2))[task]
    return x[:, None], DRAWS[kind](rng, weights[:, 0] + weights[:, 1] * x), task


def laplace_deviance(family, x, y, mean, root):
    """Laplace's approximation, for tasks x rows x columns, with the effects root @ u."""
    z, u = x @ root, np.zeros((len(x), root.shape[1]))
    for _ in range(25):
        values = x @ mean + np.vecdot(z, u[:, None])
        hessian = np.eye(u.shape[1]) + z.mT * family.curvature(values)[:, None] @ z
        gradient = u + np.vecdot(z.mT, family.gradient(values, y)[:, None])
        u -= np.linalg.solve(hessian, gradient[..., None])[..., 0].clip(-0.5, 0.5)
    return 2 * family.loss(values, y).sum() + (u**2).sum() + np.linalg.slogdet(hessian)[1].sum()


def by_task(x, y, rows):
    return np.insert(x, 0, 1, axis=1).reshape(-1, rows, 2), y.reshape(-1, rows)


def estimates(model):
    return np.append(model.population_coefficients(), model.between_task_covariance()[0, 0] ** 0.5)


def errors(model):
    return np.diag(model.population_covariance()) ** 0.5


@pytest.mark.parametrize("likelihood", ["bernoulli", "poisson"])
@pytest.mark.parametrize("varying", [[], None])
def test_without_shrinkage_it_maximises_laplaces_approximation(likelihood, varying):
    x, y, tasks = draw(likelihood, 60, 10, (1, 0.7))
    model = Mixed(likelihood=likelihood, shrinkage=False, varying=varying).fit(x, y, tasks)

    def root(p):
        return np.array([[p[2]], [0]]) if varying == [] else np.array([[p[2], 0], p[3:]])

    def deviance(p):
        return laplace_deviance(named(likelihood), *by_task(x, y, 10), p[:2], root(p))

    best = minimize(deviance, [-1, 1, 1, 0, 0.7][: 3 if varying == [] else 5]).x
    np.testing.assert_allclose(model.population_coefficients(), best[:2], rtol=3e-3)
    np.testing.assert_allclose(
        model.between_task_covariance(), root(best) @ root(best).T, atol=5e-3
    )


def test_random_intercepts_for_two_classes_have_the_exact_estimates_and_errors():
    """With so many tasks, shrinkage does next to nothing. Laplace's deviation is 5% off here."""
    x, y, tasks = draw("bernoulli", 1000, 3, (2, 0))
    (design, labels), grid = by_task(x, y, 3), np.linspace(-6, 6, 49)

    def loss(p):
        values = (design @ p[:2])[..., None] + p[2] * grid
        losses = np.logaddexp(0, values) - labels[..., None] * values
        return -logsumexp(-losses.sum(axis=1) - grid**2 / 2, axis=1).sum()

    best, model = minimize(loss, [-1, 1, 2]).x, Mixed(classification=True, varying=[])
    np.testing.assert_allclose(estimates(model.fit(x, y, tasks)), best, rtol=0.015)
    steps = 1e-3 * np.eye(3)
    hessian = [
        [loss(best + a + b) - loss(best + a) - loss(best + b) + loss(best) for a in steps]
        for b in steps
    ]
    exact = 1e-3 * np.diag(np.linalg.inv(hessian))[:2] ** 0.5
    np.testing.assert_allclose(errors(model), exact, rtol=0.07)


def test_variances_do_not_run_away_when_tasks_have_too_few_rows_for_their_slopes():
    rng, tasks = np.random.default_rng(0), np.repeat(np.arange(400), 2)
    x, effects = rng.standard_normal((800, 2)), rng.normal(0, 2, 400)
    model = Mixed(classification=True).fit(x, DRAWS["bernoulli"](rng, effects[tasks] - 3), tasks)
    assert 1 < estimates(model)[-1] < 2.5 and -3.5 < estimates(model)[0] < -2.2


@pytest.mark.parametrize(
    ("kind", "options", "limit"),
    [
        ("poisson", {}, 1.3),
        ("overdispersed", {"varying": []}, 1.3),
        ("overdispersed", {"varying": [], "shrinkage": False}, 1.7),  # rests on a few large counts
    ],
)
def test_the_standard_error_of_a_slope_for_counts_is_the_spread_of_estimates(kind, options, limit):
    fits = [Mixed(likelihood="poisson", **options).fit(*draw(kind, 300, seed=s)) for s in range(30)]
    misses = [(fit.population_coefficients()[1] - 1) / errors(fit)[1] for fit in fits]
    assert 0.7 < np.sqrt(np.mean(np.square(misses))) < limit


@pytest.mark.parametrize("kind", ["poisson", "overdispersed", "lognormal"])
def test_predictions_are_means_for_known_and_new_tasks(kind):
    x, y, tasks = draw(kind, 1500, 8, (0.8, 0))
    trains = np.arange(len(y)) % 8 < 2
    model = Mixed(likelihood=kind.replace("overdispersed", "poisson"), varying=[])
    model.fit(x[trains], y[trains], tasks[trains])
    for task in (tasks[~trains], "new"):
        predictions = model.predict(x[~trains], task, allow_new=True)
        assert predictions.mean() == pytest.approx(y[~trains].mean(), rel=0.07)


def test_an_exposure_scales_the_mean_whatever_its_unit():
    rng, tasks = np.random.default_rng(0), np.repeat(np.arange(50), 10)
    x, weeks = rng.standard_normal((500, 1)), rng.uniform(1, 40, 500)
    y = rng.poisson(weeks * np.exp(0.5 * x[:, 0] + rng.normal(0, 0.3, 50)[tasks]))
    by_week, by_second = (Mixed(likelihood="poisson").fit(x, y, tasks, k * weeks) for k in (1, 6e5))
    np.testing.assert_allclose(by_week.population_coefficients(), [0, 0.5], atol=0.1)
    np.testing.assert_allclose(6e5 * by_second.predict(x, tasks), by_week.predict(x, tasks))


@pytest.mark.parametrize("sizes", [[1], [9], [1] * 30, [2, 2], [3, 200]])
@pytest.mark.parametrize("shrinkage", [True, False])
def test_degenerate_counts_get_predictions_of_their_own_size(sizes, shrinkage):
    rng, tasks = np.random.default_rng(0), np.repeat(np.arange(len(sizes)), sizes)
    x = np.column_stack([rng.standard_normal(len(tasks)), tasks, tasks])
    for y in (0 * tasks, 0 * tasks + 3, 50 * (tasks == 0), rng.poisson(1e9, len(tasks))):
        model = Mixed(likelihood="poisson", shrinkage=shrinkage).fit(x, y, tasks)
        assert np.abs(model.predict(x, tasks) - y).max() < 0.5 + np.ptp(y) + 0.02 * y.max()
        assert np.isfinite(errors(model)).all()


def test_only_the_varying_slopes_differ_between_tasks():
    rng, tasks = np.random.default_rng(0), np.repeat(np.arange(30), 20)
    x = rng.standard_normal((600, 3))
    y = np.vecdot(x, rng.standard_normal((30, 3))[tasks]) + rng.normal(0, 0.3, 600)
    for model in (
        Mixed(varying=[1, 2]).fit(x, y, tasks),
        Mixed(varying=["c", "b"]).fit(pd.DataFrame(x, columns=[*"abc"]), y, tasks),
        Mixed(varying=["region"], feature_names=["age", "region", "region"]).fit(x, y, tasks),
    ):
        slopes = np.array([model.coefficients(task)[1:] for task in range(30)])
        np.testing.assert_allclose(slopes.std(axis=0) > 1e-12, [False, True, True])
    none = Mixed(varying=[], fit_intercept=False, shrinkage=False, shared_noise=True)
    np.testing.assert_allclose(none.fit(x, y, tasks).coefficients(0), np.linalg.lstsq(x, y)[0])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"varying": ["agee"], "feature_names": ["age"]}, "has 'agee', and the features are age"),
        ({"varying": ["age"]}, "the features are numbered 0 to 0"),
        ({"varying": [1]}, "the features are numbered 0 to 0"),
        ({"varying": "age"}, r"must be a list, such as \['age'\]"),
        ({"approximation": "exact"}, "must be one of laplace, variational, pql"),
    ],
)
def test_a_mistaken_setting_is_named(options, message):
    with pytest.raises(LifelongError, match=message):
        Mixed(**options).fit(*draw("poisson"))
