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
from lifelong.report.words import capitalised

SETTING_WORDS = {
    "tasks": "number of tasks",
    "samples": "number of rows per task",
    "dimension": "number of features",
    "agents": "number of agents",
    "train_fraction": "share of rows that train",
}


class Sweep:
    """`axes` has each swept key's values, and `values` is (one axis for each key, entry, seed)."""

    def __init__(self, result: Result) -> None:
        self.result, self.names = result, list(result.entries)
        self.axes: dict[str, list[Any]] = dict(result.settings["axes"])
        self.quantity: str = result.settings["quantity"]
        self.values: Floats = result[self.quantity]
        self.entry = "method" if "method" in result else "algorithm"
        quantity = (QUANTITIES["scenario"] | QUANTITIES["study"])[self.quantity]
        metric = METRICS.get(result.attributes.get("metric", ""))
        self.measure = quantity.words.format(metric=metric and metric.label)
        self.meaning, more_is_better = quantity.meaning, quantity.more_is_better
        if more_is_better is None and metric:
            more_is_better = metric.higher_is_better
        self.sign = -1 if more_is_better else 1
        self.same_split = bool(result.attributes.get("same_split"))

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
        labels = [capitalised(self._in_words(key)) for key in self.axes]
        return labels if len(set(labels)) == len(labels) else list(self.axes)

    def _in_words(self, key: str) -> str:
        section, owner, path = split_key(key)
        setting = " ".join(part for part in path if not part.isdecimal())
        words = SETTING_WORDS.get(setting.rpartition(" ")[2], setting.replace("_", " "))
        words = words or "settings"
        return f"{words} of {self.result.label(owner)}" if section == "algorithms" else words


def split_key(key: str) -> tuple[str, str, list[str]]:
    """A swept key's section, its entry, and its path there. A method counts as an algorithm.

    >>> split_key("transfer.survey.methods.colla.rounds")
    ('algorithms', 'colla', ['rounds'])
    """
    section, owner, *path = key.split(".")
    if len(path) > 1 and path[0] in ("methods", "algorithms"):
        return "algorithms", path[1], path[2:]
    return section, owner, path
