"""What the plain covariance of the prior's mean leaves out, under a likelihood with a link."""

from collections.abc import Sequence

import numpy as np

from lifelong.arrays import Bools, Floats
from lifelong.gaussian.posterior import Posterior, flat


def with_correlations(
    covariance: Floats, posteriors: Sequence[Posterior], levels: Floats, slopes: Bools
) -> Floats:
    """Allow for doubt about how the `slopes` that vary go with the tasks' `levels`.

    Tasks with high intercepts have the large counts that say most about slopes, so the mean slopes
    rest on a regression of slopes on intercepts. Its coefficients have a prior length of 1.
    """
    cross = sum(_information(each, levels) for each in posteriors)[slopes]
    own = sum(_information(each, levels**2) for each in posteriors)[np.ix_(slopes, slopes)]
    lost = cross.T @ np.linalg.solve(own + len(own) * np.eye(len(own)), cross)
    return np.linalg.solve(np.eye(len(lost)) - covariance @ lost, covariance)


def from_overdispersion(
    covariance: Floats, posteriors: Sequence[Posterior], dispersions: Floats
) -> Floats:
    """What the covariance gains if tasks' counts vary more than a Poisson fit assumed, by the
    factors in `dispersions`. It is the sandwich estimate, less the part that is there already."""
    excess = sum(
        flat(each.weighted).T
        @ flat(each.weighted * (dispersions - 1)[each.batch.places, None, None])
        for each in posteriors
    )
    relative = excess @ covariance
    return covariance @ relative * (np.trace(relative) > 0)


def _information(posterior: Posterior, factors: Floats) -> Floats:
    """X'V^-1 X, summed over a batch with a factor for each task."""
    places, x, _, _ = posterior.batch
    return flat(x * factors[places, None, None]).T @ flat(posterior.weighted)
