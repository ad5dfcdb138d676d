import numpy as np
import pytest
from scipy import stats

from lifelong.report.intervals import Estimate, estimate, growth_exponent
from lifelong.report.ranking import Ranking


def test_intervals_are_students():
    values = np.random.default_rng(0).random(7)
    test = stats.ttest_1samp(values, 0)
    assert estimate(values)[1:] == pytest.approx(tuple(test.confidence_interval()))
    assert estimate(values, comparisons=5)[1:] == pytest.approx(
        tuple(test.confidence_interval(0.99))
    )


def test_growth_exponents_are_fitted_only_to_positive_values():
    sizes = np.array([10, 100, 1000])
    values = sizes[:, None] ** np.array([0.4, 0.5, 0.6])
    assert growth_exponent(sizes, values) == pytest.approx(estimate([0.4, 0.5, 0.6]))
    assert growth_exponent(sizes, values - 3) is None


@pytest.mark.parametrize(
    ("mean", "margin", "shown"),
    [
        (0.95912, 0.00123, "0.9591 ± 0.0012"),
        (14.04, 3.96, "14.0 ± 4.0"),
        (5.04, 0.0996, "5.04 ± 0.10"),
        (-0.0001, 0.5, "0.00 ± 0.50"),
        (1.234e-12, 2.5e-13, "1.23e-12 ± 2.5e-13"),
        (11.71234, 1e-15, "11.71"),
        (11.71234, np.nan, "11.71"),
    ],
)
def test_digits_suit_the_interval(mean, margin, shown):
    assert str(Estimate(mean, mean - margin, mean + margin)) == shown


def test_differences_are_paired():
    common = np.array([0, 10, 20, 30])
    ranking = Ranking("abc", common + np.array([[1, 1.1, 1, 1.1], [0, 0, 0, 0], [3, -2, 3, -2]]))
    assert (ranking.order, ranking.level) == (["b", "c", "a"], ["b", "c"])
    assert ranking.behind("b") is None and ranking.behind("a").mean == pytest.approx(1.05)


def test_ties_allow_for_the_number_of_entries():
    behind = np.array([0.2, 0.6, 1.0, 1.4, 1.8])
    assert 0.05 / 9 < stats.ttest_1samp(behind, 0).pvalue < 0.05
    assert Ranking("ab", [0 * behind, behind]).level == ["a"]
    assert Ranking("abcdefghij", [0 * behind, behind, *[behind + 9] * 8]).level == ["a", "b"]


def test_a_steady_difference_is_a_tie_only_if_it_is_negligible():
    assert Ranking("abc", [[2, 2], [2.001, 2.001], [2.003, 2.003]]).level == ["a", "b"]


def test_rounding_error_and_a_single_seed_decide_no_tie():
    assert Ranking("ab", [[0.3, 0.3], [0.1 + 0.2, 0.1 + 0.2]]).level == ["a", "b"]
    assert Ranking("abc", [[1], [2], [1]]).level == ["a", "c"]


STEADY = np.array([0, 0.01, -0.01])


@pytest.mark.parametrize(
    ("costs", "leaders", "words"),
    [
        ([1 + STEADY, 2 - STEADY, 3 + STEADY], "a", "a has it, by more than chance."),
        ([1 + STEADY, 1.001 - STEADY, 3 + STEADY], "ab", "but the lead over b may be chance."),
        ([1 + STEADY, 1.0001 + STEADY, 3 + STEADY], "ab", "but the lead over b is negligible."),
        ([1 + STEADY] * 3, "", "a, b and c tie for it."),
        ([1 + STEADY, 2 + STEADY, [1, 1, 30]], "", "a has it, but the lead over c may be chance."),
        ([[1], [2], [3]], "", "a has it, but the lead over b and c may be chance."),
    ],
)
def test_bold_and_words_claim_only_a_lead_that_is_more_than_chance(costs, leaders, words):
    ranking = Ranking("abc", costs)
    assert "".join(n for n in "abc" if ranking.marked(n, 1.0) != 1.0) == leaders
    assert ranking.in_words(str, "it").endswith(words)


@pytest.mark.parametrize(("entries", "seeds"), [(2, 3), (5, 3), (5, 20)])
def test_among_equals_bold_appears_in_about_one_table_in_twenty_at_most(entries, seeds):
    noise = np.random.default_rng(0).normal(size=(1000, entries, seeds))
    assert sum(bool(Ranking("abcde"[:entries], costs).leaders) for costs in noise) < 70
