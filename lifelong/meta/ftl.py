"""Follow the Leader."""

from lifelong.arrays import Floats
from lifelong.meta.base import MetaAlgorithm
from lifelong.meta.weights import leaders


class FTL(MetaAlgorithm):
    """Share the weight among the least totals over past tasks (Parul 2018, algorithm 4).

    Parameters
    ----------
    n_representations
        K, the number of options that are weighed.
    n_tasks, rng
        Every algorithm takes these, but this one has no use for them.

    Examples
    --------
    >>> ftl = FTL(3, 10)
    >>> ftl.update([0.2, 0.7, 0.2])
    >>> ftl.weights()
    array([0.5, 0. , 0.5])
    """

    label = "FTL"
    description = "Follows whatever has the least total loss so far."
    style = 1

    def weights(self) -> Floats:
        return leaders(self._totals)
