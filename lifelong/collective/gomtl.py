"""Grouping and overlap in multi-task learning."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar

import numpy as np

from lifelong.arrays import Floats
from lifelong.collective.dictionary import DictionaryMethod
from lifelong.collective.offline import OfflineMethod
from lifelong.collective.quadratics import Quadratics, quadratics, solve
from lifelong.parameters import Count
from lifelong.transfer.base import Grid
from lifelong.transfer.fits import fit_alone, quadratic_model


@dataclass(eq=False, kw_only=True)
class GOMTL(DictionaryMethod, OfflineMethod):
    """GO-MTL (Kumar and Daume 2012): one learner alternates between all codes and the dictionary.

    It minimises the mean over tasks of the true loss plus mu |s|_1, plus lambda |L|^2.
    For the logistic loss, each half of an iteration is one damped Newton step.

    Parameters
    ----------
    iterations
        How often the codes, and then the dictionary, are fitted.
    ridge
        Shapes only the single-task fits, whose leading singular vectors are the first dictionary.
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
        Seeds any first atoms that the single-task fits do not supply.
    """

    label = "GO-MTL"
    description = "Builds each task's linear model from a few shared parts, with all tasks at hand."
    style = 9
    grid: ClassVar[Grid] = {k: v for k, v in DictionaryMethod.grid.items() if k != "ridge"}

    iterations: Count = 30

    @classmethod
    def _dictionary_count(cls, agents: int, parameters: Mapping[str, Any]) -> int:
        return 1

    def _solve(self) -> Floats:
        directions, models = self._shared(self._starting_point, self.ridge)
        dictionary, leading = self._first_dictionary(holders=1), directions[: self.atoms]
        dictionary[: len(leading)] = leading
        codes: Floats = np.zeros((len(self._tasks), self.atoms))
        for _ in range(self.iterations):
            proposal = models.encode(dictionary, self.sparsity)
            codes = self._step(partial(self._objective, dictionary=dictionary), codes, proposal)
            models = self._models(codes @ dictionary, models)
            a, b = np.zeros((dictionary.size, dictionary.size)), np.zeros(dictionary.size)
            models.add_statistics(codes, a, b)
            proposal = solve(*self._system(a, b, len(codes))).reshape(dictionary.shape)
            dictionary = self._step(partial(self._objective, codes), dictionary, proposal)
            models = self._models(codes @ dictionary, models)
        self.dictionaries_ = dictionary[None]
        return codes @ dictionary

    def _starting_point(self, ridge: float) -> tuple[Floats, Quadratics]:
        """The singular vectors of the single-task fits, and the tasks' losses near zero."""
        penalty = ridge * self._penalised
        alone = np.array([fit_alone(x, y, penalty, self.family) for x, y in self._tasks])
        return np.linalg.svd(alone, full_matrices=False).Vh, self._models(np.zeros_like(alone))

    def _models(self, weights: Floats, earlier: Quadratics | None = None) -> Quadratics:
        """Each task's unpenalised loss near its weights. The square loss is the same everywhere."""
        if earlier and self.family.has_noise:
            return earlier
        fits = zip(self._tasks, weights, strict=True)
        models = [quadratic_model(x, y, theta, self.family) for (x, y), theta in fits]
        return quadratics(models, 0 * self._penalised)

    def _objective(self, codes: Floats, dictionary: Floats) -> float:
        fits = zip(self._tasks, codes @ dictionary, strict=True)
        loss = sum(self.family.loss(x @ theta, y).mean() for (x, y), theta in fits)
        per_task = (loss + self.sparsity * np.abs(codes).sum()) / len(codes)
        return float(per_task + self.shrinkage * (dictionary**2).sum())

    def _step(self, objective: Callable[[Floats], float], start: Floats, goal: Floats) -> Floats:
        """The farthest of 1, 1/2, 1/4, ... of the way to the goal that is no worse."""
        if self.family.has_noise:
            return goal
        value = objective(start)
        candidates = (start + (goal - start) / 2**halvings for halvings in range(20))
        return next((point for point in candidates if objective(point) <= value), start)
