"""A row's target must not reach its own features by way of a copy of the row."""

from dataclasses import replace

import numpy as np

from lifelong.evaluation.data import TaskData
from lifelong.tasks.stream import Tasks


def test_the_mean_that_stands_for_a_label_leaves_out_the_row_and_its_copies():
    rng, copies = np.random.default_rng(0), np.repeat(np.arange(60), 3)
    codes = copies % 6
    y = 3.0 * codes + rng.standard_normal(60)[copies]
    tasks = Tasks(codes[:, None] * 1.0, y, np.array([90, 90]))
    data = TaskData(tasks=tasks, coded=[0], copies=copies)
    before = data.encoded()[1].tasks.features
    for row in range(0, 60, 7):
        same = copies == row
        altered = replace(data, tasks=replace(tasks, targets=y + same))
        after = altered.encoded()[1].tasks.features
        np.testing.assert_array_equal(after[same], before[same])
        assert (after != before).any()
