"""The units in which a block of features and target is standardised."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from lifelong.arrays import Bools, Floats
from lifelong.gaussian.blocks import ROUNDING


@dataclass(frozen=True)
class Units:
    """The centre and scale of each column of a block. A constant feature is not `kept`."""

    centre: Floats
    scale: Floats
    kept: Bools

    @classmethod
    def of(cls, rows: Floats, count: int, intercept: bool, classification: bool) -> Self:
        """From blocks laid end to end, which stand for `count` rows. Labels stay 0 and 1."""
        centre = rows[:, 0] @ rows / count if intercept else np.zeros(rows.shape[1])
        centre[0] = 0
        scale = np.linalg.norm(rows - rows[:, :1] * centre, axis=0) / np.sqrt(count)
        varies = scale > ROUNDING * np.abs(centre)
        scale[~varies] = 1
        if classification:
            centre[-1], scale[-1] = 0, 1
        return cls(centre, scale, varies[:-1])

    def features(self, x: Floats) -> Floats:
        return ((x - x[:, :1] * self.centre[:-1]) / self.scale[:-1])[:, self.kept]

    def block(self, rows: Floats) -> Floats:
        target = (rows[:, -1] - rows[:, 0] * self.centre[-1]) / self.scale[-1]
        return np.column_stack([self.features(rows[:, :-1]), target])

    @property
    def basis(self) -> Floats:
        """The matrix that takes standardised coefficients to the caller's units."""
        return self.features(np.eye(len(self.kept))) * self.scale[-1]

    def coefficients(self, standardised: Floats) -> Floats:
        weights = standardised @ self.basis.T
        weights[..., 0] += self.centre[-1]
        return weights
