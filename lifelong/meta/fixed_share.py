"""Tracking a best representation that changes."""

import math
from dataclasses import dataclass

import numpy as np

from lifelong.arrays import Floats
from lifelong.meta.base import ScaledAlgorithm
from lifelong.meta.weights import hedge
from lifelong.parameters import Count, Positive, UpToOne


@dataclass(eq=False, kw_only=True)
class FixedShare(ScaledAlgorithm):
    """Fixed Share (Herbster and Warmuth 1998), in the form that mixes with the uniform weights.

    After each exponential update, w <- (1 - alpha) w + alpha / K. alpha is `share`, by default
    s / (T + s) for s `switches`. eta is `learning_rate`, by default sqrt(8 H / T) / C, where
    H = (s + 1) ln K + s ln(1 / alpha) + alpha T is about the code length of such a sequence.

    Parameters
    ----------
    n_representations
        K, the number of options that are weighed.
    n_tasks
        T, the number of tasks to expect, to which the algorithm is tuned.
    rng
        Every algorithm takes this, but this one has no use for it.
    loss_bound
        C, if every loss is known to lie from 0 to C. By default the scale is found from the losses.
    switches
        s, how often the best representation is expected to change. It sets the two defaults below.
    share
        alpha, the part of the weight that is spread equally after each task.
    learning_rate
        eta, per unit of loss. A larger one moves the weight to the leader sooner.

    Examples
    --------
    >>> tracker = FixedShare(2, 10, learning_rate=100, share=0.2)
    >>> tracker.update([0, 1])
    >>> tracker.weights()
    array([0.9, 0.1])
    """

    label = "Fixed Share"
    description = "Keeps some weight on every option, so that it can follow a change of leader."
    style = 5
    uses_n_tasks = True

    switches: Count = 1
    share: UpToOne | None = None
    learning_rate: Positive | None = None

    def weights(self) -> Floats:
        return self._weights.copy()

    def _start(self) -> None:
        k, s = self.n_representations, self.switches
        self._weights = np.full(k, 1 / k)
        self._share = self.share or s / (self.n_tasks + s)
        length = (s + 1) * math.log(k) - s * math.log(self._share) + self._share * self.n_tasks
        self._tuned_rate = math.sqrt(8 * length / self.n_tasks)

    def _learn(self, losses: Floats) -> None:
        self._track_scale(losses)
        factors, _ = hedge(losses, self.learning_rate or self._per_scale(self._tuned_rate))
        posterior = self._weights * factors
        posterior /= posterior.sum()
        self._weights = (1 - self._share) * posterior + self._share / self.n_representations
