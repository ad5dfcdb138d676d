"""Each whole method against a plain version, written from its paper."""

import json

import numpy as np
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression, Ridge

from lifelong.checks import check_online_method
from lifelong.config.methods import METHODS
from lifelong.within.losses import loss_value
from lifelong.within.methods import ARUBA, Alone, BiasedRegularisation, LearnedPrior, Reptile
from tests.within.streams import learned, related_tasks, stream_of

SLOPES = {
    "square": lambda prediction, y: 2 * (prediction - y),
    "absolute": lambda prediction, y: np.sign(prediction - y),
    "logistic": lambda prediction, y: expit(prediction) - y,
}


def tasks_for(loss):
    return [(x, 1.0 * (y > 0) if loss == "logistic" else y) for x, y in related_tasks(count=5)]


def predictions(method, tasks):
    found = []
    for x, y in tasks:
        method.begin_task()
        for row, target in zip(x, y, strict=True):
            found.append(method.predict(row))
            method.update(row, target)
        method.end_task()
    return np.array(found)


def descend(w, x, y, step, slope):
    """Online gradient descent. Returns the predictions, the last w, and the gradients."""
    found, gradients = [], []
    for row, target in zip(x, y, strict=True):
        found.append(w @ row)
        gradients.append(slope(found[-1], target) * row)
        w = w - step * gradients[-1]
    return found, w, np.array(gradients)


def plain_alone(tasks, slope, step):
    for x, y in tasks:
        yield from descend(np.zeros(3), x, y, step, slope)[0]


def plain_reptile(tasks, slope, step):
    ends = []
    for x, y in tasks:
        found, w, _ = descend(np.mean(ends or [np.zeros(3)], axis=0), x, y, step, slope)
        ends.append(w)
        yield from found


def plain_biased(tasks, slope, step, half_life, meta_step):
    """Gradient steps of 1 / (lambda (k + k0)) on the loss plus lambda |w - bias|^2 / 2."""
    bias, penalty = np.zeros(3), 1 / (step * half_life)
    for x, y in tasks:
        w = bias
        for k, (row, target) in enumerate(zip(x, y, strict=True), 1):
            yield w @ row
            gradient = slope(w @ row, target) * row + penalty * (w - bias)
            w = w - gradient / (penalty * (k + half_life))
        bias = bias + meta_step * (w - bias)


def plain_aruba(tasks, slope, step, zeta):
    epsilon, ends = step * zeta, []
    b, g = np.full(3, epsilon**2), np.full(3, zeta**2)
    for t, (x, y) in enumerate(tasks, 1):
        phi = np.mean(ends or [np.zeros(3)], axis=0)
        found, w, gradients = descend(phi, x, y, np.sqrt(b / g), slope)
        ends.append(w)
        b = b + epsilon**2 / (t + 1) + (phi - w) ** 2 / 2
        g = g + zeta**2 / (t + 1) + (gradients**2).sum(axis=0)
        yield from found


@pytest.mark.parametrize("loss", SLOPES)
@pytest.mark.parametrize(
    ("method", "plain", "settings"),
    [
        (Alone, plain_alone, {}),
        (Reptile, plain_reptile, {}),
        (BiasedRegularisation, plain_biased, {"half_life": 4.0, "meta_step": 0.4}),
        (ARUBA, plain_aruba, {"zeta": 2.0}),
    ],
)
def test_a_gradient_method_is_its_papers(method, plain, settings, loss):
    tasks = tasks_for(loss)
    found = predictions(method(3, loss=loss, step=0.05, normalise=False, **settings), tasks)
    expected = list(plain(tasks, SLOPES[loss], 0.05, **settings))
    np.testing.assert_allclose(found, expected, rtol=1e-9, atol=1e-12)


