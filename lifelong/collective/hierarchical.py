"""A hierarchical Gaussian model, fitted online by a network."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from annotated_types import Interval

from lifelong.arrays import Floats
from lifelong.collective.links import Network
from lifelong.collective.network import DecentralisedMethod, Rounds
from lifelong.gaussian.belief import REVISITED, Agent
from lifelong.gaussian.blocks import shortened
from lifelong.gaussian.two_levels import TwoLevelAgent
from lifelong.likelihoods import Likelihood
from lifelong.parameters import Count
from lifelong.transfer.cost import Cost, StudySize


@dataclass(eq=False, kw_only=True)
class Hierarchical(DecentralisedMethod):
    """theta_t ~ N(mean, diag(v)), and y ~ N(x.theta_t, s2) or logistic, by decentralised EM.

    The M-step needs only the network's averages of 4d + 5 sums u, so agents share neither rows nor
    a task's own model. They track those averages with Metropolis weights P, as
    z <- P^r (z + u_new - u_old).

    Parameters
    ----------
    em_steps
        The rounds of EM in each step.
    exchanges
        r, the rounds of averaging in each of those. Too few make EM unstable on a star, so the
        default is one for each agent, and at least 20.
    levels
        With 2, each agent has a mean of its own, which is drawn about the network's. How far agents
        differ is learned too, from 2d + 1 further sums.
    graph
        Who talks to whom: `line`, `star`, `complete`, `random`, or a list of pairs of agents.
    link_failure, link_lifetime
        The chance that a link is down, and the number of rounds after which that is drawn afresh.
    awake
        The chance that an agent takes part in a round.
    n_agents
        How many agents take the tasks in turn.
    likelihood, classification
        The kind of target: one of `likelihoods`. `classification=True` is short for `bernoulli`.
    fit_intercept
        Whether each task has an intercept.
    random_state
        Seeds a random graph and the failures.
    """

    label = "Hierarchical"
    description = "Draws each task's linear model toward an average, learned as tasks arrive."
    style = 7

    em_steps: Count = 5
    exchanges: Rounds | None = None
    levels: Annotated[int, Interval(ge=1, le=2)] = 1

    @property
    def agents_differ(self) -> bool:
        return self.levels == 2

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if not self._places or "_network" in state:
            return
        self._network = Network(**self._links())
        self._network.numbers_sent = self.numbers_sent_
        self._agents: dict[int, Agent] = {}
        for number, old in enumerate(state["_agents"]):
            old.family = self.family
            self._agents[number] = old.upgraded(self.fit_intercept) if type(old) is _Agent else old
        if isinstance(state["_agents"][0], _Agent):
            sums = sum(
                agent.expect(agent.visit([place]))
                for agent in self._agents.values()
                for place in range(len(agent.blocks))
            )
            self._averages = np.tile(sums / self.n_agents, (self.n_agents, 1))

    @classmethod
    def cost(cls, size: StudySize, parameters: Mapping[str, Any]) -> Cost:
        visits = (parameters.get("em_steps") or cls.em_steps) * REVISITED
        visit = 3e-5 * size.tasks + 2e-9 * size.rows * (size.features + 1) ** 2
        squares = (size.features + 1) ** 2 * size.tasks * (parameters.get("levels") == 2)
        visit += 2e-9 * squares * size.features
        return super().cost(size, parameters).plus(visits * visit, 3 * size.agents**2 + squares)

    @property
    def _kind(self) -> type[Agent]:
        return TwoLevelAgent if self.agents_differ else Agent

    def _start(self) -> None:
        self._network = Network(**self._links())
        enough = round(max(20, self.n_agents) / self._network.reliability)
        self._exchanges = self.exchanges or enough
        self._averages = np.zeros((self.n_agents, self._kind.message_length(self._width)))
        self._agents = {}
        self._owners: list[tuple[int, int]] = []

    def _learn(self, agent: int, x: Floats, y: Floats) -> None:
        block = np.column_stack([x, y])
        if agent not in self._agents:
            self._agents[agent] = self._kind.starting_from(block, self.fit_intercept, self.family)
        owner = self._agents[agent]
        self._owners.append((agent, len(owner.blocks)))
        owner.blocks.append(shortened(block) if self.family.has_noise else block)
        owner.counts.append(len(y))

    def _communicate(self) -> None:
        visits = {number: agent.next_visit() for number, agent in self._agents.items()}
        for _ in range(self.em_steps):
            for number, agent in self._agents.items():
                self._averages[number] += agent.expect(visits[number])
            self._averages = self._network.average(self._averages, self._exchanges)
            for number, agent in self._agents.items():
                agent.maximise(self._averages[number] * self.n_agents)
        self.numbers_sent_ = self._network.numbers_sent

    def _coefficients(self, place: int) -> Floats:
        owner, index = self._owners[place]
        return self._agents[owner].weights(index)


class _Agent:
    """An agent as version 1.0 pickled it, with X'X, X'y, y'y and a row count for each task."""

    family: Likelihood
    mean: Floats
    variances: Floats
    noise: float
    tasks: list[tuple[Floats, Floats, float, int]]

    def upgraded(self, intercept: bool) -> Agent:
        agent = Agent(intercept, self.family, self.mean, self.variances, self.noise)
        for gram, moment, square, count in self.tasks:
            products = np.block([[gram, moment[:, None]], [moment, square]])
            scale = np.sqrt(np.where(np.diag(products) > 0, np.diag(products), 1))
            values, vectors = np.linalg.eigh(products / np.outer(scale, scale))
            agent.blocks.append((vectors * np.sqrt(np.maximum(values, 0))).T * scale)
            agent.counts.append(count)
        return agent
