"""Fine-tuning that rehearses a few rows of each earlier class."""

from dataclasses import dataclass

import numpy as np

from lifelong.arrays import Ints
from lifelong.collective.classes.softmax import SoftmaxLayer
from lifelong.parameters import Count
from lifelong.transfer.inputs import rows_by_task


@dataclass(eq=False, kw_only=True)
class Replay(SoftmaxLayer):
    """A softmax layer that trains on each task and on the rows that it kept, with every class
    drawn equally often. Its saved state has the weights and none of those rows.

    Parameters
    ----------
    rows_per_class
        How many rows of each class it keeps. They are chosen at random.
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

    label = "Replay"
    description = "Fine-tunes a softmax layer, and rehearses a few rows of each earlier class."
    style = 2
    balances_classes = True
    learns_from_state = False

    rows_per_class: Count = 5

    def _rows_to_keep(self, classes: Ints, rng: np.random.Generator) -> Ints:
        by_class = rows_by_task(classes).values()
        return np.concatenate([rng.permutation(rows)[: self.rows_per_class] for rows in by_class])
