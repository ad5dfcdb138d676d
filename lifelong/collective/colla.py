"""The collective lifelong learning algorithm."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from lifelong.arrays import Floats
from lifelong.collective.dictionary import OnlineDictionaryMethod
from lifelong.collective.network import NetworkMethod
from lifelong.errors import LifelongError

CONVERGED = 1e-10


@dataclass(eq=False, kw_only=True)
class CoLLA(NetworkMethod, OnlineDictionaryMethod):
    """CoLLA (Rostami and Eaton 2018), with the two-block ADMM of `consensus`.

    In each step, every agent encodes its new task under its own dictionary. The agents then
    exchange dictionaries, and neither rows nor codes, with their neighbours.

    Parameters
    ----------
    rounds
        How often neighbours exchange dictionaries in each step.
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

    label = "CoLLA"
    description = "Agents learn their own tasks, and agree on the parts of their linear models."
    style = 0
    style_by_graph: ClassVar[Mapping[str, int]] = {"line": 0, "star": 1, "complete": 2, "random": 3}

    def consensus_distances(self, rounds: int) -> Floats:
        """How fast a fresh network would reach the centralised dictionary of the tasks so far.

        Entry r is the farthest agent's distance after r rounds, relative to that dictionary's
        norm. It ends early at 1e-10. This is a measurement, and changes no agent.
        """
        if not self._places or self._in_step:
            raise LifelongError("Fit some tasks and end the step first")
        hessians, right_sides = self._system(self._a, self._b, self._steps)
        central = np.linalg.solve(hessians.sum(axis=0), right_sides.sum(axis=0))
        network, norm = self._connect(self._first), np.linalg.norm(central) or 1.0
        network.set_problem(hessians, right_sides, self.shrinkage)
        distances: list[float] = []
        while len(distances) <= rounds and (not distances or distances[-1] > CONVERGED):
            distances.append(np.linalg.norm(network.estimates - central, axis=1).max() / norm)
            network.exchange(1)
        return np.array(distances)

    def _start(self) -> None:
        self._hold(self.n_agents)
        self._network = self._connect(self._first)
        self._steps = 0

    def _communicate(self) -> None:
        # An agent without a task in this step still divides by t, so all tasks weigh the same.
        self._steps += 1
        self._network.set_problem(*self._system(self._a, self._b, self._steps), self.shrinkage)
        self._network.exchange(self.rounds)
        self.dictionaries_ = self._network.estimates.reshape(self.dictionaries_.shape).copy()
        self.numbers_sent_ = self._network.numbers_sent
