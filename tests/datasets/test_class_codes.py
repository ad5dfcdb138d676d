"""Whole numbers that may be classes get a question, and amounts do not."""

from tempfile import TemporaryFile

import numpy as np
import pytest
from sklearn.datasets import load_digits

from lifelong import LifelongError
from lifelong.datasets.class_codes import kind_of_targets
from lifelong.datasets.yielded import Yielded
from tests.within.streams import related_tasks, stream_of


def with_targets(make):
    rng = np.random.default_rng(1)
    return [(x, 1.0 * make(rng, x, y)) for x, y in related_tasks(count=20, rows=40)]


def digits(rows=60):
    x, y = load_digits(return_X_y=True)
    return [(x[start : start + rows], 1.0 * y[start : start + rows]) for start in range(0, 600, 60)]


@pytest.mark.parametrize(
    ("make", "kind"),
    [
        (lambda rng, x, y: y, "amounts"),
        (lambda rng, x, y: np.clip(np.round(3 + y), 1, 5), "amounts"),
        (lambda rng, x, y: rng.poisson(np.exp(y / 3)), "amounts"),
        (lambda rng, x, y: rng.integers(0, 10**6, len(y)), "amounts"),
        (lambda rng, x, y: np.full(len(y), rng.integers(9)), "amounts"),
        (lambda rng, x, y: 10 * (x @ rng.normal(size=(3, 5))).argmax(axis=1), "classes"),
        (lambda rng, x, y: rng.integers(0, 10, len(y)), "either"),
        (lambda rng, x, y: 2 * rng.integers(5) + (y > 0), "either"),
    ],
)
def test_the_features_tell_amounts_from_classes(make, kind):
    assert kind_of_targets(stream_of(with_targets(make))) == kind


@pytest.mark.parametrize("rows", [12, 60])
def test_a_stream_of_ten_digits_gets_a_question_that_a_likelihood_settles(rows):
    with TemporaryFile() as spool, pytest.raises(LifelongError, match=r"normal`.*multinomial`"):
        Yielded().gather("mine.py:stream", digits(rows), spool)
    with TemporaryFile() as spool:
        assert Yielded(likelihood="normal").gather("", digits(rows), spool).likelihood == "normal"
