"""Ways to stand a quadratic in for a task's loss, while the prior is being fitted.

Each follows the fitted `values` of one batch of tasks from step to step.
"""

import numpy as np

from lifelong.arrays import Bools, Floats
from lifelong.gaussian import laplace
from lifelong.gaussian.blocks import Batch
from lifelong.gaussian.posterior import Posterior
from lifelong.likelihoods import Likelihood

LEAST_VARIANCE = 1e-8
MOST_VARIANCE = 9.0
"""Of a row's value, as it is averaged over. A row whose features lie far from all the others can
have any variance, and its tails would then rule the fit, or a predicted count."""


def normal_points(count: int) -> tuple[Floats, Floats]:
    """Points and their shares, which stand for a standard normal (Gauss-Hermite quadrature)."""
    points, weights = np.polynomial.hermite_e.hermegauss(count)
    return points, weights / weights.sum()


class AtMode:
    """The loss's own expansion at each task's mode, and no more: penalised quasi-likelihood.

    It is exact for normal noise. Otherwise it shrinks every estimate when tasks have few rows.
    """

    def __init__(self, batch: Batch, offset: Floats, family: Likelihood) -> None:
        self.batch, self.offset, self.family = batch, offset, family
        self.values = np.zeros_like(batch.y)
        if family.takes_exposure:  # Large counts need a start near their level.
            self.values = (family.link(batch.y + 0.5) - offset) * batch.is_row

    def quadratic(self, dispersion: float) -> Batch:
        """The batch as least squares. Its rows' `curvatures` and `working_targets` are kept."""
        if self.family.has_noise:
            return self.batch
        gradients, self.curvatures = self._derivatives(dispersion)
        steps = gradients / np.maximum(self.curvatures, laplace.LEAST_CURVATURE)
        self.working_targets = self.values - steps
        return laplace.quadratic(self.batch, self.values, gradients, self.curvatures)

    def correction(self, posterior: Posterior) -> Floats | float:
        """Take in the posterior under the `quadratic`, and return what its scores lack."""
        return 0.0

    def _derivatives(self, dispersion: float) -> tuple[Floats, Floats]:
        values = self.values + self.offset
        return self.family.gradient(values, self.batch.y), self.family.curvature(values)


class InFull(AtMode):
    """Laplace's approximation in full, as in lme4.

    Its log marginal likelihood has the term -log|I + S X'WX| / 2, in which the curvatures W move
    with the mode. That term's gradient in the mode is -X'(h W') / 2, where h is the posterior
    variance of each row's value, and the mode moves with the prior's mean as I - S X'V^-1 X.
    """

    def correction(self, posterior: Posterior) -> Floats:
        slopes = self.family.curvature_slope(self.values + self.offset)
        gradient = (posterior.variances(self.batch.x) * slopes / -2)[:, None] @ self.batch.x
        return (gradient - gradient @ posterior.spread.mT @ posterior.weighted)[:, 0]


class Variational(AtMode):
    """The Gaussian that is nearest to each task's posterior (Ormerod and Wand 2012).

    The loss's derivatives are averaged over that Gaussian. This maximises a lower bound on the
    marginal likelihood, so variances cannot run away, as under Laplace's approximation they do when
    tasks have few rows for their slopes. With a `dispersion` a, counts are negative binomial, of
    variance mean + a mean^2.
    """

    points, shares = normal_points(7)
    variances: Floats | float = LEAST_VARIANCE

    def correction(self, posterior: Posterior) -> float:
        # Half a step, since a wider posterior has more curvature, and a whole one can overshoot.
        variances = np.clip(posterior.variances(self.batch.x), LEAST_VARIANCE, MOST_VARIANCE)
        self.variances = (self.variances + variances) / 2
        return 0.0

    def excess_variance(self, dispersion: float) -> Floats:
        """Two sums, whose ratio estimates the dispersion: E (y - mean)^2 - y = a mean^2."""
        y, means = self.batch.y[..., None], self.family.mean(self._likely_values())
        weights = self.batch.is_row[..., None] * self.shares / (1 + dispersion * means) ** 2
        return np.array([np.vdot(weights, (y - means) ** 2 - y), np.vdot(weights, means**2)])

    def _derivatives(self, dispersion: float) -> tuple[Floats, Floats]:
        """Of the line that best fits the gradient over the posterior. The curvature itself can
        lie in a bump that falls between the points."""
        values = self._likely_values()
        means, shares = self.family.mean(values), self._shares(values)
        gradients = (means - self.batch.y[..., None]) / (1 + dispersion * means)
        centre = shares @ self.points
        spread = self.points - centre[..., None]
        slopes = np.vecdot(gradients, shares * spread) / np.vecdot(shares, spread**2)
        return np.vecdot(gradients, shares) - slopes * centre, slopes / np.sqrt(self.variances)

    def _shares(self, values: Floats) -> Floats:
        return self.shares

    def _likely_values(self) -> Floats:
        spread = np.multiply.outer(np.sqrt(self.variances), self.points)
        return (self.values + self.offset)[..., None] + spread


class Quadrature(Variational):
    """Adaptive quadrature, where the intercept alone varies. It is all but exact.

    A task's rows then share each point, so the points can be weighted by the true posterior. The
    quadratic that results has that posterior's mean and variance, and the true score.
    """

    points, shares = normal_points(15)
    posterior: Posterior | None = None

    def correction(self, posterior: Posterior) -> float:
        self.posterior = posterior
        return super().correction(posterior)

    def _shares(self, values: Floats) -> Floats:
        if self.posterior is None:
            return self.shares
        _, x, y, is_row = self.batch
        losses = is_row[:, None] @ self.family.loss(values, y[..., None])
        effects = values[:, :1] - x[:, :1] @ self.posterior.mean[:, None]
        log_ratios = (self.points**2 - effects**2 / self.posterior.covariance[0, 0]) / 2 - losses
        # The floor leaves the points some spread while they still lie far from the posterior.
        shares = self.shares * (np.exp(log_ratios - log_ratios.max(axis=-1, keepdims=True)) + 1e-12)
        return shares / shares.sum(axis=-1, keepdims=True)


class Resumed(Variational):
    """For tasks whose earlier rows are gone. The least squares that they had become takes their
    place, in the rows that are marked `is_summary`, and only further rows are expanded."""

    def __init__(self, batch: Batch, offset: Floats, family: Likelihood, is_summary: Bools) -> None:
        super().__init__(batch, offset, family)
        self.is_summary, self.values = is_summary, np.where(is_summary, batch.y, self.values)

    def _derivatives(self, dispersion: float) -> tuple[Floats, Floats]:
        gradients, curvatures = super()._derivatives(dispersion)
        gradients = np.where(self.is_summary, self.values - self.batch.y, gradients)
        return gradients, np.where(self.is_summary, 1, curvatures)


EXPANSIONS = {"laplace": InFull, "variational": Variational, "pql": AtMode}
