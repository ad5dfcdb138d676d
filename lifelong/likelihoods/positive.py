"""What the likelihoods with a log link share."""

from abc import abstractmethod
from typing import ClassVar

import numpy as np

from lifelong.arrays import Floats
from lifelong.likelihoods.base import Likelihood

REACH = 300
"""Logarithms stay within this, so that a mean, its square and its logarithm are all finite."""


class PositiveMean(Likelihood):
    """A model's values are the logarithm of the mean, and errors grow with the mean."""

    slack: ClassVar[float] = 0  # a miss that calibration forgives, as `unsteadied` will round

    def mean(self, values: Floats) -> Floats:
        return np.exp(np.clip(values, -REACH, REACH))

    def link(self, means: Floats) -> Floats:
        return np.log(np.maximum(means, np.exp(-REACH)))

    def averaged(self, values: Floats, variances: Floats) -> Floats:
        return values + variances / 2

    def dispersion(self, means: Floats, targets: Floats) -> float:
        """What `steadied` needs to know of how these held-out targets scatter."""
        return 0.0

    @abstractmethod
    def steadied(self, targets: Floats, dispersion: float) -> Floats:
        """On a scale where errors are of one size, whatever the mean."""

    @abstractmethod
    def unsteadied(self, steadied: Floats, dispersion: float) -> Floats:
        """The nearest possible targets, back from that scale."""
