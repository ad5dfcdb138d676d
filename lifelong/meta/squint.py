"""Averaging over learning rates."""

import math

import numpy as np

from lifelong.arrays import Floats
from lifelong.meta.base import SecondOrderAlgorithm
from lifelong.meta.weights import softmax


class Squint(SecondOrderAlgorithm):
    """Squint (Koolen and van Erven 2015), with a uniform prior on a finite grid of rates.

    Weights are proportional to the sum of eta exp(eta R - eta^2 V) over eta = 1/2, 1/4, ...,
    down to the first at or below 1 / (2 sqrt(T)).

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

    Examples
    --------
    >>> squint = Squint(2, 1, loss_bound=1)
    >>> squint.update([0, 1])
    >>> squint.weights().round(3)
    array([0.622, 0.378])
    """

    label = "Squint"
    description = "Averages over many learning rates, favouring those that have worked."
    style = 7
    uses_n_tasks = True

    def weights(self) -> Floats:
        rates = self._rates
        return softmax(np.log(rates) + rates * (self._regret - rates * self._variance)).sum(axis=0)

    def regret_bound(self, losses: Floats) -> Floats | None:
        """C min over the n rates of (eta t + ln(n K) / eta), since V <= t; for a stated C."""
        if self.loss_bound is None:
            return None
        complexity = math.log(self._rates.size * self.n_representations)
        tasks = np.arange(1, len(losses) + 1)
        return self.loss_bound * (self._rates * tasks + complexity / self._rates).min(axis=0)

    def _start(self) -> None:
        super()._start()
        count = 1 + math.ceil(math.log2(self.n_tasks) / 2)
        self._rates = 0.5 ** np.arange(1, count + 1)[:, None]
