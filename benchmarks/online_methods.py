"""The whole methods, tuned online with their own grids: their losses, and their speed.

It needs the published data. With `losses`, `digits` or `speed` as its argument, it measures only
that. `digits` needs no download.
"""

import timing  # noqa: F401  isort: skip

import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import numpy as np
from rivals import one_hot_ridge_errors, ridge_side_by_side, side_by_side

from lifelong.arrays import Floats
from lifelong.config.experiment import Experiment
from lifelong.config.methods import METHODS
from lifelong.datasets.digits import Digits
from lifelong.datasets.published import ComputerSurvey, Landmine, LondonSchools
from lifelong.datasets.synthetic import Drifting, Linear
from lifelong.datasets.yielded import Yielded
from lifelong.pipeline.steps.losses import learn
from lifelong.tasks.scaling import PastScaling
from lifelong.tasks.stream import Stream, Tasks

SEEDS = range(3)
SOURCES = {
    "Computer survey": ComputerSurvey(),
    "London schools": LondonSchools(),
    "Landmine": Landmine(),
    "Weights of rank 2": Linear(tasks=300, samples=50, rank=2),
    "Unrelated tasks": Linear(tasks=200, samples=30, dimension=8),
    "Drifting tasks": Drifting(),
}


def entry_of(kind: str, dataset: str = "linear", **keys: Any) -> Any:
    scenario = {"dataset": dataset, "methods": {kind: keys}}
    config = {"datasets": {dataset: {}}, "scenarios": {"one": scenario}}
    return Experiment(config, Path()).scenarios["one"].learning.entries[0]


def learned(stream: Stream, entry: Any, seed: int = 0) -> tuple[float, float]:
    """The mean online loss, and that of the best candidate in hindsight."""
    variables = learn(stream, entry.features, entry.learner, entry.grid, None, seed)
    with np.errstate(over="ignore"):
        return variables["loss"][1].mean(), variables["candidate_loss"][1].mean(axis=0).min()


def show(name: str, streams: list[Stream], **keys: Any) -> None:
    entries = [entry_of(kind, **keys) for kind in METHODS.kinds]
    means = np.mean([[learned(s, e, seed) for e in entries] for seed, s in enumerate(streams)], 0)
    print(f"{name:<28}", *(f"{online:>12.4f} ({best:.4f})" for online, best in means), flush=True)


def sines(rng: np.random.Generator) -> Iterator[tuple[Floats, Floats]]:
    for _ in range(400):
        x = rng.uniform(-5, 5, (20, 1))
        y = rng.uniform(0.1, 5) * np.sin(x[:, 0] + rng.uniform(0, np.pi))
        yield x, y


def losses() -> None:
    print("Mean online loss over three seeds, and in brackets the best candidate's in hindsight")
    print(" " * 28, *(f"{kind:>21}" for kind in METHODS.kinds))
    for name, source in SOURCES.items():
        show(name, [source.load(seed) for seed in SEEDS])
    with TemporaryFile() as spool:
        stream = Yielded().gather("sines", sines(np.random.default_rng(0)), spool)
        show("Sines, one seed", [stream])
        show(
            "The same, on random features",
            [stream],
            features={"random_features": {"dimension": 50}},
        )


def digits() -> None:
    print("\nTurning digits, over three seeds: log loss, errors, and errors over those of alone")
    streams, alone = [Digits().load(seed) for seed in SEEDS], 0.0
    entries = {kind: entry_of(kind, "digits") for kind in METHODS.kinds if kind != "learned_prior"}
    entries["reptile, never forgetting"] = entry_of("reptile", "digits", memory=1)
    for name, entry in entries.items():
        results = [
            learn(stream, entry.features, entry.learner, entry.grid, None, seed)
            for seed, stream in enumerate(streams)
        ]
        loss, errors = (np.mean([r[key][1] for r in results]) for key in ("loss", "error_rate"))
        alone = alone or errors
        print(f"{name:<36}{loss:>8.3f}{errors:>8.1%}{errors / alone:>8.2f}", flush=True)
    tasks = [stream.read(0, len(stream.sizes)).with_intercept() for stream in streams]
    by_penalty = [one_hot_ridge_errors(each, 10, np.geomspace(0.03, 10, 6)) for each in tasks]
    print(f"{'One-hot ridge alone, in hindsight':<44}{np.mean(by_penalty, axis=0).min():>8.1%}")


def cpu_seconds(work: Callable[[], Any]) -> float:
    start = time.process_time()
    with np.errstate(all="ignore"):  # of candidates that diverge
        work()
    return time.process_time() - start


def numpy_loop(tasks: Tasks, kind: str, grid: list[dict[str, float]]) -> None:
    side_by_side(tasks, kind, [each for each in grid if "step" in each])
    if penalties := [each["penalty"] for each in grid if "penalty" in each]:
        ridge_side_by_side(tasks, np.array(penalties))


def speed() -> None:
    """The two take turns, since a shared machine's speed drifts."""
    print("\nHow many times as fast as a NumPy loop over the same candidates: the median turn")
    for name, turns in (("Computer survey", 7), ("London schools", 3)):
        stream = SOURCES[name].load(0)
        scaled = PastScaling(stream).apply(stream.read(0, len(stream.sizes)))
        stream = replace(stream, read=scaled.part, standardize=False)
        for kind in ("alone", "reptile", "biased_regularisation", "aruba"):
            entry = entry_of(kind)
            grid = [each.settings for each in entry.candidates()]
            ours = partial(learned, stream, entry)
            rival = partial(numpy_loop, scaled.with_intercept(), kind, grid)
            ours()  # which loads the compiled code
            ratios = [cpu_seconds(rival) / cpu_seconds(ours) for _ in range(turns)]
            print(f"{name:<18}{kind:<24}{np.median(ratios):>6.1f}", flush=True)


if __name__ == "__main__":
    for part in (losses, digits, speed):
        if part.__name__ in (sys.argv[1:] or [part.__name__]):
            part()
