"""A count, whose mean may be proportional to an exposure. A model's values are log rates."""

import numpy as np

from lifelong.arrays import Bools, Floats
from lifelong.likelihoods.base import Metric
from lifelong.likelihoods.normal import ERRORS
from lifelong.likelihoods.positive import REACH, PositiveMean

DISPERSIONS = np.logspace(-10, 1, 23)
ANSCOMBE = 3 / 8  # added to a count, it steadies the variance of small counts too


def deviances(means: Floats, counts: Floats) -> Floats:
    """Twice the log likelihood that each mean loses to one that equals the count."""
    ratios = np.where(counts > 0, counts, 1) / np.maximum(means, np.exp(-REACH))
    return 2 * (counts * np.log(ratios) - counts + means)


METRICS = {"poisson_deviance": Metric("Poisson deviance", deviances)} | ERRORS


class Poisson(PositiveMean):
    """Intervals take the variance to be a multiple of m + k m^2, as for a negative binomial with
    the mean m and the `dispersion` k."""

    name = "poisson"
    targets = "a count, at least 0"
    refusal = "is negative, and `likelihood: poisson` is for counts"
    metrics = METRICS
    boosting_loss = "poisson"
    takes_exposure = True
    slack = 0.25  # half of what rounding forgives, so that intervals of counts err on the wide side

    def loss(self, values: Floats, response: Floats) -> Floats:
        return self.mean(values) - response * values

    def curvature(self, values: Floats) -> Floats:
        return self.mean(values)

    curvature_slope = curvature

    def allows(self, targets: Floats) -> Bools:
        return targets >= 0

    def constant(self, response: Floats, weights: Floats | None = None) -> float:
        """Where nothing was counted, half an event keeps the log rate finite."""
        exposure = np.ones_like(response) if weights is None else weights
        return float(np.log((exposure @ response or 0.5) / exposure.sum()))

    def dispersion(self, means: Floats, targets: Floats) -> float:
        """The likeliest, if steadied errors follow a Laplace law, as in Box and Cox's method."""

        def misfit(k: float) -> float:
            errors = np.abs(self.steadied(targets, k) - self.steadied(means, k))
            stretch = np.log1p(k * (targets + ANSCOMBE)).mean() / 2
            return np.log(errors.mean() + np.finfo(float).tiny) + stretch

        return float(min(DISPERSIONS, key=misfit))

    def steadied(self, targets: Floats, dispersion: float) -> Floats:
        return np.arcsinh(np.sqrt(dispersion * (targets + ANSCOMBE))) / np.sqrt(dispersion)

    def unsteadied(self, steadied: Floats, dispersion: float) -> Floats:
        roots = np.sinh(np.clip(steadied * np.sqrt(dispersion), 0, REACH))
        return np.abs(np.rint(roots**2 / dispersion - ANSCOMBE))  # abs turns -0.0 into 0.0
