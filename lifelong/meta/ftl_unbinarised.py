"""Follow the Leader with standard dropout."""

from dataclasses import dataclass

from lifelong.arrays import Floats
from lifelong.meta.base import MetaAlgorithm
from lifelong.meta.weights import leaders
from lifelong.parameters import BelowOne


@dataclass(eq=False, kw_only=True)
class FTLUnbinarised(MetaAlgorithm):
    """Dropout without binarising (Parul 2018, equation 3.3).

    Each loss is independently left out of its total with probability alpha, the `dropout`.

    Parameters
    ----------
    n_representations
        K, the number of options that are weighed.
    rng
        A NumPy generator, or an integer that seeds one, for its random draws.
    n_tasks
        Every algorithm takes this, but this one has no use for it.
    dropout
        alpha, the chance that a loss is left out of its total.

    Examples
    --------
    >>> ftl = FTLUnbinarised(2, 10, dropout=0)
    >>> ftl.update([0.3, 0.2])
    >>> ftl.weights()
    array([0., 1.])
    """

    label = "FTL with dropout"
    description = "Follows the leader after dropping some of the losses at random."
    style = 11
    randomised = True

    dropout: BelowOne = 0.5

    def weights(self) -> Floats:
        return leaders(self._totals)

    def _learn(self, losses: Floats) -> None:
        self._totals += losses * (self.rng.random(self._totals.shape) >= self.dropout)
