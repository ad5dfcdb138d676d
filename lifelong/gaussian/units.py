"""The standardised units in which a Gaussian model is fitted, and the way back from them."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from lifelong.arrays import Bools, Floats
from lifelong.features.scaling import Scaling, varies


@dataclass(frozen=True)
class Units(Scaling):
    """The scaling of blocks, in which column 0 may stand for ones. Constants are not `kept`."""

    kept: Bools

    @classmethod
    def of(cls, rows: Floats, count: float, intercept: bool, scales_target: bool) -> Self:
        """From blocks laid end to end, which stand for `count` rows."""
        centre = rows[:, 0] @ rows / count if intercept else np.zeros(rows.shape[1])
        centre[0] = 0
        deviation = np.linalg.norm(rows - rows[:, :1] * centre, axis=0) / np.sqrt(count)
        scaling = cls.of_moments(centre, deviation, scales_target)
        return cls(scaling.centre, scaling.scale, varies(centre, deviation)[:-1])

    def extended(self, rows: Floats, intercept: bool) -> "Units":
        """These units, and for a feature that only now varies those of these weighted rows. The
        target is left as it is."""
        weight = float(rows[:, 0] @ rows[:, 0]) if intercept else len(rows)
        now = Units.of(rows, weight, intercept, False)
        stays = np.append(self.kept, False)
        centre = np.where(stays, self.centre, now.centre)
        return Units(centre, np.where(stays, self.scale, now.scale), self.kept | now.kept)

    def design(self, x: Floats) -> Floats:
        return self.features(x, x[:, :1])[:, self.kept]

    def block(self, rows: Floats) -> Floats:
        return np.column_stack([self.design(rows[:, :-1]), self.targets(rows[:, -1], rows[:, 0])])

    @property
    def basis(self) -> Floats:
        """The matrix that takes standardised coefficients to the caller's units."""
        return self.design(np.eye(len(self.kept))) * self.scale[-1]

    def coefficients(self, standardised: Floats) -> Floats:
        weights = standardised @ self.basis.T
        weights[..., 0] += self.centre[-1]
        return weights
