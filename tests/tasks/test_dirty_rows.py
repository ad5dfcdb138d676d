import numpy as np
import pytest

from lifelong.datasets.wild import wild_rows
from lifelong.tasks.copies import find_copies
from lifelong.tasks.folds import Layout
from lifelong.tasks.splits import InterleavedSplit, RowSplit, TaskSplit, TimeSplit, inner_folds
from lifelong.tasks.stream import Tasks

TASKS = np.repeat(np.arange(10), 30)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize("typos", [[99999], [-999, -999], [99999, 999]])
def test_mistyped_targets_are_wild(rng, typos):
    y = 10.0 * TASKS + rng.standard_normal(300)
    y[[3, 100][: len(typos)]] = typos
    assert list(np.flatnonzero(wild_rows(y, TASKS))) == [3, 100][: len(typos)]


def test_a_long_tail_a_giant_task_and_rare_claims_are_not_wild(rng):
    assert not any(wild_rows(rng.lognormal(0, 1, 300), TASKS).any() for _ in range(100))
    assert not wild_rows(rng.normal(5, 1, 300) * np.where(TASKS, 1, 1e4), TASKS).any()
    assert not wild_rows(rng.lognormal(5, 1, 300) * (rng.random(300) < 0.02), TASKS).any()
    two_rows = np.append(rng.normal(5, 1, 300), [1e6, 1.2e6])
    assert not wild_rows(two_rows, np.append(TASKS, [10, 10])).any()


def test_an_exposure_explains_a_large_count_and_a_large_rate(rng):
    exposure = np.append([1e4, 1e-4], np.ones(298))
    y = np.maximum(rng.poisson(5 * exposure), 1.0)
    assert wild_rows(y, TASKS)[0] and not wild_rows(y, TASKS, exposure).any()


@pytest.mark.parametrize("few", ["", "features", "targets"])
def test_copies_are_found(rng, few):
    x = rng.integers(2, size=(300, 2)) * 1.0 if few == "features" else rng.random((300, 2))
    y = rng.integers(2, size=300) * 1.0 if few == "targets" else rng.random(300)
    assert find_copies(x, y, TASKS) is None
    rows = np.sort(np.append(np.arange(300), np.arange(0, 300, 3)))
    copies = find_copies(x[rows], y[rows], TASKS[rows])
    np.testing.assert_array_equal(copies[:, None] == copies, rows[:, None] == rows)


@pytest.mark.parametrize("levels", [2, 5, 20])
def test_rows_that_coincide_by_chance_are_not_copies(rng, levels):
    x = rng.integers(levels, size=300)
    for y in (rng.poisson(1 + x), rng.random(300) < 0.03, (x % 2) ^ (rng.random(300) < 0.1)):
        assert find_copies(x[:, None] * 1.0, y * 1.0, TASKS) is None


def test_one_coincidence_is_no_evidence(rng):
    x, y = rng.random((300, 1)), rng.integers(2, size=300) * 1.0
    x[1], y[1] = x[0], y[0]
    assert find_copies(x, y, TASKS) is None


@pytest.mark.parametrize("ordered", [False, True])
def test_every_kind_of_fold_keeps_copies_together(rng, ordered):
    copies = 10 * TASKS + rng.integers(10, size=300)
    tasks = Tasks(np.empty((300, 0)), np.zeros(300), np.bincount(TASKS))
    data = Layout(tasks=tasks, ordered=ordered, copies=copies)
    splits = [RowSplit(), TaskSplit(shots=3), TimeSplit() if ordered else InterleavedSplit()]
    for fold in inner_folds(data, False, rng) + [f for s in splits for f in s.folds(data)]:
        assert fold.test.any() and not {*copies[fold.train]} & {*copies[fold.test]}
