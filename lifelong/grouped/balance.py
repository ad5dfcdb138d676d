"""Corrections that make the mixed model's predictions average to skewed targets.

`trees` and `blend` share the one for new tasks under a logarithm.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Self

import numpy as np

from lifelong.arrays import Floats, Ints
from lifelong.features.scaling import ROUNDING
from lifelong.gaussian.blocks import Batch
from lifelong.gaussian.posterior import flat
from lifelong.gaussian.reml import Estimates
from lifelong.transfer.means import share_to_remove

SCATTER_SHARES = np.linspace(1, 0, 21)
DAMPINGS = np.append(0, np.geomspace(0.03, 30, 25))


def balanced(found: Estimates, batches: Sequence[Batch], counts: Ints) -> Estimates:
    """The estimates, plus a plain least-squares fit to the residuals of all rows.

    Where the noise is skewed, a task with a large target looks noisy and so counts for less, which
    lowers the level and flattens the slopes. The slopes are corrected only as far as they are off
    by more than chance, as in the estimator of James and Stein. The blocks are standardised, and
    their first column stands for ones.
    """
    width = len(found.mean)
    totals, moment = np.zeros(len(counts)), np.zeros(width)
    gram, noisy_gram = np.zeros((2, width, width))
    for places, x, y, _ in batches:
        totals[places] = np.vecdot(x[..., 0], y)
        moment += flat(x).T @ (y - np.vecdot(x, found.weights[places, None])).ravel()
        gram += flat(x).T @ flat(x)
        noisy_gram += flat(x * found.noise[places, None, None]).T @ flat(x)
    if not (share := share_to_remove(moment[0] / counts.sum(), totals, counts)):
        return found
    inverse = np.linalg.pinv(gram, ROUNDING, hermitian=True)
    change = inverse @ moment
    seen, by_chance = change[1:] @ moment[1:], np.vdot(inverse[1:, 1:], noisy_gram[1:, 1:])
    shares = np.full(width, share * (1 - by_chance / seen) if seen > by_chance else 0.0)
    shares[0] = share
    doubt = np.outer(shares, shares) * (inverse @ noisy_gram @ inverse)
    return found._replace(
        mean=found.mean + shares * change,
        weights=found.weights + shares * change,
        mean_covariance=found.mean_covariance + doubt,
    )


class LogMeans(NamedTuple):
    """From a model's values to the logarithms of means that add up to the training targets.

    A known task gets its `known_level` and a `scatter_share` of half its noise variance. That share
    is 1 if the logarithms are normal, and less if tiny targets have inflated the variance.

    A new task's values are `damped` above the `bend`, and then the `new_level` is added.
    """

    known_level: float
    scatter_share: float
    new_level: float
    bend: float
    damping: float

    @classmethod
    def fit(cls, targets: Floats, offset: Floats, own: Floats, noise: Floats, new: Floats) -> Self:
        """From each row's value as one of its `own` task, and as one of a `new` task."""
        own = own + offset
        shares = SCATTER_SHARES if np.ptp(noise) else SCATTER_SHARES[:1]
        known = _likeliest(targets, shares, lambda share: own + share * noise / 2)
        return cls(*known, *fit_damping(targets, offset, new))

    def of_known_task(self, values: Floats, noise: float) -> Floats:
        return values + self.known_level + self.scatter_share * noise / 2

    def of_new_task(self, values: Floats) -> Floats:
        return damped(values, self.bend, self.damping) + self.new_level


def fit_damping(
    targets: Floats, offset: Floats | float, values: Floats
) -> tuple[float, float, float]:
    """The level, bend and damping that best take the rows' `values`, as a new task's, to means."""
    bend = float(values.mean())
    level, damping = _likeliest(targets, DAMPINGS, lambda k: offset + damped(values, bend, k))
    return level, bend, damping


def damped(values: Floats, bend: float, damping: float) -> Floats:
    """A value that lies d above the `bend` counts as log(1 + `damping` d) / `damping` above it.

    Slopes that were learned within tasks need not hold across them: ten more staff double a small
    firm's sales, and not a large one's.
    """
    if not damping:
        return values
    return np.minimum(values, bend) + np.log1p(damping * np.maximum(values - bend, 0)) / damping


def _likeliest(
    targets: Floats, candidates: Floats, log_means: Callable[[float], Floats]
) -> tuple[float, float]:
    """The level and the candidate under which the targets are likeliest, by Poisson's loss."""
    if not targets.any():
        return 0.0, float(candidates[0])

    def level(values: Floats) -> float:
        top = values.max()
        return float(np.log(targets.sum()) - top - np.log(np.exp(values - top).sum()))

    def likelihood(candidate: float) -> float:
        values = log_means(candidate)
        return float(targets @ (values + level(values)))

    best = max(candidates.tolist(), key=likelihood)
    return level(log_means(best)), best
