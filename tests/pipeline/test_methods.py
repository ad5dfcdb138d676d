"""A scenario of whole methods, from its config to its gathered file."""

import json

import numpy as np
import pandas as pd
import pytest
import xarray as xr

from lifelong import LifelongError
from lifelong.pipeline.calling import call_step
from lifelong.pipeline.plan import make_plan
from tests.project import edited

MINE = """
import numpy as np

SEEN = []

class Mine:
    grid = {"step": np.array([0.001, 0.003, 0.01])}

    def __init__(self, n_features, rng, step: float):
        self.step, self.w = step, np.zeros(n_features)
    def begin_task(self): pass
    def predict(self, x): return self.w @ x
    def update(self, x, y): self.w -= self.step * (self.w @ x - y) * x
    def end_task(self): pass

class Leaky:
    '''Predicts from all the state that can outlive an instance.'''
    grid = {"twin": ["a", "b"]}
    rows = []

    def __init__(self, n_features, rng, twin="a", memo=[]):
        self.memo = memo
    def begin_task(self): pass
    def predict(self, x):
        calls = getattr(type(self), "calls", 0)
        return (len(self.rows) + len(SEEN) + len(self.memo) + calls) / 1000 + np.random.rand()
    def update(self, x, y):
        for kept in (self.rows, SEEN, self.memo):
            kept.append(y)
        type(self).calls = len(SEEN)
    def end_task(self): pass

class LeakyLearner:
    rows = []
    def __init__(self, n_features, n_samples, rng): pass
    def predict(self, x): return len(self.rows) / 100
    def update(self, x, y): self.rows.append(y)

class Unfinished:
    def begin_task(self): pass
    def predict(self, x): return 0

class NoTasks:
    def __init__(self, n_features, rng, step=0.1): pass
    def predict(self, x): return 0
    def update(self, x, y): pass

class Misspelt(Mine):
    grid = {"stpe": [1]}

class Scores(Mine):
    def predict(self, x): return np.zeros(3)

def first(X):
    return X[:, :1]
"""
DATA = {"kind": "drifting", "tasks": 12, "samples": 9, "min_samples": 2, "dimension": 3}
METHODS = {"reptile": {}, "alone": {}, "mine": {"kind": "mine.py:Mine"}, "learned_prior": {}}
CONFIG = {
    "seeds": [0, 1],
    "datasets": {"data": DATA},
    "scenarios": {"s": {"dataset": "data", "methods": METHODS}},
}


@pytest.fixture
def plan(project):
    def planned(**changes):
        project.write(MINE, "mine.py")
        project.write(edited(CONFIG, output=str(project.results), **changes))
        return make_plan(project.folder / "config.yaml")

    return planned


@pytest.fixture
def run(plan):
    def gathered(**changes):
        jobs = plan(**changes).of_rule("tasks", "losses", "regret", "scenario")
        for job in jobs:
            job.output.parent.mkdir(parents=True, exist_ok=True)
            call_step(job, {})
        return xr.load_dataset(jobs[-1].output)

    return gathered


def test_the_result_has_each_methods_loss_and_how_it_was_tuned(run):
    result = run()
    assert list(result.representation) == list(METHODS)
    assert not {"algorithm", "best_loss", "regret"} & set(result.variables)
    assert list(result.candidates[2:]) == [3, 1]
    mine = result.sel(representation="mine")
    assert list(mine.best_candidate) == ['{"step": 0.01}'] * 2
    assert list(mine.grid_edge) == ['{"step": "highest"}'] * 2
    assert any("`step` of mine lies at the edge" in note for note in json.loads(result.notes))

    fixed = run(scenarios__s__methods={"mine": {"kind": "mine.py:Mine", "step": 0.01}})
    np.testing.assert_array_equal(mine.hindsight_loss, fixed.loss[..., 0])
    np.testing.assert_allclose(
        mine.candidate_loss.min("candidate"), fixed.loss[..., 0].mean("task")
    )
    assert "candidates" not in fixed


def test_meta_algorithms_may_choose_among_methods_and_representations(run):
    methods = {"ridge": {"grid": {"penalty": [0.1, 1]}}, "identity": {}, "alone": {}}
    own = {"methods": methods, "representations": ["learned"], "algorithms": ["ftl"]}
    result = run(scenarios__s={"dataset": "data", **own}).isel(seed=0)
    assert list(result.representation) == ["learned", "ridge", "identity", "alone"]
    totals = result.loss.cumsum("task").values
    np.testing.assert_array_equal(result.choice[0, 1:], totals[:-1].argmin(axis=1))


@pytest.mark.parametrize("where", ["algorithms", "scenarios__s__algorithms"])
def test_representations_need_no_algorithm_either(run, where):
    result = run(scenarios__s={"dataset": "data"}, **{where: []})
    assert "algorithm" not in result.dims and result.best_loss.shape == (2, 12, 4)
    assert (result.tasks_by_row.sel(row=1) == 12).all()


