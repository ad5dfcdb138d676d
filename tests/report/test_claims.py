import re
from functools import partial
from itertools import product

import numpy as np
import pytest

from lifelong.meta import EWALL, FTLDP
from lifelong.meta.draws import average_plays
from lifelong.meta.regret import centre, meta_regret
from lifelong.report.claims.network import network_claims
from lifelong.report.claims.section import network_section, thesis_section
from lifelong.report.claims.thesis import thesis_claims
from lifelong.report.claims.verdicts import Claim, Inequality, Quantity
from lifelong.report.sections import ITEM
from lifelong.report.sweeps.tables import verdict_table
from lifelong.report.sweeps.values import Sweep
from lifelong.report.tables import Table
from tests.manual import page
from tests.report import results

NOISE = np.array([-0.01, 0, 0.01])
SURVEY = {"dataset": {"kind": "computer_survey"}, "agents": 19}


def claim(*rooms):
    zero = Quantity("a", np.zeros_like(rooms[0]))
    return Claim("", "", [Inequality(zero, Quantity("b", room)) for room in rooms])


def judged(folder, finals=(1, 0.01, 0.3), settings=results.THESIS, **options):
    by_seed = zip(("ewa_ll", "ftl", "ftl_dp"), np.array(finals)[:, None] + NOISE / 10, strict=True)
    scenario = results.scenario(folder, dict(by_seed), settings, **options)
    section = thesis_section(scenario)
    tables = [part for part in section.parts if isinstance(part, Table) and "claims" in part.title]
    return [row for table in tables for row in table.rows], section


@pytest.mark.parametrize(
    ("rooms", "verdict"),
    [
        ((1, 2), "holds"),
        ((1, 0), "undecided"),
        ((1, -1), "does not hold"),
        ((0, -1), "does not hold"),
    ],
)
def test_a_claim_needs_all_its_inequalities(rooms, verdict):
    assert claim(*(room + NOISE for room in rooms)).verdict == verdict


def test_one_seed_decides_nothing():
    assert claim(np.array([5.0])).verdict == "undecided"


@pytest.mark.parametrize(
    ("family", "finals", "verdicts"),
    [
        ("drop_one", (1, 0.01, 0.45), ["holds", "holds", "does not hold"]),
        ("drop_one", (1, 0.3, 0.55), ["holds", "does not hold", "holds"]),
        ("alternating", (1, 9, 1.9), ["holds", "holds"]),
        ("alternating", (1, 1.9, 2.1), ["does not hold", "does not hold"]),
    ],
)
def test_much_better_is_half_and_almost_as_good_is_twice(tmp_path, family, finals, verdicts):
    rows, _ = judged(tmp_path, finals, results.THESIS | {"representations": [{"kind": family}]})
    assert [row[1].partition(",")[0] for row in rows] == verdicts


@pytest.mark.parametrize(("literal", "verdict"), [(False, "holds"), (True, "does not hold")])
def test_the_literal_reading_flips_the_verdict_on_dropout(literal, verdict):
    finals = np.empty((2, 3))
    for seed, (k, kind) in product(range(3), enumerate([EWALL, FTLDP])):
        losses = np.random.default_rng(seed).normal(0.026, 0.001, (1000, 5))
        losses[:, 0] -= 0.002  # the sizes of the easy case's losses and of its leader's lead
        make = partial(kind, 5, 1000, loss_bound=1 if literal else 0.05)
        played = average_plays(make, losses if literal else centre(losses), seed, draws=100)
        finals[k, seed] = meta_regret(played.weights, losses)[-1]
    algorithms = dict(results.entries(["ewa_ll", "ftl_dp"]))
    assert [c.verdict for c in thesis_claims(results.THESIS, algorithms, finals)] == [verdict]


def test_a_claim_shows_its_section_and_both_quantities(tmp_path):
    statement, _, compared = judged(tmp_path)[0][1]
    assert statement == "FTL-DP is much better than EWA-LL in the easy case (section 5.4)"
    assert compared.startswith(
        "FTL-DP's final meta-regret (0.3000 ± 0.0025) must be at most half of "
        "EWA-LL's final meta-regret (1.0000 ± 0.0025)."
    )


@pytest.mark.parametrize(
    "change",
    [
        {"dataset": {"kind": "table"}},
        *(
            {"dataset": results.THESIS["dataset"] | {key: 30}}
            for key in ("tasks", "samples", "noise")
        ),
        {"dataset": results.THESIS["dataset"] | {"classification": True}},
        {"learner": {"kind": "ridge"}},
        {"feedback": "bandit"},
        {"delay": 3},
        {"loss_bound": 1000},
    ],
)
def test_the_thesis_is_judged_only_on_settings_like_its_own(tmp_path, change):
    assert not judged(tmp_path, settings=results.THESIS | change)[0]


