"""CoLLA with every task at hand."""

from dataclasses import dataclass

import numpy as np

from lifelong.arrays import Floats, Ints
from lifelong.collective.network import NetworkMethod, Rounds
from lifelong.collective.offline import OfflineMethod
from lifelong.collective.quadratics import Quadratics, compiled, quadratics
from lifelong.parameters import Count, Positive
from lifelong.transfer.fits import summarise


@dataclass(eq=False, kw_only=True)
class OfflineCoLLA(NetworkMethod, OfflineMethod):
    """CoLLA with every task at hand (Rostami and Eaton 2018), so that codes can be revised.

    Parameters
    ----------
    iterations
        How often each agent encodes all its tasks afresh.
    rounds
        How often neighbours exchange dictionaries in each iteration.
    ridge
        gamma, the penalty on the squared slopes of a task's own fit.
    atoms
        k, the number of shared parts in the dictionary L.
    sparsity
        mu, the penalty on the absolute values of a task's code s.
    shrinkage
        lambda, the penalty on the squares of the dictionary.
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
        Seeds the first dictionary, a random graph and the failures.
    """

    label = "Offline CoLLA"
    description = "Agents with all their tasks at hand agree on the parts of their linear models."
    style = 6

    ridge: Positive = 0.01
    rounds: Rounds = 30
    iterations: Count = 20

    def _solve(self) -> Floats:
        owned, own_tasks = self._shared(self._tasks_by_agent, self.ridge)
        first = self._first_dictionary(self.n_agents)
        network = self._connect(first)
        self.dictionaries_ = network.estimates.reshape(self.n_agents, *first.shape)  # a live view

        for _ in range(self.iterations):
            a, b = (
                np.zeros((self.n_agents, first.size, first.size)),
                np.zeros_like(network.estimates),
            )
            for agent, tasks in enumerate(own_tasks):
                dictionary = compiled().revived(self.dictionaries_[agent], first)
                tasks.add_statistics(tasks.encode(dictionary, self.sparsity), a[agent], b[agent])
            network.set_problem(*self._system(a, b, max(map(len, owned))), self.shrinkage)
            network.exchange(self.rounds)

        self.numbers_sent_ = network.numbers_sent
        weights = np.empty((len(self._tasks), self._width))
        for places, dictionary, tasks in zip(owned, self.dictionaries_, own_tasks, strict=True):
            weights[places] = tasks.encode(dictionary, self.sparsity) @ dictionary
        return weights

    def _tasks_by_agent(self, ridge: float) -> tuple[list[Ints], list[Quadratics]]:
        """Their places, and their penalised losses, each as a quadratic about its own fit."""
        owned = [np.flatnonzero(np.equal(self._agents, agent)) for agent in range(self.n_agents)]
        penalty = ridge * self._penalised
        losses = [summarise(x, y, penalty, self.family) for x, y in self._tasks]
        return owned, [quadratics([losses[place] for place in places], penalty) for places in owned]
