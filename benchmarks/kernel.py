"""The loss matrix of one seed of the easy case, beside its rivals. Needs 5 GB of memory."""

from timing import ROOT, python, seconds, show  # isort: skip

import math
import os
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
from rivals import batched_numpy, plain_numba, scikit_learn, tuned_numpy

from lifelong.arrays import Bools, Floats
from lifelong.datasets.synthetic import Linear
from lifelong.tasks.stream import Tasks
from lifelong.within import OGD
from lifelong.within.family import View

STEP = 1 / (4 * math.sqrt(2 * 10_000))


def problem(source: Linear) -> tuple[Tasks, Bools]:
    d = source.dimension
    return source.load(0).read(0, source.tasks), np.eye(d + 1, d, k=-1) == 0


def ours(tasks: Tasks, masks: Bools) -> Floats:
    learner = OGD(masks.shape[1], 1, step=STEP)
    return learner._online_scores(View(tasks, masks), has_classes=False).loss


def against_plain(name: str, tasks: Tasks, masks: Bools) -> float:
    def plain(tasks: Tasks) -> Floats:
        return plain_numba(tasks.features, tasks.targets, tasks.bounds, masks * 1.0, STEP)

    np.testing.assert_allclose(ours(tasks.part(0, 9), masks), plain(tasks.part(0, 9)), rtol=1e-9)
    base, rival = seconds(lambda: ours(tasks, masks), 3), seconds(lambda: plain(tasks), 2)
    show(f"{name}: kernel", base)
    show(f"{name}: plain numba loop", rival, f"{rival / base:.1f}x the kernel")
    return base


def easy_case() -> None:
    tasks, masks = problem(Linear())
    base = against_plain("easy case", tasks, masks)
    halves = [tasks.part(0, 504), tasks.part(504, 1000)]
    with ThreadPoolExecutor(2) as pool:
        two = seconds(lambda: list(pool.map(ours, halves, [masks] * 2)), 3)
    show("easy case: kernel, two threads", two, f"{base / two:.2f}x as fast as one")

    x = np.ascontiguousarray(tasks.features.reshape(1000, 10_000, 20).swapaxes(0, 1))
    y = np.ascontiguousarray(tasks.targets.reshape(1000, 10_000).T)
    for name, batched in (("batched", batched_numpy), ("tuned", tuned_numpy)):
        rival = seconds(partial(batched, x, y, masks, STEP))
        show(f"easy case: {name} NumPy", rival, f"{rival / base:.1f}x the kernel")
    rival = seconds(lambda: [scikit_learn(*task, masks, STEP) for task in tasks])
    show("easy case: scikit-learn", rival, f"{rival / base:.1f}x the kernel")


def compilation() -> None:
    code = "from kernel import *; ours(*problem(Linear(tasks=1, samples=1)))"
    with tempfile.TemporaryDirectory() as os.environ["NUMBA_CACHE_DIR"]:
        first, second = (
            seconds(lambda: python("-c", code, cwd=ROOT / "benchmarks")) for _ in range(2)
        )
    show("compiling the kernel, once", first - second)


if __name__ == "__main__":
    easy_case()
    against_plain("ragged tasks", *problem(Linear(tasks=400, min_samples=1)))
    against_plain("d = 5", *problem(Linear(dimension=5)))
    against_plain("d = 100", *problem(Linear(tasks=40, dimension=100)))
    compilation()
