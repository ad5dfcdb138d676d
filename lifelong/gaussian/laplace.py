"""Laplace's approximation: a loss as weighted least squares, near given values of the model."""

import numpy as np

from lifelong.arrays import Floats
from lifelong.gaussian.blocks import Batch, shortened
from lifelong.gaussian.posterior import Posterior
from lifelong.likelihoods import Likelihood

MAX_STEP = 2
"""How far values move between approximations, which are poor farther away."""

LEAST_CURVATURE = 1e-8
MAX_NEWTON_STEPS = 50


def quadratic(batch: Batch, values: Floats, gradients: Floats, curvatures: Floats) -> Batch:
    """Blocks whose squared error, with noise variance 1, has these derivatives at these values."""
    weights = np.sqrt(np.maximum(curvatures, LEAST_CURVATURE))
    y = (weights * values - gradients / weights) * batch.is_row
    blocks = shortened(np.concatenate([batch.x * weights[..., None], y[..., None]], axis=-1))
    return Batch.of(batch.places, blocks, batch.is_row[:, : blocks.shape[1]])


def at_modes(batch: Batch, mean: Floats, covariance: Floats, family: Likelihood) -> Batch:
    """The `quadratic` that matches the loss at each task's likeliest weights under this prior."""
    if family.has_noise:
        return batch
    values = np.zeros_like(batch.y)
    for _ in range(MAX_NEWTON_STEPS):
        gradients = family.gradient(values, batch.y)
        approximation = quadratic(batch, values, gradients, family.curvature(values))
        weights = Posterior(approximation, mean, covariance, 1.0).weights
        change = np.vecdot(batch.x, weights[:, None]) - values
        if np.abs(change).max() < 1e-2:
            break
        values += np.clip(change, -MAX_STEP, MAX_STEP)
    return approximation
