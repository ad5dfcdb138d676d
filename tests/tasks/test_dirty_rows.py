import numpy as np
import pytest

from lifelong.tasks.copies import find_copies
from lifelong.tasks.folds import Layout
from lifelong.tasks.splits import InterleavedSplit, RowSplit, TaskSplit, TimeSplit, inner_folds
from lifelong.tasks.stream import Tasks

TASKS = np.repeat(np.arange(10), 30)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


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
