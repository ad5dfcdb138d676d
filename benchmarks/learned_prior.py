"""What a learned prior gains: the mean online loss over five seeds. Needs the published data."""

import timing  # noqa: F401  isort: skip

import time
from typing import Any

import numpy as np

from lifelong.arrays import Floats
from lifelong.datasets.published import ComputerSurvey, Landmine, LondonSchools
from lifelong.datasets.synthetic import Drifting, Linear
from lifelong.likelihoods import named
from lifelong.meta import AdaHedge, FixedShare, play
from lifelong.tasks.scaling import PastScaling
from lifelong.within import OGD, OnlineRidge
from lifelong.within.carried import Carried
from lifelong.within.learned import Learned
from lifelong.within.learned_prior import LearnedPrior
from lifelong.within.losses import loss_for
from lifelong.within.matrix import loss_matrix
from lifelong.within.representations import Identity
from lifelong.within.trainer import Trainer

SEEDS = range(5)
MEMORIES = (1, 0.95, 0.8, 0.5)
THESIS = {"radius": 1, "lipschitz": 4}


def losses(source: Any, seed: int, learner: type, memories: Any = (1,), **settings: Any) -> Floats:
    """Each task's loss under `identity`, `learned`, and `learned_prior` with each memory."""
    stream = source.load(seed)
    tasks = PastScaling(stream).apply(stream.read(0, len(stream.sizes)))
    d, intercept = len(stream.feature_names), stream.intercept
    loss, context = loss_for(stream.likelihood, None), (stream.feature_names, intercept, None)
    carried: list[Any] = [Learned(d, intercept=intercept)]
    carried += [LearnedPrior(d, loss=loss, memory=memory) for memory in memories]
    families = [
        Identity(*context),
        *(Carried(*context, name="", representation=r) for r in carried),
    ]
    trainer = Trainer(learner, settings, loss, seed, named(stream.likelihood).has_classes)
    blocks = [tasks.with_intercept() if intercept else tasks]
    return np.hstack([loss_matrix(blocks, family, trainer).loss for family in families])


def gains() -> None:
    small = {"tasks": 200, "samples": 30, "dimension": 8}
    cases = [
        ("London schools", LondonSchools(), OnlineRidge, {}),
        ("London schools", LondonSchools(), OGD, {}),
        ("Computer survey", ComputerSurvey(), OnlineRidge, {}),
        ("Computer survey", ComputerSurvey(), OGD, {}),
        ("Landmine", Landmine(), OGD, {}),
        ("Unrelated, 200 x 30 x 8", Linear(**small), OnlineRidge, {}),
        ("Unrelated, 200 x 30 x 8", Linear(**small), OGD, {}),
        ("Unrelated, two classes", Linear(**small, classification=True), OGD, {}),
        ("Rank 2, 300 x 50 x 20", Linear(tasks=300, samples=50, rank=2), OnlineRidge, {}),
        ("Thesis, 100 tasks", Linear(tasks=100), OGD, THESIS),
        ("Thesis, 100 tasks", Linear(tasks=100), OnlineRidge, {}),
        ("Thesis, 100 tasks, shared w", Linear(tasks=100, shared_weights=True), OGD, THESIS),
    ]
    print(f"{'':<42}{'identity':>10}{'learned':>10}{'learned_prior':>15}")
    for name, source, learner, settings in cases:
        means = np.mean(
            [losses(source, s, learner, **settings).mean(axis=0) for s in SEEDS], axis=0
        )
        print(
            f"{name:<30}{learner.__name__:<12}{means[0]:>10.4f}{means[1]:>10.4f}{means[2]:>15.4f}"
        )


def choice_of_memory() -> None:
    streams = {
        "steady": Drifting(drift=0),
        "drifting": Drifting(drift=0.1),
        "switching": Drifting(drift=0, switches=3),
    }
    print(f"\nMemories {MEMORIES}, and the ratio of each algorithm's loss to the best one's")
    for name, source in streams.items():
        matrices = [losses(source, seed, OnlineRidge, MEMORIES)[:, 2:] for seed in SEEDS]
        means, ratios = np.mean(matrices, axis=(0, 1)), []
        for algorithm in (AdaHedge, FixedShare):
            centred = [matrix - matrix.min(axis=1, keepdims=True) for matrix in matrices]
            weights = [play(algorithm(*matrix.shape[::-1]), matrix) for matrix in centred]
            ratio = np.vecdot(weights, matrices).mean() / means.min()
            ratios.append(f"{algorithm.__name__} {ratio:.3f}")
        print(f"{name:<12}{means.round(4)}  {', '.join(ratios)}")


def cost() -> None:
    prior, seconds = LearnedPrior(10), []
    for x, y in Drifting(tasks=5000).load(0).read(0, 5000):
        before = time.process_time()
        prior.end_task(x.astype(float), y)
        seconds.append(time.process_time() - before)
    early, late = np.median(seconds[100:600]), np.median(seconds[-500:])
    print(f"\nA task takes {1000 * early:.1f} ms, and after 4,500 tasks {late / early:.2f}x that.")


if __name__ == "__main__":
    gains()
    choice_of_memory()
    cost()
