"""Combined forecasts average to the observations, and their intervals are possible and honest."""

import numpy as np
import pytest

from lifelong.forecasting.shared import Shared
from tests.forecasting.tables import Table, every_algorithm, every_way


def skewed(count, length):
    """Series of unlike levels, whose observations have a long upper tail."""
    table, rng = Table.made_up(count, length), np.random.default_rng(1)
    level = 10.0 ** (table.series % 3) * (1.5 + np.sin(table.times / 20))
    table.observed = level * rng.exponential(1, len(level))
    table.forecasts = level[:, None] * rng.uniform(
        [0.5, 0.8, 0.9], [1.1, 1.2, 1.5], (len(level), 3)
    )
    return table


@every_way
def test_rare_large_observations_count_in_full(kind):
    """One row in ten sells 20. An expert that always says 0 is right more often than any."""
    table = Table.made_up(length=250)
    table.observed = 20.0 * (table.times % 10 == 7)
    table.forecasts = np.tile([0.0, 2, 4], (250, 1))
    assert table.forecast(kind)[100:].mean() == pytest.approx(2, rel=0.25)


@every_algorithm
def test_intervals_cover_what_they_claim_and_stay_at_or_above_zero(kind):
    table = skewed(count=5, length=70)
    _, low, high = table.with_intervals(kind)[:, table.times > 0]
    observed = table.observed[table.times > 0]
    assert low.min() >= 0
    assert np.mean((low <= observed) & (observed <= high)) == pytest.approx(0.9, abs=0.03)


def test_intervals_miss_as_often_above_as_below():
    table = skewed(count=100, length=60)
    _, low, high = table.with_intervals(Shared)
    late = table.times >= 20
    assert (table.observed < low)[late].mean() == pytest.approx(0.05, abs=0.015)
    assert (table.observed > high)[late].mean() == pytest.approx(0.05, abs=0.015)
