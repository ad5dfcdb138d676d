"""Boosted trees as plain arrays, which predict without scikit-learn."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from lifelong.arrays import Bools, Floats, Ints
from lifelong.transfer.packing import storable

LEAF = -1
BLOCK_ROWS = 2**14  # are predicted at once, so that they stay in the processor's cache


@storable
@dataclass(frozen=True)
class Forest:
    """The nodes of all trees, end to end. A row's value is `baseline` plus one leaf of each tree.

    A node sends a row to the first of its two `children` if its `feature` is at most its
    `threshold`. If there are `categories`, feature 0 is one of them, and a node on it has a row
    `subset` of `goes_right`, with an entry for each category and a last one for any other value.
    """

    baseline: float
    roots: Ints
    feature: Ints  # `LEAF` in a leaf
    threshold: Floats
    children: Ints
    value: Floats  # 0 outside the leaves
    categories: Floats
    subset: Ints
    goes_right: Bools

    @classmethod
    def of(cls, boosted: Any) -> Self:
        """From scikit-learn's fitted histogram boosting, in which only feature 0 may be a category.

        It has no public view of its trees. Saving a model checks that these predict as it does.
        """
        trees = [tree for (tree,) in boosted._predictors]
        nodes = np.concatenate([tree.nodes for tree in trees])
        sizes = np.array([len(tree.nodes) for tree in trees])
        roots = np.cumsum(sizes) - sizes
        is_leaf = nodes["is_leaf"].astype(bool)
        by_category = nodes["is_categorical"].astype(bool) & ~is_leaf
        categories = np.empty(0)
        if boosted.is_categorical_ is not None:
            (categories,) = boosted._preprocessor.named_transformers_["encoder"].categories_
            categories = categories[~np.isnan(categories)]

        counts = np.array([len(tree.raw_left_cat_bitsets) for tree in trees])
        places = nodes["bitset_idx"] + np.repeat(np.cumsum(counts) - counts, sizes)
        bitsets = np.concatenate([tree.raw_left_cat_bitsets for tree in trees])[places[by_category]]
        bits = np.unpackbits(bitsets.astype("<u4").view(np.uint8), axis=1, bitorder="little")
        goes_left = [bits[:, : len(categories)], nodes["missing_go_to_left"][by_category]]
        return cls(
            baseline=boosted._baseline_prediction.item(),
            roots=roots,
            feature=np.where(is_leaf, LEAF, nodes["feature_idx"]),
            threshold=np.where(is_leaf | by_category, 0.0, nodes["num_threshold"]),
            children=np.column_stack([nodes["left"], nodes["right"]])
            + roots.repeat(sizes)[:, None],
            value=np.where(is_leaf, nodes["value"], 0.0),
            categories=categories,
            subset=np.cumsum(by_category) - 1,
            goes_right=np.column_stack(goes_left) == 0,
        )

    def values(self, x: Floats, tasks: Ints) -> Floats:
        values = np.full(len(x), self.baseline)
        for start in range(0, len(x), BLOCK_ROWS):
            rows = slice(start, start + BLOCK_ROWS)
            columns = np.ascontiguousarray(x[rows].T)
            category = np.searchsorted(self.categories, columns[0])
            category[np.append(self.categories, np.nan)[category] != columns[0]] = -1
            for root in self.roots:
                values[rows] += self.value.take(self._leaves(root, columns, category))
        return values

    def _leaves(self, node: int, columns: Floats, category: Ints) -> Any:
        """The leaf that each row reaches from this node. Every row takes both branches and then
        keeps one, which in NumPy is several times as fast as parting the rows."""
        if (feature := self.feature[node]) == LEAF:
            return np.int32(node)
        if feature == 0 and len(self.goes_right):
            goes_right = self.goes_right[self.subset[node]].take(category)
        else:
            goes_right = columns[feature] > self.threshold[node]
        left, right = (self._leaves(child, columns, category) for child in self.children[node])
        return left + goes_right * (right - left)
