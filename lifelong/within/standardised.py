"""Standardising the columns of a user's stream for the methods that weigh a column by its size."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from lifelong.tasks.scaling import PastScaling
from lifelong.tasks.stream import Stream, Tasks
from lifelong.within.family import Family, View
from lifelong.within.methods.base import GradientMethod
from lifelong.within.representations import DropOne, Identity, Subsets
from lifelong.within.trainer import Trainer


@dataclass(eq=False, kw_only=True)
class Standardised(Family):
    """The representations of a family of `masks`, on the standardised columns of the `stream`.

    They have an intercept, and no column is scaled by a later row. The target keeps its units, so
    the losses can be set beside any other method's. With `also_as_given`, the representations of
    the columns as they came follow, and tuning chooses.
    """

    masks: Family
    stream: Stream
    also_as_given: bool

    def __post_init__(self) -> None:
        self._scaling = PastScaling(replace(self.stream, standardize=True, intercept=True))
        self._centred_masks = replace(self.masks, intercept=True)

    def names(self) -> list[str]:
        names = self.masks.names()
        return [f"{name}, standardised" for name in names] + names if self.also_as_given else names

    def views(self, tasks: Tasks) -> Iterator[View]:
        columns = replace(tasks, features=tasks.features[:, int(self.intercept) :])
        scaled = replace(self._scaling.apply(columns), targets=tasks.targets)
        yield from self._centred_masks.views(scaled.with_intercept())
        if self.also_as_given:
            for view in self.masks.views(tasks):
                yield view._replace(first=view.first + len(self.masks.names()))


def without_units(family: Family, stream: Stream, trainer: Trainer) -> Family:
    """The family, standardised if the method would otherwise depend on the columns' units.

    Many classes mostly come with pixels or an encoder's vectors. Those share one unit, and
    standardising magnifies the faintest of them, so there both ways are tried.
    """
    is_sensitive = "side_by_side" in vars(trainer.learner) and issubclass(
        trainer.learner, GradientMethod
    )
    if not (stream.has_raw_units and is_sensitive and trainer.parameters.get("normalise", True)):
        return family
    if not isinstance(family, Identity | DropOne | Subsets):
        return family
    context = (family.feature_names, family.intercept, family.rng)
    return Standardised(*context, masks=family, stream=stream, also_as_given=trainer.n_classes > 0)
