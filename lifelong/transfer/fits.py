"""One task alone: its penalised fit, and a quadratic model of its loss."""

import math

import numpy as np

from lifelong.arrays import Floats
from lifelong.errors import LifelongError
from lifelong.likelihoods import Likelihood

JITTER = 1e-8
"""A further penalty on the weights of Newton's method, so that one class has a finite fit."""

WIDE = 50
"""With fewer columns, a smaller system saves less time than it takes to set up."""

Offset = Floats | float
"""What is added to each row's value with no weight of its own: the log of its exposure."""


def quadratic_model(
    x: Floats, y: Floats, theta: Floats, family: Likelihood, offset: Offset = 0.0
) -> tuple[Floats, Floats]:
    """F and c such that, near theta, the mean loss is |F w|^2 - 2 c'w + constant.

    With noise, the loss is the square error, as in the papers, and so this is exact.
    """
    if family.has_noise:
        return x / math.sqrt(len(y)), y @ x / len(y)
    values, rows = x @ theta, 2 * len(y)
    weights = family.curvature(values + offset) / rows
    gradients = family.gradient(values + offset, y) / rows
    return x * np.sqrt(weights)[:, None], (weights * values - gradients) @ x


def summarise(x: Floats, y: Floats, penalty: Floats, family: Likelihood) -> tuple[Floats, Floats]:
    """F and c = Gamma alpha, where Gamma = F'F + penalty: the loss about the task's own fit."""
    theta = np.zeros(x.shape[1]) if family.has_noise else fit_alone(x, y, penalty, family)
    return quadratic_model(x, y, theta, family)


def fit_alone(
    x: Floats, y: Floats, penalty: Floats, family: Likelihood, offset: Offset = 0.0
) -> Floats:
    """alpha, the minimiser of the mean loss plus theta' penalty theta.

    The penalty is diagonal, and the same for all weights after the first.
    """
    if x.shape[1] > max(WIDE, 2 * len(y)):
        # Weights outside the span of the rows would add to the penalty and explain nothing.
        basis = np.linalg.qr(x[:, 1:].T).Q
        reduced, width = np.column_stack([x[:, 0], x[:, 1:] @ basis]), len(y) + 1
        theta = fit_alone(reduced, y, penalty[:width, :width], family, offset)
        return np.append(theta[0], basis @ theta[1:])
    if family.has_noise:
        return np.linalg.solve(x.T @ x / len(y) + penalty, y @ x / len(y))
    penalty = penalty + JITTER * np.eye(len(penalty))

    def objective(theta: Floats) -> float:
        return float(family.loss(x @ theta + offset, y).mean() + theta @ penalty @ theta)

    theta = np.zeros(len(penalty))
    if family.takes_exposure and (x[:, 0] == 1).all():  # large counts need a start near their level
        theta[0] = family.constant(y / np.exp(offset), np.exp(offset + np.zeros_like(y)))
    value = objective(theta)
    for _ in range(200):
        factor, moment = quadratic_model(x, y, theta, family, offset)
        curvature = factor.T @ factor + penalty
        step = np.linalg.solve(curvature, moment) - theta
        if step @ curvature @ step < 1e-13 * max(1, abs(value)):
            return theta + step
        while (lower := objective(theta + step)) > value:
            step /= 2
        theta, value = theta + step, lower
    raise LifelongError(f"A {family.name} fit did not converge. Standardize the features.")


def correction(x: Floats, y: Floats, theta: Floats, family: Likelihood) -> float:
    """A fit to logarithms falls short of the log of the mean by this: Duan's smearing estimate."""
    return float(family.link(family.mean(y - x @ theta).mean())) if family.takes_logs else 0.0