def test_an_extreme_dropout_is_not_credited_to_the_thesis(tmp_path):
    rows, section = judged(tmp_path, given={"ftl_dp": {"kind": "ftl_dp", "dropout": 0.9}})
    assert len(rows) == 1 and "FTL-DP" not in rows[0][0]
    assert any("ftl_dp has a dropout" in part for part in section.parts if isinstance(part, str))


def test_a_sweep_is_judged_at_each_point_that_is_like_the_thesis(tmp_path):
    axes = {"algorithms.ftl_dp.dropout": [0.5, 0.9], "datasets.sphere.tasks": [30, 1000]}
    values = np.array([[[1, 0.3]] * 2, [[1, 0.9]] * 2])[..., None] + NOISE
    table = verdict_table(Sweep(results.sweep(tmp_path, axes, values, ["ewa_ll", "ftl_dp"])))
    assert [row[2] for row in table.rows] == ["not judged", "holds", "not judged", "does not hold"]


def network_verdicts(folder, errors, given, settings=SURVEY, **options):
    finals = {name: error + NOISE[:, None] + np.zeros(4) for name, error in errors.items()}
    study = results.study(folder, finals, given=given, settings=settings, **options)
    return {claim.statement: claim.verdict for claim in network_claims(study) if claim.inequalities}


def test_the_network_paper_is_judged_on_the_methods_that_a_study_has(tmp_path):
    errors = {"stl": 2.2, "weak": 4.2, "ella": 2.1, "gomtl": 1.9, "hierarchical": 1.8}
    study = (tmp_path, errors, {"weak": {"kind": "stl"}})
    assert network_verdicts(*study, baselines=["stl", "weak"]) == {
        "ELLA beats single-task learning": "holds",
        "GO-MTL is the upper bound of all methods": "does not hold",
        "jumpstarts over stl are of the published size": "does not hold",
        "jumpstarts over weak are of the published size": "holds",
    }
    assert not network_verdicts(*study, SURVEY | {"agents": 2})
    assert not network_verdicts(*study, SURVEY | {"train_fraction": 0.9})
    assert not network_verdicts(*study, metric="mae")


@pytest.mark.parametrize(
    ("error", "verdict"), [(2.03, "holds"), (2.05, "does not hold"), (1.95, "does not hold")]
)
def test_the_same_solution_is_within_two_percent_either_way(tmp_path, error, verdict):
    given = {
        "ella": {"kind": "ella", "isolated": False},
        "few": {"kind": "colla", "graph": "line", "rounds": 1},
        "many": {"kind": "colla", "graph": "line", "rounds": 100},
    }
    verdicts = network_verdicts(tmp_path, {"ella": 2, "few": 3, "many": error}, given)
    assert verdicts["ELLA and CoLLA reach the same solution"] == verdict


@pytest.mark.parametrize("regret", [0, -1])
def test_equal_regrets_are_as_good_and_not_much_better(regret):
    same = Quantity("a", np.full(3, float(regret)))
    verdicts = [Inequality(same, same, factor).verdict for factor in (2, 1, 0.5)]
    assert verdicts == ["holds", "does not hold", "does not hold"]


@pytest.mark.parametrize(
    ("centred", "bound", "condition"),
    [(True, 0.05, "centred losses and a loss bound of 0.05"), (False, None, "raw losses and no")],
)
def test_the_verdicts_on_the_thesis_carry_their_condition(tmp_path, centred, bound, condition):
    settings = results.THESIS | {"centre_losses": centred, "loss_bound": bound}
    rows, section = judged(tmp_path, settings=settings)
    assert all(condition in text for text in (*section.answer, *(row[1] for row in rows)))
    assert bool(section.confidence) == centred


def test_the_verdicts_that_the_manual_finds_to_depend_on_the_reading_are_named(tmp_path):
    flipped = re.findall(r"\| ([\w ]+): (.*) \| .* \| holds \| \*\*does not", page("reproduction"))
    named = []
    for case in ("drop_one", "alternating"):
        _, section = judged(
            tmp_path, settings=results.THESIS | {"representations": [{"kind": case}]}
        )
        named += re.findall("The verdict that (.*?) in the", " ".join(section.confidence))
    assert named == [statement for _, statement in flipped] != []


def test_generated_data_judges_orders_and_says_what_it_cannot_judge(tmp_path):
    finals = {n: e + NOISE[:, None] + np.zeros(4) for n, e in {"stl": 2, "ella": 3}.items()}
    study = results.study(tmp_path, finals, settings={"dataset": {"kind": "planted"}, "agents": 6})
    section = network_section(study)
    condition, failing, unjudged = section.answer[0].split(ITEM)
    assert "not the paper's, with 6 agents" in condition
    assert "`examples/survey.yaml` judges every one" in section.confidence[0]
    assert failing == "Does not hold: ELLA beats single-task learning."
    assert (
        unjudged.startswith("Not judged")
        and "CoLLA beats" in unjudged
        and "published size" in unjudged
    )
    assert "needs the computer survey" in section.parts[0].rows[-1][2]
