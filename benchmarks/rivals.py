"""Other ways to compute what the compiled kernels do, for the square loss, and for classes."""

import numpy as np
from numba import njit

from lifelong.arrays import Bools, Floats, Ints
from lifelong.tasks.stream import Tasks


def side_by_side(tasks: Tasks, kind: str, candidates: list[dict[str, float]]) -> Floats:
    """A gradient method's loss (task, candidate), with a NumPy call for all candidates at each row.

    The steps are the papers' own, with no normalising.
    """
    given = {name: np.array([[each[name]] for each in candidates]) for name in candidates[0]}
    step, phi = given["step"], np.zeros((len(candidates), tasks.features.shape[1]))
    if kind == "aruba":
        epsilon, zeta = step * given["zeta"], given["zeta"]
        b, g = epsilon**2 + 0 * phi, zeta**2 + 0 * phi
    losses = np.zeros((len(tasks), len(candidates)))
    for t, (x, y) in enumerate(tasks):
        w, sums, loss = phi.copy(), np.zeros_like(phi), losses[t]
        step = np.sqrt(b / g) if kind == "aruba" else step
        for k, (row, target) in enumerate(zip(x, y, strict=True), 1):
            error = w @ row - target
            loss += error**2
            gradient = 2 * error[:, None] * row
            if kind == "biased_regularisation":
                sums += gradient
                w = phi - step / (1 + k / given["half_life"]) * sums
            else:
                w -= step * gradient
            if kind == "aruba":
                sums += gradient**2
        if kind == "aruba":
            b += epsilon**2 / (t + 2) + (phi - w) ** 2 / 2
            g += zeta**2 / (t + 2) + sums
        if kind != "alone":
            phi += (w - phi) * given.get("meta_step", 1 / (t + 1))
    return losses / tasks.sizes[:, None]


def ridge_side_by_side(tasks: Tasks, penalties: Floats) -> Floats:
    """The same for online ridge regression."""
    d, losses = tasks.features.shape[1], np.zeros((len(tasks), len(penalties)))
    for t, (x, y) in enumerate(tasks):
        w, covariances = np.zeros((len(penalties), d)), np.eye(d) / penalties[:, None, None]
        for row, target in zip(x, y, strict=True):
            error, spread = w @ row - target, covariances @ row
            losses[t] += error**2
            gain = spread / (1 + spread @ row)[:, None]
            w -= error[:, None] * gain
            covariances -= gain[:, :, None] * spread[:, None]
    return losses / tasks.sizes[:, None]


def one_hot_ridge_errors(tasks: Tasks, n_classes: int, penalties: Floats) -> Floats:
    """Each penalty's share of errors, when online ridge to one-hot targets learns each task alone.

    A tie counts as drawing lots would.
    """
    d, errors = tasks.features.shape[1], np.zeros(len(penalties))
    for x, y in tasks:
        w = np.zeros((len(penalties), n_classes, d))
        covariances = np.eye(d) / penalties[:, None, None]
        for row, label in zip(x, y.astype(int), strict=True):
            scores, spread = w @ row, covariances @ row
            is_highest = scores == scores.max(axis=1, keepdims=True)
            errors += 1 - is_highest[:, label] / is_highest.sum(axis=1)
            gain = spread / (1 + spread @ row)[:, None]
            w -= (scores - np.eye(n_classes)[label])[:, :, None] * gain[:, None]
            covariances -= gain[:, :, None] * spread[:, None]
    return errors / len(tasks.targets)


def batched_numpy(x: Floats, y: Floats, masks: Bools, step: float) -> Floats:
    """All tasks and representations at once, for x as (sample, task, feature)."""
    theta, keep = np.zeros((x.shape[1], *masks.shape)), masks.astype(float)
    total = np.zeros(theta.shape[:2])
    for row, target in zip(x, y, strict=True):
        mapped = row[:, None, :] * keep
        error = np.einsum("tkd,tkd->tk", theta, mapped) - target[:, None]
        total += error**2
        mapped *= (2 * step * error)[..., None]
        theta -= mapped
        theta /= np.sqrt(np.maximum(np.einsum("tkd,tkd->tk", theta, theta), 1))[..., None]
    return total / len(x)


def tuned_numpy(x: Floats, y: Floats, masks: Bools, step: float) -> Floats:
    """The same, with no temporary arrays, and projecting only when some theta needs it."""
    theta, keep = np.zeros((x.shape[1], *masks.shape)), masks.astype(float)
    total, move = np.zeros(theta.shape[:2]), np.empty_like(theta)
    for row, target in zip(x, y, strict=True):
        error = (theta @ row[..., None])[..., 0] - target[:, None]
        total += error**2
        np.einsum("tk,td->tkd", 2 * step * error, row, out=move)
        move *= keep
        theta -= move
        norms = np.einsum("tkd,tkd->tk", theta, theta)
        if norms.max() > 1:
            theta /= np.sqrt(np.maximum(norms, 1))[..., None]
    return total / len(x)


def scikit_learn(x: Floats, y: Floats, masks: Bools, step: float) -> None:
    """One task's gradient steps alone: SGDRegressor neither projects nor reports online losses."""
    from sklearn.linear_model import SGDRegressor

    for mask in masks:
        model = SGDRegressor(
            penalty=None,
            fit_intercept=False,
            shuffle=False,
            learning_rate="constant",
            eta0=2 * step,
        )
        model.partial_fit(x * mask, y)


@njit(fastmath=True)
def plain_numba(x: Floats, y: Floats, bounds: Ints, masks: Floats, step: float) -> Floats:
    losses = np.zeros((len(bounds) - 1, len(masks)))
    d = x.shape[1]
    for t in range(len(bounds) - 1):
        for k in range(len(masks)):
            theta, total = np.zeros(d), 0.0
            for i in range(bounds[t], bounds[t + 1]):
                error = -y[i]
                for j in range(d):
                    error += theta[j] * x[i, j]
                total += error * error
                norm = 0.0
                for j in range(d):
                    theta[j] -= 2 * step * error * x[i, j] * masks[k, j]
                    norm += theta[j] * theta[j]
                if norm > 1:
                    shrink = 1 / np.sqrt(norm)
                    for j in range(d):
                        theta[j] *= shrink
            losses[t, k] = total / (bounds[t + 1] - bounds[t])
    return losses
