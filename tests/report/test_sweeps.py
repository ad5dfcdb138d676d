"""What the report says of a sweep is true of its numbers."""

import numpy as np
import pytest

from lifelong.report import style
from lifelong.report.options import FigureOptions
from lifelong.report.provenance import entries_table
from lifelong.report.sweeps.figures import sweep_figure
from lifelong.report.sweeps.section import sweep_section
from lifelong.report.sweeps.tables import sweep_table, values_table, verdict_table
from lifelong.report.sweeps.values import Sweep
from tests.report import results

SEEDS = np.array([-0.01, 0, 0.01])
TASKS = "datasets.d.tasks"


def answer(folder, means, settings=(10, 20, 30), noise=SEEDS, names=("a",), **attributes):
    values = np.reshape(means, (len(settings), len(names), 1)) + noise
    result = results.sweep(folder, {TASKS: list(settings)}, values, list(names), **attributes)
    return sweep_section(result).answer


@pytest.mark.parametrize(
    ("means", "settings", "words"),
    [
        ([1, 2, 4], [10, 20, 30], "rises from 1 to 4"),
        ([4, 1, 2], [30, 10, 20], "rises from 1 to 4"),
        ([3, 3, -1], [10, 20, 30], "falls from 3 to -1"),
        ([2, 1, 2], [10, 20, 30], "ranges from 1 at 20 up to 2 at 10 and 30"),
        ([2, 2, 2], [10, 20, 30], "stays at 2"),
        ([2, 2.0003, 2], [10, 20, 30], "stays near 2"),
    ],
)
def test_the_answer_says_how_the_result_moves(tmp_path, means, settings, words):
    assert answer(tmp_path, means, settings)[0] == (
        f"As the number of tasks goes from 10 to 30, the final meta-regret of a {words}."
    )


def test_choices_have_no_direction(tmp_path):
    assert "ranges from 1 at x up to 3 at z." in answer(tmp_path, [1, 2, 3], "xyz")[0]


def test_a_movement_within_the_noise_is_not_a_finding(tmp_path):
    noise = np.array([[[5, 0, -5]], [[0, 0, 0]], [[-5, 0, 5]]])
    movement, best = answer(tmp_path, [1, 2, 3], noise=noise)
    assert movement.endswith("rises from 1 to 3, which may be chance.")
    assert best.endswith("the lead over 20 and 30 may be chance.")


def test_each_winner_and_each_tie_has_its_points(tmp_path):
    said = answer(tmp_path, [[1, 2], [1, 3], [4, 3], [5, 5]], [1, 2, 3, 4], names="ab")
    assert [sentence.removeprefix("With the number of tasks at ") for sentence in said[1:]] == [
        "1 and 2, a has the least final meta-regret, by more than chance.",
        "3, b has the least final meta-regret, by more than chance.",
        "4, no algorithm is clearly ahead.",
    ]


@pytest.mark.parametrize(
    ("noise", "words"),
    [(SEEDS, "are ahead of the rest, and it is open"), (SEEDS[:1], "are level, with the least")],
)
def test_two_that_tie_share_the_lead(tmp_path, noise, words):
    said = answer(tmp_path, [[1, 5, 1], [2, 5, 2]], [1, 2], noise, names="abc")
    assert said[1].startswith(f"At every point, a and c {words}")


@pytest.mark.parametrize(
    ("metric", "best"), [("auc", "2 has the greatest"), ("rmse", "1 has the least")]
)
def test_a_studys_metric_says_whether_more_is_better(tmp_path, metric, best):
    result = results.sweep(
        tmp_path, {TASKS: [1, 2]}, np.reshape([0.6, 0.8], (2, 1, 1)), ["a"], metric=metric
    )
    result.settings["quantity"] = "score"
    result._held["score"] = result["meta_regret"]
    assert best in sweep_section(result).answer[1]


def test_two_settings_are_told_one_at_a_time(tmp_path):
    axes = {"algorithms.a.rate": [1, 2], TASKS: [10, 20]}
    values = np.reshape([1, 3, 5, 7], (2, 2, 1, 1)) + SEEDS
    rate, tasks, best = sweep_section(results.sweep(tmp_path, axes, values, ["a"])).answer
    assert rate.endswith("of a rises from 2 to 6.") and "mean over the number of tasks" in rate
    assert tasks.endswith("rises from 3 to 5.") and "(1, 10) has the least" in best


def test_a_sweep_has_readable_headings_and_keeps_its_keys_in_csv(tmp_path):
    values = np.array([[1, 2], [4, 3], [5, 5]])[..., None] + SEEDS
    axes = {"algorithms.ftl_dp.dropout": [0.1, 0.5, 0.90001]}
    result = results.sweep(tmp_path, axes, values, ["ftl", "ftl_dp"], labels={"ftl_dp": "DP"})
    lines = sweep_table(result).markdown().split("\n")[:5]
    head, _, *rows = (line.split("|")[1:-1] for line in lines)
    assert [cell.strip() for cell in head] == ["Dropout of DP", "ftl", "DP"]
    assert [["**" in cell for cell in row[1:]] for row in rows] == [[1, 0], [0, 1], [0, 0]]
    assert rows[2][0].strip() == "0.90001"
    assert values_table(result).csv().startswith("algorithms.ftl_dp.dropout,algorithm,meta_regret,")


def test_each_verdict_has_its_condition(tmp_path):
    values, names = np.reshape([1, 0.3] * 2, (2, 2, 1)) + SEEDS, ["ewa_ll", "ftl_dp"]
    bounds = results.sweep(tmp_path, {"scenarios.easy.loss_bound": [0.5, 4]}, values, names)
    conditions = [row[-1] for row in verdict_table(Sweep(bounds)).rows]
    assert conditions == [f"centred losses and a loss bound of {bound}" for bound in (0.5, 4)]
    tasks = results.sweep(tmp_path, {TASKS: [500, 1000]}, values, names)
    assert verdict_table(Sweep(tasks)).note.startswith("The verdicts are for centred losses")


@pytest.mark.parametrize(("points", "is_log"), [([1, 10, 100], True), ([1, 2, 3], False)])
def test_logarithmic_axes_are_marked(tmp_path, points, is_log):
    result = results.sweep(tmp_path, {TASKS: points}, np.reshape(points, (3, 1, 1)) + SEEDS, ["a"])
    with style.styled(options := FigureOptions()):
        (axes,) = sweep_figure(result, options).panels
    for axis in (axes.xaxis, axes.yaxis):
        assert (axis.get_scale() == "log") == is_log
        assert ("(log scale)" in " ".join(axis.get_label_text().split())) == is_log


def test_a_doubt_about_every_entry_is_said_once(tmp_path):
    noise = np.array([[[5, 0, -5]], [[0, 0, 0]], [[-5, 0, 5]]])
    movement = answer(tmp_path, [1, 1, 2, 3, 3, 4], noise=noise, names=("a", "b"))[0]
    assert movement.count("chance") == 1 and movement.endswith("these changes may be chance.")


def test_a_sweep_does_not_pass_its_first_point_off_as_the_config(tmp_path):
    result = results.sweep(tmp_path, {TASKS: [1, 2]}, np.ones((2, 1, 1)), ["a"])
    assert entries_table(result).columns[-1].heading == "At the sweep's first point"
