"""One update of each variance of the mixed model, in standardised units.

Each multiplies a variance by the ratio of the spread that is seen to the spread that the model
expects, as in MacKay's evidence updates and the Fellner-Schall method. Without shrinkage, their
fixed point is the REML estimate, which they reach in far fewer steps than EM.
"""

import math

import numpy as np

from lifelong.arrays import Bools, Floats

NOISE_PSEUDO_ROWS = 8
"""How many rows' worth of the common noise variance each task's own is mixed with."""

BOUNDARY_PSEUDO_ROWS = 3
"""The noise rises until the residuals have at least this many degrees of freedom."""

LEAST_COMMON_NOISE = 0.05
"""A share of the pooled variance. Tasks whose target never changes must not drag it to zero."""

TINY = 1e-10
"""Keeps variances positive where the data fit exactly, or say nothing."""

HUGE = 1e3
"""Times the target's variance. Only a variance that no row bears on drifts this far."""


def noise_variances(
    noise: Floats, squares: Floats, freedom: Floats, shared: bool, shrinkage: bool
) -> Floats:
    """From each task's present variance, sum of squared residuals and degrees of freedom.

    Unless they are `shared`, the variances have an inverse-gamma prior, whose scale is fitted.
    """
    typical = 1 / np.mean(1 / noise)
    # A gamma prior with its mode at the target's variance. Without it, the
    # random slopes of very short tasks can take all of the noise for signal.
    away_from_zero = shrinkage * BOUNDARY_PSEUDO_ROWS * typical

    def pooled(weights: Floats) -> float:
        variance = (weights @ squares + away_from_zero) / (
            weights @ freedom + away_from_zero + TINY
        )
        return max(variance, TINY)

    overall = pooled(np.ones_like(noise))
    if shared:
        return np.full_like(noise, overall)
    common = pooled(NOISE_PSEUDO_ROWS / (freedom + NOISE_PSEUDO_ROWS) * typical / noise)
    common = max(common, LEAST_COMMON_NOISE * overall)
    return (squares + NOISE_PSEUDO_ROWS * common) / (freedom + NOISE_PSEUDO_ROWS)


def mean_slope_variance(variance: float, slopes: Floats, uncertainties: Floats) -> float:
    """The variance of the prior on the population's slopes, which is one over their ridge.

    One pseudo-slope, of the size at which the slopes would explain all of the target, keeps it
    positive.
    """
    determined = max(len(slopes) - uncertainties.sum() / variance, 0)
    return float((slopes @ slopes + 1 / max(len(slopes), 1)) / (determined + 1))


def between_tasks(between: Floats, scores: Floats, expected: Floats, is_slope: Bools) -> Floats:
    """The covariance S of the tasks' coefficients.

    With U the tasks' `scores`, the gradient of the log likelihood in S is (U'U - `expected`) / 2.
    Shrinkage grows with the number of things to estimate, since chance patterns do. It draws the
    correlations toward zero with one pseudo-task for each of them, and the slopes' variances toward
    their common value with one for every four columns, and at least two.
    """
    width = len(between)
    variances = _variances(between, scores, expected, is_slope, max(2, width / 4))
    covariance = _covariance(between, scores, expected, math.comb(width, 2) + TINY)
    rescale = np.sqrt(variances / np.diag(covariance))
    return covariance * np.outer(rescale, rescale) + np.diag(TINY * variances)


def _variances(
    between: Floats, scores: Floats, expected: Floats, is_slope: Bools, pseudo_tasks: float
) -> Floats:
    """The sum of the tasks' squared effects, over the number of tasks that the rows determine."""
    current = np.diag(between)
    squares = ((scores @ between) ** 2).sum(axis=0) + TINY * current
    determined = np.maximum(np.vecdot(between @ expected, between) / current, 0) + TINY
    common = squares[is_slope].sum() / max(determined[is_slope].sum(), TINY)
    pseudo = pseudo_tasks * is_slope
    return np.clip((squares + pseudo * common) / (determined + pseudo), TINY, HUGE)


def _covariance(between: Floats, scores: Floats, expected: Floats, pseudo_tasks: float) -> Floats:
    """The same ratio for matrices, taken in the coordinates in which S is the identity."""
    root = np.linalg.cholesky(between)
    diagonal = np.linalg.solve(root, np.diag(np.sqrt(np.diag(between))))
    values, vectors = np.linalg.eigh(root.T @ expected @ root)
    step = root @ (vectors / np.sqrt(np.maximum(values, 0) + pseudo_tasks)) @ vectors.T
    effects, prior = scores @ (root @ step.T), diagonal.T @ step.T
    return effects.T @ effects + pseudo_tasks * prior.T @ prior


def unshrunk(between: Floats, scores: Floats, expected: Floats) -> Floats:
    """S without shrinkage: M S M', where M is the square root of `expected`^-1 U'U.

    The best S is often singular. Unlike the ratio in `between_tasks`, this one can still turn the
    directions that are left, once others have lost their variance.
    """
    floor = TINY * max(np.trace(expected), 1) * np.eye(len(between))
    values, vectors = np.linalg.eigh(expected + floor)
    root = vectors * np.sqrt(np.maximum(values, floor[0, 0]))
    whitener = np.linalg.inv(root)
    values, vectors = np.linalg.eigh(whitener @ (scores.T @ scores + floor) @ whitener.T)
    step = whitener.T @ (vectors * np.sqrt(np.maximum(values, 0))) @ vectors.T @ root.T
    values, vectors = np.linalg.eigh(step @ between @ step.T)
    return (vectors * np.clip(values, TINY, HUGE)) @ vectors.T
