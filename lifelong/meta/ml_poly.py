"""Polynomially weighted averages with multiple learning rates."""

import numpy as np

from lifelong.arrays import Floats
from lifelong.meta.base import SecondOrderAlgorithm


class MLPoly(SecondOrderAlgorithm):
    """ML-Poly of Gaillard, Stoltz and van Erven (2014), on the losses themselves (no gradients).

    Weights are proportional to max(R, 0) / (1 + V), and uniform while no R is positive.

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
    >>> ml_poly = MLPoly(3, 10, loss_bound=1)
    >>> ml_poly.update([0, 0, 1])
    >>> ml_poly.weights()
    array([0.5, 0.5, 0. ])
    """

    label = "ML-Poly"
    description = "Weights each option by how much following it would have saved so far."
    style = 9

    def weights(self) -> Floats:
        scores = np.maximum(self._regret, 0) / (1 + self._variance)
        total = scores.sum()
        return scores / total if total else np.full(scores.size, 1 / scores.size)

    def regret_bound(self, losses: Floats) -> Floats | None:
        """C sqrt(K (1 + ln(1 + t)) (1 + t)), since V <= t; for a stated C."""
        if self.loss_bound is None:
            return None
        tasks = np.arange(1, len(losses) + 1)
        squared = self.n_representations * (1 + np.log1p(tasks)) * (1 + tasks)
        return self.loss_bound * np.sqrt(squared)
