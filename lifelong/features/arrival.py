"""Standardising for a learner that keeps no rows, and so can never scale them anew."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from lifelong.arrays import Floats
from lifelong.features.scaling import Scaling, varies

# These two bound the harm of a mistyped cell.
FARTHEST_COUNTED = 5  # median distances from the centre, in a column's scale
GREATEST_VALUE = 6  # once drawn in, which is 200 times the scale


@dataclass(frozen=True)
class ArrivalScaling(Scaling):
    """A column is centred on its first task's median, and scaled by the first where it varies.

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
        centre, scale, fill = self.centre.copy(), self.scale.copy(), self.fill.copy()
        for k in np.flatnonzero((np.isnan(fill) | (scale == 0))[:-1]):
            if not len(values := features[~np.isnan(features[:, k]), k]):
                continue
            fill[k] = np.median(values) if np.isnan(fill[k]) else fill[k]
            if k < self.standardized:
                centre[k], distances = fill[k], np.abs(values - fill[k])
                if len(usual := distances[varies(centre[k], distances)]):
                    bounded = np.minimum(distances, FARTHEST_COUNTED * np.median(usual))
                    scale[k] = np.sqrt(np.mean(bounded**2))
        return replace(self, centre=centre, scale=scale, fill=fill)

    def features(self, features: Floats, ones: Floats | float = 1) -> Floats:
        x = np.where(np.isnan(features), np.nan_to_num(self.fill[:-1]), features)
        if count := self.standardized:
            scale = np.where(self.scale[:count] > 0, self.scale[:count], np.inf)
            drawn_in = np.arcsinh((x[:, :count] - self.centre[:count]) / scale)
            x[:, :count] = drawn_in.clip(-GREATEST_VALUE, GREATEST_VALUE) / count**0.5
        return x
