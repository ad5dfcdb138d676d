from dataclasses import replace

import numpy as np
import pytest

from lifelong import LifelongError
from lifelong.collective import ELLA, CoLLA, OfflineCoLLA
from lifelong.config.component import Component
from lifelong.datasets.two_level import TwoLevel
from lifelong.evaluation.data import TaskData
from lifelong.evaluation.protocol import teach
from lifelong.evaluation.recipe import Recipe
from lifelong.evaluation.study import evaluate
from lifelong.pipeline.study_data import study_recipe
from lifelong.tables.schema import Schema
from lifelong.tasks.splits import TaskSplit

OWNERS = np.array([2, 2, 0, 2, 2, 0, 2, 2])  # The agent 1 has no task.
TASKS = list(TwoLevel(tasks=8, agents=2, dimension=3).load(0).read(0, 8))


def test_generated_weights_spread_between_and_within_agents_as_stated():
    source = TwoLevel(tasks=400, agents=40, dimension=8, noise=0, agent_spread=2, task_spread=0.5)
    stream = source.load(0)
    weights = np.array([np.linalg.lstsq(x, y)[0] for x, y in stream.read(0, 400)])
    by_agent = np.array([weights[stream.agent_of_task == agent] for agent in range(40)])
    assert by_agent.mean(axis=1).var(axis=0, ddof=1).mean() == pytest.approx(4, rel=0.2)
    assert by_agent.var(axis=1, ddof=1).mean() == pytest.approx(0.25, rel=0.1)


def test_an_isolated_agent_learns_what_it_would_learn_on_its_own():
    together, alone = ELLA(n_agents=3), ELLA()
    teach(together, TASKS, np.arange(8), 3, OWNERS)
    teach(alone, TASKS, np.flatnonzero(OWNERS == 0), 1)
    np.testing.assert_allclose(together.coefficients(5), alone.coefficients(5))


def test_colla_weighs_all_tasks_alike_however_many_an_agent_owns():
    model = CoLLA(n_agents=3, rounds=3000, fit_intercept=False)
    teach(model, TASKS, np.arange(8), 3, OWNERS)
    dictionary, steps = model.dictionaries_[1], 6
    gradient = 3 * steps * model.shrinkage * dictionary
    for task, (_, code) in zip(model.tasks_, model._codes, strict=True):
        (x, y), theta = TASKS[task], code @ dictionary
        gradient += np.outer(code, x.T @ (x @ theta - y) / len(y) + model.ridge * theta)
    np.testing.assert_allclose(gradient, 0, atol=1e-5)


def test_converged_offline_colla_does_not_depend_on_which_agent_is_the_busy_one():
    first, second = (OfflineCoLLA(n_agents=3, rounds=2000, iterations=3) for _ in range(2))
    teach(first, TASKS, np.arange(8), 3, OWNERS)
    teach(second, TASKS, np.arange(8), 3, 2 - OWNERS)
    np.testing.assert_allclose(first.coefficients(5), second.coefficients(5), atol=1e-6)


def test_a_new_task_starts_from_its_own_agent_where_agents_are_isolated():
    stream = TwoLevel(agents=3, dimension=3, agent_spread=3, task_spread=0, noise=0).load(0)
    recipe = Recipe(ELLA, {"atoms": 3, "ridge": 1e-4, "sparsity": 1e-4, "shrinkage": 1e-4})
    outcome = evaluate(TaskData.from_stream(stream), stream.names, recipe, TaskSplit(0.5))
    assert outcome.final.max() < 0.05


def test_a_model_of_owned_tasks_does_not_guess_who_owns_a_further_one():
    with pytest.raises(LifelongError, match="who owns"):
        teach(ELLA(n_agents=3), TASKS, np.arange(8), 3, OWNERS[:7])


def recipe_with(links, agents=1):
    schema = Schema(task_column="t", target="y", classes=[], encoder="", agent_column="site")
    stream = replace(TwoLevel(agents=3).load(0), agent_names=["1", "10", "2"], schema=schema)
    method = Component("colla", CoLLA.__module__, "CoLLA", parameters={"graph": links})
    return study_recipe(method, stream, agents, 0)


def test_a_graph_names_a_tables_agents_by_their_labels():
    recipe = recipe_with([["from", "to"], ["1", "2"], ["2", "10"]])
    assert (recipe.parameters["graph"], recipe.n_agents) == ([(0, 2), (2, 1)], 3)


@pytest.mark.parametrize(
    ("links", "agents", "message"),
    [
        ([["0", "1"], ["1", "2"]], 1, "links '0', but the agents in the column 'site'"),
        ([["1", "2"]], 1, r"components \{1, 2\}, \{10\}"),
        ("line", 5, "`agents` is 5"),
    ],
)
def test_settings_that_contradict_the_tables_agents_are_refused(links, agents, message):
    with pytest.raises(LifelongError, match=message):
        recipe_with(links, agents)
