"""Hedge with a learning rate tuned by the mixability gap."""

import math

import numpy as np

from lifelong.arrays import Floats
from lifelong.meta.base import MetaAlgorithm
from lifelong.meta.regret import largest_spread
from lifelong.meta.weights import adaptive_rate, hedge, mixability_gap


class AdaHedge(MetaAlgorithm):
    """AdaHedge of de Rooij, van Erven, Gruenwald and Koolen (2014), with no doubling trick.

    eta = ln K / Delta, where Delta sums the mixability gaps so far.

    Parameters
    ----------
    n_representations
        K, the number of options that are weighed.
    n_tasks, rng
        Every algorithm takes these, but this one has no use for them.

    Examples
    --------
    >>> adahedge = AdaHedge(2, 10)
    >>> adahedge.update([0, 1])
    >>> adahedge.weights()
    array([0.8, 0.2])
    """

    label = "AdaHedge"
    description = "Gives more weight to what has lost less, and tunes its own learning rate."
    style = 3

    def weights(self) -> Floats:
        return hedge(self._totals, adaptive_rate(self.n_representations, self._gap))[0]

    def regret_bound(self, losses: Floats) -> Floats:
        """S sqrt(t ln K) + S (16/3 ln K + 2), with S the largest spread so far."""
        log_k, tasks = math.log(self.n_representations), np.arange(1, len(losses) + 1)
        return largest_spread(losses) * (np.sqrt(tasks * log_k) + 16 / 3 * log_k + 2)

    def _start(self) -> None:
        super()._start()
        self._gap = 0.0

    def _learn(self, losses: Floats) -> None:
        rate = adaptive_rate(self.n_representations, self._gap)
        self._gap += mixability_gap(self._totals, losses, rate)
        self._totals += losses
