"""The efficient lifelong learning algorithm."""

from dataclasses import dataclass

import numpy as np

from lifelong.arrays import Floats
from lifelong.collective.dictionary import OnlineDictionaryMethod


@dataclass(eq=False, kw_only=True)
class ELLA(OnlineDictionaryMethod):
    """ELLA (Ruvolo and Eaton 2013): encode the new task, then solve H vec(L) = g.

    `isolated` agents each learn a dictionary from their own tasks. Otherwise one agent is sent
    every task's rows.
    """

    isolated: bool = True

    def _start(self) -> None:
        self._hold(self.n_agents if self.isolated else 1)
        self._seen = np.zeros(len(self.dictionaries_))

    def _learn(self, agent: int, x: Floats, y: Floats) -> None:
        if not self.isolated:
            agent = 0
            self.numbers_sent_ += self._cost_of_centralising(x)
        self._absorb(agent, x, y)
        self._seen[agent] += 1
        system = self._system(self._a[agent], self._b[agent], self._seen[agent])
        self.dictionaries_[agent] = np.linalg.solve(*system).reshape(self._first.shape)
