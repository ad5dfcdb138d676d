"""A positive number whose logarithm has normal noise."""

import numpy as np

from lifelong.arrays import Bools, Floats
from lifelong.likelihoods.normal import Normal
from lifelong.likelihoods.positive import PositiveMean


class LogNormal(PositiveMean, Normal):
    name = "lognormal"
    targets = "a number above 0"
    refusal = "is not positive, as `likelihood: lognormal` needs"
    scales_target = False
    takes_logs = True

    def allows(self, targets: Floats) -> Bools:
        return targets > 0

    def response(self, targets: Floats) -> Floats:
        return np.log(targets)

    def steadied(self, targets: Floats, dispersion: float) -> Floats:
        return self.link(targets)

    def unsteadied(self, steadied: Floats, dispersion: float) -> Floats:
        return self.mean(steadied)
