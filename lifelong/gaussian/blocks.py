"""Each task's rows as one block of features and target, for the Gaussian models.

Least squares sees a block [X y] only through [X y]'[X y]. So a tall block can be replaced by the
triangle of its QR decomposition, and rows of zeros can be added to give blocks one shape.
"""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple, Self

import numpy as np

from lifelong.arrays import Bools, Floats, Ints

BATCH_VALUES = 1_000_000  # bounds the temporary arrays


class Batch(NamedTuple):
    """Some tasks' blocks, padded to one height: x is tasks x rows x columns."""

    places: Ints
    x: Floats
    y: Floats
    is_row: Bools  # false in the padding

    @classmethod
    def of(cls, places: Ints, blocks: Floats, is_row: Bools) -> Self:
        return cls(places, blocks[..., :-1].copy(), blocks[..., -1].copy(), is_row)

    @property
    def blocks(self) -> Floats:
        """[X y] for each task."""
        return np.concatenate([self.x, self.y[..., None]], axis=-1)


def shortened(blocks: Floats) -> Floats:
    """An equivalent block, or stack of them, with no more rows than columns."""
    is_tall = blocks.shape[-2] > blocks.shape[-1]
    return np.asarray(np.linalg.qr(blocks, mode="r")) if is_tall else blocks


def padded(blocks: Sequence[Floats], places: Ints | None = None) -> Batch:
    """The blocks at some `places`, or all of them, as one batch."""
    places = np.arange(len(blocks)) if places is None else places
    blocks = [blocks[place] for place in places]
    heights = np.array([len(block) for block in blocks])
    is_row = np.arange(heights.max()) < heights[:, None]
    stack = np.zeros((*is_row.shape, blocks[0].shape[1]))
    stack[is_row] = np.concatenate(blocks)
    return Batch.of(places, stack, is_row)


def in_batches(blocks: Sequence[Floats]) -> list[Batch]:
    """Group blocks by their height, so that padding at most doubles any but the shortest."""
    groups = np.ceil(np.log2([max(len(block), 8) for block in blocks])).astype(int)
    batches = []
    for group in np.unique(groups):
        members = np.flatnonzero(groups == group)
        step = max(1, BATCH_VALUES // (2**group * blocks[0].shape[1]))
        for places in np.split(members, range(step, len(members), step)):
            batches.append(padded(blocks, places))
    return batches


def split_rows(rows: Floats, heights: Sequence[int] | Ints) -> list[Floats]:
    """The blocks that lie end to end in `rows`."""
    return [rows[start:end] for start, end in pairwise([0, *accumulate(heights)])]
