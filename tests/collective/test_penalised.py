import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.linear_model import MultiTaskLasso, Ridge

from lifelong.collective import JointFeatures, TraceNorm

N_TASKS, WIDTH = 6, 5
TASKS = np.repeat(np.arange(N_TASKS), [2, 9, 20, 14, 40, 11])
RNG = np.random.default_rng(0)
X = RNG.standard_normal((len(TASKS), WIDTH - 1)) * [1, 3, 0.3, 1] + 0.5
Y = np.vecdot(X[:, :2], RNG.normal(0.5, 0.7, (N_TASKS, 2))[TASKS]) + RNG.normal(0, 0.5, len(X))
DESIGN = np.column_stack([np.ones(len(X)), X])


def loss_and_gradient(weights, classification):
    values = np.vecdot(DESIGN, weights[TASKS])
    if classification:
        losses, slopes = np.logaddexp(0, values) - (Y > 0) * values, expit(values) - (Y > 0)
    else:
        losses, slopes = (values - Y) ** 2 / 2, values - Y
    return losses.mean(), (np.eye(N_TASKS)[TASKS].T * slopes) @ DESIGN / len(Y)


def smooth_optimum(method, strength, ridge, classification):
    """L-BFGS on W = mean + U V, since the least (|U|^2 + |V|^2) / 2 is the trace norm of U V, and
    with a diagonal V its L2,1 norm."""
    is_trace = method is TraceNorm
    in_mean = np.ones(WIDTH) if is_trace else np.eye(WIDTH)[0]
    in_v = np.ones((WIDTH, WIDTH)) if is_trace else np.eye(WIDTH)
    centring = np.eye(N_TASKS) - is_trace / N_TASKS
    ridges = ridge * (np.arange(WIDTH) > 0)

    def parts(flat):
        mean, v, u = np.split(flat.reshape(-1, WIDTH), [1, 1 + WIDTH])
        return mean * in_mean, v * in_v, centring @ u

    def objective(flat):
        mean, v, u = parts(flat)
        loss, gradient = loss_and_gradient(mean + u @ v, classification)
        value = loss + strength * ((u**2).sum() + (v**2).sum()) / 2 + (ridges * mean**2).sum()
        slopes = [
            (gradient.sum(axis=0) + 2 * ridges * mean) * in_mean,
            (u.T @ gradient + strength * v) * in_v,
            centring @ (gradient @ v.T + strength * u),
        ]
        return value, np.vstack(slopes).ravel()

    start = np.random.default_rng(1).standard_normal((1 + WIDTH + N_TASKS) * WIDTH)
    options = {"ftol": 0, "gtol": 1e-10, "maxiter": 20_000}
    mean, v, u = parts(minimize(objective, start, jac=True, method="L-BFGS-B", options=options).x)
    return mean + u @ v


def weights_of(model):
    return np.array([model.coefficients(task) for task in model.tasks_])


@pytest.mark.parametrize("classification", [False, True])
@pytest.mark.parametrize("penalty", [0.02, 0.2])
@pytest.mark.parametrize(("method", "extra"), [(TraceNorm, {"ridge": 0.05}), (JointFeatures, {})])
def test_the_optimum_is_that_of_another_solver(method, extra, penalty, classification):
    model = method(penalty=penalty, classification=classification, **extra)
    found = weights_of(model.fit(X, Y > 0 if classification else Y, TASKS))
    expected = smooth_optimum(method, penalty / N_TASKS**0.5, extra.get("ridge", 0), classification)
    np.testing.assert_allclose(found, expected, atol=5e-4)
    assert model.notes_ == []


def test_tasks_with_one_design_agree_with_the_multi_task_lasso():
    targets = X[:, :2] @ np.array([[1, 2, -1], [0.5, 0, 1]]) + 0.1 * np.cos(Y)[:, None]
    model = JointFeatures(penalty=0.2, fit_intercept=False)
    model.fit(np.tile(X, (3, 1)), targets.T.ravel(), np.repeat(range(3), len(X)))
    reference = MultiTaskLasso(0.2 * 3**0.5, fit_intercept=False, tol=1e-12).fit(X, targets)
    np.testing.assert_allclose(weights_of(model), reference.coef_, atol=1e-3)
    assert not weights_of(model)[:, 2:].any()


def test_a_large_trace_penalty_pools_the_tasks():
    model = TraceNorm(penalty=100, ridge=0.1).fit(X, Y, TASKS)
    np.testing.assert_allclose(
        model.predict(X, TASKS), Ridge(0.2 * len(Y)).fit(X, Y).predict(X), atol=1e-3
    )


def test_a_fit_that_stops_short_says_so():
    model = TraceNorm(iterations=3).fit(X, Y, TASKS)
    model.coefficients(0)
    assert "stopped short" in model.notes_[0]
