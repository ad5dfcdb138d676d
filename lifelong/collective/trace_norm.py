"""Multi-task learning with the trace norm."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from lifelong.arrays import Floats
from lifelong.collective.penalised import PenalisedMethod
from lifelong.parameters import NonNegative
from lifelong.transfer.base import PENALTIES, Grid


@dataclass(eq=False, kw_only=True)
class TraceNorm(PenalisedMethod):
    """The trace-norm baseline of MALSAR (Zhou, Chen and Ye 2011), taken about the tasks' mean.

    The norm is the sum of the singular values of the weights less their mean, so tasks differ in
    few directions.

    Parameters
    ----------
    penalty
        The weight of the norm, beside the mean loss over all rows.
    ridge
        The penalty on the squared slopes of the tasks' mean.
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

    label = "Trace norm"
    description = "Lets the tasks' linear models differ from their average in only a few ways."
    style = 14
    grid: ClassVar[Grid] = {"penalty": PENALTIES, "ridge": PENALTIES}

    ridge: NonNegative = 0.01

    def _shrink(self, weights: Floats, strength: float, rho: float) -> Floats:
        mean = weights.mean(axis=0)
        left, values, right = np.linalg.svd(weights - mean, full_matrices=False)
        mean /= 1 + 2 * self.ridge / rho * self._penalised.diagonal()
        return mean + (left * np.maximum(values - strength / rho, 0)) @ right
