"""The learned prior on the thesis's stream, the choice of its memory, and its cost."""

import timing  # noqa: F401  isort: skip

import time
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from lifelong.arrays import Floats
from lifelong.config.experiment import Experiment
from lifelong.datasets.synthetic import Drifting, Linear
from lifelong.pipeline.steps.losses import learn
from lifelong.tasks.stream import Stream
from lifelong.within.learned_prior import LearnedPrior

MEMORIES = [1, 0.95, 0.8, 0.5]


def learned(stream: Stream, **keys: Any) -> list[dict[str, Floats]]:
    """The variables of each entry of a scenario with these keys."""
    config = {"datasets": {"linear": {}}, "scenarios": {"one": {"dataset": "linear", **keys}}}
    entries = Experiment(config, Path()).scenarios["one"].learning.entries
    found = (learn(stream, e.features, e.learner, e.grid, None, seed=0) for e in entries)
    return [{name: values for name, (_, values) in each.items()} for each in found]


def on_the_thesis_stream() -> None:
    families, learner = ["identity", "learned", "learned_prior"], {"radius": 1, "lipschitz": 4}
    print(f"Mean online loss of {families} under the thesis's learner, and of `alone`")
    for shared in (False, True):
        stream = Linear(tasks=100, shared_weights=shared).load(0)
        found = learned(stream, representations=families, learner=learner, methods=["alone"])
        print(f"shared_weights {shared!s:<6}", *(f"{each['loss'].mean():>8.4f}" for each in found))


def choice_of_memory() -> None:
    streams = {
        "steady": Drifting(drift=0),
        "drifting": Drifting(drift=0.1),
        "switching": Drifting(drift=0, switches=3),
    }
    print(f"\nThe loss with each memory of {MEMORIES}, and tuned online over that of the best")
    for name, source in streams.items():
        (found,) = learned(
            source.load(0), methods={"learned_prior": {"grid": {"memory": MEMORIES}}}
        )
        means = found["candidate_loss"].mean(axis=0)
        print(f"{name:<12}{means.round(4)}  {found['loss'].mean() / means.min():.3f}")


def cost() -> None:
    """A young prior and an old one take turns, since a shared machine's speed drifts."""
    tasks = [(x.astype(float), y) for x, y in Drifting(tasks=1200).load(0).read(0, 1200)]
    priors, seconds = [LearnedPrior(10), LearnedPrior(10)], []
    for prior, age in zip(priors, (50, 1000), strict=True):
        for task in tasks[:age]:
            prior.end_task(*task)
    for task, prior in product(tasks[1000:], priors):
        before = time.process_time()
        prior.end_task(*task)
        seconds.append(time.process_time() - before)
    early, late = np.median(np.reshape(seconds, (-1, 2)), axis=0)
    print(f"\nA task takes {1000 * early:.1f} ms, and after 1,000 tasks {late / early:.2f}x that.")


if __name__ == "__main__":
    on_the_thesis_stream()
    choice_of_memory()
    cost()
