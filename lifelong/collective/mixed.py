"""A linear mixed model in which every coefficient varies by task."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lifelong.arrays import Floats
from lifelong.collective.base import NEW, TaskOfRows, TransferMethod
from lifelong.collective.blocks import Units
from lifelong.collective.cost import Cost, StudySize
from lifelong.collective.inputs import rows_by_task
from lifelong.collective.saving import Arrays
from lifelong.collective.threads import one_numpy_thread
from lifelong.errors import LifelongError
from lifelong.gaussian import laplace, reml
from lifelong.gaussian.blocks import in_batches, shortened, split_rows
from lifelong.gaussian.variances import NOISE_PSEUDO_ROWS
from lifelong.parameters import Positive

TYPICAL_STEPS = 40


@dataclass(frozen=True)
class _Fit:
    units: Units
    estimates: reml.Estimates  # in standardised units

    @cached_property
    def coefficients(self) -> Floats:
        return self.units.coefficients(self.estimates.weights)

    def covariance(self, standardised: Floats) -> Floats:
        return self.units.basis @ standardised @ self.units.basis.T


@dataclass(eq=False, kw_only=True)
class Mixed(TransferMethod):
    """theta_t ~ N(mean, S), and y ~ N(x.theta_t, s2_t) or logistic, fitted by REML.

    It standardises for itself, and has nothing to tune. `shrinkage` steadies S and the mean slopes
    when tasks are few. Without it, and with `shared_noise` for one s2, this is the classical model
    of lme4 and statsmodels. Once solved, a regression keeps of a task only its Gram matrix's root.

    >>> week, shops = np.tile(np.arange(10), 2), np.repeat(["a", "b"], 10)
    >>> model = Mixed().fit(week[:, None], 2 * week + 10 * (shops == "b"), shops)
    >>> model.predict([[10], [10], [10]], ["a", "b", "new"], allow_new=True).round(1)
    array([20., 30., 25.])
    """

    label = "Mixed model"
    description = "Gives each task its own linear model, drawn toward the average of all tasks."
    style = 10
    offline = True
    takes_more_rows = True

    shrinkage: bool = True
    shared_noise: bool = False
    tolerance: Positive = 1e-3

    @classmethod
    def cost(cls, size: StudySize, parameters: Mapping[str, Any]) -> Cost:
        width = size.features + 1
        step = 2e-5 * size.tasks + 1e-9 * width * (size.rows * (width + 20) + 10 * width**2)
        return super().cost(size, parameters).plus(TYPICAL_STEPS * step, 20 * width**2)

    def population_coefficients(self) -> Floats:
        fit = self._fitted()
        return fit.units.coefficients(fit.estimates.mean)

    def population_covariance(self) -> Floats:
        """Of the errors in `population_coefficients`. Its diagonal's roots are standard errors."""
        return self._fitted().covariance(self._fitted().estimates.mean_covariance)

    def between_task_covariance(self) -> Floats:
        """S: how the tasks' true coefficients vary about the population's."""
        return self._fitted().covariance(self._fitted().estimates.between)

    def coefficient_covariance(self, task: Hashable) -> Floats:
        """Of the errors in a task's `coefficients`, with the population's uncertainty included."""
        place, fit = self._place(task), self._fitted()
        left, right = self._error_factors(np.eye(len(fit.estimates.mean)), place)
        return fit.covariance(left @ right.T)

    def noise_deviation(self, task: Hashable) -> float:
        """The standard deviation of a task's targets about its true linear model."""
        self._need_regression("noise_deviation")
        place, fit = self._place(task), self._fitted()
        return float(np.sqrt(fit.estimates.noise[place]) * fit.units.scale[-1])

    def predictive_deviation(
        self, X: ArrayLike, task: TaskOfRows, *, allow_new: bool = False
    ) -> Floats:
        """The standard deviation of each row's target about its prediction, noise included."""
        self._need_regression("predictive_deviation")
        x = self._design(X)
        places = self._places_of_rows(*self._labels_of_rows(task, len(x), allow_new))
        fit = self._fitted()
        noise = fit.estimates.noise
        if not self.shared_noise:  # an estimated variance gives Student's t, which is wider
            noise = noise / (1 - 2 / (fit.estimates.freedom + NOISE_PSEUDO_ROWS))
        # The mean variance would be ruled by a few noisy tasks, so deviations are averaged.
        variances = np.where(places == NEW, np.sqrt(noise).mean() ** 2, noise[places])
        for place, rows in rows_by_task(places).items():
            variances[rows] += self._error_variances(x[rows], place)
        return np.sqrt(variances) * fit.units.scale[-1]

    def _start(self) -> None:
        self._blocks: list[Floats] = []
        self._counts: list[int] = []
        self._fit: _Fit | None = None

    def _learn(self, agent: int, x: Floats, y: Floats) -> None:
        self._blocks.append(np.empty((0, self._width + 1)))
        self._counts.append(0)
        self._learn_more(len(self._blocks) - 1, x, y)

    def _learn_more(self, place: int, x: Floats, y: Floats) -> None:
        self._blocks[place] = np.concatenate([self._blocks[place], np.column_stack([x, y])])
        self._counts[place] += len(y)
        self.numbers_sent_ += self._cost_of_centralising(x)
        self._fit = None

    def _fitted(self) -> _Fit:
        self._check_fitted()
        if self._fit is None:
            with one_numpy_thread():
                self._fit = self._solve()
        return self._fit

    def _solve(self) -> _Fit:
        if self.family.has_noise:
            self._blocks = [shortened(block) for block in self._blocks]
        rows, counts = np.concatenate(self._blocks), np.array(self._counts)
        units = Units.of(rows, counts.sum(), self.fit_intercept, self.family.has_classes)
        if not units.kept.any():
            raise LifelongError("There is nothing to fit: no intercept, and every feature is zero")
        estimates = reml.fit(
            in_batches(split_rows(units.block(rows), [len(block) for block in self._blocks])),
            counts,
            is_slope=np.arange(units.kept.sum()) >= self.fit_intercept,
            family=self.family,
            shrinkage=self.shrinkage,
            shared_noise=self.shared_noise,
            tolerance=self.tolerance,
        )
        return _Fit(units, estimates)

    def _coefficients(self, place: int) -> Floats:
        return self._fitted().coefficients[place]

    def _values(self, x: Floats, task: Hashable) -> Floats:
        place = self._places.get(task, NEW)
        weights = self.population_coefficients() if place == NEW else self._coefficients(place)
        if self.family.scales_target:
            return np.vecdot(x, weights)
        return self.family.averaged(np.vecdot(x, weights), self._error_variances(x, place))

    def _error_variances(self, x: Floats, place: int) -> Floats:
        return np.vecdot(*self._error_factors(self._fitted().units.features(x), place))

    def _error_factors(self, standardised: Floats, place: int) -> tuple[Floats, Floats]:
        fit = self._fitted()
        rows = np.empty((0, self._width)) if place == NEW else self._blocks[place][:, :-1]
        block = fit.units.features(rows)
        with one_numpy_thread():
            if not self.family.has_noise:
                weights = laplace.row_weights(block @ fit.estimates.weights[place], self.family)
                block = shortened(block * weights[:, None])
            noise = fit.estimates.noise[place]
            return reml.error_factors(standardised, block, noise, fit.estimates)

    def _need_regression(self, name: str) -> None:
        if self.family.has_classes:
            raise LifelongError(f"{name} is for regression. For two classes, use predict_proba.")

    def _to_arrays(self) -> Arrays:
        fit = self._fitted()
        return {
            "coefficients": fit.coefficients,
            "blocks": np.concatenate(self._blocks),
            "heights": np.array([len(block) for block in self._blocks]),
            "counts": np.array(self._counts),
            "centre": fit.units.centre,
            "scale": fit.units.scale,
            "kept": fit.units.kept.astype(np.int8),
            **fit.estimates._asdict(),
        }

    def _from_arrays(self, arrays: Arrays) -> None:
        self._blocks = split_rows(arrays["blocks"], arrays["heights"])
        self._counts = arrays["counts"].tolist()
        units = Units(arrays["centre"], arrays["scale"], arrays["kept"].astype(bool))
        self._fit = _Fit(units, reml.Estimates(*(arrays[name] for name in reml.Estimates._fields)))
