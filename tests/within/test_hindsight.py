import numpy as np
import pytest
from scipy.optimize import linprog, minimize

from lifelong.tasks.stream import Tasks
from lifelong.within.hindsight import best_losses
from lifelong.within.losses import loss_value

MASKS = np.array([[1, 1, 1, 1], [1, 0, 1, 1], [0, 0, 0, 0]], dtype=bool)


def task(rows):
    rng = np.random.default_rng(rows)
    x = rng.standard_normal((rows, 4))
    x[:, 3] = x[:, 0]  # so that the Gram matrix is singular
    return x, x @ [1, -2, 0.5, 0] + rng.standard_normal(rows)


def ours(x, y, radius, loss):
    return best_losses(Tasks(x, y, np.array([len(y)])), MASKS, radius, loss)[0]


def in_ball(objective, radius, dimension=4):
    ball = {"type": "ineq", "fun": lambda theta: radius**2 - theta @ theta}
    options = {"ftol": 1e-13, "maxiter": 1000}
    start = np.zeros(dimension)
    return minimize(objective, start, method="SLSQP", constraints=ball, options=options).fun


@pytest.mark.parametrize("rows", [1, 3, 50])
@pytest.mark.parametrize("radius", [0.2, 1, 30])
def test_least_squares_agrees_with_a_general_solver(rows, radius):
    x, y = task(rows)
    expected = [in_ball(lambda w, m=m: np.mean((x * m @ w - y) ** 2), radius) for m in MASKS]
    assert ours(x, y, radius, "square") == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("radius", [0.5, 5])
def test_the_logistic_loss_agrees_with_a_general_solver(radius):
    x, y = task(50)
    margins = x * np.sign(y)[:, None]
    expected = [
        in_ball(lambda w, m=m: np.logaddexp(0, -margins * m @ w).mean(), radius) for m in MASKS
    ]
    assert ours(x, (y > 0) * 1.0, radius, "logistic") == pytest.approx(expected, abs=1e-6)


def test_the_absolute_loss_agrees_with_a_linear_program():
    x, y = task(30)
    costs, bounds = [0] * 4 + [1 / 30] * 60, [(None, None)] * 4 + [(0, None)] * 60
    systems = [np.hstack([x * mask, np.eye(30), -np.eye(30)]) for mask in MASKS]
    expected = [linprog(costs, A_eq=system, b_eq=y, bounds=bounds).fun for system in systems]
    assert ours(x, y, np.inf, "absolute") == pytest.approx(expected, abs=1e-6)


def test_without_a_ball_it_is_ordinary_least_squares():
    x, y = task(20)
    residual = y - x @ np.linalg.lstsq(x, y)[0]
    assert ours(x, y, np.inf, "square")[0] == pytest.approx(np.mean(residual**2))


@pytest.mark.parametrize("radius", [0.3, 2, np.inf])
@pytest.mark.parametrize("singular", [None, "repeated column", "zero column"])
def test_dropping_each_feature_at_once_equals_deleting_its_column(radius, singular):
    rng = np.random.default_rng(0)
    x = rng.standard_normal((60, 5)) @ rng.standard_normal((5, 5))
    if singular:  # in the first task only
        x[:30, 4] = x[:30, 0] if singular == "repeated column" else 0
    y, sizes = x @ [1, -2, 0.5, 0, 1] + rng.standard_normal(60), np.array([30, 30])
    masks = np.eye(6, 5, k=-1) == 0
    expected = [
        best_losses(Tasks(x[:, mask], y, sizes), mask[None, mask], radius, "square")
        for mask in masks
    ]
    found = best_losses(Tasks(x, y, sizes), masks, radius, "square")
    np.testing.assert_allclose(found, np.hstack(expected), rtol=1e-9)


@pytest.mark.parametrize("loss", ["square", "logistic"])
def test_a_task_with_more_features_than_rows_agrees_with_a_general_solver(loss):
    rng = np.random.default_rng(0)
    x, y = rng.standard_normal((12, 70)) / 8, rng.integers(2, size=12) * 1.0
    x[1], y[1] = x[0], 1 - y[0]  # a text that is repeated with the other label
    expected = in_ball(lambda w: loss_value(loss, x @ w, y).mean(), 1.5, dimension=70)
    found = best_losses(Tasks(x, y, np.array([12])), np.ones((1, 70), dtype=bool), 1.5, loss)
    assert found[0, 0] == pytest.approx(expected, abs=1e-6)


def test_a_long_task_is_summed_in_pieces():
    x, y = task(6001)
    residual = y - x @ np.linalg.lstsq(x, y)[0]
    assert ours(x, y, np.inf, "square")[0] == pytest.approx(np.mean(residual**2))


@pytest.mark.parametrize("start", [5, -100, 1000])
def test_an_intercept_undoes_any_constant_start(start):
    x, y = task(50)
    tasks = Tasks(x, (y > 0) * 1.0, np.array([50])).with_intercept()
    problem = tasks, np.ones((1, 5), dtype=bool), np.inf, "logistic"
    assert best_losses(*problem, np.full(50, start)) == pytest.approx(best_losses(*problem))
