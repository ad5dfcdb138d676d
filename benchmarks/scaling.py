"""How the algorithms grow with their input."""

from timing import seconds, show  # isort: skip

from functools import partial

import numpy as np

from lifelong.collective import ELLA, CoLLA, TransferMethod
from lifelong.config.algorithms import ALGORITHM
from lifelong.datasets.synthetic import Planted
from lifelong.meta import MetaAlgorithm, play

rng = np.random.default_rng(0)


def meta_algorithms() -> None:
    losses = rng.random((100_000, 100))
    for kind, algorithm in ALGORITHM.kinds.items():
        if not issubclass(algorithm, MetaAlgorithm):
            continue  # `shared` plays whole tables of forecasts, and panels.py times it.
        short, long = (
            seconds(partial(play, algorithm(100, t), losses[:t])) for t in (10_000, 100_000)
        )
        show(f"{kind}, T = 100,000, K = 100", long, f"{long / short:.1f}x that of T = 10,000")


def learn(model: TransferMethod, start: int, stop: int) -> float:
    tasks = list(enumerate(Planted(tasks=stop).load(0).read(start, stop), start))
    return seconds(lambda: [model.partial_fit(x, y, task) for task, (x, y) in tasks])


def transfer_methods() -> None:
    for model in (ELLA(), CoLLA(n_agents=10)):
        _, early, _, late = (
            learn(model, *span)
            for span in [(0, 100), (100, 1100), (1100, 19_000), (19_000, 20_000)]
        )
        name = type(model).__name__
        show(f"{name}, tasks 19,001 to 20,000", late, f"{late / early:.2f}x tasks 101 to 1,100")
    base = None
    for graph, agents in [
        ("line", 10),
        ("line", 100),
        ("line", 1000),
        ("complete", 100),
        ("complete", 1000),
    ]:
        model = CoLLA(n_agents=agents, graph=graph)
        learn(model, 0, agents)
        time = min(learn(model, step * agents, (step + 1) * agents) for step in (1, 2, 3))
        edges = agents - 1 if graph == "line" else agents * (agents - 1) // 2
        base = base or time / edges
        ratio = f"{time / edges / base:.2f}x the first, per edge"
        show(f"CoLLA, one step, {graph} of {agents:,} agents", time, ratio)


if __name__ == "__main__":
    meta_algorithms()
    transfer_methods()
