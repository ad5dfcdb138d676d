"""A bandit algorithm that is optimal on both random and adversarial losses."""

import math
from typing import Any

import numpy as np

from lifelong.arrays import Floats
from lifelong.meta.bandit import BanditAlgorithm


class TsallisINF(BanditAlgorithm):
    """Tsallis-INF (Zimmert and Seldin 2021), with alpha = 1/2 and importance-weighted estimates.

    Weights are 4 / (eta (L / C - x))^2, with L the estimated totals, eta = 2 / sqrt(t) after
    t - 1 losses, and x the number below every L / C at which they sum to 1.

    Parameters
    ----------
    n_representations
        K, the number of options that are weighed.
    rng
        A NumPy generator, or an integer that seeds one, for its random draws.
    n_tasks
        Every algorithm takes this, but this one has no use for it.
    loss_bound
        C, if every loss is known to lie from 0 to C. By default the scale is found from the losses.

    Examples
    --------
    >>> tsallis = TsallisINF(2, 10, loss_bound=1)
    >>> tsallis.update_chosen(1, loss=1, probability=0.5)
    >>> tsallis.weights().round(3)
    array([0.841, 0.159])
    """

    label = "Tsallis-INF"
    description = "Sees only the loss of its choice, and keeps trying the others now and then."
    style = 13

    def weights(self) -> Floats:
        return self._weights.copy()

    def regret_bound(self, losses: Floats) -> Floats | None:
        """C (4 sqrt(K t) + 1), in expectation; for a stated C."""
        if self.loss_bound is None:
            return None
        tasks = np.arange(1, len(losses) + 1)
        return self.loss_bound * (4 * np.sqrt(self.n_representations * tasks) + 1)

    def _start(self) -> None:
        super()._start()
        self._find_weights(math.sqrt(self.n_representations))

    def _start_side_by_side(self, plays: int) -> None:
        super()._start_side_by_side(plays)
        self._find_weights(self._offset)

    def _learn_chosen(self, index: Any, loss: Any, probability: Any) -> None:
        super()._learn_chosen(index, loss, probability)
        self._find_weights(self._offset)

    def _find_weights(self, offset: Any) -> None:
        """The weights are 1 / (behind + offset)^2. Find the offset at which they sum to 1.

        Their sum to the power -1/2 is concave and nearly linear in the offset, so Newton's method
        on it needs about one step from the last offset. No weight passes 1, so no offset is less.
        """
        behind = self._behind_leader(1 / (self._scale() * math.sqrt(self._losses_seen + 1)))
        while True:
            cubes = np.reciprocal(behind + offset)
            weights = np.square(cubes)
            cubes *= weights
            mass, slope = weights.sum(axis=0), cubes.sum(axis=0)
            offset = np.maximum(offset + (np.sqrt(mass) - 1) * mass / slope, 1)
            if not np.abs(mass - 1).max() > 2e-3:
                break
        # The last step is taken along the tangent, which brings the sum to exactly 1.
        cubes *= (mass - 1) / slope
        weights -= cubes
        self._weights: Floats = weights
        self._offset: Any = offset
