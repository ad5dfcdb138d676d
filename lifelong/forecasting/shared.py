"""Weights that many series learn together."""

from typing import TYPE_CHECKING

import numpy as np

from lifelong.arrays import Floats
from lifelong.forecasting.schedule import Schedule

if TYPE_CHECKING:
    from lifelong.forecasting.kernel import Problem


class Shared:
    """Three learners weigh the experts for a series, and a fourth weighs those three.

    - *Common* weights g are ML-Poly's, fed at each time the sum of the losses of all series.
    - *Adapted* weights are BOA's within the series, from the prior 0.95 g + 0.05 / K, where K
      experts are present.
    - The series' *own* weights are ML-Poly's on it alone, for a series that is unlike the rest.
    - BOA within the series mixes the three, from equal shares.

    A row's losses are divided by the mean loss of its series' experts so far, so that every series
    counts alike, whatever its units. BOA has a range for each expert. Each horizon is learned on
    its own. Unlike a meta-algorithm, it is given the whole table and its schedule at once.

    It is made as any algorithm is, from the numbers of experts and of rows and a generator, but
    needs none of them.
    """

    label = "Shared"
    description = "Learns weights across all series, which each series then adapts to itself."
    style = 14
    randomised = False

    def __init__(self, *_: object) -> None:
        pass

    def play(self, problem: "Problem", schedule: Schedule) -> Floats:
        """Each row's weights, from what had been observed in any series by its cutoff."""
        from lifelong.forecasting import kernel  # numba is slow to import

        experts, tracks = problem.to_combine.shape[1], schedule.tracks.max() + 1
        common = kernel.new_learners(schedule.horizons.max() + 1, experts)
        adapted, own = kernel.new_learners(tracks, experts), kernel.new_learners(tracks, experts)
        mixers = kernel.new_learners(tracks, 3)
        # What a mixer sees is free of scale. With a unit of 1, it cannot take rounding for regret.
        mixers[:, kernel.UNIT] = 1
        weights = np.empty(problem.to_combine.shape)
        room = np.zeros((7, experts)), np.zeros(3), np.zeros((2, tracks))
        kernel.play_shared(problem, schedule, common, adapted, own, mixers, *room, weights)
        return weights
