"""A sweep of the loss, and the paths that name a setting inside a list."""

import numpy as np
import pandas as pd
import pytest

from lifelong import LifelongError, compute
from lifelong.config.sweep_paths import assign
from lifelong.report.options import FigureOptions
from lifelong.report.result import Result
from lifelong.report.sweeps.section import sweep_section

DATA = {"kind": "linear", "tasks": 8, "samples": 60, "dimension": 3}


def config(scenario, over, **sweep):
    if not scenario.keys() & {"losses", "forecasts"}:
        scenario = {"dataset": "d", **scenario}
    over = {f"scenarios.s.{path}": values for path, values in over.items()}
    sweeps = {"w": {"scenario": "s", "over": over, **sweep}}
    return {
        "seeds": [0, 1],
        "datasets": {"d": DATA},
        "scenarios": {"s": scenario},
        "sweeps": sweeps,
    }


def answer(sweep):
    return " ".join(sweep_section(Result.of_dataset(sweep, FigureOptions())).answer)


def test_a_sweep_of_methods_follows_each_ones_mean_loss():
    methods = ["alone", {"reptile": {"step": 0.3}}]
    given = config({"methods": methods}, {"methods.reptile.step": [0.0001, 0.3]})
    sweep = compute(given, "w")
    np.testing.assert_allclose(
        sweep.loss.sel(setting_1=0.3).T, compute(given, "s").loss.mean("task")
    )
    assert "step of Reptile, 0.3 has the least mean loss for Reptile" in answer(sweep)


def test_an_algorithms_loss_is_the_mean_under_its_weights():
    scenario = {"losses": {"kind": "gap", "tasks": 30}, "algorithms": ["ewa_ll", "ftl"]}
    given = config(scenario, {"losses.tasks": [30, 40]}, quantity="loss")
    played = compute(given, "s")
    best = played.loss.sum("task").min("representation")
    expected = (played.meta_regret.isel(task=-1) + best) / 30
    np.testing.assert_allclose(compute(given, "w").loss.sel(setting_1=30), expected)


def test_the_loss_of_forecasts_is_that_of_the_combined_forecast():
    y = np.random.default_rng(0).normal(10, 3, (3, 40))
    frame = pd.DataFrame({"t": range(40), "y": y[0], "a": y[0] + y[1] / 9, "b": y[0] - y[2] / 9})
    table = {"path": frame, "target": "y", "time_column": "t"}
    given = config({"forecasts": table, "algorithms": ["boa"]}, {"delay": [0, 3]}, quantity="loss")
    combined = compute(given, "s")
    expected = ((combined.forecast - combined.observed) ** 2).mean()
    np.testing.assert_allclose(compute(given, "w").loss.sel(setting_1=0), expected)


@pytest.mark.parametrize("algorithms", [["ftl"], ["ftl", "adahedge"]])
def test_a_regret_whose_comparator_moves_does_not_name_the_worst_value_best(algorithms):
    scenario = {"representations": "identity", "algorithms": algorithms}
    sweep = compute(config(scenario, {"learner.radius": [0.01, 1]}, quantity="regret"), "w")
    means = sweep.mean(["seed", "algorithm"])
    assert (means.regret.idxmin(), means.loss.idxmin()) == (0.01, 1)
    assert "radius of the learner, 1 has the least mean loss" in answer(sweep)
    assert "0.01 has the least" not in answer(sweep)


def test_a_representation_whose_name_states_the_swept_value_is_still_followed():
    scenario = {"representations": ["learned_prior", "learned_prior"], "algorithms": []}
    sweep = compute(config(scenario, {"representations.1.memory": [0.5, 0.9]}), "w")
    assert list(sweep.representation) == ["learned_prior", "learned_prior (2)"]


@pytest.mark.parametrize(
    "path", ["1.memory", "learned_prior.memory", "1.learned_prior.memory", "[1].memory"]
)
@pytest.mark.parametrize(
    "item", ["learned_prior", {"learned_prior": {"memory": 1}}, {"kind": "learned_prior"}]
)
def test_an_item_of_a_list_is_found_however_it_and_its_path_are_written(item, path):
    given = {"scenarios": {"s": {"representations": ["identity", item]}}}
    assign(given, f"scenarios.s.representations.{path}".replace(".[", "["), 0.5)
    expected = ["identity", {"kind": "learned_prior", "memory": 0.5}]
    assert given["scenarios"]["s"]["representations"] == expected


@pytest.mark.parametrize(
    ("path", "hint"),
    [
        ("scenarios.s.representations.memory", "representations.1.memory for learned_prior"),
        ("scenarios.s.representations.2.memory", "representations.1.memory for learned_prior"),
        ("representations.1.memory", "such as scenarios.s.representations.1.memory"),
        ("scenarios.s.methods.reptil.step", "did you mean 'reptile'"),
    ],
)
def test_a_mistaken_path_gets_the_one_that_works(path, hint):
    given = config({"representations": ["identity", "learned_prior"], "methods": ["reptile"]}, {})
    given["sweeps"]["w"]["over"] = {path: [0.5, 0.9]}
    with pytest.raises(LifelongError, match=hint):
        compute(given, "w")


def test_a_value_reaches_a_users_code_as_it_was_typed():
    seen = set()

    def scaled(X, share=0):
        seen.add(repr(share))
        return X

    scenario = {"representations": [scaled], "algorithms": []}
    compute(config(scenario, {"representations.scaled.share": [0.5, 1.0]}), "w")
    assert seen == {"0.5", "1.0"}


@pytest.mark.parametrize("algorithms", [[], ["ftl"]])
def test_whole_methods_have_no_regret_to_sweep(algorithms):
    scenario = {"methods": ["reptile"], "algorithms": algorithms}
    with pytest.raises(LifelongError, match="Sweep the `loss`"):
        compute(config(scenario, {"methods.reptile.step": [0.1, 1]}, quantity="regret"), "w")


def test_a_sweep_of_far_too_many_jobs_is_refused_before_its_points_are_planned():
    scenario = {"losses": {"kind": "gap"}, "algorithms": ["ftl"]}
    given = config(scenario, {"losses.tasks": range(10, 1010)}) | {"seeds": range(1000)}
    with pytest.raises(LifelongError, match="1,000 points with 1,000 seeds need more than"):
        compute(given, "w")
