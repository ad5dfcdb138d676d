"""Ridge regression to one-hot targets on random features, after RanPAC (McDonnell et al. 2023)."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from annotated_types import Interval

from lifelong.arrays import Floats, Ints
from lifelong.collective.classes.base import Batch
from lifelong.collective.classes.sums import Sums, SumsMethod
from lifelong.parameters import Positive
from lifelong.seeding import generator
from lifelong.transfer.cost import Cost, StudySize

BLOCK_ROWS = 1024  # are given their random features at once
OFFSET = 0.3  # the deviation of the features' offsets, which suits rows of about unit length
ROWS_PER_DIRECTION = 4  # A blurred Z'Z keeps one direction for so many rows.


@dataclass(eq=False, kw_only=True)
class ClassSums(SumsMethod):
    """With Z = max(0, XW + b) for a fixed Gaussian W and b, the weights are (Z'Z + cI)^-1 Z'Y.

    Z'Z and Z'Y are sums over rows. So it forgets nothing, and the order of tasks does not matter.

    Parameters
    ----------
    dimension
        The number of random features. Memory grows with its square.
    ridge
        The penalty c, as a share of the mean diagonal of Z'Z.
    feature_seed
        The seed of W and b. Learners must share it to add their sums, so it is no study's seed.
    fit_intercept
        Whether the random features have the offsets b.
    n_agents, graph
        How many agents take the tasks in turn, and who talks to whom.
    random_state
        The seed of a `random` graph, and of `blur`.
    likelihood, classification
        Every method takes these. Here they change nothing.

    >>> model = ClassSums(dimension=50).partial_fit([[1, 0], [0.9, 0.1]], ["east", "east"], 1)
    >>> model.partial_fit([[0, 1]], ["north"], 2).predict([[0.8, 0], [0.1, 0.9]]).tolist()
    ['east', 'north']
    """

    label = "Class sums"
    description = "Keeps the sums that ridge regression on random features needs, and no rows."
    style = 0
    saved = ("_counts", "_totals", "_projection", "_weights")

    dimension: Annotated[int, Interval(ge=1, le=15_000)] = 5000
    ridge: Positive = 0.01
    feature_seed: Annotated[int, Interval(ge=0)] = 0

    @classmethod
    def cost(cls, size: StudySize, parameters: Mapping[str, Any]) -> Cost:
        side = parameters.get("dimension") or cls.dimension
        seconds = 2e-10 * side**2 * (size.rows + size.tasks * side / 2)
        copies = 4 + np.log2(size.agents)
        return Cost(seconds, copies * side**2 + 8.0 * size.rows * size.features)

    def __post_init__(self) -> None:
        super().__post_init__()
        self._blurred: tuple[Floats, float] | None = None  # If set, it stands for the squares.

    def blur(self, n_rows: int) -> None:
        """Keep only the main directions of Z'Z, and spread the rest of its trace evenly.

        Unless the rows far outnumber the features, Z'Z is small in every direction but theirs, and
        a search finds them exactly. The directions are those of a randomised Nyström approximation.
        Z'Y is changed to match, so that the weights stay as they are.
        """
        self.end_step()
        if self._blurred or n_rows >= 2 * self.dimension:
            return
        squares = self._squares + np.tril(self._squares, -1).T
        shape = self.dimension, math.ceil(n_rows / ROWS_PER_DIRECTION)
        basis = generator(self.random_state, "blur").standard_normal(shape)
        for _ in range(2):
            basis = np.linalg.qr(squares @ basis)[0]
        images, mean = squares @ basis, squares.diagonal().mean()
        sizes, axes = np.linalg.eigh(basis.T @ images)
        directions = images @ axes / np.sqrt(np.maximum(sizes, 1e-9 * (mean or 1)))
        rest = max(mean - np.vdot(directions, directions) / self.dimension, 0)
        even = (rest + self.ridge * mean) * self._weights
        self._totals = (directions @ (directions.T @ self._weights) + even).T
        self._blurred, self._squares = (directions, float(rest)), self._no_sums().squares

    def get_state(self) -> dict[str, Any]:
        state = super().get_state()
        if self._blurred:
            return state | {"blurred": list(self._blurred)}
        return state | {"triangle": self._squares[np.tri(self.dimension, dtype=bool)]}

    def set_state(self, state: Mapping[str, Any]) -> None:
        super().set_state(state)
        self._blurred = state.get("blurred")
        if not self._blurred:
            self._squares[np.tri(self.dimension, dtype=bool)] = state["triangle"]

    def _learn_step(self, batches: list[Batch]) -> None:
        if self._blurred:
            (directions, rest), self._blurred = self._blurred, None
            self._squares += np.tril(directions @ directions.T)
            self._squares[np.diag_indices(self.dimension)] += rest
        super()._learn_step(batches)

    def _start(self) -> None:
        super()._start()
        rng = generator(self.feature_seed, "random features of classes")
        self._projection = rng.standard_normal((1 + self._width, self.dimension))
        self._projection[0] *= OFFSET * self.fit_intercept

    def _no_sums(self) -> Sums:
        """Only the lower triangle of the squares is ever filled."""
        count, side = len(self._labels), self.dimension
        return Sums(np.zeros(count), np.zeros((count, side)), np.zeros((side, side), order="F"))

    def _add_rows(self, sums: Sums, x: Floats, classes: Ints) -> None:
        from scipy.linalg.blas import dsyrk  # slow to import

        for start in range(0, len(x), BLOCK_ROWS):
            z, own = (
                self._random_features(x[start : start + BLOCK_ROWS]),
                classes[start:][:BLOCK_ROWS],
            )
            sums.squares[...] = dsyrk(1.0, z.T, beta=1.0, c=sums.squares, lower=1, overwrite_c=1)
            for place in np.unique(own):
                sums.totals[place] += z[own == place].sum(axis=0)

    def _solve(self, x: Floats, classes: Ints) -> Floats:
        from scipy.linalg import cho_solve, cholesky, solve_triangular

        system = self._squares.copy(order="F")
        system[np.diag_indices_from(system)] += self.ridge * (system.diagonal().mean() or 1)
        root = cholesky(system, lower=True, overwrite_a=True)
        self._weights = cho_solve((root, True), self._totals.T, check_finite=False)
        if not len(x):
            return np.empty((0, len(self._labels)))
        # A row's leverage is the share of its own target in its fitted value.
        z = self._random_features(x)
        leverage = (solve_triangular(root, z.T, lower=True, check_finite=False) ** 2).sum(axis=0)
        scores = z @ self._weights
        scores[np.arange(len(x)), classes] -= leverage
        return scores / (1 - leverage[:, None])

    def _scores(self, x: Floats) -> Floats:
        blocks = np.split(x, range(BLOCK_ROWS, len(x), BLOCK_ROWS))
        return np.concatenate([self._random_features(block) @ self._weights for block in blocks])

    def _random_features(self, x: Floats) -> Floats:
        return np.maximum(x @ self._projection[1:] + self._projection[0], 0)
