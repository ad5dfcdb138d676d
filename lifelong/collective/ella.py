"""The efficient lifelong learning algorithm."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from lifelong.arrays import Floats, Ints
from lifelong.collective.dictionary import OnlineDictionaryMethod
from lifelong.collective.quadratics import compiled, solve

SMALL = 64
"""With up to this many unknowns, a system is solved sooner by plain loops than by LAPACK."""


@dataclass(eq=False, kw_only=True)
class ELLA(OnlineDictionaryMethod):
    """ELLA (Ruvolo and Eaton 2013): encode the new task, then solve H vec(L) = g.

    Parameters
    ----------
    isolated
        Each agent learns a dictionary from its own tasks. Otherwise one agent is sent every task's
        rows.
    ridge
        gamma, the penalty on the squared slopes of a task's own fit.
    atoms
        k, the number of shared parts in the dictionary L.
    sparsity
        mu, the penalty on the absolute values of a task's code s.
    shrinkage
        lambda, the penalty on the squares of the dictionary.
    n_agents
        How many agents take the tasks in turn.
    likelihood, classification
        The kind of target: one of `likelihoods`. `classification=True` is short for `bernoulli`.
    fit_intercept
        Whether each task has an intercept.
    random_state
        Seeds the first dictionary.
    """

    label = "ELLA"
    description = "Builds each task's linear model from a few shared parts, one task at a time."
    style = 4

    isolated: bool = True

    @classmethod
    def _dictionary_count(cls, agents: int, parameters: Mapping[str, Any]) -> int:
        return agents if parameters.get("isolated", cls.isolated) else 1

    @property
    def agents_differ(self) -> bool:
        return self.isolated

    def _start(self) -> None:
        self._hold(self.n_agents if self.isolated else 1)
        self._seen = np.zeros(len(self.dictionaries_))

    def _learn(self, agent: int, x: Floats, y: Floats) -> None:
        if not self.isolated:
            self.numbers_sent_ += self._cost_of_centralising(x)
        super()._learn(agent, x, y)

    def _holders(self, agents: list[int]) -> Ints:
        return super()._holders(agents if self.isolated else [0] * len(agents))

    def _absorb(self, holders: Ints, curvatures: Floats, moments: Floats) -> Floats:
        if self._first.size <= SMALL:
            return compiled().absorb_and_solve(
                holders, curvatures, moments, self.dictionaries_, self._first, float(self.sparsity),
                self._a, self._b, self._seen, float(self.shrinkage),
            )  # fmt: skip
        codes = np.empty((len(holders), self.atoms))
        for task, holder in enumerate(holders):
            codes[[task]] = super()._absorb(holders[[task]], curvatures[[task]], moments[[task]])
            self._seen[holder] += 1
            system = self._system(self._a[holder], self._b[holder], self._seen[holder])
            self.dictionaries_[holder] = solve(*system).reshape(self._first.shape)
        return codes
