"""What the report says of a scenario of whole methods is true of its losses."""

import numpy as np
import pytest
import xarray as xr
from matplotlib.figure import Figure
from scipy import stats

import lifelong
from lifelong.report.chapters import chapters
from lifelong.report.options import FigureOptions
from lifelong.report.page import render_page
from lifelong.report.scenarios.figures import regret_figure
from lifelong.report.scenarios.methods import Methods, published_table
from lifelong.report.scenarios.section import scenario_section
from lifelong.report.scenarios.tables import algorithm_table
from lifelong.report.summary import summary_csv, summary_text
from tests.report import results

NAMES = ["alone", "good", "bad"]


def compared(folder, shuffled=False):
    """Three seeds of 40 tasks of 5 rows. Only `good` is tuned."""
    rng = np.random.default_rng(0)
    losses = [1, 0.6, 1.3] + 0.1 * rng.random((3, 40, 3))
    names = np.array([rng.permutation(40) if shuffled else range(40) for _ in range(3)])
    edges = [["{}", edge, "{}"] for edge in ('{"step": "highest"}', '{"step": "highest"}', "{}")]
    variables = {
        "seed": ("seed", range(3)),
        "task": ("task", np.arange(1, 41)),
        "representation": ("representation", NAMES),
        "task_name": ("seed task", names.astype(str)),
        "loss": ("seed task representation", losses),
        "loss_by_row": ("seed row representation", losses[:, :5]),
        "tasks_by_row": ("seed row", [[40, 40, 40, 40, 1]] * 3),
        "candidates": ("representation", [1, 4, 1]),
        "hindsight_loss": ("seed task representation", np.full_like(losses, 0.5)),
        "best_candidate": ("seed representation", [["{}", '{"step": 3.0}', "{}"]] * 3),
        "grid_edge": ("seed representation", edges),
    }
    settings = {"algorithms": [], "online_methods": results.entries(NAMES)}
    return results.write(folder / "rivals.nc", variables, settings, loss_name="square")


@pytest.mark.parametrize("shuffled", [False, True])
def test_a_gain_has_the_paired_interval_over_the_independent_units(tmp_path, shuffled):
    scenario = compared(tmp_path, shuffled)
    units = scenario["loss"].mean(axis=1)
    if shuffled:  # The seeds meet the same tasks, so the tasks are the units.
        order = np.argsort(scenario["task_name"], axis=1)[..., None]
        units = np.take_along_axis(scenario["loss"], order, axis=1).mean(axis=0)
    interval = stats.ttest_rel(units[:, 0], units[:, 1]).confidence_interval(1 - 0.05 / 2)
    expected = 100 * np.array(interval) / units[:, 0].mean()
    np.testing.assert_allclose(Methods(scenario).gain("good")[1:], expected)


def test_the_table_for_a_paper_has_the_loss_the_gain_the_hindsight_and_the_edge(tmp_path):
    table = published_table(compared(tmp_path))
    keys = [column.key for column in table.columns]
    assert keys == ["method", "mean_loss", "gain", "hindsight_loss"]
    assert [row[0].key for row in table.rows] == ["good", "alone", "bad"]
    assert [row[3] for row in table.rows] == ["0.5*", None, None]
    assert table.note.endswith("at the edge of its grid: good, highest step.")


def test_the_page_and_the_summary_lead_with_the_loss_and_need_no_algorithm(tmp_path):
    scenario = compared(tmp_path)
    best, gain = scenario_section(scenario).answer
    assert best.startswith("Over 40 tasks, good has the least mean loss (0.65")
    assert gain.startswith("good has 3") and "bad is worse than learning alone" in gain
    found = chapters([scenario.path], [], [], {})
    assert "regret" not in (summary_text(found) + render_page(found, {}, {})).lower()
    assert summary_csv([scenario]).count("\n") == 1


def test_the_figure_shows_the_loss_over_tasks_and_over_the_rows_that_many_tasks_reach(tmp_path):
    scenario = compared(tmp_path)
    data = xr.load_dataset(scenario.path).sel(representation=["bad", "good"])
    figure = lifelong.plot(data, width=6)
    assert isinstance(figure, Figure) and figure.get_figwidth() == 6
    by_task, by_row = (axes.lines[0] for axes in figure.axes)
    recent = data.loss.sel(representation="bad").mean("seed").rolling(task=4).mean().dropna("task")
    np.testing.assert_allclose(by_task.get_data(), [recent.task, recent])
    np.testing.assert_allclose(by_row.get_ydata(), scenario["loss_by_row"][:, :4, 2].mean(axis=0))
    assert by_task.get_label() == "bad" and figure._repr_png_().startswith(b"\x89PNG")


def test_plot_labels_a_selection_of_algorithms_rightly(tmp_path):
    path = results.scenario(tmp_path, {"ftl": [1], "ewa_ll": [7]}).path
    (line, *_) = lifelong.plot(xr.load_dataset(path).sel(algorithm=["ewa_ll"])).axes[0].lines
    assert (line.get_label(), line.get_ydata()[-1]) == ("ewa_ll", 7)
    with pytest.raises(lifelong.LifelongError, match="whole Dataset"):
        lifelong.plot(xr.load_dataset(path).loss)


def test_a_learner_that_need_not_be_linear_is_not_set_against_a_linear_predictor(tmp_path):
    settings = results.THESIS | {"learner": {"kind": "mine.py:Network"}}
    scenario = results.scenario(tmp_path, {"ftl": [1]}, settings)
    assert "regret" not in [column.key for column in algorithm_table(scenario).columns]
    assert len(regret_figure(scenario, FigureOptions()).panels) == 1
    (asked,) = regret_figure(scenario, FigureOptions(panels=["regret"])).panels
    assert asked.get_ylabel().startswith("Expected regret")
