"""The prior theta_t ~ N(mean, S) and the noise s2, fitted by EM as the tasks arrive."""

import math
from dataclasses import dataclass

import numpy as np

from lifelong.arrays import Bools, Floats
from lifelong.features.scaling import varies
from lifelong.gaussian.blocks import padded, shortened
from lifelong.gaussian.laplace import at_modes
from lifelong.gaussian.posterior import Posterior, flat, times
from lifelong.likelihoods import Likelihood
from lifelong.logistic import LOG_ODDS_VARIANCE
from lifelong.tasks.scaling import RunningMoments, standard_scores

WINDOW = 32
"""The latest tasks, which each step looks at afresh. An older one leaves only its part of the sums,
as it last stood (Neal and Hinton 1998), so a task's cost does not grow with their number."""

FORGOTTEN = 1e-3
"""Tasks whose weight has fallen below this are dropped. No weight is small enough to hide rows that
were a million times larger."""

EM_STEPS = 2
LEAST_NOISE = 1e-9  # as a share of the variance of the targets; exact fits must stay solvable


class Standardiser:
    """Turns the rows of one task, in order, into a 1 and the standardised features.

    A column that `has_varied` in the earlier tasks has their `centre` and `scale`. Any other is
    standardised by this task's rows so far.
    """

    def __init__(self, centre: Floats, scale: Floats, has_varied: Bools) -> None:
        self.centre, self.scale = centre, scale
        self._new = {column: RunningMoments() for column in np.flatnonzero(~has_varied)}

    def apply(self, x: Floats) -> Floats:
        z = np.ones((len(x), x.shape[1] + 1))
        z[:, 1:] = (x - self.centre) / self.scale
        for column, moments in self._new.items():
            means, deviations = moments.add(x[:, column])
            z[:, column + 1] = standard_scores(x[:, column], means[1:], deviations[1:])
        return z


@dataclass
class Sums:
    """What is left of a run of tasks that have passed through the window, each with its weight."""

    evidence: Floats
    effects: Floats
    residuals: Floats
    moments: Floats
    tasks: int = 0
    weight: float = 0.0  # of all those tasks together
    age: int = WINDOW - 1  # of the latest of them