@pytest.mark.parametrize("learner", [{"kind": "ogd", "radius": 2}, {"kind": "ridge"}])
@pytest.mark.parametrize("features", ["learned_prior", "random_features", "mine.py:first"])
def test_a_learner_on_features_is_the_same_as_a_method_and_as_a_representation(
    run, learner, features
):
    own = {"representations": features, "learner": learner}
    result = run(
        seeds=[0],
        scenarios__s={"dataset": "data", "methods": {"m": learner | {"features": features}}, **own},
    )
    for variable in (result.loss, result.loss_by_row):
        np.testing.assert_allclose(variable[..., 0], variable[..., 1])


def test_an_edit_of_one_method_recomputes_no_other_and_a_label_nothing(plan):
    def recomputed(**changes):
        after = plan(algorithms=["ftl"], **families | changes).of_rule("losses", "regret")
        return {job.label.rpartition("-")[0] for job in after if job.hash not in before.jobs}

    families = {"scenarios__s__representations": ["identity", "learned"]}
    before = plan(algorithms=["ftl"], **families)
    assert recomputed(scenarios__s__methods__reptile={"step": 0.3}) == {"s-reptile", "s-ftl"}
    assert recomputed(scenarios__s__methods__aruba={}) == {"s-aruba", "s-ftl"}
    assert recomputed(scenarios__s__representations=["identity"]) == {"s-ftl"}
    assert not recomputed(scenarios__s__methods__alone={"label": "On its own"})
    assert not recomputed(scenarios__s__representations=[{"identity": {"label": "A"}}, "learned"])


def test_an_edit_of_one_class_recomputes_nothing_else_in_its_file(plan, project):
    def labels(file, text):
        project.write(text + "\ndef stream(rng):\n    yield [[1.0]], [1.0]", file)
        methods = {
            "mine": {"kind": f"{file}:Mine"},
            "leaky": {"kind": f"{file}:Leaky"},
            "alone": {},
        }
        planned = plan(datasets__data={"kind": f"{file}:stream"}, scenarios__s__methods=methods)
        return {job.hash: job.label for job in planned.of_rule("tasks", "losses")}

    before, after = labels("a.py", MINE), labels("b.py", MINE.replace("-= self.step", "-= 0.1"))
    assert {after[job] for job in after.keys() - before} == {"s-mine-seed0", "s-mine-seed1"}


def test_no_state_passes_between_candidates_columns_or_jobs(run):
    methods = {name: {"kind": "mine.py:Leaky"} for name in ("one", "two")}
    methods["two"]["twin"] = "b"
    own = {"representations": "drop_one", "learner": "mine.py:LeakyLearner", "methods": methods}
    result = run(seeds=[0], scenarios__s={"dataset": "data", **own}).isel(seed=0)
    columns = result.loss.values.T
    assert (columns[:4] == columns[0]).all() and (columns[4] == columns[5]).all()
    first, second = result.candidate_loss.sel(representation="one").values
    assert first == second


@pytest.mark.parametrize(
    ("method", "message"),
    [
        ({"reptil": {}}, r"methods\.reptil: unknown method 'reptil'; did you mean 'reptile'"),
        ({"reptile": {"stpe": 1}}, "unknown key 'stpe'"),
        ({"reptile": {"grid": {"stpe": [1]}}}, r"grid: unknown parameter 'stpe'; did you mean"),
        ({"reptile": {"grid": {"step": [1, -1]}}}, r"grid\.step: must be above 0"),
        ({"reptile": {"grid": {"step": []}}}, r"reptile\.grid\.step"),
        ({"reptile": {"grid": {"step": [1]}, "step": 1}}, "is also in `grid`"),
        ({"reptile": {"features": "hashed_text"}}, "hashed_text needs text"),
        ({"alone": {"step": 1, "penalty": 1}}, "either `step` or `penalty`"),
        ({"m": {"kind": "mine.py:Unfinished"}}, r"has no method update\(\)"),
        ({"m": {"kind": "mine.py:NoTasks"}}, r"has no method begin_task\(\)"),
        ({"m": {"kind": "mine.py:Misspelt"}}, "unknown parameter 'stpe'"),
    ],
)
def test_a_mistake_is_named_before_any_job(plan, method, message):
    with pytest.raises(LifelongError, match=message):
        plan(scenarios__s__methods=method)


def test_a_learner_that_no_method_would_use_is_refused(plan):
    with pytest.raises(LifelongError, match=r"s\.learner: has no use"):
        plan(scenarios__s__learner="ridge")


def test_a_prediction_must_be_one_number(run):
    with pytest.raises(LifelongError, match=r"Scores\.predict returned array.* one number"):
        run(seeds=[0], scenarios__s__methods={"m": {"kind": "mine.py:Scores"}})


def test_a_table_whose_target_numbers_classes_gets_a_question(run, project):
    x = np.random.default_rng(0).standard_normal((300, 4))
    rows = pd.DataFrame(x).add_prefix("x").assign(t=np.arange(300) % 5, y=x.argmax(axis=1))
    rows.to_csv(project.folder / "t.csv", index=False)
    table = {"kind": "table", "path": "t.csv", "task_column": "t", "target": "y"}
    keys = {"seeds": [0], "scenarios__s__methods": ["alone"]}
    with pytest.raises(
        LifelongError, match=r"the target 'y' .* \(0, 1, 2, 3\) that may only number"
    ):
        run(datasets__data=table, **keys)
    assert run(datasets__data=table | {"likelihood": "normal"}, **keys).loss.shape == (1, 5, 1)
