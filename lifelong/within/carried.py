"""A representation that carries state from one task to the next."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from lifelong.arrays import Floats
from lifelong.errors import LifelongError
from lifelong.tasks.stream import Tasks
from lifelong.within.family import Family, View, checked_columns
from lifelong.within.representations import Function


@dataclass(eq=False, kw_only=True)
class Carried(Family):
    """Shows a stream to a `representation`, built in or a user's own, one task at a time.

    That has `transform(X)`, perhaps `start(X)`, and `end_task(X, y)`, which is called only when the
    task has been scored. It gets copies, so it can neither alter nor reach any other rows. X has
    no intercept. One is added to the new columns, unless the class says that it `adds_intercept`.
    """

    name: str
    representation: Any = field(repr=False)

    def names(self) -> list[str]:
        return [self.name]

    def views(self, tasks: Tasks) -> Iterator[View]:
        for place, x in enumerate(self._features(tasks)):
            task = tasks.part(place, place + 1)
            try:
                columns, starts = shown(self.name, self.representation, x)
            except LifelongError as error:
                raise LifelongError(f"Task {task.first + 1:,}: {error}") from None
            mapped = Tasks(columns, task.targets, task.sizes, task.first)
            if self.intercept and not getattr(self.representation, "adds_intercept", False):
                mapped = mapped.with_intercept()
            yield View.whole(mapped, starts)
            self.representation.end_task(x.copy(), task.targets.copy())


def shown(name: str, representation: Any, x: Floats) -> tuple[Floats, Floats | None]:
    """The new columns for a task's rows, and the predictions that learning starts from."""
    columns = checked_columns(name, x, representation.transform(x.copy()))
    if not hasattr(representation, "start"):
        return columns, None
    starts = np.array(representation.start(x.copy()), dtype=float)
    if starts.shape != (len(x),) or not np.isfinite(starts).all():
        found = "NaN or infinity" if starts.shape == (len(x),) else f"the shape {starts.shape}"
        raise LifelongError(
            f"The start of the representation {name} has {found}. It must be one finite "
            f"number for each row, in an array of shape ({len(x)},)."
        )
    return columns, starts


def family_of(factory: Any) -> type[Family]:
    """The family that shows a stream to the function or class that a config names."""
    if not isinstance(factory, type):
        return Function
    return factory if issubclass(factory, Family) else Carried
