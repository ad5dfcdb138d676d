"""Rows at different times are different observations, however alike they are."""

import numpy as np

from lifelong.tasks.copies import find_copies


def test_copies_are_found_in_series_that_only_their_times_tell_apart():
    tasks, times = np.divmod(np.arange(300), 30)
    y = np.random.default_rng(0).poisson(2, 300) * 1.0
    assert find_copies(np.ones((300, 1)), y, tasks, times * 1.0) is None
    rows = np.sort(np.append(np.arange(300), np.arange(0, 300, 3)))
    copies = find_copies(np.ones((400, 1)), y[rows], tasks[rows], times[rows] * 1.0)
    assert copies is not None
    np.testing.assert_array_equal(copies[:, None] == copies, rows[:, None] == rows)
