"""The fixed mix of experts that would have been best, in hindsight."""

import numpy as np

from lifelong.arrays import Floats
from lifelong.meta.forecast_loss import ForecastLoss

LEAST_WEIGHT = 1e-12
"""Above zero, so that the experts present on a row always have some weight to share."""

CORNER_WIDTHS = (1e-1, 1e-2, 1e-3, 1e-4, 1e-5)
"""How far a loss's corner is rounded in each stage of the search, as a share of a typical error."""


def mix(weights: Floats, forecasts: Floats) -> Floats:
    """Each row's mean forecast under fixed weights, shared among the experts that are present.

    >>> mix(np.array([0.75, 0.25]), np.array([[4.0, 8], [np.nan, 8]]))
    array([5., 8.])
    """
    return np.nan_to_num(forecasts) @ weights / (~np.isnan(forecasts) @ weights)


def best_convex_weights(forecasts: Floats, observed: Floats, loss: ForecastLoss) -> Floats:
    """The weights, none negative and summing to 1, whose `mix` has the least mean loss.

    Each step of the search costs rows x experts, where a linear program would not reach a million
    rows. With absent experts the problem is not convex, and the result is a local optimum.
    """
    from scipy.optimize import minimize

    errors = forecasts - observed[:, None]
    problem = _Problem(errors, observed, loss)
    point = np.full(errors.shape[1], 1 / errors.shape[1])
    for width in CORNER_WIDTHS[: 1 if loss.name == "square" else None]:
        point = minimize(
            problem.value_and_gradient,
            point,
            args=(width,),
            jac=True,
            method="L-BFGS-B",
            bounds=[(LEAST_WEIGHT, None)] * len(point),
            options={"ftol": 1e-13, "gtol": 1e-9, "maxiter": 300, "maxcor": 30},
        ).x
    weights = point / problem.sizes
    return weights / weights.sum()


class _Problem:
    """The mean loss as a smooth function of weights that need not sum to 1.

    A weight is measured in units of its expert's typical error, so that a very poor expert does
    not make the search stall.
    """

    def __init__(self, errors: Floats, observed: Floats, loss: ForecastLoss) -> None:
        present = ~np.isnan(errors)
        known = np.where(present, errors, 0)
        sizes = np.abs(known).sum(axis=0) / np.maximum(present.sum(axis=0), 1)
        typical = sizes[sizes > 0].min() if sizes.any() else 1.0
        self.sizes = np.maximum(sizes / typical, 1)
        self._errors = known / typical / self.sizes
        self._present = (present[:1] if present.all() else present) / self.sizes
        self._slopes = None
        if loss.name != "square":
            below, above = loss.slopes(observed)
            unit = np.mean(above - below)
            self._slopes = below / unit, above / unit

    def value_and_gradient(self, point: Floats, width: float) -> tuple[float, Floats]:
        mass = self._present @ point
        errors = self._errors @ point / mass
        if self._slopes is None:
            losses, slopes = errors**2, 2 * errors
        else:
            slopes = np.clip(errors / width, *self._slopes)
            losses = slopes * (errors - width * slopes / 2)
        slopes /= mass * len(errors)
        through_mass = (slopes * errors).reshape(len(mass), -1).sum(axis=1) @ self._present
        # The loss ignores the sum of the weights, so a penalty holds that at 1.
        drift = point.sum() - 1
        return losses.mean() + drift**2, slopes @ self._errors - through_mass + 2 * drift
