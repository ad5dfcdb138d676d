"""Generated tasks whose agents differ from one another."""

from dataclasses import dataclass, replace

import numpy as np

from lifelong.datasets.synthetic import Dimension, DrawWeights, Rng, Synthetic, TaskCount
from lifelong.parameters import Count, NonNegative
from lifelong.tasks.stream import Stream


@dataclass(kw_only=True)
class TwoLevel(Synthetic):
    """Gaussian features, and weights that are the sum of three Gaussian parts: the network's, with
    deviation 1, the agent's, with `agent_spread`, and the task's own, with `task_spread`.

    The tasks belong to the `agents` in turn.
    """

    tasks: TaskCount = 60
    samples: Count = 12
    dimension: Dimension = 10
    noise: NonNegative = 0.3
    agents: Count = 12
    agent_spread: NonNegative = 0.6
    task_spread: NonNegative = 0.3

    def __post_init__(self) -> None:
        super().__post_init__()
        self._at_most("agents", "tasks")

    def load(self, seed: int) -> Stream:
        return replace(
            super().load(seed),
            agent_of_task=np.arange(self.tasks) % self.agents,
            agent_names=[str(agent) for agent in range(self.agents)],
        )

    def _weights(self, rng: Rng) -> DrawWeights:
        network = rng.standard_normal(self.dimension)
        means = rng.normal(network, self.agent_spread, (self.agents, self.dimension))
        return lambda rng, task: rng.normal(means[task % self.agents], self.task_spread)
