"""Task weights as sparse mixes of shared atoms: theta = L s.

A dictionary is stored as atoms x features, the transpose of L, so that flattening it gives vec(L).
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar

import numpy as np
from annotated_types import Interval

from lifelong.arrays import Floats, Ints
from lifelong.collective.quadratics import compiled, plus_diagonal
from lifelong.parameters import NonNegative, Positive
from lifelong.seeding import generator
from lifelong.transfer.base import PENALTIES, Grid, TransferMethod
from lifelong.transfer.cost import Cost, StudySize, TooLargeError
from lifelong.transfer.course import Course
from lifelong.transfer.fits import summarise

MAX_STATISTICS = 300_000_000


@dataclass(eq=False, kw_only=True)
class DictionaryMethod(TransferMethod):
    """In the papers' symbols, `ridge` is gamma, `atoms` is k, `sparsity` is mu and `shrinkage` is
    lambda."""

    grid: ClassVar[Grid] = {
        "atoms": (1, 2, 3, 4, 6, 8, 12),
        "sparsity": PENALTIES,
        "ridge": PENALTIES,
        "shrinkage": PENALTIES,
    }

    ridge: Positive = 0.1
    atoms: Annotated[int, Interval(ge=1, le=100)] = 3
    sparsity: NonNegative = 0.1
    shrinkage: Positive = 0.1

    @classmethod
    def cost(cls, size: StudySize, parameters: Mapping[str, Any]) -> Cost:
        unknowns = (parameters.get("atoms") or 8) * (size.features + 1)
        values = 5 * cls._dictionary_count(size.agents, parameters) * unknowns**2
        return super().cost(size, parameters).plus(1e-9 * size.tasks * unknowns**3, values)

    @classmethod
    def check_size(cls, size: StudySize, parameters: Mapping[str, Any]) -> None:
        dictionaries = cls._dictionary_count(size.agents, parameters)
        _check_statistics(dictionaries, parameters.get("atoms") or cls.atoms, size.features + 1)

    @classmethod
    def _dictionary_count(cls, agents: int, parameters: Mapping[str, Any]) -> int:
        """How many dictionaries are learned, each with its own A and b."""
        return agents

    def _first_dictionary(self, holders: int) -> Floats:
        """The start that all agents share: the intercept's direction, then random unit vectors."""
        _check_statistics(holders, self.atoms, self._width)
        rng = generator(self.random_state, "dictionary")
        dictionary = rng.standard_normal((self.atoms, self._width))
        if self.fit_intercept:
            dictionary[0] = np.eye(self._width)[0]
        return dictionary / np.linalg.norm(dictionary, axis=1, keepdims=True)

    def _system(self, a: Floats, b: Floats, count: float) -> tuple[Floats, Floats]:
        """H = A / t + lambda I and g = b / t, for one agent or a stack of them."""
        return plus_diagonal(a / count, self.shrinkage), b / count


@dataclass(eq=False, kw_only=True)
class OnlineDictionaryMethod(DictionaryMethod):
    """Encodes each task once, and keeps of it only its code and its share of A and b."""

    def _hold(self, holders: int) -> None:
        self._first = self._first_dictionary(holders)
        self.dictionaries_ = np.repeat(self._first[None], holders, axis=0)
        self._a = np.zeros((holders, self._first.size, self._first.size))
        self._b = np.zeros((holders, self._first.size))
        self._codes: list[tuple[int, Floats]] = []

    def _learn(self, agent: int, x: Floats, y: Floats) -> None:
        penalty, holders = self.ridge * self._penalised, self._holders([agent])
        factor, moment = summarise(x, y, penalty, self.family)
        (code,) = self._absorb(holders, (factor.T @ factor + penalty)[None], moment[None])
        self._codes.append((int(holders[0]), code))

    def _rehearse(self, course: Course) -> Floats:
        def summaries(ridge: float) -> tuple[Floats, Floats]:
            each = [summarise(x, y, ridge * self._penalised, self.family) for x, y in course.tasks]
            return np.array([f.T @ f for f, _ in each]), np.array([c for _, c in each])

        self._begin(course.width)
        # The square loss is one quadratic everywhere, so one summary of it serves every ridge.
        squares, moments = course.shared(summaries, 0 if self.family.has_noise else self.ridge)
        curvatures, holders = squares + self.ridge * self._penalised, self._holders(course.agents)
        weights = np.empty_like(moments)
        for step in course.steps:
            codes = self._absorb(holders[step], curvatures[step], moments[step])
            self._communicate()
            weights[step] = (codes[:, None] @ self.dictionaries_[holders[step]])[:, 0]
        return weights

    def _holders(self, agents: list[int]) -> Ints:
        """Whose dictionary takes each of these agents' tasks."""
        return np.array(agents, dtype=np.int64)

    def _absorb(self, holders: Ints, curvatures: Floats, moments: Floats) -> Floats:
        """Hand tasks to their holders, each as its Gamma and c, and return their codes."""
        return compiled().absorb(
            holders, curvatures, moments, self.dictionaries_, self._first, float(self.sparsity),
            self._a, self._b,
        )  # fmt: skip

    def _coefficients(self, place: int) -> Floats:
        holder, code = self._codes[place]
        return code @ self.dictionaries_[holder]


def _check_statistics(dictionaries: int, atoms: int, width: int) -> None:
    if dictionaries * (atoms * width) ** 2 > MAX_STATISTICS:
        raise TooLargeError(
            f"agents x (atoms x features)^2 is limited to {MAX_STATISTICS:,}, and here it is "
            f"{dictionaries} x ({atoms} x {width})^2. Set fewer `atoms` or `agents`."
        )
