"""Sparse codes: each task's weights as a mix of a dictionary's atoms."""

import numpy as np
from numba import njit

from lifelong.arrays import Floats, Ints

DEAD = 1e-8
"""An atom with a smaller norm is no longer used by any task."""


@njit(cache=True, fastmath={"reassoc"})
def absorb(
    holders: Ints, curvatures: Floats, moments: Floats, dictionaries: Floats, first: Floats,
    sparsity: float, a: Floats, b: Floats,
) -> Floats:  # fmt: skip
    """Encode each task under its holder's dictionary, and add it to that holder's A and b.

    Single tasks are so small that plain loops beat `encode` and `add_statistics`.
    """
    k, d = first.shape
    quadratic, linear = np.zeros((len(holders), k, k)), np.zeros((len(holders), k))
    for task, holder in enumerate(holders):
        dictionary = revived(dictionaries[holder], first)
        for p, i in np.ndindex(k, d):
            curved = 0.0
            for j in range(d):
                curved += curvatures[task, i, j] * dictionary[p, j]
            for q in range(k):
                quadratic[task, p, q] += curved * dictionary[q, i]
            linear[task, p] += moments[task, i] * dictionary[p, i]
    codes = lasso(quadratic, linear, sparsity)
    for task, holder in enumerate(holders):
        for p, i in np.ndindex(k, d):
            b[holder, p * d + i] += codes[task, p] * moments[task, i]
            for q in range(k):
                both, first_column = codes[task, p] * codes[task, q], np.uint64(q * d)
                for j in range(np.uint64(d if both else 0)):  # Unsigned indices need no check.
                    a[holder, p * d + i, first_column + j] += both * curvatures[task, i, j]
    return codes


@njit(cache=True)
def absorb_and_solve(
    holders: Ints, curvatures: Floats, moments: Floats, dictionaries: Floats, first: Floats,
    sparsity: float, a: Floats, b: Floats, seen: Floats, shrinkage: float,
) -> Floats:  # fmt: skip
    """Absorb the tasks in turn. After each, its holder solves (A + t lambda I) vec(L) = b, where t
    counts the tasks that it has `seen`."""
    codes = np.empty((len(holders), len(first)))
    for task, holder in enumerate(holders):
        one = slice(task, task + 1)
        code = absorb(
            holders[one], curvatures[one], moments[one], dictionaries, first, sparsity, a, b
        )
        seen[holder] += 1
        solution = _solve(a[holder], seen[holder] * shrinkage, b[holder])
        for p, i in np.ndindex(first.shape):
            codes[task, p] = code[0, p]
            dictionaries[holder, p, i] = solution[p * first.shape[1] + i]
    return codes


@njit(fastmath={"reassoc"})
def _solve(matrix: Floats, diagonal: float, right_side: Floats) -> Floats:
    """The x of (matrix + diagonal I) x = right_side, by Cholesky's method.

    A pivot that is lost to rounding is raised to the size of that rounding.
    """
    size = len(right_side)
    root, x = np.empty((size, size)), np.empty(size)
    for i in range(size):
        for j in range(i + 1):
            left = matrix[i, j]
            for m in range(j):
                left -= root[i, m] * root[j, m]
            if j < i:
                root[i, j] = left / root[j, j]
            else:
                root[i, i] = np.sqrt(max(left, 1e-15 * matrix[i, i]) + diagonal)
        left = right_side[i]
        for m in range(i):
            left -= root[i, m] * x[m]
        x[i] = left / root[i, i]
    for i in range(size - 1, -1, -1):
        x[i] = found = x[i] / root[i, i]
        for m in range(i):
            x[m] -= root[i, m] * found
    return x


@njit(cache=True, fastmath=False)
def revived(dictionary: Floats, first: Floats) -> Floats:
    """Dead atoms restart from the shared first dictionary, on which agents need not agree again."""
    alive = dictionary.copy()
    for atom in range(len(first)):
        square = 0.0
        for i in range(first.shape[1]):
            square += dictionary[atom, i] ** 2
        if square < DEAD**2:
            for i in range(first.shape[1]):
                alive[atom, i] = first[atom, i]
    return alive


