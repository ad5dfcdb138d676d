"""Standardising for a learner that keeps no rows, and so can never scale them anew."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from lifelong.arrays import Floats
from lifelong.features.scaling import Scaling, varies


@dataclass(frozen=True)
class ArrivalScaling(Scaling):
    """A column is centred by the first task that has it, and scaled by the first in which it varies.

    Until then it is 0 in every row, so no later task changes an earlier one's features. Later
    classes may lie far from the first, so values are drawn in by the inverse hyperbolic sine. Only
    the first `standardized` columns are scaled, and together they get about the unit length of a
    text's vector. `fill` is NaN for a column that has had no value yet.

    >>> scaling = ArrivalScaling.blank(1, standardized=1).after(np.array([[2.0], [6.0]]))
    >>> scaling.after(np.array([[50.0]])).features(np.array([[4.0], [6.0], [np.nan]])).round(2).T
    array([[0.  , 0.88, 0.  ]])
    """

    standardized: int = 0

    @classmethod
    def blank(cls, n_features: int, standardized: int) -> Self:
        """Before any task."""
        centre, scale = np.zeros(n_features + 1), np.ones(n_features + 1)
        scale[:standardized] = 0
        return cls(centre, scale, standardized, fill=centre + np.nan)

    def after(self, features: Floats) -> Self:
        """With the columns that this task is the first to show."""
        rows = np.ma.masked_invalid(np.column_stack([features, np.zeros(len(features))]))
        fill = np.where(np.isnan(self.fill), rows.mean(axis=0).filled(np.nan), self.fill)
        centre = np.nan_to_num(fill) * (np.arange(len(fill)) < self.standardized)
        spread = np.sqrt(((rows - centre) ** 2).mean(axis=0).filled(0))
        scale = np.where(self.scale > 0, self.scale, spread * varies(centre, spread))
        return replace(self, centre=centre, scale=scale, fill=fill)

    def features(self, features: Floats, ones: Floats | float = 1) -> Floats:
        x = np.where(np.isnan(features), np.nan_to_num(self.fill[:-1]), features)
        if count := self.standardized:
            scale = np.where(self.scale[:count] > 0, self.scale[:count], np.inf)
            x[:, :count] = np.arcsinh((x[:, :count] - self.centre[:count]) / scale) / count**0.5
        return x
