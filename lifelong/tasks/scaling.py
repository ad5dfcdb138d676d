"""Standardising a stream's tasks, and filling their gaps, with no look at later rows."""

from dataclasses import replace

import numpy as np

from lifelong.arrays import Floats, Ints
from lifelong.features.scaling import varies
from lifelong.likelihoods import named
from lifelong.tasks.stream import Stream, Tasks

OUTGROWN = 2
"""The earlier tasks' scale serves until the rows so far have this many times their spread."""


class RunningMoments:
    """The mean and the deviation of one column, as its values arrive. NaN is passed over.

    Unless it is `centred`, the deviation is about zero and not about the mean.

    >>> RunningMoments().add(np.array([1.0, np.nan, 5.0]))
    (array([0., 1., 1., 3.]), array([0., 0., 0., 2.]))
    """

    def __init__(self, centred: bool = True) -> None:
        self.centred = centred
        self._origin = 0.0  # Sums about a value that occurs do not cancel, as those about zero can.
        self._sums = np.zeros((3, 1))  # of 1, of the values less the origin, and of their squares

    def add(self, values: Floats) -> tuple[Floats, Floats]:
        """The mean and the deviation before these values, and then after each of them."""
        known = ~np.isnan(values)
        if self.centred and not self._sums[0, 0] and known.any():
            self._origin = float(values[known.argmax()])
        offsets = np.where(known, values - self._origin, 0)
        sums = np.cumsum(np.hstack([self._sums, [known, offsets, offsets**2]]), axis=1)
        self._sums = sums[:, -1:].copy()
        shift, mean_square = sums[1:] / np.maximum(sums[0], 1)
        mean = np.where(sums[0] > 0, self._origin + shift, 0)
        deviation = np.sqrt(np.maximum(mean_square - self.centred * shift**2, 0))
        return mean, np.where(varies(mean, deviation), deviation, 0)


def standard_scores(values: Floats, centre: Floats | float, deviation: Floats | float) -> Floats:
    """A value whose column has not varied has the score 0, in any units."""
    return (values - centre) / np.where(deviation > 0, deviation, np.inf)


class PastScaling:
    """Fills and scales a stream's blocks, which must come in order.

    A task is standardised by the mean and the deviation of the earlier tasks' rows, and a gap gets
    that mean. The first task has no earlier ones, and a column may be far wider in a new task than
    in all before it. A row is then standardised by all the rows up to itself. Without an intercept
    to make up for it, nothing is centred.

    A published set's target is centred likewise, but always has the one `target_unit`. Its losses
    can then be compared between seeds, and with those of other studies.
    """

    def __init__(self, stream: Stream) -> None:
        self.stream = stream
        columns = len(stream.feature_names) + 1  # The last is the target.
        self._moments = [RunningMoments(centred=stream.intercept) for _ in range(columns)]
        self._has_values = np.zeros(columns, dtype=bool)

    def apply(self, tasks: Tasks) -> Tasks:
        """The next block. It is not copied if nothing is to be done."""
        stream, targets = self.stream, tasks.targets
        if not (stream.standardize or stream.incomplete or len(stream.coded)):
            return tasks
        features = np.array(tasks.features, dtype=float)
        features[:, list(stream.coded)] = 0  # A label's mean target would look ahead.
        first_rows = np.repeat(tasks.bounds[:-1], tasks.sizes)
        for column, values in enumerate(features.T):
            features[:, column] = self._column(column, values, first_rows)
        if stream.standardize and not named(stream.likelihood).has_classes:
            targets = self._column(-1, targets, first_rows, stream.target_unit)
        return replace(tasks, features=features, targets=targets)

    def _column(
        self, column: int, values: Floats, first_rows: Ints, unit: float | None = None
    ) -> Floats:
        """`first_rows` has, for each row, the place at which its task starts."""
        means, deviations = self._moments[column].add(values)
        missing = np.isnan(values)
        known_before = np.cumsum(~missing) - ~missing
        has_past = self._has_values[column] | (known_before[first_rows] > 0)
        self._has_values[column] |= not missing.all()
        serves = has_past & (deviations[1:] <= OUTGROWN * deviations[first_rows])
        mean = np.where(serves, means[first_rows], means[1:])
        values = np.where(missing, mean, values)
        if not self.stream.standardize:
            return values
        deviation = unit or np.where(serves, deviations[first_rows], deviations[1:])
        return standard_scores(values, mean if self.stream.intercept else 0.0, deviation)