class OnlinePrior:
    """theta is a level and `n_features` slopes. A task of age a has the weight `memory`^a.

    All is kept in standard units: each column, and a target that is a number, less its `centre` and
    over its `scale` in the tasks that are remembered. So nothing depends on the units of the rows.

    Tasks that are unrelated still show a mean and a shape of S by chance. So the slopes' S is drawn
    toward a multiple of I, and `trust` is the share of the `mean` that is more than chance, as in
    the estimator of James and Stein.
    """

    def __init__(self, n_features: int, family: Likelihood, memory: float) -> None:
        self.family, self.memory, width = family, memory, n_features + 1
        self.centre, self.scale = np.zeros(width), np.ones(width)  # The last is the target's.
        self.has_varied, self._target_has_varied = np.zeros(n_features, dtype=bool), False
        # At first, the weights and the noise each explain half of the target.
        self._target_variance = 1.0 if family.has_noise else LOG_ODDS_VARIANCE
        self._first_variance = self._target_variance / 2 / max(n_features, 1)
        self.mean, self.covariance = np.zeros(width), np.zeros((width, width))
        self.covariance[0, 0] = self._target_variance / 2
        self.noise, self.trust = 0.5 if family.has_noise else 1.0, 0.0
        self._horizon = math.ceil(math.log(FORGOTTEN, memory)) if memory < 1 else math.inf
        self._blocks: list[Floats] = []
        self._moments: list[Floats] = []  # each task's number of rows, means and variances
        self._old: list[Sums] = []

    @property
    def is_new(self) -> bool:
        """Whether it has seen no task."""
        return not self._blocks

    def standardiser(self) -> Standardiser:
        """For the rows of the next task."""
        return Standardiser(self.centre[:-1], self.scale[:-1], self.has_varied)

    def for_new_task(self) -> tuple[Floats, Floats]:
        """For the standardised features, the weights' mean in the target's own units, and their
        covariance over the noise's variance."""
        mean = self.trust * self.mean * self.scale[-1]
        mean[0] += self.centre[-1]
        unknown = np.diag([0, *(self._first_variance * ~self.has_varied)])
        return mean, (self.covariance + unknown) / self.noise

    def learn(self, x: Floats, y: Floats, starts: Floats | float = 0.0) -> None:
        """Take in one more task, whose predictions are added to any `starts`."""
        rows = np.column_stack([x, y - starts if self.family.has_noise else y])
        offsets = rows - rows[0]  # A constant column then has a variance of exactly zero.
        counts = np.full(rows.shape[1], len(y))
        self._moments.append(np.array([counts, rows[0] + offsets.mean(0), offsets.var(0)]))
        self._age()
        weights = self.memory ** np.arange(len(self._moments))[::-1]
        weight = weights.sum() + sum(old.weight for old in self._old)
        rows_per_task = self._take_units(weights) / weight
        self._blocks.append(self._block(rows, starts))

        batch, counts = padded(self._blocks), np.array(self._moments)[:, 0, 0]
        evidence, effects, residuals = (
            sum(getattr(old, name) for old in self._old)
            for name in ("evidence", "effects", "residuals")
        )
        for _ in range(EM_STEPS):
            posterior = Posterior(batch, self.mean, self.covariance, self.noise)
            uncertainty = self._fit_mean(_evidence(posterior, weights) + evidence)
            posterior.mean = self.mean
            seen = _effects(posterior, weights, uncertainty) + effects
            self._fit_covariance(seen, weight, rows_per_task)
            self._fit_noise(*_residuals(posterior, weights, counts) + residuals)
        if len(self._blocks) == WINDOW < self._horizon:
            self._retire_oldest(weights[:1], uncertainty)

    def _age(self) -> None:
        """Every earlier task loses weight, and those past the horizon go."""
        if len(self._moments) > self._horizon:
            del self._moments[0], self._blocks[0]
        for old in self._old:
            for sums in (old.evidence, old.effects, old.residuals, old.moments[0]):
                sums *= self.memory
            old.weight, old.age = old.weight * self.memory, old.age + 1
        self._old = [old for old in self._old if old.age < self._horizon]

    def _take_units(self, weights: Floats) -> float:
        """Restate all in the units of the tasks now remembered. Returns their weighted rows."""
        moments = np.array(self._moments)
        moments[:, 0] *= weights[:, None]
        rows, centre, variance = _pooled([*moments, *(old.moments for old in self._old)])
        has_varied = varies(centre, np.sqrt(variance))
        scale = np.where(has_varied, np.sqrt(variance), self.scale)
        if not self.family.has_noise:
            centre[-1], scale[-1] = 0, 1
        # A new standard score is the old one times a ratio, plus a shift.
        ratios = np.where([*self.has_varied, self._target_has_varied], self.scale / scale, 1)
        shifts = (self.centre - centre) / scale * bool(self._blocks)
        unknown = np.diag([0, *(self._first_variance * ~self.has_varied)])
        self.centre, self.scale = centre, scale
        self.has_varied, self._target_has_varied = has_varied[:-1], has_varied[-1]
        self._restate(np.array([1, *ratios]), np.array([0, *shifts]), unknown)
        return float(rows[0])

    def _restate(self, ratios: Floats, shifts: Floats, unknown: Floats) -> None:
        """Each column of [1 z y] becomes itself times its ratio, plus its shift.

        `unknown` is the covariance of the slopes of columns that had not varied.
        """
        used = np.array([True, *self.has_varied])
        kept = np.append(used, True)

        def of_columns(block: Floats) -> Floats:
            return (block * ratios + block[:, :1] * shifts) * kept

        of_weights = np.diag(ratios[-1] / ratios[:-1] * used)
        of_weights[0, 1:] = -ratios[-1] * shifts[1:-1] / ratios[1:-1]
        self._blocks = [of_columns(block) for block in self._blocks]
        self.mean = of_weights @ self.mean
        self.mean[0] += shifts[-1]
        self.covariance = of_weights @ (self.covariance + unknown) @ of_weights.T
        self.noise *= ratios[-1] ** 2
        for old in self._old:
            evidence = of_columns(old.evidence) / ratios[-1] ** 2
            old.evidence = evidence * ratios[:-1, None] + evidence[0] * shifts[:-1, None]
            old.evidence *= used[:, None]
            old.effects = of_weights @ (old.effects + old.weight * unknown) @ of_weights.T
            old.residuals[0] *= ratios[-1] ** 2

    def _block(self, rows: Floats, starts: Floats | float) -> Floats:
        """A task as a short block of [1 z y]. For two classes it is Laplace's approximation."""
        scores = (rows - self.centre) / self.scale * np.append(self.has_varied, True)
        block = np.column_stack([np.ones(len(rows)), scores])
        if self.family.has_noise:
            return shortened(block)
        # The starts are one more column, whose weight is known to be 1.
        batch = padded([np.column_stack([np.broadcast_to(starts, len(rows)), block])])
        mean, covariance = np.append(1, self.mean), np.pad(self.covariance, (1, 0))
        gaussian = at_modes(batch, mean, covariance, self.family).blocks[0]
        gaussian[:, -1] -= gaussian[:, 0]
        return shortened(gaussian[:, 1:])

    def _retire_oldest(self, weight: Floats, uncertainty: Floats) -> None:
        """Move the oldest task of the window into sums, which can be dropped in eight parts."""
        oldest = Posterior(padded([self._blocks.pop(0)]), self.mean, self.covariance, self.noise)
        moments = self._moments.pop(0)
        residuals = _residuals(oldest, weight, moments[0, :1])
        moments[0] *= weight
        new = Sums(
            _evidence(oldest, weight), _effects(oldest, weight, uncertainty), residuals, moments
        )
        new.tasks, new.weight = 1, float(weight[0])
        if self._old and self._old[-1].tasks < self._horizon / 8:
            old = self._old.pop()
            new.moments = _pooled([new.moments, old.moments])
            for name in ("evidence", "effects", "residuals", "tasks", "weight"):
                setattr(new, name, getattr(new, name) + getattr(old, name))
        self._old.append(new)

    def _fit_mean(self, evidence: Floats) -> Floats:
        """Generalised least squares, with a prior as wide as the target. Returns its covariance."""
        information, moment = evidence[:, :-1], evidence[:, -1]
        precisions = np.full(len(moment), max(self.has_varied.sum(), 1) / self._target_variance)
        precisions[0] = 1 / self._target_variance
        uncertainty = np.linalg.inv(information + np.diag(precisions))
        self.mean = uncertainty @ moment
        seen, by_chance = self.mean @ information @ self.mean, np.vdot(uncertainty, information)
        self.trust = float(1 - by_chance / seen) if seen > by_chance else 0.0
        return uncertainty

    def _fit_covariance(self, effects: Floats, weight: float, rows_per_task: float) -> None:
        """The oracle approximating shrinkage of Chen, Wiesel, Eldar and Hero (2010).

        One pseudo-task, as wide as the mean's error, is added, since EM cannot leave S = 0.
        """
        seen, count = (effects + effects.T) / (2 * weight), self.has_varied.sum()
        slopes, share = seen[1:, 1:], 0.0
        level = np.trace(slopes) / max(count, 1)
        target = np.diag([seen[0, 0], *(level * self.has_varied)])
        if by_chance := (np.vdot(slopes, slopes) + (count * level) ** 2) / (weight + 1):
            share = by_chance / max(by_chance, np.square(seen - target).sum())
        pseudo_task = self.noise / (rows_per_task * weight) * np.diag([1, *self.has_varied])
        self.covariance = (1 - share) * seen + share * target + pseudo_task / (weight + 1)

    def _fit_noise(self, squares: float, freedom: float) -> None:
        if self.family.has_noise:
            self.noise = max((squares + self.noise) / (freedom + 1), LEAST_NOISE)


def _pooled(moments: list[Floats]) -> Floats:
    """The weighted number of rows, the means and the variances of some groups of rows together."""
    rows, means, variances = np.stack(moments, axis=1)
    shares, offsets = rows / rows.sum(axis=0), means - means[0]
    shift = (shares * offsets).sum(axis=0)
    variance = (shares * (variances + (offsets - shift) ** 2)).sum(axis=0)
    return np.array([rows.sum(axis=0), means[0] + shift, variance])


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


def _residuals(posterior: Posterior, weights: Floats, counts: Floats) -> Floats:
    """The weighted sums of the squared residuals and of their degrees of freedom."""
    freedom = np.maximum(counts - posterior.determined.sum(axis=1), 0)
    return np.array([posterior.squared_residuals, freedom]) @ weights
