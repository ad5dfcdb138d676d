import numpy as np
import pytest
from sklearn.metrics import accuracy_score, log_loss

from lifelong.likelihoods import named

FAMILY, RNG = named("multinomial"), np.random.default_rng(0)
SCORES, CLASSES = RNG.normal(0, 2, (40, 4)), np.arange(40) % 4.0


def test_the_metrics_are_those_of_scikit_learn():
    found = {name: metric.score(SCORES, CLASSES) for name, metric in FAMILY.metrics.items()}
    assert found["log_loss"] == pytest.approx(log_loss(CLASSES, FAMILY.mean(SCORES)))
    assert found["accuracy"] == accuracy_score(CLASSES, FAMILY.prediction(SCORES))


def test_each_derivative_is_the_slope_of_the_one_before():
    def slope(function):
        step = np.array([0, 1e-5, 0, 0])
        return (function(SCORES + step) - function(SCORES - step)) / 2e-5

    gradient, curvature = FAMILY.gradient(SCORES, CLASSES), FAMILY.curvature(SCORES)
    assert gradient[:, 1] == pytest.approx(slope(lambda v: FAMILY.loss(v, CLASSES)), abs=1e-7)
    assert curvature[:, 1] == pytest.approx(slope(FAMILY.mean)[:, 1], abs=1e-7)
    found = FAMILY.curvature_slope(SCORES)[:, 1]
    assert found == pytest.approx(slope(FAMILY.curvature)[:, 1], abs=1e-7)
