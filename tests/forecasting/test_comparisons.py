"""Scores of a panel, and how often a difference that is chance is called more than that."""

import numpy as np
import pytest
from scipy import stats

from lifelong.forecasting.combining import combine_table
from lifelong.forecasting.comparisons import Comparison
from lifelong.forecasting.schedule import Schedule
from lifelong.forecasting.shared import Shared
from lifelong.report.forecasts.words import AlgorithmRanking
from tests.forecasting.tables import SQUARE, Table

MOST_CALLED = 0.09
"""Three standard errors above 5%, in 300 trials."""


class Gathered(dict):
    """A result in which one algorithm made `forecast`, and the observations are all zero."""

    attributes = {"target": "y", "time_column": "t"}  # noqa: RUF012
    entries = ("mine",)
    label = str

    def __init__(self, forecast, *experts, **others):
        """Each argument is time x series."""
        times, series = np.indices(forecast.shape).reshape(2, -1)
        self.settings = {"loss": {"name": "square"}, "level": 80 if others else None}
        super().__init__(
            time=times,
            series=[str(k) for k in range(forecast.shape[1])],
            series_of_task=series,
            observed=np.zeros(len(times)),
            forecast=forecast.ravel(),
            representation=[f"expert {k}" for k in range(len(experts))],
            expert_forecast=np.column_stack([expert.ravel() for expert in experts]),
            convex_weight=np.ones(len(experts)),
            rows_informed=np.ones(1),
            **others,
        )

    def part(self, name, *_):
        return self[name]


def share_called_real(errors, trials=300):
    """`errors(rng)` are those of two forecasts."""
    rng, called = np.random.default_rng(0), 0
    for _ in range(trials):
        scores = Comparison(Gathered(*errors(rng)))
        _, low, high = scores.saved(scores.best_expert)
        called += low > 0 or high < 0
    return called / trials


@pytest.mark.parametrize(("times", "shock", "lasting"), [(40, 1, 1), (6, 1, 1), (48, 2, 3)])
def test_equal_forecasts_are_rarely_told_apart_when_a_shock_hits_all_series(times, shock, lasting):
    def errors(rng):
        shocks = rng.normal(0, shock, (2, times + lasting - 1, 1))
        common = sum(shocks[:, lag : lag + times] for lag in range(lasting))
        return common + rng.standard_normal((2, times, 30))

    assert share_called_real(errors) <= MOST_CALLED


def test_equal_forecasts_are_rarely_told_apart_when_each_suits_other_series():
    def errors(rng):
        return rng.lognormal(0, 1, (2, 1, 10)) * rng.standard_normal((2, 100, 10))

    assert share_called_real(errors) <= MOST_CALLED


def test_a_fifth_less_error_is_found():
    def errors(rng):
        return rng.standard_normal((2, 40, 30)) * [[[0.8]], [[1]]]

    assert share_called_real(errors, trials=50) > 0.9


class ThreeAlgorithms(Gathered):
    entries = ("first", "second", "third")

    def part(self, name, place=0, *_):
        return self[name] * (1 + place / 10) if name == "forecast" else self[name]


def test_an_interval_allows_for_each_algorithm_and_expert_that_might_have_been_picked():
    errors = np.random.default_rng(0).standard_normal((6, 200, 1))
    scores = Comparison(ThreeAlgorithms(*errors))
    gain = scores.gain(scores.best, scores.best_expert)
    law = stats.t(gain.degrees_of_freedom, gain.mean, gain.standard_error)
    _, low, high = scores.saved(scores.best_expert)
    assert (law.cdf(low), law.sf(high)) == pytest.approx((0.025 / 3, 0.025 / 5))

    gap = scores.gain(scores.best, scores.algorithms[1])
    lead = AlgorithmRanking(scores)._gaps_to(0).low[1]
    law = stats.t(gap.degrees_of_freedom, gap.mean, gap.standard_error)
    assert law.cdf(lead) == pytest.approx(0.025 / 2)


def test_a_running_score_ends_at_the_score_and_both_count_an_expert_s_own_rows():
    errors = np.random.default_rng(0).standard_normal((4, 30, 5)) * [1, 10, 100, 1, 1]
    errors[1, :10] = errors[1, :, 0] = np.nan
    scores = Comparison(Gathered(*errors))
    own, plain = errors[1, 10:, 1:], np.nanmean(errors[1:], axis=0)[10:, 1:]
    expected = stats.gmean(np.sqrt((own**2).sum(axis=0) / (plain**2).sum(axis=0)))
    assert scores.score[scores.experts[0]] == pytest.approx(expected)
    _, running = scores.running_scores(scores.every)
    assert [line[-1] for line in running] == pytest.approx(list(scores.score.values()))


def test_the_interval_score_is_the_width_and_ten_times_a_miss_at_80_percent():
    ends = {"lower": np.array([np.nan, -1, 1, -5]), "upper": np.array([np.nan, 2, 3, -2])}
    scores = Comparison(Gathered(np.ones((4, 1)), np.ones((4, 1)), **ends))
    assert scores.interval_score(scores.best, scores.series) == pytest.approx((3 + 12 + 23) / 3)
    assert scores.coverage(scores.best, scores.series) == pytest.approx(100 / 3)


@pytest.mark.parametrize(("window", "informed"), [(6, 0), (3, 6)])
def test_rows_are_informed_only_by_an_earlier_cutoff(window, informed):
    table = Table.made_up(count=2, length=6)
    schedule = Schedule.of(table.series, table.times + 1.0, table.times // window * window * 1.0)
    combined = combine_table(Shared, table.forecasts, table.observed, schedule, SQUARE)
    assert combined.rows_informed == informed
