"""Bernstein Online Aggregation."""

import math
from dataclasses import dataclass

import numpy as np

from lifelong.arrays import Floats
from lifelong.meta.base import SecondOrderAlgorithm
from lifelong.meta.weights import softmax


@dataclass(eq=False, kw_only=True)
class BOA(SecondOrderAlgorithm):
    """BOA (Wintenberger 2017), with one adaptive rate per representation and a uniform prior.

    eta = min(1/2, sqrt(ln K / V)) and weights are proportional to eta exp(eta R), where here R sums
    r - eta r^2 at the rate that was in force.

    With `range_per_expert`, each representation's largest |r| so far, B, takes the place of the
    common C, as in the opera package: eta = min(1 / (2B), sqrt(ln K / V)), R is corrected at the
    new rate, and weights are proportional to exp(eta R). One representation's outlier then barely
    slows what is learned about the others.

    Parameters
    ----------
    n_representations
        K, the number of options that are weighed.
    n_tasks, rng
        Every algorithm takes these, but this one has no use for them.
    loss_bound
        C, if every loss is known to lie from 0 to C. By default the scale is found from the losses.
    range_per_expert
        Whether each representation's rate is limited by its own range of regrets, and not by C.

    Examples
    --------
    >>> boa = BOA(2, 10, loss_bound=1)
    >>> boa.update([0, 1])
    >>> boa.weights().round(3)
    array([0.622, 0.378])
    """

    label = "BOA"
    description = "Gives each option its own learning rate, and penalises erratic losses."
    style = 8

    range_per_expert: bool = False

    def weights(self) -> Floats:
        rates = self._rates()
        scores = rates * self._regret
        return softmax(scores if self.range_per_expert else np.log(rates) + scores)

    def _start(self) -> None:
        super()._start()
        self._ranges = np.zeros(self.n_representations)

    def _rates(self) -> Floats:
        log_k = math.log(max(self.n_representations, 2))
        # Differences below the floor are rounding errors, as for an expert that is still absent.
        ranges = np.maximum(self._ranges, 1e-9) if self.range_per_expert else 1
        return np.sqrt(log_k / np.maximum(self._variance, 4 * log_k * ranges**2))

    def _change_unit(self, factor: float) -> None:
        super()._change_unit(factor)
        if self.range_per_expert:
            self._ranges *= factor

    def _accumulate(self, regret: Floats) -> None:
        if self.range_per_expert:
            self._ranges = np.maximum(self._ranges, np.abs(regret))
            super()._accumulate(regret)
            self._regret -= self._rates() * regret**2
        else:
            self._regret -= self._rates() * regret**2
            super()._accumulate(regret)
