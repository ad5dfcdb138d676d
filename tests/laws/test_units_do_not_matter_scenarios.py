"""Law 3: rescaling or shifting a column, or the target, changes a scenario by no more than that."""

from tempfile import TemporaryFile

import numpy as np
import pytest

from lifelong.config.methods import METHODS
from lifelong.datasets.yielded import Yielded
from tests.within.streams import (
    BUILT_IN,
    FOR_MANY_CLASSES,
    learned,
    related_tasks,
    stream_of,
    stream_of_classes,
    tasks_of_classes,
)

SCALES, SHIFTS = np.array([1e6, 1, 1e-4]), np.array([0, 2020, -3e-3])


def in_other_units(tasks, target_scale, target_shift=0):
    return [(x * SCALES + SHIFTS, y * target_scale + target_shift) for x, y in tasks]


@pytest.mark.parametrize("entry", BUILT_IN, ids=str)
def test_a_standardised_stream_has_the_same_losses_in_any_units(entry):
    tasks = related_tasks(count=6)
    for place, (x, _) in enumerate(tasks):
        x[:, 1] = place % 3  # a feature of the task, which the first task shows no spread of
    plain, other = (
        learned(entry, stream_of(each, standardize=True, intercept=True))["loss"]
        for each in (tasks, in_other_units(tasks, 1e3, 5e5))
    )
    np.testing.assert_allclose(other, plain, rtol=1e-6)


@pytest.mark.parametrize("kind", METHODS.kinds)
def test_a_method_needs_no_standardising_for_the_size_of_the_rows_or_the_target(kind):
    tasks = related_tasks(count=6)
    plain, other = (
        learned({"methods": [kind]}, stream_of(each))["loss"]
        for each in (tasks, [(x * 1e3, y * 1e-2) for x, y in tasks])
    )
    np.testing.assert_allclose(other, 1e-4 * plain, rtol=1e-6)


def yielded(tasks, kind, **options):
    with TemporaryFile() as spool:
        return learned({"methods": [kind]}, Yielded(**options).gather("mine", tasks, spool))["loss"]


@pytest.mark.parametrize("intercept", [False, True])
@pytest.mark.parametrize("kind", METHODS.kinds)
def test_no_method_depends_on_the_units_or_origins_of_a_users_columns(kind, intercept):
    tasks = related_tasks(count=6)
    plain, other = (
        yielded(each, kind, intercept=intercept) for each in (tasks, in_other_units(tasks, 1e3))
    )
    np.testing.assert_allclose(other, 1e6 * plain, rtol=1e-6)


@pytest.mark.parametrize("kind", FOR_MANY_CLASSES)
def test_for_many_classes_tuning_finds_that_mixed_units_need_standardising(kind):
    tasks = in_other_units(tasks_of_classes(count=8, rows=30), 1)
    found, scaled, raw = (
        yielded(tasks, kind, likelihood="multinomial", standardize=how, intercept=True).mean()
        for how in (None, True, False)
    )
    assert found == pytest.approx(scaled, rel=0.05)  # Tuning costs a little.
    assert found < 0.8 * raw


@pytest.mark.parametrize("intercept", [False, True])
@pytest.mark.parametrize(
    "entry",
    [{"methods": ["learned_prior"]}, {"representations": "learned_prior", "learner": "ridge"}],
    ids=str,
)
def test_the_learned_prior_needs_no_standardising_at_all(entry, intercept):
    tasks = related_tasks(count=8)
    plain, other = (
        learned(entry, stream_of(each, intercept=intercept))["loss"]
        for each in (tasks, in_other_units(tasks, 1e3, 5e5))
    )
    # Nothing tells the level of the target before the first row of all.
    np.testing.assert_allclose(other[1:], 1e6 * plain[1:], rtol=1e-6)


def test_nor_does_it_for_two_classes():
    tasks = [(x, 1.0 * (y > 0)) for x, y in related_tasks(count=8)]
    plain, other = (
        learned({"methods": ["learned_prior"]}, stream_of(each, likelihood="bernoulli"))["loss"]
        for each in (tasks, in_other_units(tasks, 1))
    )
    np.testing.assert_allclose(other, plain, rtol=1e-6)


@pytest.mark.parametrize("kind", FOR_MANY_CLASSES)
def test_neither_units_nor_the_numbering_of_many_classes_matter(kind):
    tasks = tasks_of_classes(count=4)
    renumbered = [(x * SCALES + SHIFTS, (y + 1) % 3) for x, y in tasks]
    plain, other = (
        learned({"methods": [kind]}, stream_of_classes(each, standardize=True, intercept=True))
        for each in (tasks, renumbered)
    )
    np.testing.assert_allclose(other["loss"], plain["loss"], rtol=1e-6)
