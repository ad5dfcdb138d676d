"""The compiled form of `OGD`: eight tasks at a time, one in each vector lane.

No lane reads another, so a task's result does not depend on which tasks it is grouped with, and
hence not on blocks or threads. The dimension is a run-time value, so the kernel is compiled only
once for features stored in double precision and once for single. Its arithmetic is always double.
"""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, get_args

import numpy as np
from numba import njit

from lifelong.arrays import Floats, Ints
from lifelong.within import lanes
from lifelong.within.family import View
from lifelong.within.lanes import WIDTH, exp, if_less, load, log, magnitude, spread, sqrt, store
from lifelong.within.losses import Loss, class_threshold
from lifelong.within.scores import MAX_PLACES, OnlineScores

SQUARE, ABSOLUTE = (get_args(Loss).index(name) for name in ("square", "absolute"))
RING = 4  # rows laid out along the lanes: the last, this one and the next, and one spare

# The state that is kept for each mask, beside theta.
BASE_STEP = 0
MOVE = 1  # the multiple of the last row that is still to be subtracted from theta
SHRINK = 2  # the projection onto the ball that is still to be applied, as a factor
SQUARED_NORMS = 3  # the sum of |x|^2 over the rows so far
LOSSES, ERRORS = 4, 5  # their sums over the rows so far


def descend(
    view: View,
    steps: Floats,
    *,
    adapts: bool,
    radius: float,
    loss: Loss,
    has_classes: bool,
    map_groups: Callable[..., Iterable[Any]] = map,
    predictions: Floats | None = None,
) -> OnlineScores:
    """How a fresh learner does on each task under each mask. `steps` has a step for each task.

    Errors are counted only if the target `has_classes`. `map_groups` may share the groups of eight
    tasks among threads. For a view of one task, `predictions` (row, mask) is filled in if given.
    """
    tasks, (n_masks, d) = view.tasks, view.masks.shape
    features = np.ascontiguousarray(tasks.features)
    starts = np.empty(0) if view.starts is None else view.starts
    predictions = np.empty((0, 0)) if predictions is None else predictions
    kept, widths = np.argsort(~view.masks, axis=1, kind="stable"), view.masks.sum(axis=1)

    def learn(group: Ints) -> tuple[Floats, Floats]:
        sizes, state = tasks.sizes[group], lanes.zeros(n_masks, ERRORS + 1)
        state[:, BASE_STEP, : len(group)] = steps[group]
        by_row = np.empty((min(sizes[0], MAX_PLACES), n_masks))
        _descend_group(
            features, tasks.targets, starts, tasks.bounds[group], sizes, kept, widths,
            lanes.zeros(n_masks, d), state, lanes.zeros(RING, d + 3), by_row, predictions,
            adapts, float(radius), get_args(Loss).index(loss), has_classes, class_threshold(loss),
        )  # fmt: skip
        return state[:, [LOSSES, ERRORS], : len(group)].T / sizes[:, None, None], by_row

    scores = OnlineScores.zeros(tasks.sizes, n_masks)
    longest_first = np.argsort(-tasks.sizes, kind="stable")
    swapped = np.zeros(len(tasks), dtype=bool) if view.swapped is None else view.swapped
    for order, members in ((1, ~swapped), (-1, swapped)):
        chosen = longest_first[members[longest_first]]
        groups = [chosen[first : first + WIDTH] for first in range(0, len(chosen), WIDTH)]
        for group, (means, by_row) in zip(groups, map_groups(learn, groups), strict=True):
            scores.loss[group], scores.error_rate[group] = means[:, :, ::order].swapaxes(0, 1)
            scores.sums_by_row[: len(by_row)] += by_row[:, ::order]
    return scores


@njit("void()", cache=True)
def _start_numba() -> None:
    """Having a signature, this is loaded on import, which makes numba set itself up then.

    That takes half a second, and the jobs of a run share what was done on import.
    """


# Only compiled code calls these, so they need no wrappers, which take time to compile.
_helper = njit(no_cpython_wrapper=True, no_cfunc_wrapper=True, forceinline=True)


@_helper
def _gather(
    x: Floats, y: Floats, starts: Floats, firsts: Ints, sizes: Ints, n: int, rows: Floats
) -> None:
    """Lay out each task's row n: features, target, a flag that is 0 past its end, and start."""
    d, i = x.shape[1], n % RING
    for lane in range(sizes.size):
        if n < sizes[lane]:
            row = firsts[lane] + n
            for j in range(d):
                rows[i, j, lane] = x[row, j]
            rows[i, d, lane] = y[row]
            rows[i, d + 1, lane] = 1.0
            if starts.size:
                rows[i, d + 2, lane] = starts[row]
        elif rows[i, d + 1, lane]:
            for j in range(d + 3):
                rows[i, j, lane] = 0.0


