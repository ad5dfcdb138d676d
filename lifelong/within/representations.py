"""Families of representations that mask or map a dataset's numeric features."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from annotated_types import Interval

from lifelong.arrays import Bools, Floats
from lifelong.errors import LifelongError, listed
from lifelong.parameters import ParameterError
from lifelong.tasks.limits import MAX_FEATURES
from lifelong.tasks.stream import Tasks
from lifelong.within.family import Family, View, checked_columns


class Identity(Family):
    """The features as they are."""

    def names(self) -> list[str]:
        return ["identity"]

    def views(self, tasks: Tasks) -> Iterator[View]:
        yield View.whole(tasks)


class DropOne(Family):
    """The thesis's easy case: the identity, then the identity with each feature zeroed."""

    @classmethod
    def shape(cls, n_features: int, **parameters: Any) -> tuple[int, int]:
        return n_features + 1, n_features

    def names(self) -> list[str]:
        return ["identity", *(f"without {name}" for name in self.feature_names)]

    def views(self, tasks: Tasks) -> Iterator[View]:
        d = len(self.feature_names)
        yield View(tasks, self._masks(1 - np.eye(d + 1, d, k=-1)))


class Alternating(Family):
    """The thesis's worst case: the identity and the zero map, which swap places on even tasks."""

    @classmethod
    def shape(cls, n_features: int, **parameters: Any) -> tuple[int, int]:
        return 2, n_features

    def names(self) -> list[str]:
        return ["identity on odd tasks", "identity on even tasks"]

    def views(self, tasks: Tasks) -> Iterator[View]:
        masks = np.repeat([[True], [False]], tasks.features.shape[1], axis=1)
        yield View(tasks, masks, swapped=(tasks.first + np.arange(len(tasks))) % 2 == 1)


@dataclass(eq=False, kw_only=True)
class Subsets(Family):
    """Named lists of features. The name of a column of labels stands for all of its indicators."""

    subsets: dict[str, list[str]]

    def __post_init__(self) -> None:
        if not self.subsets:
            raise ParameterError("subsets", "name at least one subset of the features")

    @classmethod
    def shape(cls, n_features: int, **parameters: Any) -> tuple[int, int]:
        return len(parameters["subsets"]), n_features

    def names(self) -> list[str]:
        return sorted(self.subsets)

    def views(self, tasks: Tasks) -> Iterator[View]:
        yield View(tasks, self._masks([self._kept(name) for name in self.names()]))

    def _kept(self, subset: str) -> Bools:
        features = [name.casefold() for name in self.feature_names]
        kept = np.zeros(len(features), dtype=bool)
        for name in self.subsets[subset]:
            wanted = name.strip().casefold()
            matches = [each == wanted or each.startswith(f"{wanted}=") for each in features]
            if not any(matches):
                raise LifelongError(
                    f"The subset {subset!r} lists {name!r}, which is not among the features: "
                    f"{listed(self.feature_names)}"
                )
            kept |= matches
        return kept


@dataclass(eq=False, kw_only=True)
class RandomProjections(Family):
    """`count` Gaussian maps to `dimension` features, which keep |x|^2 on average."""

    count: Annotated[int, Interval(ge=1, le=1000)] = 10
    dimension: Annotated[int, Interval(ge=1, le=MAX_FEATURES)] = 5

    def __post_init__(self) -> None:
        shape = (self.count, len(self.feature_names), self.dimension)
        self._maps = self.rng.standard_normal(shape) / np.sqrt(self.dimension)

    @classmethod
    def shape(cls, n_features: int, **parameters: Any) -> tuple[int, int]:
        return parameters["count"], parameters["dimension"]

    def names(self) -> list[str]:
        return [f"projection {k + 1} to {self.dimension}" for k in range(self.count)]

    def views(self, tasks: Tasks) -> Iterator[View]:
        for k, matrix in enumerate(self._maps):
            yield from self._mapped_views(tasks, (x @ matrix for x in self._features(tasks)), k)


@dataclass(eq=False, kw_only=True)
class Function(Family):
    """A user's function from one task's rows x features to its rows x new features."""

    name: str
    function: Callable[[Floats], Any]

    def __post_init__(self) -> None:
        self._width = 0

    def names(self) -> list[str]:
        return [self.name]

    def views(self, tasks: Tasks) -> Iterator[View]:
        return self._mapped_views(tasks, map(self._apply, self._features(tasks)))

    def _apply(self, x: Floats) -> Floats:
        mapped = checked_columns(self.name, x, self.function(x.copy()))
        self._width = self._width or mapped.shape[1]
        if mapped.shape[1] != self._width:
            raise LifelongError(
                f"The representation {self.name} returned {self._width} columns, and then "
                f"{mapped.shape[1]}. A function must always return the same number."
            )
        return mapped
