"""Many tasks' losses, each as w'Gamma w - 2 c'w, and the systems that minimise them.

Gamma = F'F + penalty, for a factor F with a row for each of the task's rows. Storing Gamma is
faster, but for many short tasks with many columns it would take far more memory than the data. So
the losses are kept in whichever form suits their size.
"""

from collections.abc import Sequence
from functools import cache
from types import ModuleType

import numpy as np

from lifelong.arrays import Floats
from lifelong.gaussian.blocks import BATCH_VALUES, split_rows

SMALL = 200_000  # values, whose memory does not matter
MAX_GROWTH = 4  # how many times the data's memory the Gammas may take


def quadratics(tasks: Sequence[tuple[Floats, Floats]], penalty: Floats) -> "Quadratics":
    """From each task's F and c."""
    moments = np.array([moment for _, moment in tasks]).reshape(-1, len(penalty))
    values = len(tasks) * penalty.size
    if values > SMALL and values > MAX_GROWTH * sum(factor.size for factor, _ in tasks):
        return Factored([factor for factor, _ in tasks], moments, penalty)
    curvatures = np.array([factor.T @ factor + penalty for factor, _ in tasks])
    return Stored(curvatures.reshape(-1, *penalty.shape), moments)


class Stored:
    """Each task's Gamma and c."""

    def __init__(self, curvatures: Floats, moments: Floats) -> None:
        self._curvatures, self._moments = curvatures, moments

    def encode(self, dictionary: Floats, sparsity: float) -> Floats:
        """Each task's sparse code s under this dictionary."""
        return compiled().encode(dictionary, self._curvatures, self._moments, float(sparsity))

    def add_statistics(self, codes: Floats, a: Floats, b: Floats) -> None:
        """A += kron(ss', Gamma) and b += kron(s, c), for each task."""
        compiled().add_statistics(codes, self._curvatures, self._moments, a, b)


class Factored:
    """The same, from each task's F and c."""

    def __init__(self, factors: Sequence[Floats], moments: Floats, penalty: Floats) -> None:
        self._rows, self._heights = np.concatenate(factors), [len(factor) for factor in factors]
        self._moments, self._penalty = moments, penalty

    def encode(self, dictionary: Floats, sparsity: float) -> Floats:
        in_atoms = split_rows(self._rows @ dictionary.T, self._heights)
        quadratic = np.array([factor.T @ factor for factor in in_atoms])
        quadratic += dictionary @ self._penalty @ dictionary.T
        return compiled().lasso(quadratic, self._moments @ dictionary.T, float(sparsity))

    def add_statistics(self, codes: Floats, a: Floats, b: Floats) -> None:
        a += np.kron(codes.T @ codes, self._penalty)
        b += (codes.T @ self._moments).ravel()
        tasks = np.repeat(np.arange(len(codes)), self._heights)
        step = max(BATCH_VALUES // len(b), len(b))
        for start in range(0, len(tasks), step):
            rows = slice(start, start + step)
            products = (codes[tasks[rows], :, None] * self._rows[rows, None]).reshape(-1, len(b))
            a += products.T @ products


Quadratics = Stored | Factored


def solve(matrix: Floats, right_side: Floats) -> Floats:
    """For a positive definite matrix, by Cholesky's method, which takes half of LU's work.

    LAPACK is called directly, because on matrices this small SciPy's checks cost as much as the
    work. Where rounding has left a matrix indefinite, LU still gives an answer.
    """
    _, solution, failed = _lapack().dposv(matrix.T, right_side, lower=True)
    return np.linalg.solve(matrix, right_side) if failed else solution


def invert(matrix: Floats) -> Floats:
    """A positive definite matrix, in the same way."""
    root, failed = _lapack().dpotrf(matrix.T, lower=True)
    if failed:
        return np.linalg.inv(matrix)
    inverse_root, _ = _lapack().dtrtri(root, lower=True, overwrite_c=True)
    return inverse_root.T @ inverse_root


def plus_diagonal(matrices: Floats, values: Floats | float) -> Floats:
    """Add to the diagonal of a matrix, or of each in a stack, in place."""
    np.einsum("...ii->...i", matrices)[...] += values
    return matrices


@cache
def _lapack() -> ModuleType:
    from scipy.linalg import lapack  # slow to import

    return lapack


@cache
def compiled() -> ModuleType:
    from lifelong.collective import codes  # numba is slow to import

    return codes