@njit(cache=True)
def encode(dictionary: Floats, curvatures: Floats, moments: Floats, sparsity: float) -> Floats:
    """The codes of a stack of tasks, each given by its Gamma and c."""
    (n, d), k = moments.shape, len(dictionary)
    curved = dictionary @ curvatures.reshape(n * d, d).T  # L'Gamma, for all tasks side by side
    products = (curved.reshape(k * n, d) @ dictionary.T).reshape(k, n, k)
    quadratic = np.empty((n, k, k))
    for task, p, q in np.ndindex(n, k, k):
        quadratic[task, p, q] = products[p, task, q]
    return lasso(quadratic, moments @ dictionary.T, sparsity)


@njit(cache=True)
def add_statistics(
    codes: Floats, curvatures: Floats, moments: Floats, a: Floats, b: Floats
) -> None:
    """A += kron(ss', Gamma) and b += kron(s, c), summed over a stack of tasks."""
    (n, k), d = codes.shape, moments.shape[1]
    pairs = np.empty((n, k, k))
    for task, p, q in np.ndindex(n, k, k):
        pairs[task, p, q] = codes[task, p] * codes[task, q]
    blocks = (pairs.reshape(n, k * k).T @ curvatures.reshape(n, d * d)).reshape(k, k, d, d)
    pulls = codes.T @ moments
    for p, i in np.ndindex(k, d):
        b[p * d + i] += pulls[p, i]
        for q in range(k):
            row = a[p * d + i, q * d :]
            for j in range(d):
                row[j] += blocks[p, q, i, j]


@njit(cache=True, fastmath=False)
def lasso(quadratic: Floats, linear: Floats, sparsity: float) -> Floats:
    """For each Q and c of a stack, the s that minimises s'Qs - 2 c's + mu |s|_1.

    This is an active-set method, so its cost does not grow with Q's condition number. A ridge of
    1e-12 of Q's diagonal keeps the solution unique where atoms coincide.
    """
    n, k = linear.shape
    codes = np.zeros((n, k))
    signs, goal, system = np.zeros(k), np.zeros(k), np.zeros((k, k + 1))
    for task in range(n):
        q, c, s = quadratic[task], linear[task], codes[task]
        signs[:] = 0
        for _ in range(10 * k + 10):
            if not _activate(q, c, s, signs, sparsity):
                break
            while True:
                _solve_active(q, c, signs, sparsity, system, goal)
                # Move toward the goal, as far as the first code that would change its sign.
                reach, blocked = 1.0, -1
                for j in range(k):
                    if signs[j] * goal[j] < 0 and s[j] / (s[j] - goal[j]) <= reach:
                        reach, blocked = s[j] / (s[j] - goal[j]), j
                for j in range(k):
                    s[j] += reach * (goal[j] - s[j])
                if blocked < 0:
                    break
                s[blocked] = signs[blocked] = 0
    return codes


@njit(inline="always")
def _activate(q: Floats, c: Floats, s: Floats, signs: Floats, sparsity: float) -> bool:
    """Give a sign to the zero code that most wants to move, if any does."""
    worst, chosen, sign = sparsity / 2 * (1 + 1e-10), -1, 0.0
    for j in range(s.size):
        residual = c[j]
        for i in range(s.size):
            residual -= q[j, i] * s[i]
        if signs[j] == 0 and q[j, j] > 0 and abs(residual) > worst:
            worst, chosen, sign = abs(residual), j, np.sign(residual)
    if chosen >= 0:
        signs[chosen] = sign
    return chosen >= 0


@njit(inline="always")
def _solve_active(
    q: Floats, c: Floats, signs: Floats, sparsity: float, system: Floats, goal: Floats
) -> None:
    """Solve Q goal = c - (mu / 2) signs over the codes that have a sign, by elimination."""
    k = c.size
    for i in range(k):
        for j in range(k):
            system[i, j] = q[i, j] * abs(signs[i] * signs[j])
        system[i, i] = q[i, i] * (1 + 1e-12) if signs[i] else 1.0
        system[i, k] = c[i] - sparsity / 2 * signs[i] if signs[i] else 0.0
    for pivot in range(k):
        for i in range(k):
            if i != pivot and system[i, pivot]:
                factor = system[i, pivot] / system[pivot, pivot]
                for j in range(pivot, k + 1):
                    system[i, j] -= factor * system[pivot, j]
    for i in range(k):
        goal[i] = system[i, k] / system[i, i]
