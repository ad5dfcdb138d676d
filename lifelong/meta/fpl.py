"""Follow the Perturbed Leader."""

import math
from dataclasses import dataclass

from lifelong.arrays import Floats
from lifelong.meta.base import ScaledAlgorithm
from lifelong.meta.weights import leaders
from lifelong.parameters import Positive


@dataclass(eq=False, kw_only=True)
class FPL(ScaledAlgorithm):
    """Additive FPL with exponential noise, drawn afresh for each task (Kalai and Vempala 2005).

    Follow the leader of L - Z, where each Z is exponential with mean `noise`, by default
    C sqrt(T / (1 + ln K)).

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
    noise
        The mean of each perturbation, in units of loss. With more, the choice is more random.

    Examples
    --------
    >>> fpl = FPL(2, 10, noise=1e-9)
    >>> fpl.update([1, 0])
    >>> fpl.weights()
    array([0., 1.])
    """

    label = "FPL"
    description = "Follows the leader after adding random noise to the total losses."
    style = 10
    uses_n_tasks = True
    randomised = True

    noise: Positive | None = None

    def weights(self) -> Floats:
        tuned = self._scale * math.sqrt(self.n_tasks / (1 + math.log(self.n_representations)))
        return leaders(self._totals - (self.noise or tuned) * self._draws)

    def _start(self) -> None:
        super()._start()
        self._draw_noise()

    def _start_side_by_side(self, plays: int) -> None:
        super()._start_side_by_side(plays)
        self._draw_noise()

    def _learn(self, losses: Floats) -> None:
        super()._learn(losses)
        self._draw_noise()

    def _draw_noise(self) -> None:
        self._draws = self.rng.standard_exponential(self._totals.shape)
