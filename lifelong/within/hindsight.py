"""The least mean loss of a fixed linear predictor in the ball |theta| <= B."""

import numpy as np

from lifelong.arrays import Bools, Floats
from lifelong.errors import LifelongError
from lifelong.tasks.stream import Tasks
from lifelong.within.losses import Loss, loss_slope, loss_value

VALUES_AT_ONCE = 2**20
NEWTON_STEPS = 500


def best_losses(tasks: Tasks, masks: Bools, radius: float, loss: Loss) -> Floats:
    """For each task, under each mask of its features. The radius may be infinite."""
    d = masks.shape[1]
    best = np.empty((len(tasks), len(masks)))
    masks_at_once = max(1, VALUES_AT_ONCE // d**2)
    for k in range(0, len(masks), masks_at_once):
        some = slice(k, k + masks_at_once)
        if loss == "square":
            at_once = max(1, masks_at_once // len(masks))
            for t in range(0, len(tasks), at_once):
                block = tasks.part(t, t + at_once)
                best[t : t + at_once, some] = _least_squares(block, masks[some], radius)
        else:
            best[:, some] = [_newton(x, y, masks[some], radius, loss) for x, y in tasks]
    return best


def minimise_in_ball(curvature: Floats, pull: Floats, radius: float) -> Floats:
    """Minimise theta'H theta - 2 b'theta over the ball, for stacks of H >= 0 and b.

    The minimiser is (H + nu I)^-1 b for the least nu >= 0 that puts it in the ball. Newton's method
    on 1 / |theta(nu)| reaches that nu from below (More and Sorensen 1983).
    """
    values, vectors = np.linalg.eigh(curvature)
    values = np.maximum(values, 1e-15 * values[..., -1:] + 1e-60)  # H may be singular
    rotated = (pull[..., None, :] @ vectors)[..., 0, :]
    for _ in range(NEWTON_STEPS):
        theta = rotated / values
        norm = np.linalg.norm(theta, axis=-1)
        outside = norm > radius * (1 + 1e-13)
        if not outside.any():
            break
        slope = (theta[outside] ** 2 / values[outside]).sum(axis=-1)
        values[outside] += (norm[outside] ** 2 / slope * (norm[outside] / radius - 1))[:, None]
    return (vectors @ theta[..., None])[..., 0]


def _least_squares(tasks: Tasks, masks: Bools, radius: float) -> Floats:
    moments = [(x.T @ x / len(y), y @ x / len(y), y @ y / len(y)) for x, y in tasks]
    gram, pull, energy = (np.array(moment)[:, None] for moment in zip(*moments, strict=True))
    gram, pull = gram * (masks[:, :, None] & masks[:, None, :]), pull * masks
    theta = minimise_in_ball(gram, pull, radius)
    gain = (theta * (2 * pull - (gram @ theta[..., None])[..., 0])).sum(axis=-1)
    return np.maximum(energy - gain, 0)  # a perfect fit can round to just below zero


def _newton(x: Floats, y: Floats, masks: Bools, radius: float, loss: Loss) -> Floats:
    """Damped Newton steps in the ball, for all masks at once.

    The absolute loss is smoothed to sqrt(error^2 + width^2), and the width shrinks to 1e-9 of
    the targets' size, which bounds the error.
    """
    size = float(np.abs(y).mean()) or 1.0
    theta = np.zeros(masks.shape)
    for width in size * 0.1 ** np.arange(10) if loss == "absolute" else [0.0]:
        tolerance = 1e-3 * width or 1e-13
        moving = np.arange(len(masks))
        for _ in range(NEWTON_STEPS):
            theta[moving], gain = _step(x, y, theta[moving], masks[moving], radius, loss, width)
            moving = moving[gain > tolerance]
            if not moving.size:
                break
        else:
            raise LifelongError("The best predictor was not found. Set `standardize: true`.")
    return loss_value(loss, theta @ x.T, y).mean(axis=1)


def _step(
    x: Floats, y: Floats, theta: Floats, masks: Bools, radius: float, loss: Loss, width: float
) -> tuple[Floats, Floats]:
    def objective(predictions: Floats) -> Floats:
        smooth = np.hypot(predictions - y, width) if width else loss_value(loss, predictions, y)
        return smooth.mean(axis=1)

    predictions = theta @ x.T
    slopes: Floats
    if width:
        smooth = np.hypot(predictions - y, width)
        slopes, bends = (predictions - y) / smooth, width**2 / smooth**3
    else:
        slopes = loss_slope(loss, predictions, y)
        bends = np.exp(-np.logaddexp(0, predictions) - np.logaddexp(0, -predictions))
    hessians = np.array([(x.T * bend) @ x for bend in bends])
    hessians *= masks[:, :, None] & masks[:, None, :]
    pull = (bends * predictions - slopes) @ x * masks
    direction = (minimise_in_ball(hessians, pull, radius) - theta) * masks

    before, change = objective(predictions), direction @ x.T
    promised = (slopes * change).mean(axis=1)
    length = np.ones(len(theta))
    for _ in range(60):
        after = objective(predictions + length[:, None] * change)
        too_long = after > before + 0.25 * length * np.minimum(promised, 0)
        if not too_long.any():
            break
        length[too_long] /= 2
    length[too_long] = 0
    return theta + length[:, None] * direction, np.where(too_long, 0, before - after)
