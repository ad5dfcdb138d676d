"""The yardstick for classes that arrive, which cannot forget because it keeps everything."""

from dataclasses import dataclass

import numpy as np

from lifelong.arrays import Ints
from lifelong.collective.classes.softmax import SoftmaxLayer


@dataclass(eq=False, kw_only=True)
class AllRows(SoftmaxLayer):
    """A softmax layer that is trained afresh after each task, on all rows so far at once. Its
    saved state has the weights and none of the rows.

    Parameters
    ----------
    learning_rate, epochs
        The size of the first gradient steps, and the passes over the rows for each task.
    n_agents
        How many agents take the tasks in turn. They send their rows to one learner.
    fit_intercept
        Whether each class has an intercept.
    random_state
        The seed of the order in which rows are drawn.
    likelihood, classification
        Every method takes these. Here they change nothing.
    """

    label = "All rows at once"
    description = "Keeps every row, and trains a softmax layer afresh after each task."
    style = 5
    starts_afresh = True
    learns_from_state = False

    def _rows_to_keep(self, classes: Ints, rng: np.random.Generator) -> Ints:
        return np.arange(len(classes))
