"""The prior theta_t ~ N(mean, S) that makes all tasks' rows likeliest, and each task's weights.

With normal noise this is restricted maximum likelihood (REML). Under any other likelihood, each
step first replaces the loss by a quadratic, in one of the ways in `expansions`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, cast

import numpy as np

from lifelong.arrays import Bools, Floats, Ints
from lifelong.features.scaling import ROUNDING
from lifelong.gaussian import laplace, mean_errors, variances
from lifelong.gaussian.expansions import AtMode, Variational
from lifelong.gaussian.posterior import Posterior, flat, times

MAX_STEPS = 200
FIRST_VARIANCE = 0.3  # about a third of the target's each for intercepts, slopes and noise
FLAT = 1e-8  # the precision of a prior that says nothing
VAGUE = 1e-2  # keeps the mean finite where one line separates the classes, or the zero counts

STEPS_PER_LEAP = 4
SLOWEST_RATE = 0.9
"""Steps shorten at a steady rate, so now and then a leap stands for all that would follow."""

STRETCH = 0.3
"""How far the logarithm of S is moved, to see how the mean moves with it."""

SETTLING_STEPS = 3


class Estimates(NamedTuple):
    """`weights`, `noise` and `freedom`, the residuals' degrees of freedom, are for each task."""

    mean: Floats
    mean_covariance: Floats
    between: Floats
    weights: Floats
    noise: Floats
    freedom: Floats


class Quadratics(NamedTuple):
    """The weighted least squares that stood for the loss in the last step, task by task.

    `dispersion` is that of counts.
    """

    curvatures: list[Floats]
    working_targets: list[Floats]
    dispersion: float


class Step(NamedTuple):
    """With U the tasks' `scores`, the log likelihood's gradient in S is (U'U - `expected`) / 2."""

    found: Estimates
    scores: Floats
    expected: Floats
    squared_residuals: Floats
    posteriors: list[Posterior]
    precisions: Floats  # of the prior on the mean
    centres: Floats  # the weights at which the next expansions are made

    @property
    def slope_in_scale(self) -> float:
        """The log likelihood's derivative in the logarithm of a factor on S."""
        return np.vdot(self.found.between, self.scores.T @ self.scores - self.expected) / 2


