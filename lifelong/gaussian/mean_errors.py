"""What the plain covariance of the prior's mean leaves out, under a likelihood with a link."""

from collections.abc import Sequence

import numpy as np

from lifelong.arrays import Bools, Floats
from lifelong.gaussian.posterior import Posterior, flat, times


def with_correlations(
    covariance: Floats, posteriors: Sequence[Posterior], levels: Floats, slopes: Bools
) -> Floats:
    """Allow for doubt about how the `slopes` that vary go with the tasks' `levels`.

    Tasks with high intercepts have the large counts that say most about slopes, so the mean slopes
    rest on a regression of slopes on intercepts. Its coefficients have a prior length of 1.
    """
    cross = _information(posteriors, levels)[slopes]
    own = _information(posteriors, levels**2)[np.ix_(slopes, slopes)]
    lost = cross.T @ np.linalg.solve(own + len(own) * np.eye(len(own)), cross)
    return np.linalg.solve(np.eye(len(lost)) - covariance @ lost, covariance)


def from_overdispersion(covariance: Floats, posteriors: Sequence[Posterior]) -> Floats:
    """What the covariance gains if counts vary more than a Poisson fit assumed: in each direction,
    the excess of the jackknife's estimate, which leaves out one task at a time."""
    root, jackknife = np.linalg.cholesky(covariance), np.zeros_like(covariance)
    for each in posteriors:
        _, x, y, _ = each.batch
        x, weighted, surprises = times(x, root), times(each.weighted, root), y - x @ each.mean
        unfitted = np.eye(y.shape[1]) - x @ weighted.mT
        shifts = (weighted.mT @ np.linalg.solve(unfitted, surprises[..., None]))[..., 0]
        jackknife += shifts.T @ shifts
    ratios, directions = np.linalg.eigh(jackknife)
    return (root @ directions * np.maximum(ratios - 1, 0)) @ (root @ directions).T


def _information(posteriors: Sequence[Posterior], factors: Floats) -> Floats:
    """X'V^-1 X, summed over all tasks with a factor for each."""
    width = posteriors[0].batch.x.shape[-1]
    total = np.zeros((width, width))
    for each in posteriors:
        places, x, _, _ = each.batch
        total += flat(x * factors[places, None, None]).T @ flat(each.weighted)
    return total
