"""The logistic loss as weighted least squares, which lets Gaussian models fit two classes."""

import numpy as np

from lifelong.arrays import Floats
from lifelong.gaussian.blocks import Batch, shortened
from lifelong.gaussian.posterior import Posterior
from lifelong.logistic import sigmoid

MAX_STEP = 2
"""How far log odds move between approximations, which are poor farther away."""

LEAST_CURVATURE = 1e-8
MAX_NEWTON_STEPS = 50


def row_weights(log_odds: Floats) -> Floats:
    """The square root of the loss's curvature at each row."""
    probabilities = sigmoid(log_odds)
    return np.sqrt(np.maximum(probabilities * (1 - probabilities), LEAST_CURVATURE))


def approximated(batch: Batch, log_odds: Floats) -> Batch:
    """Blocks whose squared error, with noise variance 1, matches the loss near these log odds."""
    weights = row_weights(log_odds)
    y = (weights * log_odds + (batch.y - sigmoid(log_odds)) / weights) * batch.is_row
    blocks = shortened(np.concatenate([batch.x * weights[..., None], y[..., None]], axis=-1))
    return Batch.of(batch.places, blocks, batch.is_row[:, : blocks.shape[1]])


def at_modes(batch: Batch, mean: Floats, covariance: Floats) -> Batch:
    """The batch, `approximated` at each task's most probable weights under this prior."""
    log_odds = np.zeros_like(batch.y)
    for _ in range(MAX_NEWTON_STEPS):
        approximation = approximated(batch, log_odds)
        weights = Posterior(approximation, mean, covariance, 1.0).weights
        change = np.vecdot(batch.x, weights[:, None]) - log_odds
        if np.abs(change).max() < 1e-2:
            break
        log_odds += np.clip(change, -MAX_STEP, MAX_STEP)
    return approximation
