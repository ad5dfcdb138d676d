"""Who talks to whom."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, Literal, get_args

import numpy as np

from lifelong.arrays import Bools, Floats, Ints
from lifelong.errors import listed
from lifelong.parameters import ParameterError
from lifelong.seeding import generator

Shape = Literal["line", "star", "complete", "random"]
Topology = Shape | list[tuple[int, int]]
"""A shape, or a list of links between agents that are numbered from 0."""


@dataclass(frozen=True)
class Graph:
    """A connected, undirected graph. Every agent knows it, and it says nothing of their data."""

    n_agents: int
    edges: Ints

    @cached_property
    def degrees(self) -> Ints:
        return np.bincount(self.edges.ravel(), minlength=self.n_agents)

    @cached_property
    def stiffness(self) -> float:
        """lambda_2(D - E) lambda_max(D + E), for the degree matrix D and adjacency matrix E."""
        if self.n_agents == 1:
            return 1.0
        degree, adjacency = np.diag(self.degrees), self._symmetric(1.0)
        return float(
            np.linalg.eigvalsh(degree - adjacency)[1] * np.linalg.eigvalsh(degree + adjacency)[-1]
        )

    def metropolis(self, working: Bools | bool = True) -> Floats:
        """Weights with which repeated averaging over the `working` links reaches the mean."""
        weights = self._symmetric(working / (1 + self.degrees[self.edges].max(axis=1)))
        return weights + np.diag(1 - weights.sum(axis=1))

    def _symmetric(self, values: Any) -> Floats:
        matrix = np.zeros((self.n_agents, self.n_agents))
        matrix[tuple(self.edges.T)] = values
        return matrix + matrix.T


def make_graph(topology: Topology, n_agents: int, seed: int) -> Graph:
    if isinstance(topology, str):
        return _shaped(topology, n_agents, seed)
    return graph_of_links(topology, range(n_agents))


def graph_of_links(links: Sequence[tuple[int, int]], names: Sequence[Any]) -> Graph:
    n_agents = len(names)
    for a, b in links:
        if not (0 <= a < n_agents and 0 <= b < n_agents):
            problem = f"the link {[a, b]} must join two of the agents 0 to {n_agents - 1}"
            raise ParameterError("graph", problem)
        if a == b:
            raise ParameterError("graph", f"a link must join two agents, not {names[a]} to itself")
    edges = np.unique(np.sort(np.array(links, dtype=np.int64).reshape(-1, 2)), axis=0)
    if len(parts := _components(n_agents, edges)) > 1:
        named = listed(f"{{{listed(names[agent] for agent in part)}}}" for part in parts)
        raise ParameterError("graph", f"is disconnected; add links between its components {named}")
    return Graph(n_agents, edges)


@lru_cache(maxsize=4)  # tuning asks for the same graph many times
def _shaped(shape: str, n_agents: int, seed: int) -> Graph:
    if shape not in get_args(Shape):
        raise ParameterError("graph", f"must be an edge list or one of {listed(get_args(Shape))}")
    others = np.arange(1, n_agents)
    if shape in ("line", "star"):
        return Graph(n_agents, np.column_stack([(others - 1) * (shape == "line"), others]))
    edges = every = np.column_stack(np.triu_indices(n_agents, k=1))
    rng = generator(seed, "graph")
    while shape == "random":
        edges = every[np.sort(rng.permutation(len(every))[: math.ceil(len(every) / 2)])]
        if len(_components(n_agents, edges)) == 1:
            break
    return Graph(n_agents, np.ascontiguousarray(edges))


def _components(n_agents: int, edges: Ints) -> list[list[int]]:
    from scipy.sparse import coo_array, csgraph  # slow to import

    adjacency = coo_array((np.ones(len(edges)), edges.T), shape=(n_agents, n_agents))
    count, part_of_agent = csgraph.connected_components(adjacency, directed=False)
    return [np.flatnonzero(part_of_agent == part).tolist() for part in range(count)]
