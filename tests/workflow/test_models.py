"""Studies with the new splits, and their saved models, through real Snakemake."""

import numpy as np
import pandas as pd
import pytest

from lifelong.model import TransferRegressor, load
from tests.model import shops as shops_module
from tests.project import ROOT, Project

SALES = ROOT / "examples/monthly_sales.csv"
TABLE = {"kind": "table", "task_column": "shop"}
OWN = {"kind": f"{shops_module.__file__}:LeastSquares", "ridge": 1}
CONFIG = {
    "seeds": [0, 1],
    "datasets": {
        "sales": {**TABLE, "path": str(SALES), "target": "revenue", "time_column": "month"},
        "tickets": {**TABLE, "path": "tickets.csv", "target": "urgent", "text_column": "message"},
    },
    "transfer": {
        "future": {
            "dataset": "sales",
            "split": "time",
            "metric": "mae",
            "methods": {"pooled": {}, "mixed": {}, "own": OWN},
            "baselines": ["pooled"],
            "model": "best",
            "keep_rows": True,
        },
        "new_teams": {
            "dataset": "tickets",
            "split": "tasks",
            "representation": {"hashed_text": {"dimension": 16}},
            "methods": ["pooled"],
            "model": "pooled",
        },
    },
    "figures": {"dpi": 40},
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("models"))
    rng = np.random.default_rng(0)
    urgent = rng.integers(2, size=120)
    words = np.where(urgent ^ (rng.random(120) < 0.1), "the server is down", "thanks for the help")
    tickets = pd.DataFrame({"shop": np.arange(120) % 6, "message": words, "urgent": urgent})
    tickets.to_csv(project.folder / "tickets.csv", index=False)
    project.run(CONFIG)
    return project


def test_the_best_method_is_saved_as_python_would_fit_it(project):
    sales = pd.read_csv(SALES)
    revenue = sales.pop("revenue")
    expected = TransferRegressor("shop", "mixed", time_column="month").fit(sales, revenue)
    saved = load(project.results / "models/future.nc")
    rows = pd.read_csv(ROOT / "examples/next_month.csv")
    np.testing.assert_allclose(saved.predict_interval(rows), expected.predict_interval(rows), 1e-3)
    table = project.table("models/future.csv").set_index(["task", "feature"])
    price = expected.coefficients().set_index(["task", "feature"]).loc["Yarm", "price"]
    assert table.loc["Yarm", "price"].coefficient == pytest.approx(price.coefficient, rel=1e-3)
    assert set(table.method) == {"mixed"}


def test_rows_are_saved_only_where_the_study_asks(project):
    assert "y" in project.dataset("models/future.nc")
    assert "y" not in project.dataset("models/new_teams.nc")


def test_the_columns_of_the_saved_model_are_ranked_in_a_file_and_on_the_page(project):
    ranked = project.table("models/new_teams.importance.csv")
    assert list(ranked.column) == ["message", "shop"]
    assert ranked.increase_percent[0] > 20 and ranked.increase_percent[1] == pytest.approx(0)
    assert (
        "Importance of each column to Mixed model" in (project.results / "report.html").read_text()
    )


def test_learning_alone_is_run_but_not_listed(project):
    study = project.dataset("transfer/future.nc")
    assert list(project.table("transfer/future.csv").method) == ["pooled", "mixed", "own"]
    assert (study.alone, study.metric, study.split) == ("", "mae", "time")
    assert (study.final_score.sel({"method": "mixed"}) < study.alone_final_score).all()


def test_scores_by_name_are_aligned_whatever_each_seeds_order(project):
    study = project.dataset("transfer/future.nc")
    assert list(study.task_name[0]) != list(study.task_name[1])
    for _, run in study.groupby("seed"):
        by_name = run.final_score_by_task.sel(name=run.task_name.values[0])
        np.testing.assert_array_equal(by_name, run.final_task_score)


def test_only_seeds_that_test_the_same_rows_are_said_to_share_a_split(project):
    assert project.dataset("transfer/future.nc").same_split == 1
    assert project.dataset("transfer/new_teams.nc").same_split == 0


def test_text_is_a_feature_of_a_study_and_of_its_model(project):
    study = project.dataset("transfer/new_teams.nc")
    assert (study.final_log_loss < 0.6).all()
    np.testing.assert_array_equal(study.final_auc, study.final_score)
    rows = pd.DataFrame({"shop": [0, 99], "message": ["it is down", "thanks for your help"]})
    assert list(load(project.results / "models/new_teams.nc").predict(rows)) == [1, 0]
