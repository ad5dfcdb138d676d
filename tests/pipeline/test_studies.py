import pytest
from ruamel.yaml import YAML

from lifelong import LifelongError
from lifelong.pipeline.plan import make_plan

TABLE = {"kind": "table", "path": "t.csv", "task_column": "shop", "target": "y"}


def plan(tmp_path, dataset=None, **study):
    datasets = {"data": {"kind": "planted", **(dataset or {})}}
    config = {"seeds": [0], "datasets": datasets, "transfer": {"s": {"dataset": "data", **study}}}
    YAML().dump(config, tmp_path / "config.yaml")
    return make_plan(tmp_path / "config.yaml")


@pytest.mark.parametrize(
    ("study", "message"),
    [
        ({"split": "time"}, "transfer.s: .*time_column.*shuffle: false"),
        ({"split": "random"}, "transfer.s.split"),
        ({"shots": 3}, "transfer.s.shots: .*split: tasks"),
        ({"split": "tasks", "origins": 3}, "transfer.s.origins: .*split: time"),
        ({"metric": "auc"}, "transfer.s: `metric` is auc, but the target is a number"),
        ({"model": "gomtll"}, "transfer.s.model: .*gomtl"),
        ({"keep_rows": True}, "transfer.s.keep_rows: .*`model`"),
        (
            {"methods": {"sklearn": {"estimator": "sklearn.svm.SVR"}}, "model": "best"},
            "transfer.s.model: sklearn .*`keep_rows`",
        ),
        ({"reference": "mixed"}, "transfer.s.reference: .*mixed"),
        ({"representation": "hashed_text"}, "transfer.s.representation: .*text_column"),
        ({"dataset": {"tasks": 2000, "samples": 10_000, "dimension": 20}}, "found 400,000,000"),
        (
            {"dataset": {"dimension": 999}, "agents": 36, "methods": {"colla": {"atoms": 10}}},
            "transfer.s.methods.colla: .*atoms",
        ),
    ],
)
def test_a_study_that_cannot_run_is_refused_before_any_job(tmp_path, study, message):
    with pytest.raises(LifelongError, match=message):
        plan(tmp_path, **study)


@pytest.mark.parametrize(
    ("model", "files", "candidates"),
    [
        (None, [], []),
        ("none", [], []),
        ("trees", ["s.nc"], [["trees"]]),
        ("mixed", ["s.csv", "s.nc"], [["mixed"]]),
        ("best", ["s.csv", "s.nc"], [["mixed", "trees", "stl"], ["mixed", "stl"]]),
    ],
)
def test_the_model_key_decides_what_is_fitted_and_published(tmp_path, model, files, candidates):
    planned = plan(tmp_path, methods=["mixed", "trees"], model=model)
    assert sorted(job.output.name for job in planned.of_rule("model", "coefficients")) == files
    fits = planned.of_rule("fit")
    assert [[method.kind for method in job.arguments["candidates"]] for job in fits] == candidates


@pytest.mark.parametrize(
    ("methods", "listed", "n_runs"),
    [({"own": {"kind": "stl", "label": "Own"}}, "own", 1), ({"stl": {"ridge": 9}}, None, 2)],
)
def test_a_tuned_stl_is_run_exactly_once(tmp_path, methods, listed, n_runs):
    planned = plan(tmp_path, methods=methods)
    assert len(planned.of_rule("transfer")) == n_runs
    assert planned.of_rule("study")[0].arguments["listed_alone"] == listed


OWN = """
class Old:
    def __init__(self, n_agents, likelihood="mine"): ...
    def partial_fit(self, X, y, task): ...
    def predict(self, X, task): ...

class Counting(Old):
    likelihoods = ("poisson",)
"""
COUNTS = {"likelihood": "poisson"}
OLD, COUNTING = ({"own": {"kind": f"own.py:{name}"}} for name in ("Old", "Counting"))


@pytest.mark.parametrize(
    ("keys", "study", "message"),
    [
        (COUNTS, {"methods": ["ella"]}, "methods.ella.likelihood: is poisson, and ELLA takes only"),
        (COUNTS, {"methods": OLD}, "Old takes only normal"),
        (COUNTS, {"metric": "auc"}, "Choose poisson_deviance"),
        (COUNTS | {"exposure_column": "x"}, {"methods": COUNTING}, "needs `exposure`"),
        ({"agent_column": "x"}, {"methods": OLD}, "needs `agent`"),
        ({"agent_column": "x"}, {"methods": {"colla": {"graph": [["a"]]}}}, "name two agents"),
        ({}, {"methods": {"stl": COUNTS}}, "stl.likelihood: comes from the dataset"),
    ],
)
def test_a_method_that_does_not_suit_a_table_is_refused_unread(tmp_path, keys, study, message):
    (tmp_path / "t.csv").write_text("shop,x,y\n")
    (tmp_path / "own.py").write_text(OWN)
    with pytest.raises(LifelongError, match=message):
        plan(tmp_path, TABLE | keys, **study)


def test_a_users_class_keeps_a_parameter_of_its_own_named_likelihood(tmp_path):
    (tmp_path / "own.py").write_text(OWN)
    planned = plan(tmp_path, methods={"old": {"kind": "own.py:Old", "likelihood": "cauchy"}})
    assert planned.of_rule("transfer")[0].arguments["method"].parameters == {"likelihood": "cauchy"}


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"likelihood": "lognormal"}, {"mixed", "blend"}),
        ({"agent_column": "x"}, {"ella", "colla", "offline_colla", "gomtl"}),
    ],
)
def test_the_default_methods_suit_the_table(tmp_path, keys, expected):
    (tmp_path / "t.csv").write_text("shop,x,y\n")
    runs = plan(tmp_path, TABLE | keys).of_rule("transfer")
    assert {run.arguments["method"].kind for run in runs} == {"stl", "pooled", *expected}


def test_a_classifier_is_planned_for_a_table_whose_target_is_not_yet_known(tmp_path):
    (tmp_path / "t.csv").write_text("shop,x,y\n")
    methods = {"sklearn": {"estimator": "sklearn.naive_bayes.GaussianNB"}}
    assert plan(tmp_path, TABLE, methods=methods).of_rule("transfer")
    with pytest.raises(LifelongError, match="no regressor"):
        plan(tmp_path, methods=methods)


@pytest.mark.parametrize(
    ("options", "split", "expected"),
    [
        ({}, "rows", False),
        ({"shuffle": False}, "rows", True),
        ({"shuffle": False}, "tasks", True),
        ({"time_column": "x"}, "rows", True),
        ({"time_column": "x"}, "tasks", False),
    ],
)
def test_it_is_recorded_when_all_seeds_share_one_split(tmp_path, options, split, expected):
    (tmp_path / "t.csv").write_text("shop,x,y\n")
    runs = plan(tmp_path, TABLE | options, split=split).of_rule("transfer")
    assert {run.arguments["same_split"] for run in runs} == {expected}


@pytest.mark.parametrize(("options", "split"), [({}, "rows"), ({"time_column": "x"}, "time")])
def test_a_table_with_a_time_is_split_in_time_unless_the_study_says_otherwise(
    tmp_path, options, split
):
    (tmp_path / "t.csv").write_text("shop,x,y\n")
    runs = plan(tmp_path, TABLE | options).of_rule("transfer")
    assert {run.arguments["split"] for run in runs} == {split}
