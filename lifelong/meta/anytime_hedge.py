"""Hedge for an unknown number of tasks."""

import math

import numpy as np

from lifelong.arrays import Floats
from lifelong.meta.base import ScaledAlgorithm
from lifelong.meta.weights import hedge


class AnytimeHedge(ScaledAlgorithm):
    """Hedge with eta = sqrt(8 ln K / t) / C on task t (Cesa-Bianchi and Lugosi 2006, section 2.3).

    Parameters
    ----------
    n_representations
        K, the number of options that are weighed.
    n_tasks, rng
        Every algorithm takes these, but this one has no use for them.
    loss_bound
        C, if every loss is known to lie from 0 to C. By default the scale is found from the losses.

    Examples
    --------
    >>> anytime = AnytimeHedge(2, 10, loss_bound=1)
    >>> anytime.update([0, 1])
    >>> anytime.weights().round(3)
    array([0.841, 0.159])
    """

    label = "Anytime Hedge"
    description = "Gives more weight to what has lost less, at a learning rate that falls."
    style = 6

    def weights(self) -> Floats:
        rate = math.sqrt(8 * math.log(self.n_representations) / self._task)
        return hedge(self._totals, self._per_scale(rate))[0]

    def regret_bound(self, losses: Floats) -> Floats | None:
        """C (sqrt(2 t ln K) + sqrt(ln K / 8)), for a C known in advance."""
        if self.loss_bound is None:
            return None
        log_k, tasks = math.log(self.n_representations), np.arange(1, len(losses) + 1)
        return self.loss_bound * (np.sqrt(2 * tasks * log_k) + math.sqrt(log_k / 8))

    def _start(self) -> None:
        super()._start()
        self._task = 1

    def _learn(self, losses: Floats) -> None:
        super()._learn(losses)
        self._task += 1
