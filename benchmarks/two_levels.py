"""`hierarchical` with two levels, against one prior for all and against isolated agents.

Twelve agents on a line have five tasks each, with six rows to train on and ten features.
"""

import timing  # noqa: F401  # isort: skip

import numpy as np
import pandas as pd

from lifelong.collective import Hierarchical
from lifelong.datasets.published import ComputerSurvey
from lifelong.datasets.two_level import TwoLevel
from lifelong.evaluation.data import TaskData
from lifelong.evaluation.recipe import Recipe
from lifelong.evaluation.study import evaluate
from lifelong.tasks.splits import RowSplit

SEEDS = range(20)
AGENTS, TASKS, TRAINING_ROWS = 12, 60, 6


def errors(spread: float, seed: int) -> pd.Series:
    """The mean over tasks of the RMSE, when each task has just been learned and at the end."""
    tasks = TwoLevel(agent_spread=spread, samples=56).load(seed).read(0, TASKS)
    x, y = tasks.features.reshape(TASKS, 56, -1), tasks.targets.reshape(TASKS, 56)

    def rmse(model: Hierarchical, task: int) -> float:
        misses = model.predict(x[task, TRAINING_ROWS:], task) - y[task, TRAINING_ROWS:]
        return np.sqrt(np.mean(misses**2))

    found = {}
    for name, of_agent in {
        "isolated": [Hierarchical() for _ in range(AGENTS)],
        "one prior": [Hierarchical(n_agents=AGENTS)] * AGENTS,
        "two levels": [Hierarchical(n_agents=AGENTS, levels=2)] * AGENTS,
    }.items():
        when_learned = []
        for step in np.arange(TASKS).reshape(-1, AGENTS).tolist():
            for model, task in zip(of_agent, step, strict=True):
                model.partial_fit(x[task, :TRAINING_ROWS], y[task, :TRAINING_ROWS], task)
            when_learned += map(rmse, of_agent, step)
        found["when learned", name] = np.mean(when_learned)
        found["final", name] = np.mean([rmse(of_agent[t % AGENTS], t) for t in range(TASKS)])
    return pd.Series(found)


def survey(levels: int) -> str:
    outcomes = []
    for seed in SEEDS[:10]:
        stream = ComputerSurvey(standardize=False).load(seed)
        recipe = Recipe(Hierarchical, {"levels": levels}, 19, seed)
        outcomes.append(evaluate(TaskData.from_stream(stream), stream.names, recipe, RowSplit(0.5)))
    when_learned, final = np.mean([[each.when_learned, each.final] for each in outcomes], (0, 2))
    return f"{when_learned:.3f} when learned, and {final:.3f} at the end"


if __name__ == "__main__":
    spreads = (0, 0.3, 0.6, 1.2)
    means = pd.DataFrame({h: sum(errors(h, seed) for seed in SEEDS) / len(SEEDS) for h in spreads})
    for score in ("when learned", "final"):
        table = means.loc[score].T.rename_axis(f"RMSE {score}, by spread")
        table["to the better"] = table["two levels"] / table[["isolated", "one prior"]].min(axis=1)
        print(table.to_markdown(floatfmt=".3f"), end="\n\n", flush=True)
    for levels in (1, 2):
        print(f"The computer survey on 19 agents, with levels {levels}: {survey(levels)}")
