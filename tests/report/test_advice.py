import csv
import io
import re

import numpy as np
import pytest
from scipy import stats

from lifelong.report.studies.advice import advice
from lifelong.report.studies.scores import StudyScores
from lifelong.report.studies.tables import final_table, scores_table, when_learned_table
from lifelong.report.tables import Bold
from tests.report import results

RNG = np.random.default_rng(0)
ALONE = RNG.uniform(5, 25, 40) + RNG.normal(0, 0.5, (5, 40))
WOBBLE = np.resize([-0.5, 0.5], 40)


def scores_of(folder, finals, **options):
    return StudyScores(results.study(folder, finals, **options))


def rows_of(scores):
    return {
        row["method"]: row for row in csv.DictReader(io.StringIO(scores_table(scores.study).csv()))
    }


def test_the_answer_is_in_the_tables_words_and_names_ties_on_final_scores(tmp_path):
    finals = {"stl": ALONE, "gomtl": 0.835 * ALONE + WOBBLE, "online": 0.83 * ALONE}
    scores = scores_of(tmp_path, finals, learned={"online": ALONE}, labels={"gomtl": "GO-MTL"})
    assert advice(scores).answer == [
        "Sharing between the 40 shops lowers the error in revenue by 17%.",
        "online has the least error, but the lead over GO-MTL (`gomtl`) may be chance.",
    ]
    assert ["**" in line for line in final_table(scores.study).markdown().splitlines()[2:5]] == [
        1,
        1,
        0,
    ]


def test_gains_are_paired_over_tasks_by_name_and_allow_for_each_comparison(tmp_path):
    finals = {"stl": ALONE.copy(), "ella": 0.9 * ALONE + WOBBLE, "pooled": 2 * ALONE}
    for values in finals.values():
        values[0, :7] = np.nan  # one seed could not score these tasks
    row = rows_of(scores_of(tmp_path, finals))["ella"]
    stl, ella = (np.nanmean(finals[name], axis=0) for name in ("stl", "ella"))
    expected = np.array(stats.ttest_rel(stl, ella).confidence_interval(1 - 0.05 / 2))
    found = [float(row["final_gain_low"]), float(row["final_gain_high"])]
    assert found == pytest.approx(100 * expected / stl.mean())


def test_the_sentence_and_the_table_give_one_interval_for_one_gain(tmp_path):
    finals = {"stl": ALONE, "ella": 0.9 * ALONE + WOBBLE, "loose": 3 * ALONE, "tight": 2 * ALONE}
    scores = scores_of(tmp_path, finals, given={n: {"kind": "stl"} for n in ("loose", "tight")})
    assert f"is {final_table(scores.study).rows[0][2]}% better" in advice(scores).confidence[0]


def test_an_exact_tie_is_called_a_tie(tmp_path):
    assert advice(scores_of(tmp_path, {"stl": ALONE, "ella": ALONE})).answer == [
        "Sharing between the 40 shops does not help with the error in revenue.",
        "stl and ella tie for the least error.",
    ]


def test_backward_transfer_is_what_later_tasks_take_off_the_error(tmp_path):
    finals, learned = (
        {"helped": ALONE, "forgets": ALONE + 3},
        {"helped": ALONE + 1, "forgets": ALONE},
    )
    rows = rows_of(scores_of(tmp_path, finals, learned=learned))
    assert [float(row["backward_transfer"]) for row in rows.values()] == pytest.approx([1, -3])


def test_the_released_columns_come_first(tmp_path):
    row = rows_of(scores_of(tmp_path, {"stl": ALONE}))["stl"]
    means = ("score", "jumpstart", "first_score", "final_score")
    released = [name + end for name in means for end in ("", "_low", "_high")]
    assert list(row)[:15] == ["method", "metric", *released, "numbers_sent"]


@pytest.mark.parametrize("listed", [True, False])
def test_sharing_is_judged_against_learning_alone_whatever_the_baseline(tmp_path, listed):
    finals = {"pooled": 30 * ALONE, "ella": 21 * ALONE}
    alone = {"alone": None if listed else ALONE, "labels": {"stl": "STL"}}
    scores = scores_of(tmp_path, finals | ({"stl": ALONE} if listed else {}), **alone)
    assert advice(scores).answer == [
        "Sharing between the 40 shops does not help with the error in revenue.",
        "STL has the least error, by more than chance.",
    ]


def test_learning_alone_is_not_compared_with_itself_as_a_baseline(tmp_path):
    scores = scores_of(tmp_path, {"copy": ALONE, "ella": ALONE + 1}, alone=ALONE)
    assert scores.compared_with("copy") == ["ella"] and len(scores.compared_with("ella")) == 2


def test_a_listed_stl_is_told_apart_from_the_tuned_one(tmp_path):
    answer = advice(scores_of(tmp_path, {"stl": ALONE - 0.01 + WOBBLE}, alone=ALONE)).answer
    assert (
        answer[1]
        == "stl has the least error, but the lead over STL with its ridge tuned may be chance."
    )


def test_a_gain_within_the_spread_of_the_tasks_is_not_called_a_gain(tmp_path):
    answer = advice(scores_of(tmp_path, {"stl": ALONE, "ella": ALONE - 0.05 + WOBBLE})).answer
    assert "does not clearly help" in answer[0]
    assert answer[1] == "ella has the least error, but the lead over stl may be chance."


