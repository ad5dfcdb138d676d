"""Telling whole numbers that are amounts from those that only number classes."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from lifelong.arrays import Floats
from lifelong.errors import LifelongError, listed
from lifelong.tasks.stream import Stream, Tasks

TASKS_LOOKED_AT = 200
SURE = 4  # standard errors
DOMINANT = 5
"""For amounts, the trend of the features in the target is this many times any other difference."""


def kind_of_targets(stream: Stream) -> Literal["amounts", "classes", "either"]:
    """What the first tasks' targets are. Only whole numbers that recur in a task can be classes.

    Rows with a larger amount differ from the others in one direction. Classes have no order, so
    their mean features differ in every direction alike. This is the test for lack of fit of a line,
    summed over the tasks and the features.
    """
    values = _first_values(stream)
    if (values % 1).any() or len(values) < 3:
        return "amounts"
    sums = (_sums_of_squares(task.features, task.targets) for task in _first_tasks(stream))
    squares, freedom = sum(sums, np.zeros((2, 3)))
    if not freedom[0] or 10 * freedom[2] < freedom[1] or not freedom[2]:
        return "amounts"  # The values do not vary within a task, or hardly recur there.
    means = squares / np.maximum(freedom, 1)
    trend, others = (means - means[2])[:2]
    errors = means[2] * np.sqrt(2 / np.maximum(freedom[:2], 1) + 2 / freedom[2])
    if freedom[1] and trend > SURE * errors[0] and trend > DOMINANT * others:
        return "amounts"
    return "classes" if others > max(SURE * errors[1], means[2]) else "either"


def ask_about_classes(name: str, stream: Stream) -> LifelongError:
    values = _first_values(stream)
    return LifelongError(
        f"{name}: the targets are whole numbers ({listed(map(int, values), 10)}) that may only "
        "number classes, since the features do not follow their order. Are they amounts, such as "
        "counts or ratings? Then give the dataset `likelihood: normal`. If they are classes, give "
        "it `likelihood: multinomial`."
    )


def _first_tasks(stream: Stream) -> Iterator[Tasks]:
    """One at a time, so that memory never holds the stream."""
    count = min(stream.spans()[0][1], TASKS_LOOKED_AT)
    return (stream.read(task, task + 1) for task in range(count))


def _first_values(stream: Stream) -> Floats:
    return np.unique(np.concatenate([np.unique(task.targets) for task in _first_tasks(stream)]))


def _sums_of_squares(x: Floats, y: Floats) -> Floats:
    """Of the standardised features: along a line in y, between the values of y otherwise, and
    within them. The second row has their degrees of freedom."""
    x = np.asarray(x, dtype=float)
    x = x[:, np.ptp(x, axis=0) > 0]  # which also leaves out columns with gaps
    values, groups, counts = np.unique(y, return_inverse=True, return_counts=True)
    if len(values) < 2:
        return np.zeros((2, 3))
    z, along = (x - x.mean(axis=0)) / x.std(axis=0), y - y.mean()
    sums = np.zeros((len(values), z.shape[1]))
    np.add.at(sums, groups, z)
    between, trend = (sums**2 / counts[:, None]).sum(), np.sum((along @ z) ** 2) / (along @ along)
    freedom = np.array([1, len(values) - 2, len(y) - len(values)]) * z.shape[1]
    return np.array([[trend, between - trend, z.size - between], freedom])