@_helper
def loss_and_slope(loss: int, prediction: Any, target: Any) -> Any:
    zero, one = spread(0.0), spread(1.0)
    error = prediction - target
    if loss == SQUARE:
        return error * error, error + error
    if loss == ABSOLUTE:
        return magnitude(error), if_less(error, zero, zero - one, if_less(zero, error, one, zero))
    tail = exp(zero - magnitude(prediction))
    value = log(one + tail) + if_less(prediction, zero, zero, prediction) - target * prediction
    return value, if_less(prediction, zero, tail, one) / (one + tail) - target


@njit(cache=True)
def mean_losses(predictions: Floats, y: Floats, bounds: Ints, loss: int) -> Floats:
    """Each task's mean loss under each column of `predictions`, with no array of all the losses."""
    means = np.zeros((len(bounds) - 1, predictions.shape[1]))
    for task in range(len(means)):
        sums = means[task]
        for i in range(bounds[task], bounds[task + 1]):
            row, target = predictions[i], y[i]
            if loss == SQUARE:
                for c in range(len(row)):
                    sums[c] += (row[c] - target) ** 2
            else:
                for c in range(len(row)):
                    if loss == ABSOLUTE:
                        sums[c] += abs(row[c] - target)
                    else:
                        sums[c] += np.logaddexp(0, (1 - 2 * target) * row[c])
        for c in range(len(sums)):
            sums[c] /= bounds[task + 1] - bounds[task]
    return means


def _compile(lanes_source: bytes) -> Callable[..., None]:
    # numba's cache sees edits to this file and to a closure's variables, but not to `lanes`.
    @njit(nogil=True, cache=True, no_cfunc_wrapper=True)
    def descend_group(
        x: Floats, y: Floats, starts: Floats, firsts: Ints, sizes: Ints, kept: Ints, widths: Ints,
        theta: Floats, state: Floats, rows: Floats, by_row: Floats, predictions: Floats,
        adapts: bool, radius: float, loss: int, has_classes: bool, threshold: float,
    ) -> None:  # fmt: skip
        _ = lanes_source
        n_masks, d = kept.shape
        zero, one, squared_radius = spread(0.0), spread(1.0), spread(radius * radius)

        for n in range(-1, sizes[0]):
            _gather(x, y, starts, firsts, sizes, n + 1, rows)  # early, so that its stores settle
            i, last = n % RING, (n - 1) % RING
            target, is_row, start = load(rows, i, d), load(rows, i, d + 1), load(rows, i, d + 2)
            for k in range(n_masks if n >= 0 else 0):
                # One pass over theta takes the last row's step and predicts this row.
                move, shrink = load(state, k, MOVE), load(state, k, SHRINK)
                norm = dot = zero
                for c in range(widths[k]):
                    j = kept[k, c]
                    weight = shrink * load(theta, k, c) - move * load(rows, last, j)
                    store(theta, k, c, weight)
                    norm = norm + weight * weight
                    dot = dot + weight * load(rows, i, j)
                shrink = one
                if not lanes.all_less(norm, squared_radius):
                    shrink = if_less(norm, squared_radius, one, spread(radius) / sqrt(norm))
                prediction = shrink * dot + start
                value, slope = loss_and_slope(loss, prediction, target)

                step = load(state, k, BASE_STEP)
                if adapts:
                    squares = load(state, k, SQUARED_NORMS)
                    for c in range(widths[k]):
                        feature = load(rows, i, kept[k, c])
                        squares = squares + feature * feature
                    store(state, k, SQUARED_NORMS, squares)
                    q = if_less(zero, squares, squares / spread(n + 1), one)
                    step = step / (q if loss == SQUARE else sqrt(q))
                store(state, k, MOVE, step * slope)
                store(state, k, SHRINK, shrink)
                store(state, k, LOSSES, load(state, k, LOSSES) + value * is_row)
                if n < len(by_row):
                    by_row[n, k] = lanes.total(value * is_row)
                if n < len(predictions):
                    predictions[n, k] = lanes.total(prediction * is_row)
                if has_classes:
                    margin = prediction - spread(threshold)
                    label = if_less(margin, zero, zero, if_less(zero, margin, one, spread(0.5)))
                    error = magnitude(label - target)
                    store(state, k, ERRORS, load(state, k, ERRORS) + error * is_row)

    return descend_group


_descend_group = _compile(Path(lanes.__file__).read_bytes())
