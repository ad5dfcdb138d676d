from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from lifelong.evaluation.data import TaskData
from lifelong.evaluation.naive import History, naive_forecasts
from lifelong.tasks.splits import TimeSplit
from lifelong.tasks.stream import Tasks

CALENDAR = [365.25, 7, 1]


def days(periods, frequency):
    dates = pd.date_range("2015-01-01", periods=periods, freq=frequency)
    return ((dates - pd.Timestamp(0)) / pd.Timedelta(days=1)).to_numpy()


def series(times, values):
    """Each row of `values` is a task."""
    count, length = values.shape
    tasks = Tasks(np.zeros((values.size, 1)), values.ravel(), np.full(count, length))
    return TaskData(tasks=tasks, times=np.tile(times, count), ordered=True)


@pytest.mark.parametrize(
    ("times", "steps", "cycles"),
    [
        (days(96, "MS"), 12, CALENDAR),
        (days(96, "ME"), 12, CALENDAR),
        (days(96, "QS"), 4, CALENDAR),
        (days(96, "D"), 7, CALENDAR),
        (days(96, "B"), 5, CALENDAR),
        (days(96, "h"), 24, CALENDAR),
        (np.arange(96.0), 12, []),
    ],
)
def test_the_latest_season_before_the_origin_is_repeated(times, steps, cycles):
    values = 10 * np.sin(2 * np.pi * np.arange(96) / steps) + np.arange(96) / 100 + [[0], [50]]
    data = series(times, values)
    found = naive_forecasts(data, TimeSplit(0.5, origins=1).folds(data), cycles)
    last, seasonal = (found[name].reshape(2, 96)[:, 48:] for name in ("last_value", "last_season"))
    np.testing.assert_array_equal(last, values[:, [47] * 48])
    np.testing.assert_array_equal(seasonal, values[:, 48 - steps + np.arange(48) % steps])


def test_nothing_from_an_origin_on_changes_its_forecasts():
    data = series(days(60, "MS"), np.random.default_rng(0).random((3, 60)))
    for fold in TimeSplit().folds(data):
        targets = np.where(fold.train, data.tasks.targets, 99)
        altered = replace(data, tasks=replace(data.tasks, targets=targets))
        first, second = (naive_forecasts(each, [fold], CALENDAR) for each in (data, altered))
        np.testing.assert_equal(first, second)


@pytest.mark.parametrize(
    ("times", "cycles"),
    [(days(40, "YS"), CALENDAR), (days(40, "W"), CALENDAR), (np.arange(40.0), [])],
)
def test_years_part_of_a_year_and_a_random_walk_have_no_season(times, cycles):
    data = series(times, np.random.default_rng(0).standard_normal((20, 40)).cumsum(axis=1))
    assert list(naive_forecasts(data, TimeSplit().folds(data), cycles)) == ["last_value"]


def test_rows_of_one_time_are_averaged_and_a_new_task_gets_the_others_mean():
    history = History(np.array([0, 0, 0, 2]), np.array([1.0, 2, 2, 1]), np.array([9.0, 1, 3, 6]))
    assert history.last_value(np.arange(4)).tolist() == [2, 4, 6, 4]


def test_a_count_is_carried_forward_as_a_rate():
    data = series(np.arange(2.0), np.array([[6.0, 0]]))
    found = naive_forecasts(replace(data, exposure=np.array([2.0, 5])), TimeSplit().folds(data), [])
    assert found["last_value"][1] == 15
