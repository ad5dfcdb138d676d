"""The compiled form of `OGD`: eight tasks at a time, one in each vector lane.

No lane reads another, so a task's result does not depend on which tasks it is grouped with, and
hence not on blocks or threads. The dimension is a run-time value: one compilation serves all data.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any, get_args

import numpy as np
from numba import njit

from lifelong.arrays import Bools, Floats, Ints
from lifelong.tasks.stream import Tasks
from lifelong.within import lanes
from lifelong.within.lanes import WIDTH, exp, if_less, load, log, magnitude, spread, sqrt, store
from lifelong.within.losses import Loss

SQUARE, ABSOLUTE = (get_args(Loss).index(name) for name in ("square", "absolute"))
RING = 4  # rows laid out along the lanes: the last, this one and the next, and one spare
MOVE, SHRINK, ENERGY, TOTAL = range(4)  # the state kept for each mask, beside theta


def descend(
    tasks: Tasks, masks: Bools, steps: Floats, adapts: bool, radius: float, loss: Loss
) -> Floats:
    """Each task's mean loss under each mask of its features."""
    kept = np.argsort(~masks, axis=1, kind="stable")
    longest_first = np.argsort(-tasks.sizes, kind="stable")
    starts = tasks.bounds[:-1]
    losses = np.empty((len(tasks), len(masks)))
    for first in range(0, len(tasks), WIDTH):
        group = longest_first[first : first + WIDTH]
        totals = _descend_group(
            tasks.features, tasks.targets, starts[group], tasks.sizes[group], steps[group],
            kept, masks.sum(axis=1), adapts, float(radius), get_args(Loss).index(loss),
        )  # fmt: skip
        losses[group] = totals.T[: len(group)] / tasks.sizes[group, None]
    return losses


@njit
def _gather(x: Floats, y: Floats, starts: Ints, sizes: Ints, n: int, rows: Floats) -> None:
    """Lay out each task's row n: its features, its target, and a flag that is 0 past its end."""
    d, i = x.shape[1], n % RING
    for lane in range(sizes.size):
        if n < sizes[lane]:
            row = starts[lane] + n
            for j in range(d):
                rows[i, j, lane] = x[row, j]
            rows[i, d, lane] = y[row]
            rows[i, d + 1, lane] = 1.0
        elif rows[i, d + 1, lane]:
            for j in range(d + 2):
                rows[i, j, lane] = 0.0


@njit(inline="always")
def _loss_and_slope(loss: int, prediction: Any, target: Any) -> Any:
    zero, one = spread(0.0), spread(1.0)
    error = prediction - target
    if loss == SQUARE:
        return error * error, error + error
    if loss == ABSOLUTE:
        return magnitude(error), if_less(error, zero, zero - one, if_less(zero, error, one, zero))
    tail = exp(zero - magnitude(prediction))
    value = log(one + tail) + if_less(prediction, zero, zero, prediction) - target * prediction
    return value, if_less(prediction, zero, tail, one) / (one + tail) - target


def _compile(lanes_source: bytes) -> Callable[..., Floats]:
    # numba's cache sees edits to this file and to a closure's variables, but not to `lanes`.
    @njit(nogil=True, cache=True)
    def descend_group(
        x: Floats, y: Floats, starts: Ints, sizes: Ints, steps: Floats,
        kept: Ints, widths: Ints, adapts: bool, radius: float, loss: int,
    ) -> Floats:  # fmt: skip
        _ = lanes_source
        n_masks, d = kept.shape
        theta, state = lanes.zeros(n_masks, d), lanes.zeros(n_masks, 4)
        rows, base_step = lanes.zeros(RING, d + 2), lanes.zeros(1, 1)
        for lane in range(steps.size):
            base_step[0, 0, lane] = steps[lane]
        zero, one, edge = spread(0.0), spread(1.0), spread(radius * radius)

        _gather(x, y, starts, sizes, 0, rows)
        for n in range(sizes[0]):
            _gather(x, y, starts, sizes, n + 1, rows)  # early, so that its stores have settled
            i, last = n % RING, (n - 1) % RING
            for k in range(n_masks):
                # One pass takes the last row's step and predicts this row. The projection
                # is a factor, SHRINK, that the next pass applies.
                move, shrink = load(state, k, MOVE), load(state, k, SHRINK)
                norm = dot = zero
                for c in range(widths[k]):
                    j = kept[k, c]
                    weight = shrink * load(theta, k, c) - move * load(rows, last, j)
                    store(theta, k, c, weight)
                    norm = norm + weight * weight
                    dot = dot + weight * load(rows, i, j)
                shrink = one
                if not lanes.all_less(norm, edge):
                    shrink = if_less(norm, edge, one, spread(radius) / sqrt(norm))
                value, slope = _loss_and_slope(loss, shrink * dot, load(rows, i, d))

                step = load(base_step, 0, 0)
                if adapts:
                    energy = load(state, k, ENERGY)
                    for c in range(widths[k]):
                        feature = load(rows, i, kept[k, c])
                        energy = energy + feature * feature
                    store(state, k, ENERGY, energy)
                    q = if_less(zero, energy, energy / spread(n + 1), one)
                    step = step / (q if loss == SQUARE else sqrt(q))
                store(state, k, MOVE, step * slope)
                store(state, k, SHRINK, shrink)
                store(state, k, TOTAL, load(state, k, TOTAL) + value * load(rows, i, d + 1))
        return state[:, TOTAL]

    return descend_group


_descend_group = _compile(Path(lanes.__file__).read_bytes())
