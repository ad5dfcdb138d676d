"""The one-off script that the workflow replaces: both scenarios in memory, with batched NumPy."""

import math

import numpy as np
from rivals import batched_numpy

from lifelong import meta
from lifelong.within.hindsight import minimise_in_ball

T, M, D = 1000, 10_000, 20
MASKS = np.vstack(
    [np.eye(D + 1, D, k=-1) == 0, np.zeros(D, dtype=bool)]
)  # the last is the zero map

for seed in range(5):
    rng = np.random.default_rng(seed)
    w, x = rng.standard_normal((T, D)), rng.standard_normal((M, T, D))
    w /= np.linalg.norm(w, axis=-1, keepdims=True)
    x /= np.sqrt(np.einsum("mtd,mtd->mt", x, x))[..., None]
    y = np.einsum("mtd,td->mt", x, w) + 0.1 * rng.standard_normal((M, T))
    losses = batched_numpy(x, y, MASKS, step=1 / (4 * math.sqrt(2 * M)))

    gram = (x.transpose(1, 2, 0) @ x.swapaxes(0, 1) / M)[:, None] * (
        MASKS[:, None] & MASKS[..., None]
    )
    pull = (np.einsum("mtd,mt->td", x, y) / M)[:, None] * MASKS
    theta = minimise_in_ball(gram, pull, radius=1)
    gain = (theta * (2 * pull - (gram @ theta[..., None])[..., 0])).sum(axis=-1)
    best = (y**2).mean(axis=0)[:, None] - gain

    alternating = losses[:, [0, -1]]
    alternating[1::2] = alternating[1::2, ::-1]
    for matrix in (losses[:, :-1], alternating):
        centred, k = matrix - matrix.min(axis=1, keepdims=True), matrix.shape[1]
        scaled = [kind(k, T, rng, loss_bound=0.05) for kind in (meta.EWALL, meta.FTLDP)]
        for algorithm in [*scaled, meta.FTL(k, T), meta.AdaHedge(k, T), meta.FlipFlop(k, T)]:
            print(meta.meta_regret(meta.play(algorithm, centred), matrix)[-1], best.mean())
