"""A researcher's own stream and representation, as the docs show them."""

import re
import shlex

import numpy as np
import pytest

from lifelong import LifelongError, compute
from lifelong.pipeline.plan import make_plan
from tests.manual import PLUG_INS, follow, page

STREAMS = """\
import numpy as np

def labels(rng, slope: float = 2.0, intercept: float = 0.0):
    for size in rng.integers(20, 40, 12):
        X = rng.normal(size=(size, 2))
        yield X, np.where(intercept + slope * X[:, 0] > rng.logistic(size=size), 1, -1)

def shifted(rng):
    for X, _ in labels(rng):
        yield X, 50 + X[:, 0] + rng.normal(0, 0.1, len(X))

def no_generator():
    pass

class Told:
    def __init__(self, n_features, rng, loss):
        assert loss == "logistic"
    def transform(self, X):
        return X
    def end_task(self, X, y):
        pass

class NeverLearns:
    def transform(self, X):
        return X

def scaled(X, loss="the user's own"):
    return X
"""


def plan(project, dataset, representations="identity"):
    project.write(STREAMS, "mine.py")
    scenario = {"dataset": "d", "representations": representations}
    project.write({"seeds": [0], "datasets": {"d": dataset}, "scenarios": {"s": scenario}})
    return make_plan(project.folder / "config.yaml")


def test_the_page_leads_to_the_table_and_the_numbers_that_it_shows(project):
    printed, text = follow(project, "your-own-idea"), page("your-own-idea")
    assert (project.results / "figures/rivals.png").is_file()
    assert (project.folder / "rivals.pdf").is_file()
    losses = project.table("tables/rivals.csv").set_index("method").mean_loss
    shown = [float(loss) for loss in re.findall(r"^\| [\w ]+ \| +\**([\d.]+) ±", text, re.M)]
    assert losses.index[0] == "network" and shown == pytest.approx(list(losses), rel=0.03)
    in_notebook = dict(re.findall(r"^(\w+) +([\d.]+)$", printed, re.M))
    assert float(in_notebook["network"]) == round(losses["network"], 2)
    for name, loss in re.findall(r"^(\w+) +([\d.]+)$", text, re.M):
        assert float(in_notebook[name]) == pytest.approx(float(loss), rel=0.1)


def test_the_representation_of_the_docs_gains_on_a_drifting_stream():
    scenario = {"dataset": "d", "representations": ["identity", f"{PLUG_INS}:Recent"]}
    config = {"datasets": {"d": {"kind": "drifting", "tasks": 40}}, "scenarios": {"s": scenario}}
    alone, recent = compute(config | {"seeds": [0], "algorithms": []}).loss.mean(["seed", "task"])
    assert recent < 0.8 * alone


def test_streams_serve_scenarios_studies_and_sweeps(project):
    project.write(STREAMS, "mine.py")
    carried = ["identity", "learned_prior", "mine.py:Told", "learned", {"learned": {"penalty": 2}}]
    project.run(
        {
            "seeds": [0],
            "datasets": {
                "labels": {"kind": "mine.py:labels", "intercept": 0.5},
                "shifted": {"kind": "mine.py:shifted", "intercept": True},
            },
            "scenarios": {"s": {"dataset": "labels", "representations": carried}},
            "algorithms": ["ftl"],
            "transfer": {"t": {"dataset": "shifted", "methods": ["stl"]}},
            "sweeps": {"w": {"scenario": "s", "over": {"datasets.labels.slope": [2, 3]}}},
            "figures": {"dpi": 40, "weights": False},
        }
    )
    scenario = project.dataset("regret/s.nc")
    assert list(scenario.representation[2:]) == ["Told", "learned", "learned, penalty 2"]
    alone, prior, told, *_ = scenario.loss.mean(["seed", "task"]).values
    assert prior < alone == told < np.log(2)
    assert "-1 becomes 0" in (project.results / "summary.txt").read_text(encoding="utf-8")
    assert project.dataset("transfer/t.nc").final_score.mean() < 0.15
    assert len(list(project.results.glob("cache/tasks/labels*"))) == 2


def test_a_streams_hash_follows_its_code_parameters_and_options(project):
    def hashed(**keys):
        return plan(project, {"kind": "mine.py:labels", **keys}).of_rule("tasks")[0].hash

    assert hashed() == hashed(slope=2.0)
    assert len({hashed(), hashed(slope=3), hashed(standardize=True)}) == 3
    before = hashed()
    project.write(STREAMS.replace("20, 40", "21, 40"), "edited.py")
    assert hashed(kind="edited.py:labels") != before


@pytest.mark.parametrize(
    ("dataset", "representation", "message"),
    [
        ({"slop": 1}, "identity", "datasets.d: unknown key 'slop'"),
        ({"slope": "steep"}, "identity", "datasets.d.slope"),
        ({"standardize": 3}, "identity", "datasets.d.standardize"),
        ({"likelihood": "gamma"}, "identity", "datasets.d.likelihood"),
        ({"kind": "mine.py:no_generator"}, "identity", "must take a random generator"),
        ({}, "mine.py:NeverLearns", r"has no method end_task\(\)"),
        ({}, {"learned_prior": {"memory": 1.5}}, "memory: must be above 0 and at most 1"),
    ],
)
def test_a_mistake_is_refused_before_any_job(project, dataset, representation, message):
    with pytest.raises(LifelongError, match=message):
        plan(project, {"kind": "mine.py:labels", **dataset}, [representation])


def test_a_function_may_still_have_a_parameter_named_loss(project):
    planned = plan(project, {"kind": "mine.py:labels"}, [{"kind": "mine.py:scaled", "loss": "a"}])
    assert planned.of_rule("losses")[0].arguments["features"].parameters == {"loss": "a"}


def test_the_transfer_method_of_the_docs_beats_stl_on_real_data(project, published_data):
    study = {
        "dataset": "survey",
        "methods": {"stl": {}, "toward": {"kind": f"{PLUG_INS}:TowardTheMean"}},
    }
    datasets = {"survey": {"kind": "computer_survey"}}
    project.run({"seeds": [0], "datasets": datasets, "transfer": {"t": study}})
    assert project.table("transfer/t.csv").set_index("method").jumpstart["toward"] > 5


def test_the_printed_command_predicts_with_a_method_of_ones_own(project):
    project.write(PLUG_INS.read_text(), "my methods.py")
    study = {"dataset": "planted", "methods": {"mine": {"kind": "my methods.py:TowardTheMean"}}}
    study |= {"model": "mine", "keep_rows": True}
    datasets = {"planted": {"tasks": 6, "dimension": 1, "atoms": 2}}
    figures = {"dpi": 40, "formats": ["png"]}
    project.run({"seeds": [0], "datasets": datasets, "transfer": {"s": study}, "figures": figures})
    project.write("task,x1\n1,0.5\n", "new_rows.csv")
    (command,) = re.findall(r"`lifelong (predict .*?)`", project.output)
    project.lifelong(*shlex.split(command))
    assert project.table("../predictions.csv").prediction.notna().all()
