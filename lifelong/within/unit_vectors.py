"""Representations whose rows are vectors of unit length, such as random features and text."""

import math
from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any

from annotated_types import Interval

from lifelong.arrays import Floats
from lifelong.errors import LifelongError
from lifelong.parameters import Positive
from lifelong.tasks.limits import MAX_FEATURES, MAX_TASK_VALUES
from lifelong.tasks.stream import Tasks
from lifelong.within.family import Family, View


class UnitVectors(Family):
    """One representation with `dimension` features, d, whose squares add up to about 1 in a row.

    The learners' radius of 1 suits standardised features, whose rows have length sqrt(d). These
    rows are sqrt(d) times shorter, so by default their radius is sqrt(d). Under the logistic and
    absolute losses that makes OGD's step sqrt(d) times longer too. The intercept's column holds
    d^(-1/4), not 1, so that its own part of a prediction moves no faster than at a radius of 1.
    """

    dimension: int

    @property
    def default_radius(self) -> float:
        return math.sqrt(self.dimension)

    def views(self, tasks: Tasks) -> Iterator[View]:
        if (rows := tasks.sizes.max()) * self.dimension > MAX_TASK_VALUES:
            raise LifelongError(
                f"A task has {rows:,} rows, and {self.names()[0]} gives each {self.dimension:,} "
                f"features. One task may hold at most {MAX_TASK_VALUES:,} values: split the task, "
                "or use a representation of lower dimension."
            )
        return self._mapped_views(
            tasks, self._vectors(tasks), intercept_value=self.dimension**-0.25
        )

    @abstractmethod
    def _vectors(self, tasks: Tasks) -> Iterator[Floats]:
        """Each task's rows as vectors."""


@dataclass(eq=False, kw_only=True)
class RandomFeatures(UnitVectors):
    """Random Fourier features (Rahimi and Recht 2007), on which a linear learner fits curves.

    Their inner product approaches the Gaussian kernel exp(-`gamma` |x - x'|^2). By default `gamma`
    is 1 over the number of features, which suits standardised ones.
    """

    dimension: Annotated[int, Interval(ge=1, le=MAX_FEATURES)] = 100
    gamma: Positive | None = None

    def __post_init__(self) -> None:
        from sklearn.kernel_approximation import RBFSampler

        n_features = len(self.feature_names)
        self._sampler = RBFSampler(
            gamma=self.gamma or 1 / n_features,
            n_components=self.dimension,
            random_state=int(self.rng.integers(2**32)),
        ).fit([[0.0] * n_features])  # which looks only at the number of columns

    @classmethod
    def shape(cls, n_features: int, **parameters: Any) -> tuple[int, int]:
        return 1, parameters["dimension"]

    def names(self) -> list[str]:
        gamma = f", gamma {self.gamma:g}" if self.gamma else ""
        return [f"{self.dimension} random features{gamma}"]

    def _vectors(self, tasks: Tasks) -> Iterator[Floats]:
        return map(self._sampler.transform, self._features(tasks))