@dataclass
class Problem:
    """Batches of tasks, whose blocks stand for `counts` rows, and the model to fit to them.

    Only the coefficients that `vary` differ between tasks. `has_settled` says whether `solve`
    reached its tolerance within `MAX_STEPS`.
    """

    expansions: Sequence[AtMode]
    counts: Ints
    is_slope: Bools
    vary: Bools
    shrinkage: bool
    shared_noise: bool
    known_dispersion: float | None = None

    def __post_init__(self) -> None:
        kind, self._family = type(self.expansions[0]), self.expansions[0].family
        self._is_plain, self.has_settled = kind is AtMode, False
        self._dispersion = FIRST_VARIANCE * (kind is Variational and not self._family.has_classes)
        if self.known_dispersion is not None:
            self._dispersion = self.known_dispersion

    def solve(self, tolerance: float) -> tuple[Estimates, Quadratics | None]:
        """The estimates, and the last quadratics unless they are the loss's own."""
        if not self.shrinkage:  # The last steps are then short, the more so with no leaps.
            tolerance /= 100 if self._is_plain else 10
        step = self._last_step(tolerance)
        if self._is_plain:
            return step.found, None
        empty: list[Floats] = [np.empty(0)] * len(self.counts)
        last = Quadratics(empty, empty.copy(), float(self._dispersion))
        for each in self.expansions:
            for k, (place, is_row) in enumerate(
                zip(each.batch.places, each.batch.is_row, strict=True)
            ):
                last.curvatures[place] = each.curvatures[k, is_row]
                last.working_targets[place] = each.working_targets[k, is_row]
        return step.found._replace(mean_covariance=self._mean_covariance(step)), last

    def _last_step(self, tolerance: float) -> Step:
        """Alternate between coefficients and variances, until a step moves the fitted values by
        less than `tolerance` standard deviations of the noise."""
        has_noise, is_slope = self._family.has_noise, self.is_slope
        between = np.diag(FIRST_VARIANCE * self.vary / np.where(is_slope, len(is_slope), 1))
        noise = np.full(len(self.counts), FIRST_VARIANCE if has_noise else 1.0)
        slope_variance = pace = 1.0
        path: list[Floats] = []
        for number in range(1, MAX_STEPS + 1):
            precisions = is_slope * self.shrinkage / slope_variance + (FLAT if has_noise else VAGUE)
            step = self._step(between, noise, precisions)
            found, path = step.found, [*path[-2:], step.centres]
            rate = 0.0 if self._is_plain or number < 3 else _rate(*path)
            if rate < -0.5:  # the steps go back and forth
                pace = max(pace / 2, 1 / 8)
            leap = 0.0 if number % STEPS_PER_LEAP else max(rate / (1 - rate), 0)
            if self._move(step, pace * (1 + leap)) < tolerance and number > 2:
                self.has_settled = True
                break
            between = self._next_between(step, leap)
            slope_variance = variances.mean_slope_variance(
                slope_variance, found.mean[is_slope], np.diag(found.mean_covariance)[is_slope]
            )
            if has_noise:
                noise = variances.noise_variances(
                    noise, step.squared_residuals, found.freedom, self.shared_noise, self.shrinkage
                )
            elif self._dispersion and self.known_dispersion is None:
                averaged = cast(Sequence[Variational], self.expansions)
                sums = np.sum([each.excess_variance(self._dispersion) for each in averaged], axis=0)
                self._dispersion = max(sums[0] / sums[1], variances.TINY)
        return step

    def _step(self, between: Floats, noise: Floats, precisions: Floats) -> Step:
        """The mean by generalised least squares, and then each task's posterior."""
        origin, posteriors = np.zeros(len(between)), []
        scores, corrections = np.zeros((2, len(self.counts), len(between)))
        for expansion in self.expansions:
            batch = expansion.quadratic(self._dispersion)
            posteriors.append(each := Posterior(batch, origin, between, noise[batch.places]))
            scores[batch.places], corrections[batch.places] = (
                each.scores,
                expansion.correction(each),
            )
        information = np.diag(precisions) + sum(each.information for each in posteriors)
        # Collinear columns that fit exactly would leave the prior below the rounding error.
        mean_covariance = np.linalg.inv(information + np.diag(ROUNDING * np.diag(information)))
        mean = mean_covariance @ (scores + corrections).sum(axis=0)

        expected, (squares, freedom) = corrections.T @ corrections, np.empty((2, len(self.counts)))
        for each in posteriors:
            each.mean, (places, x, y, _), projection = mean, each.batch, each.inverse
            scores[places], squares[places] = each.scores, each.squared_residuals
            if self._family.has_noise or self.shrinkage:
                # REML allows for the mean having been fitted to the same rows. lme4 has it only
                # for normal noise.
                projection = projection - times(each.weighted, mean_covariance) @ each.weighted.mT
            expected += flat(x).T @ flat(projection @ x)
            unexplained = noise[places] * np.trace(projection, axis1=1, axis2=2)
            freedom[places] = np.maximum(self.counts[places] - y.shape[1] + unexplained, 0)
        centres, scores = mean + scores @ between, scores + corrections
        found = Estimates(mean, mean_covariance, between, mean + scores @ between, noise, freedom)
        return Step(found, scores, expected, squares, posteriors, precisions, centres)

    def _move(self, step: Step, length: float = 1.0) -> float:
        """Move the fitted values toward those of this step, and say how far off they were."""
        moved, limit = 0.0, np.inf if self._family.has_noise else laplace.MAX_STEP
        for each in self.expansions:
            places, x, _, _ = each.batch
            change = np.vecdot(x, step.centres[places, None]) - each.values
            moved += np.vecdot(change, change) @ (1 / step.found.noise[places])
            each.values += np.clip(length * change, -limit, limit)
        return np.sqrt(moved / self.counts.sum())

    def _next_between(self, step: Step, leap: float) -> Floats:
        """The update of S, whose variances go on the same way for `leap` further steps."""
        part, between = np.ix_(self.vary, self.vary), step.found.between.copy()
        if self.vary.any():
            given = between[part], step.scores[:, self.vary], step.expected[part]
            if self.shrinkage:
                updated = variances.between_tasks(*given, self.is_slope[self.vary])
            else:
                updated = variances.unshrunk(*given)
            growth = np.clip((np.diag(updated) / np.diag(given[0])) ** (leap / 2), 0.5, 2)
            between[part] = updated * np.outer(growth, growth)
        return between

    def _mean_covariance(self, step: Step) -> Floats:
        """Under a link the mean moves with S, so the doubt about S belongs to its errors too."""
        found, posteriors = step.found, step.posteriors
        covariance = found.mean_covariance
        if not self.is_slope[0]:
            levels, slopes = found.weights[:, 0] - found.mean[0], self.vary & self.is_slope
            covariance = mean_errors.with_correlations(covariance, posteriors, levels, slopes)
        if not (self._family.has_classes or self._dispersion):
            covariance = covariance + mean_errors.from_overdispersion(
                found.mean_covariance, posteriors
            )
        for _ in range(SETTLING_STEPS):
            other = self._step(found.between * np.exp(STRETCH), found.noise, step.precisions)
            self._move(other)
        shift = (other.found.mean - found.mean) / STRETCH
        information = (step.slope_in_scale - other.slope_in_scale) / STRETCH
        return covariance + np.outer(shift, shift) / max(information, 1)


def _rate(first: Floats, second: Floats, third: Floats) -> float:
    """The last step as a multiple of the step before it."""
    before, last = second - first, third - second
    return min(np.vdot(before, last) / (np.vdot(before, before) + variances.TINY), SLOWEST_RATE)
