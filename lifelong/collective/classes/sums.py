"""Learners that keep only sums over rows. Sums add, across tasks and across agents alike."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lifelong.arrays import Floats, Ints
from lifelong.collective.classes.base import CALIBRATION_ROWS, FACTORS, Batch, ClassMethod
from lifelong.collective.graphs import Graph, Topology, make_graph


class Sums(NamedTuple):
    """Each class's count of rows and sum of features, and the features' squares over all rows."""

    counts: Floats
    totals: Floats
    squares: Floats


@dataclass(eq=False, kw_only=True)
class SumsMethod(ClassMethod):
    """After each step, new sums go up a spanning tree of the `graph`, and their total comes down.

    Every agent then holds the same sums, so one copy stands for them all here.
    """

    graph: Topology = "line"

    def __post_init__(self) -> None:
        super().__post_init__()
        make_graph(self.graph, self.n_agents, self.random_state)  # refuses a bad graph early

    @abstractmethod
    def _no_sums(self) -> Sums:
        """The sums of no rows, for the classes so far."""

    @abstractmethod
    def _add_rows(self, sums: Sums, x: Floats, classes: Ints) -> None:
        """Add to the totals and the squares, in place."""

    @abstractmethod
    def _solve(self, x: Floats, classes: Ints) -> Floats:
        """Make the classifier from the sums. Returns the scores that each of these rows, which
        are in the sums, would get if it alone had been left out."""

    def _start(self) -> None:
        self._counts, self._totals, self._squares = self._no_sums()

    def _learn_step(self, batches: list[Batch]) -> None:
        self._counts, self._totals = map(self._with_new_classes, (self._counts, self._totals))
        self._share(batches)
        x = np.concatenate([batch.x for batch in batches])
        classes = np.concatenate([batch.classes for batch in batches])
        rows = np.flatnonzero(self._counts[classes] > 1)  # A class's only row cannot be left out.
        sample = np.random.default_rng(0).permutation(rows)[: CALIBRATION_ROWS * len(batches)]
        scores = self._solve(x[sample], classes[sample])
        if len(sample):
            self._temperature.add(scores, classes[sample], len(rows) / len(sample))

    def _share(self, batches: list[Batch]) -> None:
        """Each agent adds its own rows to what its children sent, and sends that to its parent."""
        graph, before = (
            make_graph(self.graph, self.n_agents, self.random_state),
            self._counts.copy(),
        )
        held = {0: Sums(self._counts, self._totals, self._squares)}
        for agent, parent in spanning_tree(graph):
            for _, x, classes in (batch for batch in batches if batch.agent == agent):
                if agent not in held:
                    held[agent] = self._no_sums()
                np.add.at(held[agent].counts, classes, 1)
                self._add_rows(held[agent], x, classes)
            if agent and (message := held.pop(agent, None)):
                self.numbers_sent_ += self._size(int(np.count_nonzero(message.counts)))
                if held.setdefault(parent, message) is not message:
                    for own, received in zip(held[parent], message, strict=True):
                        own += received
        downward = self._size(int(np.count_nonzero(self._counts - before)))
        for_temperature = 2 * (len(FACTORS) + 2)  # its sums go up and come down too
        self.numbers_sent_ += (self.n_agents - 1) * (downward + for_temperature)

    def _size(self, n_classes: int) -> int:
        """The numbers in the sums of so many classes. The squares are symmetric, so half serve."""
        side = len(self._squares)
        return side * (side + 1) // 2 + n_classes * (1 + self._totals.shape[1])

    def _numbers_kept(self) -> int:
        return self._size(len(self._labels))


def spanning_tree(graph: Graph) -> list[tuple[int, int]]:
    """Each agent with its parent, and after all its children. The last is the root, agent 0.

    The order is depth first, so that few messages are on their way at once.

    >>> spanning_tree(make_graph("line", 3, seed=0))[:2]
    [(2, 1), (1, 0)]
    """
    from scipy.sparse import coo_array, csgraph  # slow to import

    links = coo_array((np.ones(len(graph.edges)), graph.edges.T), shape=(graph.n_agents,) * 2)
    order, parents = csgraph.depth_first_order(links.tocsr(), 0, directed=False)
    return [(int(agent), int(parents[agent])) for agent in order[::-1]]
