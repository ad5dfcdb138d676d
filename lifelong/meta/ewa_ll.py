"""Exponentially weighted aggregation for lifelong learning."""

import math
from dataclasses import dataclass

import numpy as np

from lifelong.arrays import Floats
from lifelong.meta.base import ScaledAlgorithm
from lifelong.meta.regret import largest_spread
from lifelong.meta.weights import hedge
from lifelong.parameters import Positive


@dataclass(eq=False, kw_only=True)
class EWALL(ScaledAlgorithm):
    """EWA-LL over a finite set (Alquier, Mai and Pontil 2017; Parul 2018, algorithm 3).

    Weights are proportional to exp(-eta L), with every representation updated after every task.
    eta is `learning_rate`, by default (2 / C) sqrt(2 ln K / T).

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
    learning_rate
        eta, per unit of loss. A larger one moves the weight to the leader sooner.

    Examples
    --------
    >>> ewa = EWALL(2, 10, learning_rate=1)
    >>> ewa.update([0, math.log(3)])
    >>> ewa.weights()
    array([0.75, 0.25])
    """

    label = "EWA-LL"
    description = "Gives more weight to what has lost less so far, at a fixed learning rate."
    style = 0
    uses_n_tasks = True

    learning_rate: Positive | None = None

    def weights(self) -> Floats:
        return hedge(self._totals, self._rate())[0]

    def regret_bound(self, losses: Floats) -> Floats | None:
        """ln K / eta + eta C^2 t / 8, which needs an eta that is fixed in advance."""
        if self.n_representations == 1 or not (self.learning_rate or self.loss_bound):
            return None
        rate, scale = self._rate(), self.loss_bound or largest_spread(losses)
        tasks = np.arange(1, len(losses) + 1)
        return math.log(self.n_representations) / rate + rate * scale * scale * tasks / 8

    def _rate(self) -> float:
        tuned = 2 * math.sqrt(2 * math.log(self.n_representations) / self.n_tasks)
        return self.learning_rate or self._per_scale(tuned)
