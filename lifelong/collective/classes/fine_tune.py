"""Fine-tuning, which shows what forgetting costs."""

from dataclasses import dataclass

import numpy as np

from lifelong.arrays import Ints
from lifelong.collective.classes.softmax import SoftmaxLayer
from lifelong.parameters import Positive


@dataclass(eq=False, kw_only=True)
class FineTune(SoftmaxLayer):
    """A softmax layer that goes on training with each task's rows alone.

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

    label = "Fine-tuning"
    description = "Goes on training a softmax layer with each task, and keeps only its weights."
    style = 1

    learning_rate: Positive = 0.3  # Larger steps forget more.

    def _rows_to_keep(self, classes: Ints, rng: np.random.Generator) -> Ints:
        return np.empty(0, dtype=np.int64)
