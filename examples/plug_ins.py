"""A plug-in of each kind, to copy from. plug_ins.yaml runs them all."""

import numpy as np

from lifelong.collective import Network


class Recent:
    """A representation that starts each task from a running mean of the recent tasks' weights."""

    def __init__(self, n_features, rng, memory: float = 0.8):
        self.memory, self.weights = memory, np.zeros(n_features)

    def transform(self, X):
        """New columns for a task's rows. Changes no state."""
        return X

    def start(self, X):
        """Optional: the prediction for each row, which the learner then corrects."""
        return X @ self.weights

    def end_task(self, X, y):
        """Called after the task has been scored."""
        change = np.linalg.solve(X.T @ X + np.eye(X.shape[1]), X.T @ (y - self.start(X)))
        self.weights = self.weights + (1 - self.memory) * change


class Forgetful:
    """A meta-algorithm: Hedge that forgets old tasks."""

    def __init__(self, n_representations, n_tasks, rng, memory: float = 0.95):
        self.memory, self.totals = memory, np.zeros(n_representations)

    def weights(self):
        scores = np.exp(self.totals.min() - self.totals)
        return scores / scores.sum()

    def update(self, losses):
        self.totals = self.memory * self.totals + losses


class Sign:
    """A learner that moves each weight by a fixed step."""

    def __init__(self, n_features, n_samples, rng, step: float = 0.01):
        self.step, self.theta = step, np.zeros(n_features)

    def predict(self, x):
        return self.theta @ x

    def update(self, x, y):
        self.theta -= self.step * np.sign((self.predict(x) - y) * x)


class TowardTheMean:
    """A transfer method: ridge regression toward the mean of the earlier tasks' weights."""

    grid = {"ridge": [0.01, 0.1, 1, 10, 100]}

    def __init__(self, fit_intercept=True, ridge: float = 1.0):
        self.fit_intercept, self.ridge, self.fits = fit_intercept, ridge, {}

    def partial_fit(self, X, y, task):
        X = np.column_stack([np.full(len(X), self.fit_intercept), X])
        prior = np.mean([*self.fits.values()] or [np.zeros(X.shape[1])], axis=0)
        penalty = np.diag([1e-6] + [self.ridge] * (X.shape[1] - 1))  # next to none on the intercept
        self.fits[task] = prior + np.linalg.solve(X.T @ X + penalty, X.T @ (y - X @ prior))

    def predict(self, X, task):
        return self.fits[task][0] + X @ self.fits[task][1:]


def squares(X):
    """A representation with no state."""
    return np.hstack([X, X**2])


class Greedy:
    """A bandit algorithm that mostly follows the least mean loss."""

    def __init__(self, n_representations, n_tasks, rng, explore: float = 0.1):
        self.explore = explore
        self.totals, self.counts = np.zeros((2, n_representations))

    def weights(self):
        weights = np.full(len(self.totals), self.explore / len(self.totals))
        weights[np.argmin(self.totals / np.maximum(self.counts, 1))] += 1 - self.explore
        return weights

    def update_chosen(self, choice, loss, probability):
        """`choice` counts from 0, and `probability` is the weight that it had when it was drawn."""
        self.totals[choice] += loss
        self.counts[choice] += 1


class Gossip:
    """A network method: ridge regression toward the mean weights that an agent has heard of."""

    def __init__(self, n_agents, random_state, rounds: int = 3, **links):
        self.network = Network(n_agents, random_state=random_state, **links)
        self.n_agents, self.rounds, self.fits = n_agents, rounds, {}

    def partial_fit(self, X, y, task, agent):
        X = np.column_stack([np.ones(len(X)), X])
        if not self.fits:  # Each agent holds a count of tasks, and then a sum of their weights.
            self.sums = np.zeros((self.n_agents, 1 + X.shape[1]))
        prior = self.sums[agent, 1:] / (self.sums[agent, 0] or 1)
        system = X.T @ X + np.eye(X.shape[1])
        self.fits[task] = prior + np.linalg.solve(system, X.T @ (y - X @ prior))
        self.sums[agent] += [1, *self.fits[task]]

    def end_step(self):
        self.sums = self.network.average(self.sums, self.rounds)

    def predict(self, X, task):
        return self.fits[task][0] + X @ self.fits[task][1:]
