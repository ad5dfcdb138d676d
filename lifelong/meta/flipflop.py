"""Alternating between Follow the Leader and AdaHedge."""

import math
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from annotated_types import Interval

from lifelong.arrays import Floats
from lifelong.meta.base import MetaAlgorithm
from lifelong.meta.regret import largest_spread
from lifelong.meta.weights import adaptive_rate, hedge, mixability_gap
from lifelong.parameters import Positive

PHI, ALPHA = 2.37, 1.243


@dataclass(eq=False, kw_only=True)
class FlipFlop(MetaAlgorithm):
    """FlipFlop of de Rooij, van Erven, Gruenwald and Koolen (2014).

    Each regime sums its own mixability gaps. It starts as FTL, hedges once
    Delta_ftl > (phi / alpha) Delta_hedge, and returns once Delta_hedge > alpha Delta_ftl.
    While hedging, eta = ln K / Delta_hedge.

    Parameters
    ----------
    n_representations
        K, the number of options that are weighed.
    n_tasks, rng
        Every algorithm takes these, but this one has no use for them.
    phi
        Above 1. A larger one follows the leader for longer before it starts to hedge.
    alpha
        A larger one hedges for longer before it goes back to following the leader.

    Examples
    --------
    >>> flipflop = FlipFlop(2, 10)
    >>> flipflop.update([0, 1])
    >>> flipflop.weights()
    array([1., 0.])
    """

    label = "FlipFlop"
    description = "Follows the leader while that works, and acts as AdaHedge when it does not."
    style = 4

    phi: Annotated[float, Interval(gt=1)] = PHI
    alpha: Positive = ALPHA

    def weights(self) -> Floats:
        return hedge(self._totals, self._rate())[0]

    def regret_bound(self, losses: Floats) -> Floats | None:
        """5.64 times FTL's regret plus 3.73 S, which the paper derives for its phi and alpha."""
        if (self.phi, self.alpha) != (PHI, ALPHA):
            return None
        totals = np.cumsum(losses, axis=0)
        ahead = np.ones(losses.shape, dtype=bool)
        ahead[1:] = totals[:-1] == totals[:-1].min(axis=1, keepdims=True)
        ftl_regret = np.cumsum(losses.mean(axis=1, where=ahead)) - totals.min(axis=1)
        return 5.64 * ftl_regret + 3.73 * largest_spread(losses)

    def _start(self) -> None:
        super()._start()
        self._hedging = False
        self._ftl_gap = self._hedge_gap = 0.0

    def _rate(self) -> float:
        return adaptive_rate(self.n_representations, self._hedge_gap) if self._hedging else math.inf

    def _learn(self, losses: Floats) -> None:
        gap = mixability_gap(self._totals, losses, self._rate())
        self._totals += losses
        if self._hedging:
            self._hedge_gap += gap
            self._hedging = self._hedge_gap <= self.alpha * self._ftl_gap
        else:
            self._ftl_gap += gap
            self._hedging = self._ftl_gap > self.phi / self.alpha * self._hedge_gap
