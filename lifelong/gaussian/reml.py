"""Restricted maximum likelihood for theta_t ~ N(mean, S) and y ~ N(x.theta_t, s2_t).

For two classes, each step first replaces the logistic loss by its quadratic approximation.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lifelong.arrays import Bools, Floats, Ints
from lifelong.gaussian import laplace, variances
from lifelong.gaussian.blocks import ROUNDING, Batch
from lifelong.gaussian.posterior import Posterior, flat, times
from lifelong.likelihoods import Likelihood

MAX_STEPS = 200
FIRST_VARIANCE = 0.3  # about a third of the target's each for intercepts, slopes and noise
FLAT = 1e-8  # the precision of a prior that says nothing
LOG_ODDS_PRECISION = 1e-2  # keeps the mean finite where one line separates the classes


class Estimates(NamedTuple):
    """`weights`, `noise` and `freedom`, the residuals' degrees of freedom, are for each task."""

    mean: Floats
    mean_covariance: Floats
    between: Floats
    weights: Floats
    noise: Floats
    freedom: Floats


class Evidence(NamedTuple):
    """What the variances are updated from. A task's score is X'V^-1 (y - X mean)."""

    scores: Floats
    expected: Floats
    squared_residuals: Floats


def fit(
    batches: Sequence[Batch],
    counts: Ints,
    is_slope: Bools,
    *,
    family: Likelihood,
    shrinkage: bool,
    shared_noise: bool,
    tolerance: float,
) -> Estimates:
    """Alternate between coefficients and variances, until the fitted values stand still.

    `counts` are the numbers of rows that the tasks' blocks stand for. The fit ends when a step
    moves the fitted values by less than `tolerance` standard deviations of the noise.
    """
    between: Floats = np.diag(FIRST_VARIANCE / np.where(is_slope, len(is_slope), 1))
    noise: Floats = np.full(len(counts), FIRST_VARIANCE if family.has_noise else 1.0)
    slope_variance = 1.0
    fitted = [np.zeros_like(batch.y) for batch in batches]
    for step in range(MAX_STEPS):
        precisions = is_slope * shrinkage / slope_variance
        precisions += FLAT if family.has_noise else LOG_ODDS_PRECISION
        quadratic = [laplace.approximated(*at, family) for at in zip(batches, fitted, strict=True)]
        found, evidence = _given_variances(quadratic, counts, between, noise, precisions)

        moved = 0.0
        for batch, values in zip(batches, fitted, strict=True):
            change = np.vecdot(batch.x, found.weights[batch.places, None]) - values
            moved += np.vecdot(change, change) @ (1 / noise[batch.places])
            limit = np.inf if family.has_noise else laplace.MAX_STEP
            values += np.clip(change, -limit, limit)
        if step > 1 and moved < tolerance**2 * counts.sum():
            break

        between = variances.between_tasks(
            between, evidence.scores, evidence.expected, is_slope, shrinkage
        )
        slope_variance = variances.mean_slope_variance(
            slope_variance, found.mean[is_slope], np.diag(found.mean_covariance)[is_slope]
        )
        if family.has_noise:
            noise = variances.noise_variances(
                noise, evidence.squared_residuals, found.freedom, shared_noise, shrinkage
            )
    return found


def error_factors(
    x: Floats, block: Floats, noise: float, estimates: Estimates
) -> tuple[Floats, Floats]:
    """A and B such that A B' is the covariance of the errors in x.theta, for this block's task.

    The errors are linear in the task's effect, the mean's error and the block's noise, which are
    independent. Adding up their shares subtracts nothing, so small variances stay accurate.
    """
    spread = block @ estimates.between
    gain = x @ np.linalg.solve(spread @ block.T + noise * np.eye(len(block)), spread).T
    unlearned = x - gain @ block
    prior = estimates.between + estimates.mean_covariance
    return np.hstack([unlearned @ prior, noise * gain]), np.hstack([unlearned, gain])


def _given_variances(
    batches: Sequence[Batch], counts: Ints, between: Floats, noise: Floats, precisions: Floats
) -> tuple[Estimates, Evidence]:
    """The mean by generalised least squares, and then each task's posterior."""
    origin = np.zeros(len(between))
    posteriors = [Posterior(batch, origin, between, noise[batch.places]) for batch in batches]
    information = np.diag(precisions) + sum(each.information for each in posteriors)
    # Collinear columns that fit exactly would leave the prior below the rounding error.
    mean_covariance = np.linalg.inv(information + np.diag(ROUNDING * np.diag(information)))
    mean = mean_covariance @ sum(each.scores.sum(axis=0) for each in posteriors)

    scores, expected = np.empty((len(counts), len(mean))), np.zeros_like(between)
    squares, freedom = np.empty((2, len(counts)))
    for each in posteriors:
        each.mean, (places, x, y, _) = mean, each.batch
        scores[places], squares[places] = each.scores, each.squared_residuals
        # REML allows for the mean having been fitted to the same rows.
        projection = each.inverse - times(each.weighted, mean_covariance) @ each.weighted.mT
        expected += flat(x).T @ flat(projection @ x)
        unexplained = noise[places] * np.trace(projection, axis1=1, axis2=2)
        freedom[places] = np.maximum(counts[places] - y.shape[1] + unexplained, 0)
    estimates = Estimates(mean, mean_covariance, between, mean + scores @ between, noise, freedom)
    return estimates, Evidence(scores, expected, squares)
