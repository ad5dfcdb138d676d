"""Follow the Leader with binarised dropout perturbations."""

from dataclasses import dataclass

from lifelong.arrays import Floats
from lifelong.errors import LifelongError
from lifelong.meta.base import ScaledAlgorithm
from lifelong.meta.weights import leaders
from lifelong.parameters import BelowOne


@dataclass(eq=False, kw_only=True)
class FTLDP(ScaledAlgorithm):
    """FTL-DP (van Erven, Kotlowski and Warmuth 2014; Parul 2018, algorithm 5).

    Follow the leaders of perturbed totals. After each task, each total independently gains 1 with
    probability (1 - alpha) loss / C, where alpha is `dropout`.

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
    dropout
        alpha, the chance that a loss is left out of its total.

    Examples
    --------
    >>> ftl_dp = FTLDP(2, 10, dropout=0, loss_bound=1)
    >>> ftl_dp.update([1, 0])
    >>> ftl_dp.weights()
    array([0., 1.])
    """

    label = "FTL-DP"
    description = "Follows the leader after rounding losses to 0 or 1 and dropping some at random."
    style = 2
    randomised = True

    dropout: BelowOne = 0.5

    def weights(self) -> Floats:
        return leaders(self._totals)

    def _learn(self, losses: Floats) -> None:
        if losses.min() < 0:
            raise LifelongError(
                f"FTL-DP reads losses as probabilities, and found {losses.min():g}. "
                "Subtract each task's least loss (`centre_losses: true`)"
            )
        self._track_scale(losses)
        draws = self.rng.random(self._totals.shape)
        self._totals += draws * self._scale < (1 - self.dropout) * losses
