"""Standardising features and targets, and filling missing features."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np

from lifelong.arrays import Bools, Floats

ROUNDING = 1e-12  # a spread below this share of a column's size is rounding error


@dataclass(frozen=True)
class Scaling:
    """What to subtract and divide by, and what stands in for a missing value.

    Each array has an entry for each feature, and then one for the target.

    >>> rows = np.array([[1.0], [np.nan], [5.0]])
    >>> Scaling.fit([(rows, np.zeros(3))]).features(rows).ravel()
    array([-1.,  0.,  1.])
    """

    centre: Floats
    scale: Floats
    fill: Floats = field(default_factory=lambda: np.empty(0), kw_only=True)

    @classmethod
    def identity(cls, n_features: int) -> "Scaling":
        zeros = np.zeros(n_features + 1)
        return cls(zeros, zeros + 1, fill=zeros)

    @staticmethod
    def of_moments(centre: Floats, deviation: Floats, scales_target: bool) -> "Scaling":
        """From each column's centre and its deviation about that. A constant one is not scaled."""
        centre, scale = centre.copy(), np.where(varies(centre, deviation), deviation, 1.0)
        if not scales_target:
            centre[-1], scale[-1] = 0, 1
        return Scaling(centre, scale)

    @classmethod
    def fit(
        cls,
        blocks: Iterable[tuple[Floats, Floats]],
        *,
        standardize: bool = True,
        intercept: bool = True,
        scales_target: bool = True,
    ) -> "Scaling":
        """The scaling of the rows in `blocks` alone, which are (features, targets) pairs.

        Nothing is centred without an intercept to make up for it.
        A missing value becomes its column's mean.
        """
        origin, shift, mean_square = _moments(blocks, about_a_row=intercept)
        mean = origin + shift
        if not standardize:
            return cls(np.zeros_like(mean), np.ones_like(mean), fill=mean)
        centre = mean if intercept else np.zeros_like(mean)
        deviation = np.sqrt(np.maximum(mean_square - intercept * shift**2, 0))
        return replace(cls.of_moments(centre, deviation, scales_target), fill=mean)

    def features(self, features: Floats, ones: Floats | float = 1) -> Floats:
        """The features, filled and scaled. Rows that are sums of other rows, as in the root of a
        Gram matrix, give as `ones` what a column of ones has become."""
        if (missing := np.isnan(features)).any():
            features = np.where(missing, self.fill[:-1], features)
        return (features - ones * self.centre[:-1]) / self.scale[:-1]

    def targets(self, targets: Floats, ones: Floats | float = 1) -> Floats:
        return (targets - ones * self.centre[-1]) / self.scale[-1]

    def original_targets(self, scaled: Floats) -> Floats:
        """Scaled targets or predictions, back in the table's units."""
        return scaled * self.scale[-1] + self.centre[-1]


def varies(centre: Floats, deviation: Floats) -> Bools:
    return deviation > ROUNDING * np.abs(centre)


def _moments(
    blocks: Iterable[tuple[Floats, Floats]], about_a_row: bool
) -> tuple[Floats, Floats, Floats]:
    """An origin for each column, and the mean and mean square of the values less that origin.

    Sums about a value that really occurs do not cancel, as sums about zero can.
    """
    origin = totals = None
    for features, targets in blocks:
        values = np.column_stack([features, targets]).astype(float, copy=False)
        missing = np.isnan(values)
        if origin is None or totals is None:
            first_known = values[missing.argmin(axis=0), np.arange(values.shape[1])]
            origin = np.nan_to_num(first_known) if about_a_row else np.zeros_like(first_known)
            totals = np.zeros((3, len(origin)))
        values -= origin
        values[missing] = 0
        counts = len(values) - missing.sum(axis=0)
        totals += [counts, values.sum(axis=0), np.einsum("ij,ij->j", values, values)]
    assert origin is not None and totals is not None, "there are no rows to scale by"
    shift, mean_square = totals[1:] / np.maximum(totals[0], 1)
    return origin, shift, mean_square
