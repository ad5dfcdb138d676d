"""All tasks' weights at once, under one convex penalty that ties them together."""

import math
from abc import abstractmethod
from dataclasses import dataclass

import numpy as np

from lifelong.arrays import Floats
from lifelong.collective.offline import OfflineMethod
from lifelong.gaussian.blocks import Batch, in_batches
from lifelong.parameters import Count, Positive

TOLERANCE = 1e-6
ADAPTING = 200  # iterations, after which rho is fixed, as the proof of convergence needs

Spectrum = tuple[Floats, Floats]
"""The singular values and right singular vectors of the features of each task in a batch."""


@dataclass(eq=False, kw_only=True)
class PenalisedMethod(OfflineMethod):
    """Minimises the mean loss over all rows plus `penalty` x a norm of W / sqrt(T), where W has a
    row of weights for each of T tasks. The loss is half the square error, or the logistic loss.

    The solver is ADMM with residual balancing (Boyd et al. 2011, section 3.4.1). Each task's step
    uses a bound on its own curvature, so features of unlike scales do not slow it much.
    """

    penalty: Positive = 0.1
    iterations: Count = 2000

    def _solve(self) -> Floats:
        """No penalty bears on the mean intercept. So the target's mean is taken out and put back,
        and the solver's relative tolerance does not depend on where the target's zero lies."""
        level, batches, spectra = self._shared(self._centred_batches)
        weights = self._minimise(batches, spectra)
        weights[:, 0] += level
        return weights

    def _centred_batches(self) -> tuple[float, list[Batch], list[Spectrum]]:
        level = 0.0
        if self.fit_intercept and self.family.scales_target:
            level = np.concatenate([y for _, y in self._tasks]).mean()
        batches = in_batches([np.column_stack([x, y - level]) for x, y in self._tasks])
        return level, batches, [np.linalg.svd(b.x, full_matrices=False)[1:] for b in batches]

    def _minimise(self, batches: list[Batch], spectra: list[Spectrum]) -> Floats:
        n_tasks = len(self._tasks)
        share = n_tasks / sum(len(y) for _, y in self._tasks)
        steepest = share * float(self.family.curvature(np.zeros(1))[0])

        weights, duals = np.zeros((2, n_tasks, self._width))
        tied: Floats = weights.copy()
        gradients = share * self._gradients(batches, weights)
        first_pull, rho = np.linalg.norm(gradients) or 1, self.penalty
        self.notes_ = []
        for iteration in range(self.iterations):
            pulls = gradients + duals + rho * (weights - tied)
            for batch, (roots, axes) in zip(batches, spectra, strict=True):
                pull = pulls[batch.places]
                along = np.vecdot(axes, pull[:, None]) * (1 / (steepest * roots**2 + rho) - 1 / rho)
                weights[batch.places] -= pull / rho + (along[:, None] @ axes)[:, 0]
            tied = self._shrink(weights + duals / rho, self.penalty * math.sqrt(n_tasks), rho)
            duals += rho * (weights - tied)
            gradients = share * self._gradients(batches, weights)

            # At the optimum the two copies agree, and the duals cancel the loss's gradient.
            apart = np.linalg.norm(weights - tied) / (np.linalg.norm(weights) or 1)
            left = np.linalg.norm(gradients + duals) / first_pull
            if max(apart, left) < TOLERANCE:
                return tied
            if iteration < ADAPTING and max(apart, left) > 3 * min(apart, left):
                rho *= 1.5 if apart > left else 1 / 1.5
        self.notes_ = [
            f"{self.label} stopped short of its optimum after {self.iterations:,} iterations. "
            "Set more `iterations`, or a larger `penalty`."
        ]
        return tied

    def _gradients(self, batches: list[Batch], weights: Floats) -> Floats:
        """Of each task's total loss. The padding's features are 0, so it adds nothing."""
        gradients = np.empty_like(weights)
        for places, x, y, *_ in batches:
            slopes = self.family.gradient((x @ weights[places, :, None])[..., 0], y)
            gradients[places] = (slopes[:, None] @ x)[:, 0]
        return gradients

    @abstractmethod
    def _shrink(self, weights: Floats, strength: float, rho: float) -> Floats:
        """The W that minimises `strength` x its norm + rho / 2 |W - `weights`|^2."""
