"""Joint feature selection."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from lifelong.arrays import Floats
from lifelong.collective.penalised import PenalisedMethod
from lifelong.transfer.base import PENALTIES, Grid


@dataclass(eq=False, kw_only=True)
class JointFeatures(PenalisedMethod):
    """The L2,1 baseline of MALSAR (Zhou, Chen and Ye 2011), which drops a feature from all tasks.

    The norm is the sum over features of the length of that feature's weights in all tasks. The
    intercepts count as one more feature, less their mean, so a task of one class has a finite fit.

    Parameters
    ----------
    penalty
        The weight of the norm, beside the mean loss over all rows.
    iterations
        The most steps that the solver may take.
    n_agents
        How many agents take the tasks in turn.
    likelihood, classification
        The kind of target: one of `likelihoods`. `classification=True` is short for `bernoulli`.
    fit_intercept
        Whether each task has an intercept.
    random_state
        Every method takes a seed, but this one draws nothing.
    """

    label = "Joint features"
    description = "Gives each task a linear model of its own, on a few features that all share."
    style = 15
    grid: ClassVar[Grid] = {"penalty": PENALTIES}

    def _shrink(self, weights: Floats, strength: float, rho: float) -> Floats:
        centre = weights.mean(axis=0) * (1 - self._penalised.diagonal())
        lengths, threshold = np.linalg.norm(weights - centre, axis=0), strength / rho
        return centre + (weights - centre) * (1 - threshold / np.maximum(lengths, threshold))
