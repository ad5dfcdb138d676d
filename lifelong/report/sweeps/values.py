"""A gathered sweep: its settings in readable words, and its values at each point."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

from lifelong.arrays import Floats
from lifelong.evaluation.scores import METRICS
from lifelong.report.intervals import Estimate, estimate
from lifelong.report.result import Result
from lifelong.report.sweeps.quantities import QUANTITIES
from lifelong.report.sweeps.settings import in_words
from lifelong.report.words import capitalised


class Sweep:
    """`axes` has each swept key's values, and `values` is (one axis for each key, entry, seed).

    A `quantity` chooses another variable of the file than the one that the sweep follows.
    """

    def __init__(self, result: Result, quantity: str = "") -> None:
        (axis,) = (name for name in ("algorithm", "method", "representation") if name in result)
        self.result, self.names = result, list(result[axis])
        self.axes: dict[str, list[Any]] = dict(result.settings["axes"])
        self.quantity: str = quantity or result.settings["quantity"]
        self.values: Floats = result[self.quantity]
        self.entry = "algorithm" if axis == "algorithm" else "method"
        self.axis = axis
        known = (QUANTITIES["scenario"] | QUANTITIES["study"])[self.quantity]
        metric = METRICS.get(result.attributes.get("metric", ""))
        self.measure = known.words.format(metric=metric and metric.label)
        self.meaning, more_is_better = known.meaning, known.more_is_better
        if more_is_better is None and metric:
            more_is_better = metric.higher_is_better
        self.sign = -1 if more_is_better else 1
        self.same_split = bool(result.attributes.get("same_split"))

    @property
    def comparator_moves(self) -> bool:
        """Whether it follows a regret whose comparator differs between the points. The least
        regret may then be at the worst point, so the file has the loss as well."""
        return self.quantity != "loss" and "loss" in self.result

    def independent(self, values: Floats) -> Floats:
        """Seeds, which are the last axis, count as one if they share one split."""
        return values.mean(axis=-1, keepdims=True) if self.same_split else values

    def estimate(self, values: Floats) -> Estimate:
        return estimate(self.independent(values), axis=-1)

    def points(self) -> Iterator[tuple[tuple[Any, ...], Floats]]:
        """Each combination of settings, with its values as (entry, seed)."""
        by_point = np.reshape(self.values, (-1, *self.values.shape[-2:]))
        return zip(product(*self.axes.values()), by_point, strict=True)

    def axis_labels(self) -> list[str]:
        """Such as "Dropout of FTL-DP". Two keys that would read alike stay as they were typed."""
        labels = [capitalised(in_words(key, self.result.label)) for key in self.axes]
        return labels if len(set(labels)) == len(labels) else list(self.axes)
