"""The sentences about combined forecasts and about partial feedback say what the numbers do."""

import json

import numpy as np
import pytest

from lifelong import netcdf
from lifelong.report.feedback.section import comparisons, feedback_section
from lifelong.report.forecasts.section import forecast_section
from lifelong.report.result import Result


def stored(path, variables, settings, **attributes):
    netcdf.write(path, variables, {"settings": json.dumps(settings), **attributes})
    return Result(path)


def combined(folder, forecast, experts, loss="absolute", informed=1):
    """The observation is 10 on every row but the last, which has none."""
    rows = len(forecast)
    variables = {
        "representation": ("representation", list(experts)),
        "time": ("task", np.arange(rows)),
        "rows_informed": ("algorithm seed", [[informed], [informed]]),
        "time_label": ("task", [f"w{row + 1}" for row in range(rows)]),
        "observed": ("task", [10] * (rows - 1) + [np.nan]),
        "expert_forecast": ("task representation", 10 + np.column_stack(list(experts.values()))),
        "convex_weight": ("representation", np.full(len(experts), 1 / len(experts))),
        "forecast": ("algorithm seed task", [[np.full(rows, 60.0)], [10 + forecast]]),
    }
    settings = {"loss": {"name": loss}, "gradient": True, "delay": 0}
    settings["algorithms"] = [["poor", {}], ["good", {}]]
    result = stored(folder / "load.nc", variables, settings, target="sold", time_column="week")
    return forecast_section(result)


NOISE = np.random.default_rng(0).uniform(-1, 1, 101)
EXPERTS = {"near": np.full(101, 4.0), "far": np.full(101, 8.0)}


@pytest.mark.parametrize(
    ("forecast", "compared", "verdict"),
    [
        (3 + NOISE / 1e4, "25.0% below", "The gain on near is more than chance"),
        (5 + NOISE / 1e4, "25.0% above", "near alone is better"),
        (4 + NOISE - NOISE[:100].mean(), "level with", "The difference from near could be chance"),
        (20 + NOISE / 1e4, "5 times", "near alone is better"),
    ],
)
def test_the_best_algorithm_is_set_against_the_best_expert(tmp_path, forecast, compared, verdict):
    section = combined(tmp_path, forecast, EXPERTS)
    assert "over 100 rows, good's mean absolute loss" in section.answer[0]
    assert f"is {compared} that of the best single expert, near," in section.answer[0]
    assert section.answer[2].startswith("good's forecast for week w101 is")
    assert section.confidence[0].startswith(verdict)


def test_an_expert_that_hardly_took_part_is_not_called_the_best(tmp_path):
    """Each of the steady experts is worse than the plain mean, as on a real hub."""
    experts = {"high": np.full(101, 4.0), "low": np.full(101, -5.0)}
    experts["lucky"] = np.where(np.arange(101) < 5, 0, np.nan)
    experts["to come"] = np.where(np.arange(101) == 100, 0, np.nan)
    section = combined(tmp_path, np.full(101, 3.0), experts)
    assert "best single expert, high," in section.answer[0]
    assert [name.key for name, *_ in section.ranking.rows[-2:]] == ["lucky", "to come"]


def test_an_expert_with_gaps_is_compared_on_the_rows_that_it_forecast(tmp_path):
    hard = np.arange(101) < 40
    experts = {"steady": np.where(hard, 9, 3.0), "late": np.where(hard, np.nan, 1.0)}
    section = combined(tmp_path, np.where(hard, 9, 1.5), experts)
    assert "is 50.0% above that of the best single expert, late," in section.answer[0]
    assert "late is compared on the 60 of 100 rows that it forecast." in section.answer[1]
    name, _, loss, _, relative, rows = section.ranking.rows[0]
    assert (name.key, loss, relative, rows) == ("late", 1, 0.5, 60)


def test_the_median_is_a_baseline(tmp_path):
    section = combined(tmp_path, np.full(101, 3.0), EXPERTS | {"wild": np.full(101, 1e9)})
    assert "It is 62.5% below that of the experts' median." in section.answer[0]
    assert "best single expert, near," in section.answer[0]
    assert section.confidence[2].startswith("The gain on the median is more than chance")


def test_with_one_cutoff_the_answer_is_that_nothing_could_be_learned(tmp_path):
    section = combined(tmp_path, np.full(101, 6.0), EXPERTS, informed=0)
    assert section.answer[0].startswith("Nothing could be learned")
    assert "50.0% above that of the best single expert, near" in section.answer[1]
    assert not section.confidence and "n_windows" in section.advice[0]


def test_a_lead_over_another_algorithm_that_may_be_chance_is_not_a_win(tmp_path):
    section = combined(tmp_path, 49.9 + 30 * np.sin(np.arange(101) * np.pi / 25), EXPERTS)
    assert section.answer[1].endswith("but the lead over poor may be chance.")
    assert "**" not in section.ranking.markdown()


def test_the_percentage_loss_is_shown_in_percent(tmp_path):
    ranking = combined(tmp_path, np.full(101, 3.0), EXPERTS, "percentage").ranking
    assert (str(ranking.columns[2]), ranking.rows[0][2]) == ("Mean loss (%)", pytest.approx(30))


def test_a_short_table_gets_no_verdict(tmp_path):
    section = combined(tmp_path, np.full(9, 3.0), {"near": np.full(9, 4.0)})
    assert section.confidence == ["With 8 rows, it is too early to say whether that will last."]


def played(folder, name, outcomes, gap=0.1, **settings):
    """`outcomes` has each algorithm's share of losses seen, and its final regret."""
    shares, regrets = np.transpose(list(outcomes.values()))
    variables = {
        "seed": ("seed", [0]),
        "loss": ("seed task representation", [[[0.0, 60.0]]]),
        "share_seen": ("algorithm seed", shares[:, None]),
        "meta_regret": ("algorithm seed task", regrets[:, None, None]),
    }
    settings = {"losses": {"gap": gap}, "feedback": "full", "delay": 0, **settings}
    settings["algorithms"] = [[algorithm, {}] for algorithm in outcomes]
    return stored(folder / f"{name}.nc", variables, settings)


def test_only_scenarios_with_the_same_losses_are_compared(tmp_path):
    full = played(tmp_path, "full", {"ewa": (1, 4), "ftl": (1, 2)})
    other = played(tmp_path, "other", {"ftl": (1, 1)}, gap=0.5)
    costly = played(tmp_path, "costly", {"exp3": (0.5, 9)}, feedback="bandit")
    late = played(tmp_path, "late", {"ftl": (0.9, 3), "exp3": (0.45, 12)}, delay=1)
    assert feedback_section([full, other]) is None
    (group,) = comparisons([full, other, costly, late])
    assert {outcome.result.name for outcome in group} == {"full", "costly", "late"}
    assert feedback_section([full, other, costly, late]).answer == [
        "Seeing 50% of the losses, the least meta-regret is 9 (exp3 in costly). "
        "Seeing 100% of the losses, the least meta-regret is 2 (ftl in full). "
        "Choosing at random has 30."
    ]
