import numpy as np
import pandas as pd
import pytest

from lifelong.model import TransferRegressor
from lifelong.report.models.coefficients import Coefficients
from lifelong.report.models.seasons import AXES, season_curves
from lifelong.report.models.section import ModelFiles, model_section
from lifelong.report.models.tables import tasks_table
from lifelong.report.studies.scores import StudyScores
from lifelong.tables.writing import write_csv
from tests.report import results


@pytest.mark.parametrize(
    ("cycle", "frequency", "is_peak", "tick"),
    [
        ("yearly", "D", lambda dates: abs(dates.day_of_year - 121) < 20, "May"),
        ("weekly", "D", lambda dates: dates.day_name() == "Saturday", "Sat"),
        ("daily", "h", lambda dates: abs(dates.hour - 18) < 2, "18:00"),
    ],
)
def test_a_seasons_curve_peaks_where_the_data_do(tmp_path, cycle, frequency, is_peak, tick):
    dates = pd.date_range("2020-03-11", periods=1200, freq=frequency)
    rows = pd.DataFrame({"shop": np.arange(1200) % 11, "when": dates})
    model = TransferRegressor(task_column="shop", method="pooled").fit(rows, 1.0 * is_peak(dates))
    write_csv(tmp_path / "s.csv", model.coefficients().assign(method="pooled"))
    found = Coefficients(tmp_path / "s.csv")
    (curve,) = season_curves(cycle, found.by_task["3"][None, found.seasons()["when", cycle]])
    ticks = AXES[cycle].ticks
    assert curve.argmax() / (len(curve) - 1) == pytest.approx(
        ticks.index(tick) / len(ticks), abs=0.02
    )


def test_every_task_is_listed_with_its_gain_even_if_it_has_no_score(tmp_path):
    finals = {"stl": [[4, np.nan, 2, 3]], "pooled": [[5, np.nan, 2, 1]]}
    table = tasks_table(results.study(tmp_path, finals))
    assert [row[0] for row in table.rows] == ["task 003", "task 002", "task 001", "task 000"]
    assert [row[-1] for row in table.rows] == [2, 0, None, -1]
    assert "above 0 for 1 and below 0 for 1" in table.note


@pytest.mark.parametrize(("saved", "has_coefficients"), [("mixed", True), ("blend", False)])
def test_the_page_explains_the_saved_model_and_no_other(tmp_path, saved, has_coefficients):
    (tmp_path / "s.csv").write_text(
        "task,feature,coefficient,standard_error,deviation_between_tasks,method\n"
        "(overall),price,-4,1,2,mixed\n"
    )
    (tmp_path / "s.importance.csv").write_text(
        "column,role,metric,score,score_when_shuffled,increase_percent\n"
        "'=price,feature,rmse,2,5,150\nshop,task,rmse,2,3,50\n"
    )
    study = results.study(
        tmp_path, {"mixed": [[2, 2]], "blend": [[1, 1]]}, settings={"model": saved}
    )
    files = ModelFiles("lifelong predict s.nc", tmp_path / "s.importance.csv", tmp_path / "s.csv")
    section = model_section(StudyScores(study), files)
    tasks, importance, last = section.parts
    assert importance.title.endswith(saved)
    assert importance.rows == [("=price", 5, 150), ("shop (the task)", 3, 50)]
    assert ("price" in map(str, tasks.columns)) == has_coefficients
    assert ("has no coefficients" not in str(last)) == has_coefficients
    assert "run `lifelong predict s.nc` where" in section.advice[0]
