"""The share of an expert that joins a combination which has already begun."""

from lifelong.arrays import Floats
from lifelong.meta.boa import BOA


class Newcomer(BOA):
    """BOA over two options: the mix of the `earlier` experts, and the new expert.

    The new expert starts with the share that one more equal expert would have.

    >>> Newcomer(earlier=3).weights()
    array([0.75, 0.25])
    """

    def __init__(self, earlier: int) -> None:
        super().__init__(2, 1, 0, range_per_expert=True)
        self.earlier = earlier

    def weights(self) -> Floats:
        # Neither share may round to zero, since the weights within the mix are read from it.
        weights = super().weights() * [self.earlier, 1] + 1e-100
        return weights / weights.sum()
