"""The least mean loss of a fixed linear predictor in the ball |theta| <= B."""

from collections.abc import Iterable
from itertools import starmap

import numpy as np

from lifelong.arrays import Bools, Floats
from lifelong.errors import LifelongError
from lifelong.tasks.stream import Tasks
from lifelong.within.ball import minimise_in_ball, minimise_on_planes
from lifelong.within.losses import Loss, loss_slope, loss_value
from lifelong.within.starts import with_starts

VALUES_AT_ONCE = 2**20
ROWS_AT_ONCE = 2500
NEWTON_STEPS = 500
LONGEST_STEP = 1e4  # in log odds. A row whose start is sure and wrong would ask for an endless one.
WIDE = 64  # features, above which it pays to solve each task in the span of its rows
MAX_CONDITION = 1e4  # of a Gram matrix whose decomposition is shared, so that few digits are lost


def best_losses(
    tasks: Tasks, masks: Bools, radius: float, loss: Loss, starts: Floats | None = None
) -> Floats:
    """For each task, under each mask of its features. The radius may be infinite.

    With `starts`, the predictor adds to them, just as the learner does.
    """
    d, each = masks.shape[1], with_starts(tasks, starts)
    if d > WIDE and len(masks) == 1 and masks.all():
        return np.array([_best_of_task(*_in_row_space(x), y, s, radius, loss) for x, y, s in each])
    if loss != "square" or starts is not None:
        return np.array([_best_of_task(x, masks, y, s, radius, loss) for x, y, s in each])
    at_once = max(1, VALUES_AT_ONCE // (d * max(d, len(masks))))
    parts = (tasks.part(start, start + at_once) for start in range(0, len(tasks), at_once))
    return np.concatenate([_least_squares(part, masks, radius) for part in parts])


def seconds_per_task(rows: float, count: int, d: int, loss: Loss) -> float:
    """An upper estimate for `count` masks of d features, from which a cluster is asked for time."""
    rank = min(d, rows) if d > WIDE and count == 1 else d
    gram, decomposition = 2e-9 * rows * d * rank, 1e-4 + 3e-7 * rank**2 + 1e-9 * rank**3
    newton_steps = {"square": 0, "logistic": 30, "absolute": 200}[loss]
    return gram + count * (decomposition + newton_steps * (gram + decomposition))


def _in_row_space(x: Floats) -> tuple[Floats, Bools]:
    """The same problem with no more features than rows, and the mask that keeps them all.

    The part of theta that is perpendicular to every row changes no prediction, so the best theta
    lies in the span of the rows, and an orthonormal basis of that span keeps its length.
    """
    if len(x) < x.shape[1]:
        x = np.transpose(np.linalg.qr(np.asarray(x, dtype=float).T, mode="r"))
    return x, np.ones((1, x.shape[1]), dtype=bool)


def _best_of_task(
    x: Floats, masks: Bools, y: Floats, starts: Floats, radius: float, loss: Loss
) -> Floats:
    if loss == "square":
        return _least_squares([(x, y - starts)], masks, radius)[0]
    x, at_once = np.asarray(x, dtype=float), max(1, VALUES_AT_ONCE // x.shape[1] ** 2)
    groups = np.split(masks, range(at_once, len(masks), at_once))
    return np.concatenate([_newton(x, y, starts, group, radius, loss) for group in groups])


def _least_squares(tasks: Iterable[tuple[Floats, Floats]], masks: Bools, radius: float) -> Floats:
    gram, cross, mean_square = map(np.array, zip(*starmap(_moments, tasks), strict=True))
    theta = np.empty((len(gram), *masks.shape))
    shared = _can_share_decomposition(gram, masks)
    if shared.any():
        theta[shared] = minimise_on_planes(gram[shared], cross[shared], 1.0 - masks, radius)
    if not shared.all():
        others, their_cross = gram[~shared], cross[~shared]
        for k, mask in enumerate(masks):
            masked = others * np.outer(mask, mask)
            theta[~shared, k] = minimise_in_ball(masked, their_cross * mask, radius)
    theta *= masks
    gain = (theta * (2 * cross[:, None] - theta @ gram)).sum(axis=-1)
    return np.maximum(mean_square[:, None] - gain, 0)  # a perfect fit can round to just below zero


def _moments(x: Floats, y: Floats) -> tuple[Floats, Floats, float]:
    """The means of xx', xy and y^2, from pieces of the task that fit in the processor's cache."""
    gram, cross = np.zeros((x.shape[1], x.shape[1])), np.zeros(x.shape[1])
    for start in range(0, len(y), ROWS_AT_ONCE):
        rows = slice(start, start + ROWS_AT_ONCE)
        piece = np.asarray(x[rows], dtype=float)
        gram += piece.T @ piece
        cross += y[rows] @ piece
    return gram / len(y), cross / len(y), float(y @ y) / len(y)


def _can_share_decomposition(gram: Floats, masks: Bools) -> Bools:
    """For each task, whether all masks can be solved from one decomposition of its Gram matrix.

    A mask that drops one feature confines theta to a plane. That makes `drop_one` d times as fast.
    """
    if len(masks) < 3 or (~masks).sum(axis=1).max() > 1:
        return np.zeros(len(gram), dtype=bool)
    values = np.linalg.eigvalsh(gram)
    return values[:, 0] * MAX_CONDITION > values[:, -1]


def _newton(
    x: Floats, y: Floats, starts: Floats, masks: Bools, radius: float, loss: Loss
) -> Floats:
    """Damped Newton steps in the ball, for all masks at once.

    The absolute loss is smoothed to sqrt(error^2 + width^2), and the width shrinks to 1e-9 of
    the targets' size, which bounds the error.
    """
    size = float(np.abs(y - starts).mean()) or 1.0
    theta = np.zeros(masks.shape)
    for width in size * 0.1 ** np.arange(10) if loss == "absolute" else [0.0]:
        tolerance = 1e-3 * width or 1e-13
        moving = np.arange(len(masks))
        for _ in range(NEWTON_STEPS):
            theta[moving], gain = _step(
                x, y, starts, theta[moving], masks[moving], radius, loss, width
            )
            moving = moving[gain > tolerance]
            if not moving.size:
                break
        else:
            raise LifelongError("The best predictor was not found. Set `standardize: true`.")
    return loss_value(loss, starts + theta @ x.T, y).mean(axis=1)


def _step(
    x: Floats,
    y: Floats,
    starts: Floats,
    theta: Floats,
    masks: Bools,
    radius: float,
    loss: Loss,
    width: float,
) -> tuple[Floats, Floats]:
    def objective(predictions: Floats) -> Floats:
        smooth = np.hypot(predictions - y, width) if width else loss_value(loss, predictions, y)
        return smooth.mean(axis=1)

    predictions = starts + theta @ x.T
    slopes: Floats
    if width:
        smooth = np.hypot(predictions - y, width)
        slopes, curvatures = (predictions - y) / smooth, width**2 / smooth**3
    else:
        slopes = loss_slope(loss, predictions, y)
        curvatures = np.exp(-np.logaddexp(0, predictions) - np.logaddexp(0, -predictions))
        curvatures = np.maximum(curvatures, np.abs(slopes) / LONGEST_STEP)
    hessians = np.array([(x.T * curvature) @ x for curvature in curvatures])
    hessians *= masks[:, :, None] & masks[:, None, :]
    linear = (curvatures * (predictions - starts) - slopes) @ x * masks
    direction = (minimise_in_ball(hessians, linear, radius) - theta) * masks

    before, change = objective(predictions), direction @ x.T
    initial_slope = (slopes * change).mean(axis=1)
    length = np.ones(len(theta))
    for _ in range(60):
        after = objective(predictions + length[:, None] * change)
        too_long = after > before + 0.25 * length * np.minimum(initial_slope, 0)
        if not too_long.any():
            break
        length[too_long] /= 2
    length[too_long] = 0
    return theta + length[:, None] * direction, np.where(too_long, 0, before - after)
