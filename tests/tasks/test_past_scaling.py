"""A scenario scales and fills from the earlier tasks."""

import numpy as np
import pytest
from sklearn.preprocessing import StandardScaler

from lifelong.tasks.scaling import PastScaling
from tests.within.streams import related_tasks, stream_of


def scaled(tasks, cut=1, **options):
    """Each task's rows, with the target last. The stream comes in two blocks."""
    stream = stream_of(tasks, **{"standardize": True, "intercept": True} | options)
    scaling = PastScaling(stream)
    blocks = [scaling.apply(stream.read(*span)) for span in ((0, cut), (cut, len(tasks)))]
    return [np.column_stack(task) for block in blocks for task in block]


def test_a_task_is_standardised_by_the_earlier_tasks_and_the_first_by_its_rows_so_far():
    tasks = [(x + np.array([1e6, 0, -5]), y) for x, y in related_tasks(count=4)]
    rows, found = [np.column_stack(task) for task in tasks], scaled(tasks, cut=2)
    for t in (1, 2, 3):
        expected = StandardScaler().fit(np.vstack(rows[:t])).transform(rows[t])
        np.testing.assert_allclose(found[t], expected, atol=1e-7)
    expected = [StandardScaler().fit_transform(rows[0][: i + 1])[-1] for i in range(12)]
    np.testing.assert_allclose(found[0], expected, atol=1e-7)
    np.testing.assert_array_equal(scaled(tasks, cut=3), found)


def test_without_an_intercept_nothing_is_centred():
    (x, y), later = related_tasks(count=2)
    found = scaled([(x + 3, y), (later[0] + 3, later[1])], intercept=False)[1][:, :-1]
    np.testing.assert_allclose(found, (later[0] + 3) / np.sqrt(np.mean((x + 3) ** 2, axis=0)))


@pytest.mark.parametrize("standardize", [True, False])
def test_a_gap_gets_the_mean_of_the_earlier_tasks_or_else_of_the_earlier_rows(standardize):
    columns = [np.nan, 1, 2, np.nan, 3, 6], [4, np.nan, 1000]
    tasks = [(np.array(column)[:, None], np.ones(len(column))) for column in columns]
    first, second = scaled(tasks, standardize=standardize, incomplete=True)
    assert [first[0, 0], first[3, 0], second[1, 0]] == ([0, 0, 0] if standardize else [0, 1.5, 3])


def test_a_task_far_from_the_earlier_ones_does_not_swamp_the_mean_loss():
    (x, y), (later_x, later_y) = related_tasks(count=2)
    assert np.mean(scaled([(x, y), (later_x, later_y + 1e4)])[1][:, -1] ** 2) < 4


def test_a_target_with_a_stated_unit_is_only_centred_by_the_earlier_tasks():
    (_, first), (_, second) = tasks = related_tasks(count=2)
    np.testing.assert_allclose(scaled(tasks, target_unit=4)[1][:, -1], (second - first.mean()) / 4)
