"""The nearest class mean."""

from dataclasses import dataclass

import numpy as np

from lifelong.arrays import Floats, Ints
from lifelong.collective.classes.sums import Sums, SumsMethod


@dataclass(eq=False, kw_only=True)
class ClassMeans(SumsMethod):
    """A row gets the class whose mean is nearest.

    Parameters
    ----------
    n_agents, graph
        How many agents take the tasks in turn, and who talks to whom.
    random_state
        The seed of a `random` graph.
    likelihood, classification, fit_intercept
        Every method takes these. Here they change nothing.

    >>> model = ClassMeans().partial_fit([[0.0], [1.0]], ["low", "low"])
    >>> model.partial_fit([[8.0]], ["high"]).predict([[2.0], [7.0]]).tolist()
    ['low', 'high']
    """

    label = "Class means"
    description = "Keeps each class's mean, and chooses the nearest."
    style = 3
    saved = ("_counts", "_totals", "_squares")

    def _no_sums(self) -> Sums:
        count = len(self._labels)
        return Sums(np.zeros(count), np.zeros((count, self._width)), np.zeros(1))

    def _add_rows(self, sums: Sums, x: Floats, classes: Ints) -> None:
        np.add.at(sums.totals, classes, x)
        sums.squares[0] += np.vdot(x, x)

    def _solve(self, x: Floats, classes: Ints) -> Floats:
        scores, counts = self._scores(x), self._counts[classes]
        scores[np.arange(len(x)), classes] *= (counts / (counts - 1)) ** 2
        return scores

    def _scores(self, x: Floats) -> Floats:
        """Minus the squared distances, as shares of the variance of all rows so far."""
        centre = self._totals.sum(axis=0) / self._counts.sum()
        variance = self._squares[0] / self._counts.sum() - centre @ centre
        x, means = x - centre, self._totals / self._counts[:, None] - centre
        distances = (x**2).sum(axis=1)[:, None] - 2 * x @ means.T + (means**2).sum(axis=1)
        return -distances / (variance if variance > 0 else 1)
