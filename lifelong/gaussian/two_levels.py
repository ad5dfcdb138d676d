"""An agent with a mean of its own: m_a ~ N(mean, diag(h)), and theta_t ~ N(m_a, diag(v))."""

from typing import Self

import numpy as np

from lifelong.arrays import Floats
from lifelong.gaussian.belief import FLOOR, Agent, Sums, Visit
from lifelong.gaussian.posterior import Posterior
from lifelong.likelihoods import Likelihood

PSEUDO_AGENTS = 1
"""Agents are few, so each weight's h is drawn toward what is usual for the other weights."""

FIRST_SHARE = 0.25
"""h as a share of v at first. With one task each, agents cannot show whether they differ."""


class TwoLevelAgent(Agent):
    """Its `mean` is the posterior mean of m_a, which its own tasks alone bear on.

    To its tasks' sums u it adds 2d + 1 of its own: 1, m_a, and the expected squares of m_a less the
    network's mean.
    """

    @classmethod
    def starting_from(cls, rows: Floats, intercept: bool, family: Likelihood) -> Self:
        agent = super().starting_from(rows, intercept, family)
        agent.network_mean, agent.agent_variances = agent.mean, FIRST_SHARE * agent.variances
        width = len(agent.mean)
        agent.evidence, agent.evidence_by_task = np.zeros((width, width + 1)), {}
        agent.own_share = np.zeros(2 * width + 1)
        return agent

    network_mean: Floats
    agent_variances: Floats
    evidence: Floats  # X'V^-1 [X y], summed over the tasks as they were last visited
    evidence_by_task: dict[int, Floats]
    own_share: Floats

    @staticmethod
    def message_length(width: int) -> int:
        return Agent.message_length(width) + 2 * width + 1

    def expect(self, visit: Visit) -> Floats:
        of_tasks, before = super().expect(visit), self.own_share
        squares = (self.mean - self.network_mean) ** 2 + np.diag(self._mean_covariance)
        self.own_share = np.concatenate([[1], self.mean, squares])
        return np.append(of_tasks, self.own_share - before)

    def maximise(self, totals: Floats) -> None:
        width = len(self.mean)
        of_tasks, (agents,), means, squares = np.split(totals, [-2 * width - 1, -2 * width, -width])
        u = Sums.unpack(of_tasks, width)
        mean, wide, noise = self._wide_prior(u.columns / u.rows, u.squared_columns / u.rows)
        # The pseudo-task's spread leaves out the share that differences between agents explain.
        within = np.mean(self.variances / wide) + self.noise / noise * self.family.has_noise
        share = within / (within + np.mean(self.agent_variances / wide))
        self._update_variances(u, share * wide, share * noise)
        pseudo_agents = np.minimum(self.agent_variances / wide, 1)
        # The tasks' mean effect is zero in the end. Until then, adding it spares EM the slow way
        # through the agents' means.
        self.network_mean = (means + pseudo_agents * mean) / (agents + pseudo_agents)
        self.network_mean += u.weights / (u.tasks + 1)
        usual = np.mean(squares / wide) / agents * wide
        variances = (squares + PSEUDO_AGENTS * usual) / (agents + PSEUDO_AGENTS)
        self.agent_variances = np.maximum(variances, FLOOR * self.agent_variances)
        self._infer_own_mean()

    def _sums(self, visit: Visit, posterior: Posterior) -> Sums:
        """The tasks' sums, with their weights less m_a, and with the doubt about m_a in squares."""
        evidence = posterior.weighted.mT @ visit.gaussian.blocks
        for place, latest in zip(visit.gaussian.places.tolist(), evidence, strict=True):
            self.evidence += latest - self.evidence_by_task.get(place, 0.0)
            self.evidence_by_task[place] = latest.copy()
        self._infer_own_mean()
        posterior.mean = self.mean
        sums, doubt = super()._sums(visit, posterior), self._mean_covariance
        # An error in m_a moves a task's effect by S X'V^-1 X times as much, and its residuals by
        # s2 V^-1 X times as much.
        effects = self.variances[:, None] * evidence[..., :-1]
        residuals = self.noise * posterior.weighted
        return sums._replace(
            weights=sums.weights - self.mean,
            squared_effects=sums.squared_effects + np.vecdot(effects @ doubt, effects),
            squared_residuals=sums.squared_residuals + (residuals @ doubt * residuals).sum((1, 2)),
        )

    def _infer_own_mean(self) -> None:
        information, moment = self.evidence[:, :-1], self.evidence[:, -1]
        scales = np.sqrt(np.outer(self.agent_variances, self.agent_variances))
        self._mean_covariance = scales * np.linalg.inv(np.eye(len(moment)) + scales * information)
        surprise = moment - information @ self.network_mean
        self.mean = self.network_mean + self._mean_covariance @ surprise
