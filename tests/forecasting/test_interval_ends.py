"""Intervals around a forecast that is given."""

import numpy as np
import pytest
from scipy import stats

from lifelong.forecasting.guarding import guard_table
from lifelong.forecasting.intervals import interval_ends
from lifelong.forecasting.schedule import Schedule

SERIES, TIMES = np.divmod(np.arange(20_000), 100)
NOISE = np.random.default_rng(0).standard_normal(len(TIMES))


def ends(observed, forecast=0.0, series=SERIES, times=TIMES, coverage=0.9, spread=0.0, delay=0):
    """Two experts lie `spread` to either side of the forecast."""
    schedule = Schedule.of(series, times * 1.0, delay=delay)
    forecast = np.full(len(observed), forecast)
    experts = np.column_stack([forecast - spread, forecast + spread])
    return interval_ends(forecast, guard_table(experts, observed, schedule), schedule, coverage)


def covered(observed, low, high):
    return (low <= observed) & (observed <= high)


@pytest.mark.parametrize("coverage", [0.8, 0.9])
@pytest.mark.parametrize(
    "errors",
    [NOISE, NOISE * 1.04**TIMES, NOISE * np.where(TIMES < 50, 10, 1), NOISE**3, NOISE + TIMES / 30],
    ids=["steady", "growing", "falling at once", "heavy tails", "drifting bias"],
)
def test_intervals_keep_their_coverage(errors, coverage):
    low, high = ends(errors, coverage=coverage)
    assert covered(errors, low, high)[TIMES >= 10].mean() == pytest.approx(coverage, abs=0.03)
    assert np.isnan(low[TIMES == 0]).all() and not np.isnan(low[TIMES > 1]).any()


@pytest.mark.parametrize("delay", [0, 20])
def test_one_series_nears_the_interval_of_its_true_quantiles(delay):
    observed = stats.gamma(4).rvs(5000, random_state=0) - 4
    low, high = ends(observed, series=np.zeros(5000, int), times=np.arange(5000), delay=delay)
    assert covered(observed, low, high)[100:].mean() == pytest.approx(0.9, abs=0.02)
    true_ends = stats.gamma(4).ppf([0.05, 0.95]) - 4
    assert np.median([low[1000:], high[1000:]], axis=1) == pytest.approx(true_ends, rel=0.15)


def test_an_interval_follows_the_level_of_its_series_at_once():
    level = np.where(TIMES < 80, 100.0, 10_000.0)
    counts = np.random.default_rng(0).poisson(level) * 1.0
    assert covered(counts, *ends(counts, level))[TIMES == 80].mean() > 0.8


def test_a_new_series_borrows_its_first_interval_from_the_others():
    kept, units = (SERIES < 100) | (TIMES >= 50), 2.0 ** (SERIES % 10)
    observed, units, times = ((50 + NOISE) * units)[kept], units[kept], TIMES[kept]
    low, high = ends(observed, 50 * units, SERIES[kept], times, spread=3 * units)
    first = (SERIES[kept] >= 100) & (times == 50)
    assert covered(observed, low, high)[first].mean() > 0.85
    assert ((high - low) / units)[first].max() < 7


@pytest.mark.parametrize("level", [0.0, 0.3])
def test_a_constant_series_is_covered_and_changes_no_other(level):
    observed, others = np.where(SERIES < 150, level, 50 + NOISE), SERIES >= 150
    low, high = ends(observed, np.where(others, 50, level / 3 + 2 * level / 3))
    assert covered(observed, low, high)[~others & (TIMES > 0)].all()
    alone = ends(observed[others], 50.0, SERIES[others] - 150, TIMES[others])
    np.testing.assert_allclose([low[others], high[others]], alone)


def test_the_first_interval_is_student_s_and_skips_a_row_with_no_observation():
    low, high = ends(np.array([-2, np.nan, 5]), series=np.zeros(3, int), times=np.arange(3))
    expected = 2 * np.sqrt(np.pi / 2) * stats.t(3).ppf(0.95)
    assert [*-low[1:], *high[1:]] == pytest.approx([expected] * 4)
