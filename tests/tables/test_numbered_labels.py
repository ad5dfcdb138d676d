"""Recurring whole numbers are labels or a slope, by which predicts better."""

import numpy as np
import pytest

from tests.tables.examples import csv, load

RNG = np.random.default_rng(0)
SCHOOL, CODE, MANY = np.repeat(np.arange(24), 20), RNG.integers(6, size=480), np.arange(480) % 30
NOISE = RNG.normal(size=480)


@pytest.mark.parametrize(
    ("values", "effect", "are_labels"),
    [
        (CODE, np.array([0, 3, -2, 1, 4, -1])[CODE], True),
        (CODE, RNG.normal(0, 2, (24, 6))[SCHOOL, CODE], True),
        (SCHOOL % 4, np.array([0, 9, -5, 3])[SCHOOL % 4], True),
        (MANY, RNG.normal(0, 2, 30)[MANY], True),
        (CODE, 0 * CODE, False),
        (CODE, 2 * CODE, False),
        (CODE, CODE * RNG.normal(0, 2, 24)[SCHOOL], False),
        (CODE, CODE**2, False),
        (MANY, (MANY - 15) ** 2 / 20, False),
        (CODE + 2018, np.array([0, 3, -2, 1, 4, -1])[CODE], False),
    ],
)
@pytest.mark.parametrize("name", ["zip", "dose"])
def test_the_fit_decides_and_not_the_name(save, name, values, effect, are_labels):
    path = save(csv(shop=SCHOOL, **{name: values}, revenue=effect + NOISE))
    assert (load(path).feature_names != [name]) == are_labels


def test_the_user_s_own_list_stands(save):
    path = save(csv(shop=SCHOOL, code=CODE, revenue=5 * (CODE % 2) + NOISE))
    assert len(load(path).feature_names) == 6
    assert load(path, categorical=[]).feature_names == ["code"]


@pytest.mark.parametrize(("effect", "count"), [(5, 6), (0, 0)])
def test_numbers_named_as_an_identifier_are_labels_or_nothing(save, effect, count):
    path = save(csv(shop=SCHOOL, class_id=CODE, revenue=effect * (CODE % 2) + NOISE))
    assert len(load(path).feature_names) == count
