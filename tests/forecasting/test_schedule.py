"""How a schedule counts horizons and delays."""

import numpy as np
import pytest

from lifelong.forecasting.schedule import Schedule


@pytest.mark.parametrize(
    ("times", "cutoffs", "horizons"),
    [
        ([31, 59, 90, 120], [0, 0, 59, 59], [1, 2, 1, 2]),  # months, in days
        ([4, 7, 7, 8], [3, 3, 4, 4], [1, 2, 1, 2]),  # working days around a weekend
        ([3, 3, 3, 4, 4], [0, 1, 2, 2, 3], [3, 2, 1, 2, 1]),  # windows that are cut short
        ([10, 20, 20, 30], [5, 5, 15, 15], [1, 2, 1, 2]),  # cutoffs between the times
        ([7, 8, 9], [1, 2, 3], [6, 6, 6]),  # no cutoff is a time yet
        ([365, 396, 424], [0, 31, 59], [12, 12, 12]),  # a year ahead
        ([2, 3, 9, 20], [1, 2, 3, 9], [1, 1, 1, 1]),  # uneven times
    ],
)
def test_a_horizon_counts_the_steps_after_the_cutoff(times, cutoffs, horizons):
    schedule = Schedule.of(np.zeros(len(times), int), np.array(times), np.array(cutoffs))
    assert schedule.horizons.tolist() == horizons


def test_a_quarterly_series_among_monthly_ones_counts_quarters():
    series, times = np.repeat([0, 1], [12, 4]), np.append(np.arange(1, 13), [3, 6, 9, 12])
    assert set(Schedule.of(series, times, times - np.where(series, 3, 1)).horizons) == {1}


@pytest.mark.parametrize("cutoffs", [None, np.array([0, 2, 4, 1, 3, 5])])
def test_a_delay_counts_the_times_of_the_row_s_own_series(cutoffs):
    schedule = Schedule.of(np.repeat([0, 1], 3), np.array([2, 4, 6, 3, 5, 7]), cutoffs, delay=1)
    place = {event: k for k, event in enumerate(zip(schedule.rows, schedule.arrives, strict=True))}
    known = [[r for r in range(6) if place[r, True] < place[row, False]] for row in range(6)]
    assert known == [[], [], [0], [], [0], [0, 3]]
