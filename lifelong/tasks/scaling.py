"""Standardising features and targets."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from lifelong.arrays import Floats
from lifelong.tasks.stream import Stream, Tasks


@dataclass(frozen=True)
class Scaling:
    """What to subtract and divide by, for each feature and then for the target."""

    centre: Floats
    scale: Floats

    @classmethod
    def fit(cls, stream: Stream, blocks: Iterable[Tasks]) -> "Scaling":
        """The scaling that the stream asks for, from the rows in `blocks` alone.

        Nothing is centred without an intercept to make up for it. Class labels are left alone,
        and so is the scale of a constant column.
        """
        width = len(stream.feature_names) + 1
        if not stream.standardize:
            return cls(np.zeros(width), np.ones(width))
        count, origin, sums, squares = 0, np.zeros(width), np.zeros(width), np.zeros(width)
        for block in blocks:
            values = np.column_stack([block.features, block.targets])
            if stream.intercept and not count:
                origin = values[0].copy()  # sums about a real row do not cancel
            values -= origin
            count += len(values)
            sums += values.sum(axis=0)
            squares += np.einsum("ij,ij->j", values, values)
        shift = sums / count * stream.intercept
        centre, variance = origin + shift, squares / count - shift**2
        scale = np.sqrt(np.where(variance > 0, variance, 1))
        if stream.classification:
            centre[-1], scale[-1] = 0, 1
        return cls(centre, scale)

    def apply(self, tasks: Tasks) -> Tasks:
        if not self.centre.any() and (self.scale == 1).all():
            return tasks
        features = (tasks.features - self.centre[:-1]) / self.scale[:-1]
        targets = (tasks.targets - self.centre[-1]) / self.scale[-1]
        return replace(tasks, features=features, targets=targets)
