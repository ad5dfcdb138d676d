"""The efficient lifelong learning algorithm."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from lifelong.arrays import Floats
from lifelong.collective import positive
from lifelong.collective.dictionary import OnlineDictionaryMethod


@dataclass(eq=False, kw_only=True)
class ELLA(OnlineDictionaryMethod):
    """ELLA (Ruvolo and Eaton 2013): encode the new task, then solve H vec(L) = g.

    `isolated` agents each learn a dictionary from their own tasks. Otherwise one agent is sent
    every task's rows.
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
            agent = 0
            self.numbers_sent_ += self._cost_of_centralising(x)
        self._absorb(agent, x, y)
        self._seen[agent] += 1
        system = self._system(self._a[agent], self._b[agent], self._seen[agent])
        self.dictionaries_[agent] = positive.solve(*system).reshape(self._first.shape)
