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

DENSE = 32
"""With a link for this many pairs of agents, one product of matrices beats a loop over links."""

MOST_SWEPT = 32
"""Up to this many rows, a matrix is inverted in less time than it takes to call LAPACK."""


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
        self._inverses = systems.copy()
        if systems.shape[1] > MOST_SWEPT or not _invert_in_place(self._inverses):
            self._inverses = np.array([invert(system) for system in systems])
        self._right_sides = right_sides

    def exchange(self, rounds: int) -> None:
        n_agents, edges = self.graph.n_agents, self.graph.edges
        if self.reliability < 1:
            for _ in range(rounds):
                self._run(1, *self._next_round())
        elif n_agents**2 > DENSE * len(edges):
            self._run(rounds, np.ones(n_agents, dtype=bool), self._up)
        else:
            problem = self._inverses, self._right_sides
            _reliable_rounds(rounds, edges, self._rho, *problem, self.estimates, self._duals)
            self._count(rounds, self._up, self.estimates.shape[1])

    def _run(self, rounds: int, awake: Bools, working: Bools) -> None:
        _rounds(
            rounds, awake, working, self.graph.edges, self._rho, self._inverses, self._right_sides,
            self.estimates, self._duals, self._last_sums,
        )  # fmt: skip
        self._count(rounds, working, self.estimates.shape[1])


@njit(cache=True)
def _invert_in_place(matrices: Floats) -> bool:
    """By Gauss-Jordan elimination. It gives up, with False, on a matrix that is not positive."""
    count, size, _ = matrices.shape
    row = np.empty(size)
    for m, p in np.ndindex(count, size):
        pivot = matrices[m, p, p]
        if pivot <= 0:
            return False
        matrices[m, p, p] = 1
        for j in range(size):
            row[j] = matrices[m, p, j] / pivot
        for i in range(size):
            factor = matrices[m, i, p]
            matrices[m, i, p] = 0
            for j in range(size):
                matrices[m, i, j] -= factor * row[j]
        for j in range(size):
            matrices[m, p, j] = row[j]
    return True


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


@njit(cache=True, fastmath={"reassoc", "contract"})
def _reliable_rounds(
    rounds: int, edges: Ints, rho: Floats, inverses: Floats, right_sides: Floats,
    estimates: Floats, duals: Floats,
) -> None:  # fmt: skip
    """Where no link is ever silent, m_ij is always l_i + l_j. Then all that an agent needs of its
    links is sum_j rho_ij (l_i - l_j), which is a product with the graph's Laplacian."""
    n_agents, size = estimates.shape
    laplacian = np.zeros((n_agents, n_agents))
    for link in range(len(edges)):
        i, j = edges[link, 0], edges[link, 1]
        laplacian[i, j] = laplacian[j, i] = -rho[link]
        laplacian[i, i] += rho[link]
        laplacian[j, j] += rho[link]
    centred, apart, right = np.empty_like(estimates), np.empty_like(estimates), np.empty(size)
    for done in range(rounds + 1):
        for i in range(n_agents):  # Rounding then shrinks as the agents come to agree.
            for c in range(size):
                centred[i, c] = estimates[i, c] - estimates[0, c]
        np.dot(laplacian, centred, apart)
        for i in range(n_agents):
            if done > 0:
                for c in range(size):
                    duals[i, c] += apart[i, c]
            if done < rounds:
                for c in range(size):
                    linked = 2 * laplacian[i, i] * estimates[i, c] - apart[i, c]
                    right[c] = right_sides[i, c] - duals[i, c] + linked
                for row in range(size):
                    total = 0.0
                    for c in range(size):
                        total += inverses[i, row, c] * right[c]
                    estimates[i, row] = total
