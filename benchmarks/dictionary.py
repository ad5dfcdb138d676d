"""ELLA on 200 small tasks, beside a plain NumPy script that finds the same weights."""

from timing import seconds, show  # isort: skip

import numpy as np

from lifelong.arrays import Floats
from lifelong.collective import ELLA
from lifelong.datasets.synthetic import Planted
from lifelong.transfer.course import Course

TASKS = [(x.astype(float), y) for x, y in Planted(tasks=200).load(0).read(0, 200)]
PENALTY = 0.1  # ELLA's default for the ridge, the sparsity and the shrinkage


def plain_numpy(dictionary: Floats) -> Floats:
    """Each task's weights just after it is learned. Codes are found by coordinate descent."""
    first, (atoms, width), weights = dictionary, dictionary.shape, []
    a, b = np.zeros((atoms * width, atoms * width)), np.zeros(atoms * width)
    for seen, (x, y) in enumerate(TASKS, 1):
        dictionary = np.where(np.linalg.norm(dictionary, axis=1)[:, None] < 1e-8, first, dictionary)
        curvature, moment = x.T @ x / len(y) + PENALTY * np.eye(width), y @ x / len(y)
        quadratic, linear = dictionary @ curvature @ dictionary.T, dictionary @ moment
        code, before = np.zeros(atoms), np.ones(atoms)
        while np.abs(code - before).max() > 1e-8:
            before = code.copy()
            for j in range(atoms):
                pull = linear[j] - quadratic[j] @ code + quadratic[j, j] * code[j]
                code[j] = np.sign(pull) * max(abs(pull) - PENALTY / 2, 0) / quadratic[j, j]
        a += np.kron(np.outer(code, code), curvature)
        b += np.kron(code, moment)
        system = a / seen + PENALTY * np.eye(len(b))
        dictionary = np.linalg.solve(system, b / seen).reshape(atoms, width)
        weights.append(code @ dictionary)
    return np.array(weights)


def task_by_task() -> Floats:
    model = ELLA(fit_intercept=False)
    return np.array([model.partial_fit(*rows, t).coefficients(t) for t, rows in enumerate(TASKS)])


if __name__ == "__main__":
    course = Course(intercept=False, offline=False)
    for task, rows in enumerate(TASKS):
        course.partial_fit(*rows, task, agent=0)
        course.end_step()
    start = ELLA(fit_intercept=False).partial_fit(*TASKS[0], 0)._first
    expected, plain = plain_numpy(start), seconds(lambda: plain_numpy(start), 3)
    show("a plain NumPy script", plain)
    for work, learn in {
        "ELLA, through partial_fit": task_by_task,
        "ELLA, as a candidate in tuning": lambda: ELLA(fit_intercept=False)._rehearse(course),
    }.items():
        np.testing.assert_allclose(learn(), expected, atol=1e-4)
        ours = seconds(learn, 5)
        show(work, ours, f"{plain / ours:.1f}x as fast as plain NumPy")
