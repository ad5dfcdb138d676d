import numpy as np
import pytest
from sklearn.base import clone, is_classifier, is_regressor

from lifelong import LifelongError
from lifelong.collective import STL, Mixed
from lifelong.likelihoods import LIKELIHOODS

VALUES, STEP = np.linspace(-3, 3, 13), 1e-5


def slope(function):
    return (function(VALUES + STEP) - function(VALUES - STEP)) / (2 * STEP)


@pytest.mark.parametrize("family", LIKELIHOODS.values(), ids=LIKELIHOODS)
def test_each_derivative_is_the_slope_of_the_one_before(family):
    y = np.arange(len(VALUES)) % 2.0
    assert family.gradient(VALUES, y) == pytest.approx(slope(lambda v: family.loss(v, y)), abs=1e-7)
    assert family.curvature(VALUES) == pytest.approx(slope(lambda v: family.gradient(v, y)))
    assert family.curvature_slope(VALUES) == pytest.approx(slope(family.curvature), abs=1e-7)
    assert family.link(family.mean(VALUES)) == pytest.approx(VALUES)


def test_classification_is_short_for_bernoulli():
    X, y = [[0], [1], [2], [3]], [0, 1, 0, 1]
    old, new = STL(classification=True), STL(likelihood="bernoulli")
    old, new = (model.partial_fit(X, y, "a").predict_proba(X, "a") for model in (old, new))
    assert np.array_equal(old, new)
    with pytest.raises(LifelongError, match="not for a target of two classes"):
        STL(classification=True, likelihood="normal")
    with pytest.raises(LifelongError, match="likelihood: must be one of normal, bernoulli"):
        STL(likelihood="gamma")


def test_scikit_learn_can_tell_what_a_method_predicts():
    assert is_regressor(clone(Mixed())) and not is_classifier(Mixed())
    assert is_classifier(clone(Mixed(likelihood="bernoulli")))
