"""Made-up blocks that stand in for tasks whose sums would give their rows away.

The root of a Gram matrix hides rows only where each sum has many terms. A task of two rows is its
mean plus and minus one vector, and the sums over a label that one row has are that row.

A stand-in keeps what the fit rests on: the residuals' sum of squares and their products with the
features. So it gives the same weights. Of the features it keeps only a rounded mean and spread, and
the rest is drawn at random. So it gives about the same doubt, and learning can go on from it.
"""

from collections.abc import Sequence

import numpy as np

from lifelong.arrays import Floats
from lifelong.features.scaling import ROUNDING
from lifelong.gaussian.blocks import shortened
from lifelong.gaussian.units import Units

SPARE_ROWS = 2
"""A task's sums are kept only if it has more rows than this beyond one for each coefficient."""

ADDED_VARIANCE = 0.05
"""The share of the noise variance that rounding a task's mean may add to the doubt about it."""


def has_lone_value(earlier: Floats, x: Floats) -> bool:
    """Whether just one of the rows `x` stands out in a column, among them and an `earlier` block.

    >>> rows = np.array([[1, 0.0], [1, 0], [1, 1]])
    >>> has_lone_value(rows[:0], rows), has_lone_value(rows, rows)
    (True, False)
    """
    if len(earlier):
        mean, centred = _about_the_mean(earlier)
        was_constant = _lengths(centred) <= ROUNDING * _lengths(earlier)
        return bool((np.sum(~np.isclose(x, mean), axis=0)[was_constant] == 1).any())
    ends = x.min(axis=0), x.max(axis=0)
    return any((np.count_nonzero(x != end, axis=0) == 1).any() for end in ends)


class StandIns:
    """For a fit with these `units` and this covariance `between` tasks, both in the blocks' units.

    Each of the `blocks` has features, led by what stands for ones if there is an `intercept`, and
    then a target. Stand-ins take from all of them how features go together within a task.
    """

    def __init__(
        self,
        blocks: Sequence[Floats],
        units: Units,
        between: Floats,
        intercept: bool,
        rng: np.random.Generator,
    ) -> None:
        self._units, self._variances, self._intercept = units, np.diag(between), intercept
        self._within = shortened(np.concatenate([self._parted(b[:, :-1])[1] for b in blocks]))
        self._rng = rng

    def of(self, block: Floats, count: int, weights: Floats, noise: float) -> Floats:
        """For the block of a task with `count` rows, these fitted `weights` and this `noise`."""
        x, residuals = block[:, :-1], block[:, -1] - block[:, :-1] @ weights
        length = np.linalg.norm(x[:, 0]) if self._intercept else np.sqrt(count)
        mean, centred = self._parted(x)
        spread = _roughly(_lengths(centred) * (_lengths(centred) > ROUNDING * _lengths(x)))
        made_up = self._rng.standard_normal((count - self._intercept, len(self._within)))
        made_up = made_up @ self._within
        made_up *= spread / np.maximum(_lengths(made_up), np.finfo(float).tiny ** 0.5)

        # Rows may be rotated, so the first holds the mean, and the next all other residuals.
        errors = np.zeros(count + 1)
        if self._intercept:
            mean = self._rounded(mean, spread / length, noise * count / length**2)
            made_up, errors[0] = np.vstack([length * mean, made_up]), x[:, 0] @ residuals / length
        errors[int(self._intercept)] = np.sqrt(max(residuals @ residuals - errors[0] ** 2, 0))
        errors = errors[:count]
        if count > 1 and errors.any():  # for a single row, this would restore the row
            made_up += np.outer(errors, residuals @ x - errors @ made_up) / (errors @ errors)
        return shortened(np.column_stack([made_up, made_up @ weights + errors]))

    def _parted(self, x: Floats) -> tuple[Floats, Floats]:
        return _about_the_mean(x) if self._intercept else (np.zeros(x.shape[1]), x)

    def _rounded(self, mean: Floats, deviation: Floats, noise: float) -> Floats:
        """To the task's own deviation or, as far as the noise hides the error, to the table's."""
        centre, scale = self._units.centre[1:-1], self._units.scale[1:-1]
        allowed = 12 * ADDED_VARIANCE * noise / len(mean)  # a step s adds the variance s^2 / 12
        hidden = np.sqrt(allowed / np.maximum(self._variances[1:], allowed / scale**2))
        steps = np.maximum(hidden, deviation[1:])
        return np.append(1, centre + steps * np.rint((mean[1:] - centre) / steps))


def _about_the_mean(block: Floats) -> tuple[Floats, Floats]:
    ones = block[:, 0]
    mean = ones @ block / (ones @ ones or 1)
    return mean, block - np.outer(ones, mean)


def _lengths(block: Floats) -> Floats:
    return np.linalg.norm(block, axis=0)


def _roughly(sizes: Floats) -> Floats:
    """The nearest powers of the root of 2. Zero stays zero."""
    return (sizes > 0) * 2 ** (np.rint(2 * np.log2(sizes + (sizes == 0))) / 2)