@pytest.mark.parametrize(("loss", "curvature"), [("square", 2), ("logistic", 0.25)])
def test_normalising_divides_the_step_by_the_curvature_and_the_size_of_a_row(loss, curvature):
    tasks = [(2 * np.sign(x), y) for x, y in tasks_for(loss)]
    found = predictions(Reptile(3, loss=loss, step=0.3), tasks)
    expected = list(plain_reptile(tasks, SLOPES[loss], 0.3 / (curvature * 12)))
    np.testing.assert_allclose(found, expected, rtol=1e-9, atol=1e-12)


def test_alone_with_a_penalty_is_the_ridge_fit_of_the_tasks_earlier_rows():
    first, (x, y) = related_tasks(count=2)
    ridge = Ridge(alpha=0.7 * np.mean(np.sum(first[0] ** 2, axis=1)), fit_intercept=False)
    expected = [0, *(ridge.fit(x[:i], y[:i]).predict(x[i : i + 1])[0] for i in range(1, 12))]
    np.testing.assert_allclose(predictions(Alone(3, penalty=0.7), [first, (x, y)])[12:], expected)


def test_for_two_classes_it_comes_close_to_penalised_logistic_regression():
    rng = np.random.default_rng(0)
    x = rng.standard_normal((400, 3))
    y = 1.0 * (rng.random(400) < expit(x @ [1, -1, 0.5]))
    found = predictions(Alone(3, loss="logistic", penalty=1.0, normalise=False), [(x, y)])
    fit = LogisticRegression(C=1, fit_intercept=False).fit(x[:390], y[:390])
    np.testing.assert_allclose(found[390:], fit.decision_function(x[390:]), atol=0.15)


def test_the_learned_prior_comes_to_predict_as_bayes_does_with_the_true_prior():
    tasks, mean, expected = related_tasks(count=100), np.array([1, -1, 0.5]), []
    for x, y in tasks[-20:]:
        for i in range(12):
            precision = np.eye(3) / 0.2**2 + x[:i].T @ x[:i] / 0.3**2
            expected.append(
                x[i] @ np.linalg.solve(precision, mean / 0.2**2 + y[:i] @ x[:i] / 0.3**2)
            )
    y = np.concatenate([y for _, y in tasks[-20:]])
    found = learned({"methods": ["learned_prior"]}, stream_of(tasks))["loss"][-20:].mean()
    assert found == pytest.approx(np.mean((expected - y) ** 2), rel=0.03)


@pytest.mark.parametrize("loss", ["square", "logistic"])
@pytest.mark.parametrize("kind", METHODS.kinds)
def test_candidates_side_by_side_equal_each_one_called_row_by_row(kind, loss):
    tasks, method = tasks_for(loss), METHODS.kinds[kind]
    likelihood = "bernoulli" if loss == "logistic" else "normal"
    found = learned({"methods": [kind]}, stream_of(tasks, likelihood=likelihood))
    y, count = np.concatenate([y for _, y in tasks]), len(found["candidate_settings"])
    for place in {0, 1 % count, count // 2, count - 1}:
        settings = json.loads(found["candidate_settings"][place])
        losses = loss_value(loss, predictions(method(3, loss=loss, **settings), tasks), y)
        expected = losses.reshape(5, -1).mean(axis=1)
        np.testing.assert_allclose(found["candidate_loss"][:, place], expected, rtol=1e-6)


@pytest.mark.parametrize("kind", METHODS.kinds)
def test_passes_the_shared_checks(kind):
    check_online_method(METHODS.kinds[kind])


def test_a_start_for_two_classes_is_not_learned_twice():
    rng, method, start = np.random.default_rng(0), LearnedPrior(1, loss="logistic"), 1.5
    for _ in range(10):
        x = rng.standard_normal((200, 1))
        y = 1.0 * (rng.random(200) < expit(start + x[:, 0]))
        method.learn_rows(x, y, np.full(200, start))
        method.end_task()
        method.begin_task()
    assert [method.predict([0]), method.predict([1])] == pytest.approx([0, 1], abs=0.2)
