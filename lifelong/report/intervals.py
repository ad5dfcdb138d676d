"""95% intervals for a mean over seeds, from Student's t."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit

from lifelong.arrays import Floats


class Estimate(NamedTuple):
    """Numbers or arrays. One seed gives no interval: both its ends are then NaN."""

    mean: Any
    low: Any
    high: Any

    def __str__(self) -> str:
        if np.isnan(self.low):
            return number(self.mean)
        return f"{number(self.mean)} [{number(self.low)}, {number(self.high)}]"


def estimate(values: ArrayLike, axis: int = 0) -> Estimate:
    """The mean along the axis of seeds.

    >>> print(estimate([1, 2, 3]))
    2 [-0.4841, 4.484]
    """
    values = np.asarray(values, dtype=float)
    count, mean = values.shape[axis], values.mean(axis=axis)
    if count == 1:
        return Estimate(mean, mean * np.nan, mean * np.nan)
    half = stdtrit(count - 1, 0.975) * values.std(axis=axis, ddof=1) / np.sqrt(count)
    return Estimate(mean, mean - half, mean + half)


def growth_exponent(sizes: ArrayLike, values: Floats) -> Estimate | None:
    """The slope of log value on log size, fitted for each seed to values as (size, seed).

    >>> print(growth_exponent([1, 100], np.array([[3.0], [30.0]])))
    0.5
    """
    if (values <= 0).any():
        return None
    return estimate(np.polyfit(np.log(np.asarray(sizes, dtype=float)), np.log(values), 1)[0])


def number(value: float) -> str:
    """Four significant digits, or all the digits of a moderate whole number.

    >>> number(0.0123456), number(123456.7)
    ('0.01235', '123,457')
    """
    return f"{value:,.0f}" if 1e4 <= abs(value) < 1e12 else f"{value + 0.0:.4g}"
