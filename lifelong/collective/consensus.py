"""Decentralised ADMM: agents that each hold H_i and g_i solve (sum H_i) l = sum g_i together.

In a round, each agent that is awake sets

    l_i <- (H_i + 2 sum_j rho_ij I)^-1 (g_i - p_i + sum_j rho_ij m_ij)

and then each working link carries l_i and l_j across, after which both its ends set
m_ij <- l_i + l_j and add rho_ij (own - other) to their p. With every link working, this is
two-block consensus ADMM. A silent link keeps its last m_ij, which makes it the randomised form of
Iutzeler, Bianchi, Ciblat and Hachem (2013), and leaves the solution unchanged.
"""

from typing import Any

import numpy as np
from numba import njit

from lifelong.arrays import Bools, Floats, Ints
from lifelong.collective.links import Faults as Faults  # older pickles look for it here
from lifelong.collective.links import Network
from lifelong.collective.quadratics import invert, plus_diagonal


class Consensus(Network):
    """A network with the state of ADMM, which carries over from one problem to the next."""

    def __init__(self, start: Floats, **links: Any) -> None:
        super().__init__(**links)
        self.estimates = np.tile(start, (self.graph.n_agents, 1))
        self._duals = np.zeros_like(self.estimates)
        self._last_sums = np.tile(2 * start, (len(self.graph.edges), 1))
        self._rho: Floats | None = None

    def set_problem(self, hessians: Floats, right_sides: Floats, shrinkage: float) -> None:
        """Give each agent a new H_i and g_i, where H_i >= `shrinkage` I."""
        edges = self.graph.edges
        if self._rho is None:
            # The two ends of a link agree on its penalty. A mean over the whole network would
            # need news from every agent before the first round.
            steepest = np.linalg.eigvalsh(hessians)[:, -1]
            self._rho = np.sqrt(shrinkage * steepest[edges].mean(axis=1) / self.graph.stiffness)
            self.numbers_sent += edges.size
        coupling = np.bincount(edges.ravel(), np.repeat(self._rho, 2), self.graph.n_agents)
        systems = plus_diagonal(hessians.copy(), 2.0 * coupling[:, None])
        self._inverses = np.array([invert(system) for system in systems])
        self._right_sides = right_sides

    def exchange(self, rounds: int) -> None:
        if self.reliability == 1:
            self._run(rounds, np.ones(self.graph.n_agents, dtype=bool), self._up)
            return
        for _ in range(rounds):
            self._run(1, *self._next_round())

    def _run(self, rounds: int, awake: Bools, working: Bools) -> None:
        _rounds(
            rounds, awake, working, self.graph.edges, self._rho, self._inverses, self._right_sides,
            self.estimates, self._duals, self._last_sums,
        )  # fmt: skip
        self._count(rounds, working, self.estimates.shape[1])


@njit(cache=True)
def _rounds(
    rounds: int, awake: Bools, working: Bools, edges: Ints, rho: Floats, inverses: Floats,
    right_sides: Floats, estimates: Floats, duals: Floats, last_sums: Floats,
) -> None:  # fmt: skip
    n_agents, size = estimates.shape
    right = np.empty_like(right_sides)
    for _ in range(rounds):
        for i in range(n_agents):
            for c in range(size):
                right[i, c] = right_sides[i, c] - duals[i, c]
        for link in range(len(edges)):
            for end in range(2):
                i, penalty = edges[link, end], rho[link]
                for c in range(size):
                    right[i, c] += penalty * last_sums[link, c]
        for i in range(n_agents):
            if awake[i]:
                np.dot(inverses[i], right[i], estimates[i])
        for link in range(len(edges)):
            if working[link]:
                i, j, penalty = edges[link, 0], edges[link, 1], rho[link]
                for c in range(size):
                    last_sums[link, c] = estimates[i, c] + estimates[j, c]
                for c in range(size):
                    duals[i, c] += penalty * (estimates[i, c] - estimates[j, c])
                for c in range(size):
                    duals[j, c] += penalty * (estimates[j, c] - estimates[i, c])
