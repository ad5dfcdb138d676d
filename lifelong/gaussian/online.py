"""The prior theta_t ~ N(mean, S) and the noise s2, fitted by EM as the tasks arrive."""

import numpy as np

from lifelong.arrays import Floats
from lifelong.gaussian.blocks import padded, shortened
from lifelong.gaussian.laplace import at_modes
from lifelong.gaussian.posterior import Posterior, flat, times
from lifelong.likelihoods import Likelihood
from lifelong.logistic import LOG_ODDS_VARIANCE

WINDOW = 32
"""The latest tasks, which each step looks at afresh. An older one leaves only its part of the sums,
as it last stood (Neal and Hinton 1998), so a task's cost does not grow with their number."""

EM_STEPS = 2
LEAST_NOISE = 1e-9  # as a share of the mean square of the targets; exact fits must stay solvable


class OnlinePrior:
    """A task of age a has the weight `memory`^a. All widths follow the units of the rows so far.

    Tasks that are unrelated still show a mean and a shape of S by chance. So S is drawn toward a
    multiple of I, and `trust` is the share of the `mean` that is more than chance, as in the
    estimator of James and Stein.
    """

    def __init__(self, width: int, family: Likelihood, memory: float) -> None:
        self.family, self.memory = family, memory
        self.mean, self.covariance, self.noise = np.zeros(width), np.eye(width), 1.0
        self.trust = 0.0
        self._blocks: list[Floats] = []
        self._counts: list[int] = []
        self._sizes = np.zeros(4)  # the sums of tasks, rows, x^2 and y^2, which set the units
        self._weight = 0.0  # of all the tasks together
        self._old_evidence = np.zeros((width, width + 1))
        self._old_effects, self._old_residuals = np.zeros((width, width)), np.zeros(2)

    def learn(self, x: Floats, y: Floats) -> None:
        """Take in one more task."""
        if not self._blocks and not (x.any() and (y.any() or self.family.has_classes)):
            return  # Rows of zeros give no units to begin with.
        squares = float(y @ y) if self.family.has_noise else LOG_ODDS_VARIANCE * len(y)
        for sums in (self._old_evidence, self._old_effects, self._old_residuals):
            sums *= self.memory
        self._weight = self.memory * self._weight + 1
        self._sizes += np.array([1, len(y), np.vdot(x, x), squares])
        if not self._blocks:  # At first, the weights and the noise each explain half of the target.
            self.covariance *= squares / np.vdot(x, x) / 2
            self.noise = squares / len(y) / 2 if self.family.has_noise else 1.0
        rows = padded([np.column_stack([x, y])])
        gaussian = at_modes(rows, self.mean, self.covariance, self.family)
        self._blocks.append(shortened(gaussian.blocks[0]))
        self._counts.append(len(y))

        batch, weights = padded(self._blocks), self.memory ** np.arange(len(self._blocks))[::-1]
        for _ in range(EM_STEPS):
            posterior = Posterior(batch, self.mean, self.covariance, self.noise)
            uncertainty = self._fit_mean(_evidence(posterior, weights) + self._old_evidence)
            posterior.mean = self.mean
            self._fit_covariance(_effects(posterior, weights, uncertainty) + self._old_effects)
            self._fit_noise(*_residuals(posterior, weights, self._counts) + self._old_residuals)
        if len(self._blocks) == WINDOW:
            oldest = Posterior(
                padded([self._blocks.pop(0)]), self.mean, self.covariance, self.noise
            )
            self._old_evidence += _evidence(oldest, weights[:1])
            self._old_effects += _effects(oldest, weights[:1], uncertainty)
            self._old_residuals += _residuals(oldest, weights[:1], [self._counts.pop(0)])

    def _fit_mean(self, evidence: Floats) -> Floats:
        """Generalised least squares, with a prior as wide as the target. Returns its covariance."""
        information, moment = evidence[:, :-1], evidence[:, -1]
        _, _, x_squares, y_squares = self._sizes
        uncertainty = np.linalg.inv(information + x_squares / y_squares * np.eye(len(moment)))
        self.mean = uncertainty @ moment
        seen, by_chance = self.mean @ information @ self.mean, np.vdot(uncertainty, information)
        self.trust = float(1 - by_chance / seen) if seen > by_chance else 0.0
        return uncertainty

    def _fit_covariance(self, effects: Floats) -> None:
        """The oracle approximating shrinkage of Chen, Wiesel, Eldar and Hero (2010).

        One pseudo-task, as wide as the mean's error, is added, since EM cannot leave S = 0.
        """
        (tasks, _, x_squares, _), weight, width = self._sizes, self._weight, len(effects)
        seen = (effects + effects.T) / (2 * weight)
        level = np.trace(seen) / width
        sphere = level * np.eye(width)
        by_chance = (np.vdot(seen, seen) + (width * level) ** 2) / (weight + 1)
        share = by_chance / max(by_chance, np.square(seen - sphere).sum())
        pseudo_task = self.noise * width * tasks / (x_squares * weight) * np.eye(width)
        self.covariance = (1 - share) * seen + share * sphere + pseudo_task / (weight + 1)

    def _fit_noise(self, squares: float, freedom: float) -> None:
        if self.family.has_noise:
            _, rows, _, y_squares = self._sizes
            self.noise = max((squares + self.noise) / (freedom + 1), LEAST_NOISE * y_squares / rows)


def _evidence(posterior: Posterior, weights: Floats) -> Floats:
    """The weighted sum over the tasks of X'V^-1 [X y], which is all that they say of the mean."""
    return flat(posterior.weighted).T @ flat(weights[:, None, None] * posterior.batch.blocks)


def _effects(posterior: Posterior, weights: Floats, uncertainty: Floats) -> Floats:
    """The weighted sum of E (theta_t - mean)(theta_t - mean)', allowing for the mean's error."""
    spread, weighted = posterior.spread, posterior.weighted
    effects = posterior.weights - posterior.mean
    projection = posterior.inverse - times(weighted, uncertainty) @ weighted.mT
    learned = flat(weights[:, None, None] * spread).T @ flat(projection @ spread)
    return (weights * effects.T) @ effects + weights.sum() * posterior.covariance - learned


def _residuals(posterior: Posterior, weights: Floats, counts: list[int]) -> Floats:
    """The weighted sums of the squared residuals and of their degrees of freedom."""
    freedom = np.maximum(counts - posterior.determined.sum(axis=1), 0)
    return np.array([posterior.squared_residuals, freedom]) @ weights
