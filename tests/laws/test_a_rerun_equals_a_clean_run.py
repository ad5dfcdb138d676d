"""Law 5. Whatever is edited, a rerun gives what a clean run and the call from Python give."""

import numpy as np
import pytest
import xarray as xr

import lifelong
from lifelong.pipeline.calling import call_step
from lifelong.pipeline.plan import make_plan
from lifelong.pipeline.provenance import installed_versions
from tests.project import Project, edited

PLUG_INS = """\
import random
import numpy as np

def stream(rng, shifts: dict, scale=1):
    shift = next(iter(shifts.values())) + isinstance(scale, float)
    for _ in range(6):
        X = np.random.normal(size=(8, 2))
        yield X, scale * X[:, 0] + shift + random.random()
"""
FOREST = {"kind": "sklearn", "estimator": "sklearn.ensemble.RandomForestRegressor"}
CONFIG = {
    "seeds": [0, 1],
    "draws": 3,
    "datasets": {
        "sphere": {"kind": "linear", "tasks": 6, "samples": 12, "dimension": 3},
        "own": {"kind": "mine.py:stream", "shifts": {"a": 0, "b": 1}},
    },
    "scenarios": {"s": {"dataset": "sphere", "learner": {"step": 0.1}}},
    "algorithms": {"ftl": {}, "ftl_dp": {}},
    "transfer": {
        "t": {
            "dataset": "sphere",
            "methods": {"stl": {"ridge": 1}, "forest": FOREST | {"n_estimators": 2}},
        }
    },
}
CHOICES = {
    "seeds": [[0, 1], [1, 2], [0]],
    "draws": [1, 3, 4],
    "datasets__sphere__noise": [0.1, 1, 1.0],
    "datasets__sphere__tasks": [6, 7],
    "datasets__own__scale": [1, 1.0, 2],
    "datasets__own__shifts": [{"a": 0, "b": 1}, {"b": 1, "a": 0}],
    "scenarios__s__dataset": ["sphere", "own"],
    "scenarios__s__label": ["One", "Two"],
    "scenarios__s__representations": [
        "drop_one",
        "alternating",
        {"kind": "identity", "label": "Plain"},
        [{"kind": "identity", "label": "Other"}, "alternating"],
    ],
    "scenarios__s__learner": [{"step": 0.1}, {"step": 0.2}, "ridge"],
    "scenarios__s__centre_losses": [True, False],
    "scenarios__s__delay": [0, 1],
    "scenarios__s__switches": [1, 2],
    "algorithms__ftl_dp": [{}, {"dropout": 0.2}, {"kind": "ewa_ll"}],
    "algorithms__ftl__label": ["First", "Second"],
    "transfer__t__agents": [1, 2],
    "transfer__t__methods__stl__ridge": [1, 1.0, 0.1],
    "transfer__t__methods__forest__max_features": [1, 1.0, 2],
}


def rerun(project, rule):
    """Do those jobs that lead to a rule's result and have left no cached file, as a run would."""
    plan = make_plan(project.folder / "config.yaml", {"output": str(project.results)})

    def make(job):
        if job.stamp or not job.output.exists():
            for path in job.input_files:
                make(plan.producers[path])
            call_step(job, installed_versions())

    (gathering,) = plan.of_rule(rule)
    make(gathering)
    return xr.load_dataset(gathering.output)


def assert_same(found, expected):
    found, expected = (data.drop_vars("cpu_seconds", errors="ignore") for data in (found, expected))
    xr.testing.assert_identical(found, expected)


def test_after_each_edit_in_a_random_order(project):
    project.write(PLUG_INS, "mine.py")
    rng = np.random.default_rng(0)
    config = edited(CONFIG, scenarios__s__dataset="own")
    for key in rng.permutation(list(CHOICES)).tolist():
        rule, name = ("study", "t") if key.startswith("transfer") else ("scenario", "s")
        if key.startswith("datasets"):
            config = edited(config, scenarios__s__dataset=key.split("__")[1])
        for place in rng.permutation(len(CHOICES[key])):
            config = edited(config, **{key: CHOICES[key][place]})
            project.write(config)
            clean = lifelong.compute(project.folder / "config.yaml", name)
            assert_same(rerun(project, rule), clean)


def test_the_global_generators_differ_between_seeds_and_repeat(project):
    project.write(PLUG_INS, "mine.py")
    project.write(edited(CONFIG, scenarios__s__dataset="own"))
    first, again = (lifelong.compute(project.folder / "config.yaml", "s").loss for _ in range(2))
    xr.testing.assert_equal(first, again)
    assert (first.sel(seed=0) != first.sel(seed=1)).all()


READING = """\
import glob, sys
import numpy as np

def imports_late(rng):
    sys.path.insert(0, "lib")
    import helper
    yield from tasks(helper.LEVEL)

def opens(rng):
    yield from tasks(np.loadtxt("w.txt"))

def lists(rng, pattern: str):
    yield from tasks(sum(np.loadtxt(path) for path in glob.glob(pattern)))

def tasks(level):
    return [(np.ones((4, 1)), level + np.arange(4.0))] * 3
"""


@pytest.fixture
def reading(project):
    streams = {name: {"kind": f"mine.py:{name}"} for name in ("imports_late", "opens", "lists")}
    streams["lists"]["pattern"] = "parts/*.txt"
    scenarios = {name: {"dataset": name, "representations": "identity"} for name in streams}
    files = {"mine.py": READING, "lib/helper.py": "LEVEL = 1", "w.txt": "1", "parts/a.txt": "1"}
    for name, text in files.items():
        (project.folder / name).parent.mkdir(exist_ok=True)
        project.write(text, name)
    project.write({"seeds": [0], "datasets": streams, "scenarios": scenarios, "algorithms": "ftl"})
    return ["--", *(f"results/regret/{name}.nc" for name in streams)]


def test_after_an_edit_of_what_a_plug_in_reads(project, reading, tmp_path_factory, monkeypatch):
    project.run(None, *reading)
    project.write("LEVEL = 1  # a comment", "lib/helper.py")
    project = Project(project.folder.rename(tmp_path_factory.mktemp("moved")))
    assert project.run(None, *reading) == set()

    for name, text in {"lib/helper.py": "LEVEL = 5", "w.txt": "6", "parts/b.txt": "7"}.items():
        project.write(text, name)
    project.run(None, "--until", "losses", *reading)  # What follows must not be taken for current.
    project.run(None, *reading)
    monkeypatch.chdir(project.folder)
    for name in ("imports_late", "opens", "lists"):
        clean = lifelong.compute(project.folder / "config.yaml", name)
        assert_same(project.dataset(f"regret/{name}.nc"), clean)
