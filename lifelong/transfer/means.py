"""What keeps a prediction a mean: it averages to the targets, and it does not run away."""

import numpy as np

from lifelong.arrays import Floats, Ints
from lifelong.likelihoods import Likelihood

TOLERANCE = 0.02
"""The bias that is left alone, as a share of the way from the mean target to the lowest or the
highest task's mean, whichever is nearer. For a target that is never negative, that is at most the
same share of its mean, and yet it does not depend on where the target's zero lies."""

MAX_STEPS = 100
BEND, CEILING = np.log(2), np.log(5)


def share_to_remove(bias: float, totals: Floats, sizes: Floats | Ints) -> float:
    """How much of the mean residual to take out, given each task's total target and its size.

    A small bias is mostly the noise of the noisiest tasks, and the quiet ones would suffer from its
    removal. So the share rises from 0 at the `TOLERANCE` to 1 at twice that.

    >>> [share_to_remove(bias, np.array([0, 200]), np.array([1, 1])) for bias in (1, -3, 9)]
    [0.0, 0.5, 1.0]
    """
    mean, task_means = totals.sum() / sizes.sum(), totals[sizes > 0] / sizes[sizes > 0]
    allowed = TOLERANCE * min(mean - task_means.min(), task_means.max() - mean)
    return 1.0 if abs(bias) >= 2 * allowed else float(max(abs(bias) / allowed - 1, 0))


def balancing_shift(
    family: Likelihood, values: Floats, targets: Floats, tasks: Ints, exposure: Floats | None
) -> float:
    """What to add to each of a model's `values` so that its means average to the `targets`."""
    if not targets.any() or (family.has_classes and targets.all()):
        return 0.0  # no finite shift would do
    values = values if exposure is None else values + np.log(exposure)
    bias = targets.mean() - family.mean(values).mean()
    share = share_to_remove(bias, np.bincount(tasks, targets).astype(float), np.bincount(tasks))
    goal, shift = family.link(targets.mean() - (1 - share) * bias), 0.0
    for _ in range(MAX_STEPS if share else 0):  # One step is exact, except for log odds.
        step = float(goal - family.link(family.mean(values + shift).mean()))
        shift += step
        if abs(step) < 1e-9:
            break
    return shift


def levelled_off(values: Floats, greatest: float) -> Floats:
    """Logarithms of means, which bend at twice the `greatest` target and stay below five times it.

    >>> np.exp(levelled_off(np.log([1, 20, 30, 1e9]), np.log(10))).round()
    array([ 1., 20., 29., 50.])
    """
    bend, room = greatest + BEND, CEILING - BEND
    return np.minimum(values, bend) + room * np.tanh(np.maximum(values - bend, 0) / room)
