"""One agent of the hierarchical model: its tasks, and what it believes of all tasks."""

from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np

from lifelong.arrays import Floats
from lifelong.gaussian import laplace
from lifelong.gaussian.blocks import Batch, padded
from lifelong.gaussian.posterior import Posterior
from lifelong.likelihoods import Likelihood
from lifelong.logistic import LOG_ODDS_VARIANCE

REVISITED = 16
"""The tasks that an agent re-estimates in a step, in rotation, so that a step's cost is bounded."""

FLOOR = 1e-3
"""The least share of a variance that one update keeps. Estimated averages can be negative."""


class Sums(NamedTuple):
    """What a task adds to the sums u. The columns are the features, and then the target."""

    tasks: Floats
    rows: Floats
    squared_residuals: Floats
    columns: Floats
    squared_columns: Floats
    weights: Floats
    squared_effects: Floats  # the expected squares of the task's weights less the mean

    @classmethod
    def unpack(cls, vector: Floats, width: int) -> Self:
        columns, weights = np.split(vector[3:], [2 * (width + 1)])
        return cls(*vector[:3], *columns.reshape(2, -1), *weights.reshape(2, -1))


class Visit(NamedTuple):
    """Some tasks' blocks, and the Gaussian form of them, which differs only for two classes."""

    rows: Batch
    gaussian: Batch


@dataclass
class Agent:
    """Believes in a `mean`, `variances` v and `noise` s2. Each task is a block and a row count."""

    intercept: bool
    family: Likelihood
    mean: Floats
    variances: Floats
    noise: float = 1.0
    blocks: list[Floats] = field(default_factory=list)
    counts: list[int] = field(default_factory=list)
    shares: dict[int, Floats] = field(default_factory=dict)
    next_place: int = 0

    @classmethod
    def starting_from(cls, rows: Floats, intercept: bool, family: Likelihood) -> Self:
        """A first belief, in the units of a first task. It is a starting point, and no prior."""
        agent = cls(intercept, family, np.empty(0), np.empty(0))
        agent.mean, agent.variances, agent.noise = agent._wide_prior(
            rows.mean(axis=0), (rows**2).mean(axis=0)
        )
        return agent

    @staticmethod
    def message_length(width: int) -> int:
        return 4 * width + 5

    def weights(self, place: int) -> Floats:
        """The posterior mean of one task's weights."""
        return self._posterior(self.visit([place])).weights[0]

    def next_visit(self) -> Visit:
        """The newest task, and the next `REVISITED` in rotation."""
        count = len(self.blocks)
        places = {count - 1, *((self.next_place + i) % count for i in range(REVISITED))}
        self.next_place = (self.next_place + REVISITED) % count
        return self.visit(sorted(places))

    def visit(self, places: list[int]) -> Visit:
        batch = padded(self.blocks, np.array(places))
        return Visit(batch, laplace.at_modes(batch, self.mean, self.variances, self.family))

    def expect(self, visit: Visit) -> Floats:
        """The E-step on some tasks. Returns the change in the sums u."""
        shares = np.column_stack(self._sums(visit, self._posterior(visit)))
        places = visit.rows.places.tolist()
        change = shares.sum(axis=0) - sum(self.shares.get(place, 0.0) for place in places)
        self.shares.update((place, row.copy()) for place, row in zip(places, shares, strict=True))
        return change

    def maximise(self, totals: Floats) -> None:
        """The M-step, from this agent's estimate of the network's sums u.

        One pseudo-task keeps a few early tasks from collapsing the variances. It is drawn up afresh
        from the rows of all tasks so far, so no task's units outlast the others'.
        """
        u = Sums.unpack(totals, len(self.mean))
        mean, variances, noise = self._wide_prior(u.columns / u.rows, u.squared_columns / u.rows)
        # The prior on the mean keeps its width when the tasks turn out to be alike.
        pseudo_tasks = np.minimum(self.variances / variances, 1)
        self.mean = (u.weights + pseudo_tasks * mean) / (u.tasks + pseudo_tasks)
        self._update_variances(u, variances, noise)

    def _update_variances(self, u: Sums, variances: Floats, noise: float) -> None:
        """From the sums, and one pseudo-task with these `variances` and a row with this `noise`."""
        variances = (u.squared_effects + variances) / (u.tasks + 1)
        self.variances = np.maximum(variances, FLOOR * self.variances)
        if self.family.has_noise:
            self.noise = max(
                float((u.squared_residuals + noise) / (u.rows + 1)), FLOOR * self.noise
            )

    def _sums(self, visit: Visit, posterior: Posterior) -> Sums:
        batch, weights, determined = visit.rows, posterior.weights, posterior.determined
        blocks = batch.blocks
        return Sums(
            tasks=np.ones(len(weights)),
            rows=np.array([self.counts[place] for place in batch.places]),
            squared_residuals=posterior.squared_residuals + self.noise * determined.sum(axis=1),
            columns=(blocks[..., :1] * blocks).sum(axis=1),
            squared_columns=(blocks**2).sum(axis=1),
            weights=weights,
            squared_effects=(weights - self.mean) ** 2 + (1 - determined) * self.variances,
        )

    def _wide_prior(self, means: Floats, mean_squares: Floats) -> tuple[Floats, Floats, float]:
        """A mean, variances and noise: half of the target's variance is shared by the columns."""
        centres = means * self.intercept
        spreads = mean_squares - centres**2
        constant = spreads <= 1e-12 * mean_squares
        spreads[constant] = np.where(mean_squares > 0, mean_squares, 1)[constant]
        if self.family.has_classes:
            centres[-1], spreads[-1] = 0, LOG_ODDS_VARIANCE
        mean = np.zeros(len(means) - 1)
        mean[0] = centres[-1]
        variances = spreads[-1] / 2 / len(mean) / spreads[:-1]
        # The intercept has to make up for the slopes of columns that are far from zero.
        variances[0] += variances[1:] @ centres[1:-1] ** 2
        return mean, variances, spreads[-1] / 2 if self.family.has_noise else 1.0

    def _posterior(self, visit: Visit) -> Posterior:
        return Posterior(visit.gaussian, self.mean, self.variances, self.noise)