def test_the_best_of_many_methods_must_gain_more_to_be_believed(tmp_path):
    finals = {"stl": ALONE, "ella": ALONE - 0.19 + WOBBLE}
    assert 0.05 / 5 < stats.ttest_1samp(0.19 - WOBBLE, 0).pvalue < 0.05
    assert "lowers" in advice(scores_of(tmp_path, finals)).answer[0]
    finals |= dict.fromkeys("abcd", ALONE + 1)
    assert "does not clearly help" in advice(scores_of(tmp_path, finals)).answer[0]


def test_an_estimator_fitted_to_each_task_separately_does_not_share(tmp_path):
    finals = {"stl": ALONE, "pooled": 0.9 * ALONE, "forest": 0.8 * ALONE}
    given = {"forest": {"kind": "sklearn", "sharing": "separate"}}
    answer = advice(scores_of(tmp_path, finals, given=given)).answer
    assert "does not help" in answer[0] and answer[1].startswith("forest has the least")


def test_the_best_method_is_the_best_over_all_rows_and_is_the_one_that_is_saved(tmp_path):
    finals, saves = {"stl": ALONE, "ella": 1.2 * ALONE}, {"model": "best"}
    scores = scores_of(tmp_path, finals, overall=[20, 19], settings=saves)
    assert advice(scores).answer == [
        "Sharing between the 40 shops does not help with the error in revenue in the mean over "
        "tasks, but over all held-out rows it lowers the RMSE by 5%.",
        "ella predicts best: it has the least RMSE over all held-out rows.",
    ]
    first = next(csv.DictReader(io.StringIO(final_table(scores.study).csv())))
    assert (scores.saved, first["method"], float(first["overall_score"])) == ("ella", "ella", 19)


def test_a_file_with_no_overall_score_is_ranked_as_its_model_was_chosen(tmp_path):
    """The second task is scored once, so the means over tasks and over seeds disagree."""
    scores = scores_of(tmp_path, {"a": [[1, 3], [1, np.nan]], "b": [[2, 1], [2, np.nan]]})
    assert scores.final["b"].mean() < scores.final["a"].mean()
    assert scores.ranking(["a", "b"]).best == "a"


def test_the_when_learned_table_marks_the_best_by_that_score(tmp_path):
    finals = {"batch": 0.9 * ALONE, "online": 0.8 * ALONE}
    table = when_learned_table(scores_of(tmp_path, finals, learned={"online": ALONE}).study)
    assert [isinstance(row[1], Bold) for row in table.rows] == [True, False]


def test_a_method_with_many_times_the_error_is_never_level(tmp_path):
    stl = ALONE[:, :4]
    scores = scores_of(tmp_path, {"stl": stl, "pooled": stl * [2, 2, 2, 200]})
    row, said = rows_of(scores)["pooled"], " ".join(advice(scores).confidence)
    assert float(row["behind_best_low"]) < 0 and row["level_with_best"] == "0"
    assert "times the error of learning each one alone" in said


def test_more_is_better_for_auc(tmp_path):
    finals = {"stl": ALONE / 40, "ella": 1.1 * ALONE / 40}
    answer = advice(scores_of(tmp_path, finals, metric="auc")).answer
    assert (
        answer[0].endswith("raises the AUC for revenue by 10%.")
        and "ella has the highest" in answer[1]
    )


def test_the_user_chooses_the_reference(tmp_path):
    finals = {"stl": ALONE, "pooled": 0.8 * ALONE, "ella": 0.6 * ALONE}
    scores = scores_of(tmp_path, finals, reference="pooled")
    assert float(rows_of(scores)["ella"]["final_gain"]) == pytest.approx(25)
    assert "by 40%" in advice(scores).answer[0]
    assert re.match(
        r"ella is 25\.0 ± \S+% better than the reference", advice(scores).confidence[-1]
    )


@pytest.mark.parametrize(
    "sign", [{"same_split": 1}, {"settings": {"dataset": results.SHOPS | {"shuffle": False}}}]
)
def test_seeds_that_share_a_split_give_no_interval(tmp_path, sign):
    scores = scores_of(tmp_path, {"stl": ALONE, "ella": 0.9 * ALONE}, **sign)
    row = rows_of(scores)["ella"]
    assert row["score_low"] == row["jumpstart_high"] == row["final_score_low"] == ""
    assert 0 < float(row["final_gain_low"]) < 10 < float(row["final_gain_high"])
    assert "same split" in final_table(scores.study).markdown()


@pytest.mark.parametrize(
    ("seeds", "tasks", "few"), [(2, 40, "2 seeds"), (5, 3, "3 shops"), (5, 40, "")]
)
def test_too_few_seeds_or_tasks_are_mentioned(tmp_path, seeds, tasks, few):
    part = ALONE[:seeds, :tasks]
    found = advice(scores_of(tmp_path, {"stl": part, "ella": 0.9 * part}))
    assert [few in line for line in found.confidence[1:] + found.advice] == [True] * bool(few)


@pytest.mark.parametrize(("pooled", "is_said"), [(0.79, True), (0.805, True), (0.9, False)])
def test_the_answer_says_when_knowing_the_task_adds_nothing(tmp_path, pooled, is_said):
    finals = {"stl": ALONE, "blend": 0.8 * ALONE + WOBBLE, "forest": pooled * ALONE}
    given = {"forest": {"kind": "sklearn", "sharing": "pooled"}}
    answer = advice(scores_of(tmp_path, finals, given=given)).answer
    assert ("Knowing the task adds nothing for these methods: forest" in answer[-1]) == is_said
