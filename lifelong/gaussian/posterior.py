"""What a task's rows say of its weights, when theta ~ N(mean, S) and y ~ N(x.theta, s2).

A task's block has the covariance V = X S X' + s2 I. Working with V, and never with the inverse of
S, costs no more than rows x columns^2, and lets S be singular.
"""

import numpy as np

from lifelong.arrays import Floats
from lifelong.gaussian.blocks import Batch


class Posterior:
    """For each task of a batch. The prior's `mean` may be set anew at no cost.

    `covariance` is S, or the diagonal of a diagonal S. `noise` is s2, for all tasks or for each.

    >>> from lifelong.gaussian.blocks import padded
    >>> posterior = Posterior(padded([np.array([[1.0, 4.0]])]), np.zeros(1), np.eye(1), 1.0)
    >>> posterior.weights, posterior.variances(np.ones((1, 1, 1)))
    (array([[2.]]), array([[0.5]]))
    """

    def __init__(
        self, batch: Batch, mean: Floats, covariance: Floats, noise: Floats | float
    ) -> None:
        self.batch, self.mean, self.covariance, self.noise = batch, mean, covariance, noise
        self.spread = times(batch.x, covariance)  # X S
        of_noise = np.multiply.outer(noise, np.eye(batch.y.shape[1]))
        self.inverse = np.linalg.inv(self.spread @ batch.x.mT + of_noise)
        self.weighted = self.inverse @ batch.x

    @property
    def scores(self) -> Floats:
        """X'V^-1 (y - X mean), the gradient of a task's log marginal likelihood in the mean."""
        return (self._surprises()[:, None] @ self.weighted)[:, 0]

    @property
    def information(self) -> Floats:
        """X'V^-1 X, the curvature that goes with the `scores`, summed over the tasks."""
        return flat(self.batch.x).T @ flat(self.weighted)

    @property
    def weights(self) -> Floats:
        return self.mean + times(self.scores, self.covariance)

    @property
    def determined(self) -> Floats:
        """Each weight's degrees of freedom. For a diagonal S, the share of it that rows remove."""
        return (self.spread * self.weighted).sum(axis=1)

    @property
    def squared_residuals(self) -> Floats:
        """At the `weights`. Their expectation is greater by s2 times the sum of `determined`."""
        residuals = np.vecdot(self.inverse, self._surprises()[:, None])
        return self.noise**2 * np.vecdot(residuals, residuals)

    def variances(self, x: Floats) -> Floats:
        """Of the errors in x.theta, for some rows of each task."""
        shared = x @ self.spread.mT
        return np.vecdot(times(x, self.covariance), x) - np.vecdot(shared @ self.inverse, shared)

    def _surprises(self) -> Floats:
        return self.batch.y - self.batch.x @ self.mean


def error_factors(
    x: Floats, block: Floats, noise: float, between: Floats, of_mean: Floats
) -> tuple[Floats, Floats]:
    """A and B such that A B' is the covariance of the errors in x.theta, for this block's task,
    when the prior's mean is itself an estimate, with the covariance `of_mean`.

    The errors are linear in the task's effect, the mean's error and the block's noise, which are
    independent. Adding up their shares subtracts nothing, so small variances stay accurate.
    """
    spread = block @ between
    gain = x @ np.linalg.solve(spread @ block.T + noise * np.eye(len(block)), spread).T
    unlearned = x - gain @ block
    return np.hstack([unlearned @ (between + of_mean), noise * gain]), np.hstack([unlearned, gain])


def flat(stack: Floats) -> Floats:
    return stack.reshape(-1, stack.shape[-1])


def times(stack: Floats, matrix: Floats) -> Floats:
    """stack @ matrix as one large product, which is fast. A vector stands for a diagonal matrix."""
    return stack * matrix if matrix.ndim == 1 else (flat(stack) @ matrix).reshape(stack.shape)
