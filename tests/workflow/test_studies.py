"""One run of studies with owned tasks, counts and time, and what it publishes."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import mean_poisson_deviance

from lifelong.model import load
from tests.manual import PLUG_INS
from tests.project import Project

OWNED = {"South East": 9, "7": 1, "North": 3}
LINKS = [["North", 7], [7, "South East"]]
RECORDER = """
import numpy as np

class Recorder:
    '''Predicts 100 x the step in which it learned a task, plus the agent that learned it.'''

    def __init__(self, n_agents):
        self.step, self.seen = 0, {}

    def partial_fit(self, X, y, task, agent):
        self.seen[task] = 100 * self.step + agent

    def end_step(self):
        self.step += 1

    def predict(self, X, task):
        return np.full(len(X), self.seen[task])
"""


def table(name, **keys):
    return {"kind": "table", "path": f"{name}.csv", "task_column": "unit", "target": "y", **keys}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    project, rng = Project(tmp_path_factory.mktemp("studies")), np.random.default_rng(0)
    site = np.repeat(list(OWNED), list(OWNED.values())).repeat(8)
    unit = np.array(["=1+1", *(f"unit {k}" for k in range(12))]).repeat(8)
    rows = pd.DataFrame({"site": site, "unit": unit, "x": rng.standard_normal(len(site))})
    rows["y"] = rows.x * rows.site.str.len() + rng.normal(0, 0.1, len(rows))
    rows.sample(frac=1, random_state=0).to_csv(project.folder / "owned.csv", index=False)
    rows["weeks"] = rng.uniform(1, 20, len(rows))
    rows["y"] = rng.poisson(rows.weeks * np.exp(0.5 * rows.x))
    rows.drop(columns="site").to_csv(project.folder / "counts.csv", index=False)
    months = pd.date_range("2018-01-01", periods=48, freq="MS")
    rows = pd.DataFrame({"unit": np.arange(12).repeat(48), "month": np.tile(months, 12)})
    rows["y"] = 50 * (rows.month.dt.month == 12) + rows.unit + rng.normal(0, 0.1, len(rows))
    rows.to_csv(project.folder / "spiky.csv", index=False)
    (project.folder / "recorder.py").write_text(RECORDER)
    (project.folder / "links.csv").write_text("from;to\nNorth;7\n7;South East\n")

    fixed = {"atoms": 2, "sparsity": 0.01, "ridge": 0.01, "shrinkage": 0.01}
    owned = {
        "ella": fixed,
        "colla": {"graph": "links.csv", **fixed},
        "offline_colla": {"graph": LINKS, **fixed},
        "hierarchical": {"levels": 2, "graph": LINKS},
        "gossip": {"kind": f"{PLUG_INS}:Gossip", "graph": LINKS},
        "recorder": {"kind": "recorder.py:Recorder"},
    }
    config = {
        "seeds": [0],
        "figures": {"dpi": 40, "formats": ["png"]},
        "datasets": {
            "owned": table("owned", agent_column="site", standardize=False),
            "counts": table("counts", likelihood="poisson", exposure_column="weeks"),
            "spiky": table("spiky", time_column="month"),
        },
        "transfer": {
            "owned": {"dataset": "owned", "methods": owned, "model": "ella"},
            "counts": {"dataset": "counts", "methods": ["stl", "pooled"], "model": "pooled"},
            "spiky": {"dataset": "spiky", "split": "time", "methods": ["mixed"], "model": "mixed"},
        },
    }
    project.run(config)
    return project


def held_out(run, name):
    """The predictions, beside the rows of the table that they say they are for."""
    predictions = run.table(f"transfer/{name}.predictions.csv")
    return predictions.join(run.table(f"../{name}.csv"), on=predictions.row - 2)


def test_each_agent_learns_its_own_tasks_one_in_each_step(run):
    tasks = held_out(run, "owned").drop_duplicates("unit")
    steps, agents = np.divmod(tasks.recorder, 100)
    assert agents.groupby(tasks.site).nunique().eq(1).all() and agents.nunique() == 3
    assert {s: sorted(k) for s, k in steps.groupby(tasks.site)} == {
        site: list(range(count)) for site, count in OWNED.items()
    }
    study = run.dataset("transfer/owned.nc").isel(seed=0)
    assert study.attrs["agents"] == 3 and set(study.agent_name.values[:3]) == set(OWNED)


def test_the_saved_model_knows_each_task_and_starts_a_new_one_from_its_agent(run):
    model, rows = load(run.results / "models/owned.nc"), run.table("../owned.csv")
    assert np.abs(model.predict(rows) - rows.y).mean() < 0.3
    new = pd.DataFrame({"site": list(OWNED), "unit": list("abc"), "x": 1.0})
    np.testing.assert_allclose(model.predict(new), new.site.str.len(), atol=0.5)


def test_a_users_network_method_has_its_traffic_counted(run):
    sent = run.table("transfer/owned.csv").set_index("method").numbers_sent
    steps, rounds, directions, numbers = 9, 3, 4, 3
    assert sent["gossip"] == steps * rounds * directions * numbers


def test_the_predictions_are_for_the_rows_that_they_name_and_give_the_scores(run):
    rows, scores = held_out(run, "counts"), run.table("transfer/counts.csv").set_index("method")
    assert (rows.observation == rows.y).all() and len(rows) == 52
    deviances = [mean_poisson_deviance(own.y, own.pooled) for _, own in rows.groupby("unit")]
    assert scores.final_score["pooled"] == pytest.approx(np.mean(deviances))
    np.testing.assert_allclose(rows.pooled, rows.weeks * np.exp(0.5 * rows.x), rtol=0.3)


def test_each_method_has_its_cost_but_the_page_has_no_seconds(run):
    scores = run.table("transfer/owned.csv")
    assert (scores.cpu_seconds > 0).all()
    np.testing.assert_allclose(scores.backward_transfer, scores.score - scores.final_score)
    assert "CPU seconds" in (run.results / "transfer/owned.cost.tex").read_text()
    assert "CPU seconds</th>" not in (run.results / "report.html").read_text()


def test_the_answer_says_when_last_season_beats_every_method(run):
    rows = held_out(run, "spiky")
    assert (rows.last_season - rows.y).abs().max() < 1 < (rows.mixed - rows.y).abs().max()
    summary = (run.results / "summary.txt").read_text()
    assert summary.count("No method beats a naive forecast: the value a season before has") == 1


def test_the_page_has_each_task_by_its_own_name_a_season_and_the_command(run):
    page = (run.results / "report.html").read_text()
    assert ">=1+1</td>" in page and "&#x27;=1+1" not in page
    assert "What the season adds" in page and "season sin" not in page
    assert "lifelong predict results/models/spiky.nc new_rows.csv" in page
    assert "In the tested rows, month runs from" in page
