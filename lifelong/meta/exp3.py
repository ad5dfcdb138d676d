"""Exponential weights for bandit feedback."""

import math
from dataclasses import dataclass

import numpy as np

from lifelong.arrays import Floats
from lifelong.meta.bandit import BanditAlgorithm
from lifelong.parameters import Positive


@dataclass(eq=False, kw_only=True)
class Exp3(BanditAlgorithm):
    """Exp3 (Auer et al. 2002), in the form for losses of Bubeck and Cesa-Bianchi (2012).

    Weights are proportional to exp(-eta L), with L the estimated totals. eta is `learning_rate`,
    by default sqrt(2 ln K / (T K)) / C.

    Parameters
    ----------
    n_representations
        K, the number of options that are weighed.
    n_tasks
        T, the number of tasks to expect, to which the algorithm is tuned.
    rng
        A NumPy generator, or an integer that seeds one, for its random draws.
    loss_bound
        C, if every loss is known to lie from 0 to C. By default the scale is found from the losses.
    learning_rate
        eta, per unit of loss. A smaller one keeps trying the other representations for longer.

    Examples
    --------
    >>> exp3 = Exp3(2, 10, learning_rate=1)
    >>> exp3.update_chosen(1, loss=math.log(3) / 2, probability=0.5)
    >>> exp3.weights()
    array([0.75, 0.25])
    """

    label = "Exp3"
    description = "Sees only the loss of its choice, and gives more weight to what has lost less."
    style = 12
    uses_n_tasks = True

    learning_rate: Positive | None = None

    def weights(self) -> Floats:
        weights = np.exp(self._behind_leader(-self._rate()))
        weights *= 1 / weights.sum(axis=0)
        return weights

    def regret_bound(self, losses: Floats) -> Floats | None:
        """ln K / eta + eta C^2 K t / 2, in expectation; for a stated C."""
        if self.n_representations == 1 or self.loss_bound is None:
            return None
        k, rate, tasks = self.n_representations, self._rate(), np.arange(1, len(losses) + 1)
        return math.log(k) / rate + rate * self.loss_bound**2 * k * tasks / 2

    def _rate(self) -> Floats | float:
        k = self.n_representations
        return self.learning_rate or math.sqrt(2 * math.log(k) / (self.n_tasks * k)) / self._scale()
