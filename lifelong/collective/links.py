"""The links between agents: who hears whom in each round, and how much is sent."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lifelong.arrays import Bools, Floats
from lifelong.collective.graphs import Topology, make_graph
from lifelong.errors import LifelongError
from lifelong.parameters import BelowOne, Count, UpToOne, check_ranges
from lifelong.seeding import generator


@dataclass(frozen=True)
class Faults:
    """Each link is down with probability `link_failure`, drawn afresh every `link_lifetime` rounds,
    and each agent is awake in a round with probability `awake`."""

    link_failure: BelowOne = 0.0
    link_lifetime: Count = 1
    awake: UpToOne = 1.0


class Network:
    """Agents on a graph. A link works in a round if it is up and both of its ends are awake.

    `numbers_sent` counts every number that has crossed a link, in each direction.

    Parameters
    ----------
    n_agents
        The agents are numbered from 0.
    graph
        Who talks to whom: `line`, `star`, `complete`, `random`, or a list of pairs of agents.
    link_failure, link_lifetime
        The chance that a link is down, and the number of rounds after which that is drawn afresh.
    awake
        The chance that an agent takes part in a round.
    random_state
        Seeds a random graph and the failures.

    Examples
    --------
    >>> network = Network(3, "line")
    >>> network.send([[10], [20], [30]])[1]
    {0: array([10.]), 2: array([30.])}
    >>> network.numbers_sent
    4
    """

    def __init__(
        self,
        n_agents: int,
        graph: Topology = "line",
        link_failure: float = 0.0,
        link_lifetime: int = 1,
        awake: float = 1.0,
        random_state: int = 0,
    ) -> None:
        self.graph = make_graph(graph, n_agents, random_state)
        self.faults = Faults(link_failure, link_lifetime, awake)
        check_ranges(Faults, vars(self.faults))
        self.rng = generator(random_state, "links")
        self.numbers_sent = self._round = 0
        self._up = np.ones(len(self.graph.edges), dtype=bool)
        self._mixing: dict[int, Floats] = {}

    @property
    def reliability(self) -> float:
        """The chance that a link works in a round."""
        return (1 - self.faults.link_failure) * self.faults.awake**2

    def send(self, messages: Sequence[ArrayLike]) -> list[dict[int, Floats]]:
        """One round, in which each agent sends its message to its neighbours. Each agent gets back
        what has reached it, by sender."""
        self._check_one_each(messages)
        heard: list[dict[int, Floats]] = [{} for _ in messages]
        for link in self.graph.edges[self._next_round()[1]].tolist():
            for sender, receiver in (link, link[::-1]):
                heard[receiver][sender] = np.array(messages[sender], dtype=float)
                self.numbers_sent += heard[receiver][sender].size
        return heard

    def average(self, values: ArrayLike, rounds: int) -> Floats:
        """Each agent's values after `rounds` of averaging with its neighbours, with Metropolis
        weights. They approach the mean over all agents, and that mean never changes."""
        values = np.asarray(values, dtype=float)
        self._check_one_each(values)
        rows = values.reshape(len(values), -1)
        if self.reliability == 1:
            if rounds not in self._mixing:
                self._mixing = {rounds: np.linalg.matrix_power(self.graph.metropolis(), rounds)}
            self._count(rounds, self._up, rows.shape[1])
            return (self._mixing[rounds] @ rows).reshape(values.shape)
        for _ in range(rounds):
            _, working = self._next_round()
            rows = self.graph.metropolis(working) @ rows
            self._count(1, working, rows.shape[1])
        return rows.reshape(values.shape)

    def _next_round(self) -> tuple[Bools, Bools]:
        """Which agents are awake, and which links work."""
        faults, edges = self.faults, self.graph.edges
        if self._round % faults.link_lifetime == 0:
            self._up = self.rng.random(len(edges)) >= faults.link_failure
        self._round += 1
        awake = self.rng.random(self.graph.n_agents) < faults.awake
        return awake, self._up & awake[edges[:, 0]] & awake[edges[:, 1]]

    def _count(self, rounds: int, working: Bools, message_size: int) -> None:
        self.numbers_sent += 2 * rounds * int(np.count_nonzero(working)) * message_size

    def _check_one_each(self, messages: Any) -> None:
        if len(messages) != self.graph.n_agents:
            raise LifelongError(
                f"Expected a message from each of {self.graph.n_agents} agents, and found "
                f"{len(messages)}."
            )
