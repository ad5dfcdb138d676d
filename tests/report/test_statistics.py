import numpy as np
import pytest
from scipy import stats

from lifelong.report.claims import Claim, network_claims, thesis_claims
from lifelong.report.intervals import Estimate, estimate, growth_exponent
from lifelong.report.tables import Table

NOISE = np.array([-0.01, 0, 0.01])


def test_intervals_are_students():
    values = np.random.default_rng(0).random(7)
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert estimate(values)[1:] == pytest.approx(tuple(expected))


def test_growth_exponents_are_fitted_only_to_positive_values():
    sizes = np.array([10, 100, 1000])
    values = sizes[:, None] ** np.array([0.4, 0.5, 0.6])
    assert growth_exponent(sizes, values) == pytest.approx(estimate([0.4, 0.5, 0.6]))
    assert growth_exponent(sizes, values - 3) is None


@pytest.mark.parametrize(
    ("margins", "verdict"),
    [
        ([1, 2], "holds"),
        ([1, 0], "undecided"),
        ([1, -1], "does not hold"),
        ([0, -1], "does not hold"),
    ],
)
def test_a_claim_needs_all_its_margins(margins, verdict):
    assert Claim("", {str(m): m + NOISE for m in margins}).verdict == verdict


def test_one_seed_decides_nothing():
    assert Claim("", {"a": np.array([5.0])}).verdict == "undecided"


def test_the_thesis_is_judged_on_its_own_scenarios_only():
    algorithms = {kind: {"kind": kind} for kind in ("ewa_ll", "ftl", "ftl_dp")}
    regrets = np.array([[1], [9], [3]]) + NOISE
    worst = {"dataset": {"kind": "linear"}, "representations": [{"kind": "alternating"}]}
    verdicts = [claim.verdict for claim in thesis_claims(worst, algorithms, regrets)]
    assert verdicts == ["holds", "does not hold"]
    assert not list(thesis_claims(worst | {"dataset": {"kind": "table"}}, algorithms, regrets))


def test_the_network_paper_is_judged_on_the_methods_that_a_study_has():
    class Study(dict):
        settings = {"dataset": {"kind": "computer_survey"}, "agents": 19}  # noqa: RUF012
        entries = {kind: {"kind": kind} for kind in ("ella", "gomtl", "hierarchical")}  # noqa: RUF012

    score, baseline = np.array([[2.1], [1.9], [1.8]]) + NOISE, np.array([[2.2], [4.2]]) + NOISE
    jumpstarts = 100 * (1 - score / baseline[:, None])
    study = Study(
        score=score, baseline=["stl", "weak"], baseline_score=baseline, jumpstart_vs=jumpstarts
    )
    assert {claim.statement: claim.verdict for claim in network_claims(study)} == {
        "ELLA beats single-task learning": "holds",
        "GO-MTL is the upper bound of all methods": "does not hold",
        "Jumpstarts over stl are of the published size": "does not hold",
        "Jumpstarts over weak are of the published size": "holds",
    }


def test_text_stays_text_in_every_format():
    table = Table(["a_b", "n"], [["=1|&", Estimate(-1.0, -2.0, 0.5)], ["_x_", None]], ("n",))
    assert table.csv() == "a_b,n,n_low,n_high\n'=1|&,-1.0,-2.0,0.5\n_x_,,,\n"
    assert table.markdown().splitlines()[2:] == [r"| =1\|& | -1 [-2, 0.5] |", r"| \_x\_ |  |"]
    assert r"a\_b & n \\" in table.latex() and r"\&" in table.latex()
