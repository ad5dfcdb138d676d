"""Law 1: changing or appending later rows changes nothing that a scenario predicted earlier."""

from dataclasses import replace

import numpy as np
import pytest

from lifelong.config.methods import METHODS
from tests.within.streams import (
    BUILT_IN,
    FOR_MANY_CLASSES,
    learned,
    related_tasks,
    stream_of,
    stream_of_classes,
    tasks_of_classes,
)


def with_gaps(tasks):
    """The first feature is missing in the first rows, and now and then later."""
    for x, _ in tasks:
        x[2::5, 0] = np.nan
    tasks[0][0][:2, 0] = np.nan
    return replace(stream_of(tasks, standardize=True, intercept=True), incomplete=True)


@pytest.mark.parametrize("entry", BUILT_IN, ids=str)
def test_later_tasks_change_no_earlier_loss(entry):
    tasks = related_tasks(count=6)
    before = learned(entry, with_gaps(tasks[:5]))["loss"]
    tasks[4][0][-1, -1], tasks[4][1][-1] = 9999, -9999
    after = learned(entry, with_gaps(tasks))["loss"]
    np.testing.assert_array_equal(after[:4], before[:4])
    assert (after[4] != before[4]).all()


@pytest.mark.parametrize("entry", BUILT_IN, ids=str)
def test_later_rows_of_the_first_task_change_no_earlier_loss(entry):
    ((x, y),) = related_tasks(count=1)
    before = learned(entry, with_gaps([(x, y)]))["loss_by_row"]
    x[8:], y[8:] = 100 * x[8:] + 7, 100 * y[8:] + 7
    after = learned(entry, with_gaps([(x, y)]))["loss_by_row"]
    np.testing.assert_allclose(after[:8], before[:8], rtol=1e-9, atol=1e-12)
    assert not np.allclose(after[8:], before[8:])


@pytest.mark.parametrize("kind", METHODS.kinds)
def test_a_method_that_standardises_for_itself_uses_no_later_row(kind):
    tasks = related_tasks(count=2)
    before = learned({"methods": [kind]}, stream_of(tasks, has_raw_units=True))["loss_by_row"]
    for x, y in tasks[1:]:
        x[8:], y[8:] = 100 * x[8:] + 7, 100 * y[8:] + 7
    after = learned({"methods": [kind]}, stream_of(tasks, has_raw_units=True))["loss_by_row"]
    np.testing.assert_allclose(after[:8], before[:8], rtol=1e-9)
    assert not np.allclose(after[8:], before[8:])


@pytest.mark.parametrize("kind", FOR_MANY_CLASSES)
def test_later_rows_of_many_classes_change_no_earlier_loss_or_error(kind):
    def scores(tasks):
        return learned({"methods": [kind]}, stream_of_classes(tasks, standardize=True))

    tasks = tasks_of_classes(count=5)
    before = scores(tasks[:4])
    x, y = tasks[3]
    x[8:], y[8:] = 100 * x[8:] + 7, (y[8:] + 1) % 3
    altered, longer = scores(tasks[:4]), scores(tasks)
    np.testing.assert_array_equal(altered["loss_by_row"][:8], before["loss_by_row"][:8])
    for name in ("loss", "error_rate"):
        np.testing.assert_array_equal(longer[name][:3], before[name][:3])
    assert longer["loss"][3] != before["loss"][3]
