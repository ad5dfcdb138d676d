"""Law 5: `compute` gives the Dataset that a run publishes, for every kind of result."""

import json
import sys

import numpy as np
import pandas as pd
import pytest
import xarray as xr

import lifelong
from tests.project import Project

OWN = """\
import numpy as np

shared_by_all = np.random.default_rng(0)

def stream(rng):
    for _ in range(6):
        X = np.random.normal(size=(8, 2))
        yield X, X[:, 0] + shared_by_all.normal(size=8)

class Noisy:
    grid = {"step": [0.01, 0.1]}

    def __init__(self, n_features, rng, step: float = 0.1):
        self.step, self.weights = step, rng.normal(size=n_features) + np.random.normal()
    def begin_task(self): pass
    def predict(self, x): return x @ self.weights
    def update(self, x, y): self.weights += self.step * (y - self.predict(x)) * x
    def end_task(self): pass
"""
TABLE = {"kind": "table", "path": "rows.csv", "task_column": "shop", "target": "y"}
CONFIG = {
    "seeds": [0, 1],
    "datasets": {"own": {"kind": "own.py:stream"}, "rows": TABLE},
    "algorithms": ["ftl", "ftl_dp"],
    "draws": 3,
    "scenarios": {
        "learned": {"dataset": "own", "representations": ["identity", "drop_one"]},
        "rivals": {"dataset": "rows", "methods": {"noisy": "own.py:Noisy"}, "algorithms": []},
        "ready": {"losses": {"kind": "gap", "tasks": 20}},
        "combined": {
            "forecasts": {"path": "forecasts.csv", "target": "y", "time_column": "day"},
            "algorithms": ["ml_poly"],
        },
    },
    "transfer": {"study": {"dataset": "rows", "methods": ["stl", "pooled"]}},
    "sweeps": {"sweep": {"scenario": "ready", "over": {"algorithms.ftl_dp.dropout": [0.1, 0.5]}}},
}
FILES = {
    "learned": "regret/learned.nc",
    "rivals": "regret/rivals.nc",
    "ready": "regret/ready.nc",
    "combined": "regret/combined.nc",
    "study": "transfer/study.nc",
    "sweep": "sweeps/sweep.nc",
}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    project, rng = Project(tmp_path_factory.mktemp("run")), np.random.default_rng(0)
    x, noise = rng.normal(size=(2, 60)).round(2)
    rows = pd.DataFrame({"shop": np.repeat(list("abcd"), 15), "x": x, "y": (x + noise).round(2)})
    rows.to_csv(project.folder / "rows.csv", index=False)
    days = pd.date_range("2024-01-01", periods=60)
    forecasts = pd.DataFrame({"day": days, "y": 10 * x, "a": 10 * x + noise, "b": 9 * x})
    forecasts.round({"y": 2, "a": 2, "b": 2}).to_csv(project.folder / "forecasts.csv", index=False)
    project.write(OWN, "own.py")
    project.run(CONFIG, *(f"results/{file}" for file in FILES.values()), cores=1)
    return project


def without_times(result):
    return result.drop_vars("cpu_seconds", errors="ignore")


@pytest.mark.parametrize("name", FILES)
def test_every_variable_and_attribute_is_the_same(run, name):
    computed = lifelong.compute(run.folder / "config.yaml", name)
    xr.testing.assert_identical(*map(without_times, (computed, run.dataset(FILES[name]))))
    ours, theirs = (lifelong.plot(each).axes[0] for each in (computed, run.results / FILES[name]))
    np.testing.assert_array_equal(ours.lines[0].get_xydata(), theirs.lines[0].get_xydata())


def test_a_class_gives_what_its_file_does(run, monkeypatch):
    monkeypatch.chdir(run.folder)
    exec(OWN, defined := {"__name__": "__main__"})
    scenario = CONFIG["scenarios"]["rivals"] | {"methods": {"noisy": defined["Noisy"]}}
    computed = lifelong.compute(CONFIG | {"scenarios": {"rivals": scenario}}, "rivals")
    xr.testing.assert_equal(computed, run.dataset(FILES["rivals"]))


def test_a_data_frame_gives_what_its_file_does(run, monkeypatch):
    monkeypatch.chdir(run.folder)
    config = json.loads(json.dumps(CONFIG))
    config["datasets"]["rows"]["path"] = pd.read_csv("rows.csv")
    frame = pd.read_csv("forecasts.csv", parse_dates=["day"], index_col="day")
    config["scenarios"]["combined"]["forecasts"]["path"] = frame
    for name, variable in {"study": "final_score", "combined": "forecast"}.items():
        computed = lifelong.compute(config, name)
        xr.testing.assert_allclose(computed[variable], run.dataset(FILES[name])[variable])


def test_it_writes_no_file_and_imports_no_snakemake(run):
    script = (
        "import sys, lifelong; assert 'numpy' not in sys.modules\n"
        "for name in ('ready', 'study'): lifelong.compute('config.yaml', name)\n"
        "assert 'snakemake' not in sys.modules"
    )
    run.environment["XDG_CACHE_HOME"] = run.environment["TMPDIR"] = str(run.folder)
    before = {path: path.stat().st_mtime_ns for path in [run.folder, *run.folder.rglob("*")]}
    run.call([sys.executable, "-c", script])
    assert {
        path: path.stat().st_mtime_ns for path in [run.folder, *run.folder.rglob("*")]
    } == before
