"""A linear mixed model in which the coefficients vary by task."""

from collections.abc import Hashable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from lifelong.arrays import Bools, Floats, Ints
from lifelong.errors import LifelongError, listed
from lifelong.gaussian import reml
from lifelong.gaussian.blocks import Batch, in_batches, shortened, split_rows
from lifelong.gaussian.expansions import EXPANSIONS, MOST_VARIANCE, AtMode, Quadrature, Resumed
from lifelong.gaussian.laplace import LEAST_CURVATURE
from lifelong.gaussian.posterior import error_factors, flat
from lifelong.gaussian.stand_ins import SPARE_ROWS, StandIns, has_lone_value
from lifelong.gaussian.units import Units
from lifelong.gaussian.variances import NOISE_PSEUDO_ROWS
from lifelong.grouped.balance import LogMeans, balanced
from lifelong.grouped.rows import Rows
from lifelong.likelihoods import LIKELIHOODS
from lifelong.likelihoods.positive import PositiveMean
from lifelong.parameters import ParameterError, Positive
from lifelong.seeding import generator
from lifelong.transfer.base import NEW, TaskOfRows, TransferMethod
from lifelong.transfer.cost import Cost, StudySize
from lifelong.transfer.inputs import rows_by_task
from lifelong.transfer.saving import State

TYPICAL_STEPS = 40
UNSETTLED = (
    "The mixed model had not settled when it reached its limit of steps, so its estimates are "
    "rough. Name fewer slopes under `varying`, or set a larger `tolerance`."
)


@dataclass(frozen=True)
class _Fit:
    units: Units
    estimates: reml.Estimates  # in standardised units
    curvatures: list[Floats] | None = None  # of each task's rows, if not those of the loss itself
    log_means: LogMeans | None = None
    working_targets: list[Floats] | None = None  # which go with the curvatures
    dispersion: float = 0.0  # of counts

    @cached_property
    def coefficients(self) -> Floats:
        return self.units.coefficients(self.estimates.weights)

    @cached_property
    def noise(self) -> Floats:
        return self.estimates.noise * self.units.scale[-1] ** 2

    def covariance(self, standardised: Floats) -> Floats:
        return self.units.basis @ standardised @ self.units.basis.T


@dataclass(eq=False, kw_only=True)
class Mixed(TransferMethod):
    """theta_t ~ N(mean, S), and y follows the likelihood at x.theta_t, by marginal likelihood.

    It standardises for itself, and has nothing to tune. Without `shrinkage`, and with
    `shared_noise`, this is the classical model of lme4 and statsmodels.

    Parameters
    ----------
    shrinkage
        Steadies S and the mean slopes when tasks are few.
    shared_noise
        One noise variance for all tasks, in place of one for each.
    tolerance
        The fit ends when a step moves the fitted values by less than this many standard deviations
        of the noise.
    varying
        The features whose slopes differ between tasks, by their `feature_names`, a frame's columns,
        or their positions from 0. By default all do.
    approximation
        To the marginal likelihood of classes or counts. By default it suits the other settings.
    balanced
        Makes predictions average to the targets whatever their skew, and keeps means under a
        logarithm from running away.
    feature_names
        The table's column that each feature comes from.
    n_agents
        How many agents take the tasks in turn.
    likelihood, classification
        The kind of target: one of `likelihoods`. `classification=True` is short for `bernoulli`.
    fit_intercept
        Whether each task has an intercept.
    random_state
        Seeds the stand-ins that a saved model has in place of small tasks' rows.

    Examples
    --------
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
    learns_from_state = True
    likelihoods = tuple(LIKELIHOODS)

    shrinkage: bool = True
    shared_noise: bool = False
    tolerance: Positive = 1e-3
    varying: Sequence[str | int] | None = None
    approximation: Literal["laplace", "variational", "pql"] | None = None
    balanced: bool = True
    feature_names: Sequence[str] = ()

    _hides_rows = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if isinstance(self.varying, str):
            raise ParameterError("varying", f"must be a list, such as [{self.varying!r}]")
        if self.approximation not in (None, *EXPANSIONS):
            problem = f"must be one of {listed(EXPANSIONS)}, found {self.approximation!r}"
            raise ParameterError("approximation", problem)
        if not self.balanced:
            self.greatest_value_ = np.inf

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Version 1.1 had no other approximation, and what version 1.2 fitted was not balanced.
        state = dict.fromkeys(["_summaries", "_saved", "_has_lone_value"]) | state  # before 1.3
        super().__setstate__({"approximation": "pql", "balanced": not state["_places"]} | state)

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
        self._need_noise("noise_deviation")
        place, fit = self._place(task), self._fitted()
        return float(np.sqrt(fit.estimates.noise[place]) * fit.units.scale[-1])

    def predictive_deviation(
        self, X: ArrayLike, task: TaskOfRows, *, allow_new: bool = False
    ) -> Floats:
        """The standard deviation of each row's target about its prediction, noise included."""
        self._need_noise("predictive_deviation")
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
        self._varying_columns()  # refuses a misspelt name before any work is done
        self._blocks: list[Floats] = []  # the features, the target, and for counts the offset
        self._counts: list[int] = []
        self._fit: _Fit | None = None
        self._summaries: list[Floats] | None = None  # see `_summarised`
        # After `set_state`, the saved fit and the height of each task's summary.
        self._saved: tuple[_Fit, Ints] | None = None
        # By the place of each task that has had rows since then, or None if they are unexamined.
        self._has_lone_value: dict[int, bool] | None = {}

    def fit_rows(self, rows: Rows) -> Self:
        """As `fit`, for a fresh model and rows that are checked and lie task by task already.

        Each task's block is then a view of one table, and nothing is done task by task.
        """
        labels, counts = np.unique(rows.tasks, return_counts=True)
        y, offset = rows.y, []
        if rows.weights is not None:
            y, offset = y * rows.weights, [np.log(rows.weights)]
        x = self._design(rows.x)
        self._note_greatest(y, *offset)
        self._begin(x.shape[1])
        self._blocks = split_rows(np.column_stack([x, self.family.response(y), *offset]), counts)
        self._places = {label: place for place, label in enumerate(labels.tolist())}
        self._counts, self._has_lone_value = counts.tolist(), None
        return self

    def hide_rows(self) -> None:
        self._hides_rows = True

    def get_state(self) -> State:
        """The estimates, and a summary of each task for the doubt about it and for learning on."""
        fit, blocks = self._fitted(), self._summarised()
        return {
            "are_summaries": True,
            "blocks": np.concatenate(blocks),
            "heights": np.array([len(block) for block in blocks]),
            "counts": np.array(self._counts),
            "centre": fit.units.centre,
            "scale": fit.units.scale,
            "kept": fit.units.kept,
            **fit.estimates._asdict(),
            "log_means": fit.log_means and np.array(fit.log_means),
            "dispersion": fit.dispersion,
        }

    def set_state(self, state: State) -> None:
        """A file from before version 1.3 has whole blocks in place of summaries."""
        self._counts, blocks = state["counts"].tolist(), state["blocks"]
        units = Units(state["centre"], state["scale"], state["kept"].astype(bool))
        estimates = reml.Estimates(*(state[name] for name in reml.Estimates._fields))
        curvatures, log_means = state.get("curvatures"), state.get("log_means")
        self._fit = _Fit(
            units,
            estimates,
            None if curvatures is None else split_rows(curvatures, self._counts),
            None if log_means is None else LogMeans(*log_means),
            dispersion=state.get("dispersion", 0.0),
        )
        if state.get("are_summaries"):
            self._saved, self._hides_rows = (self._fit, state["heights"]), True
            blocks = np.pad(blocks, [(0, 0), (0, int(self.family.takes_exposure))])
        else:
            self._has_lone_value = None
        self._blocks = split_rows(blocks, state["heights"])

    def without_summaries(self) -> Self:
        """A copy to be saved, where nothing will be asked of the doubt about a known task."""
        self._fitted()
        bare = copy(self)
        bare._summaries = [np.empty((0, self._width + 1))] * len(self._blocks)
        return bare

    def _varying_columns(self) -> Bools:
        first, names = int(self.fit_intercept), list(self.feature_names) or self._columns or []
        vary = (np.arange(self._width) < first) | (self.varying is None)
        positions = range(self._width - first)
        for feature in () if self.varying is None else self.varying:
            chosen = [place for place, name in enumerate(names) if name == str(feature)]
            if not chosen and (self.feature_names or feature not in positions):
                known = listed(dict.fromkeys(names)) or f"numbered 0 to {len(positions) - 1}"
                raise ParameterError("varying", f"has {feature!r}, and the features are {known}")
            vary[first:][chosen or int(feature)] = True
        return vary

    def _learn(self, agent: int, x: Floats, y: Floats, offset: Floats | float = 0.0) -> None:
        self._blocks.append(np.empty((0, self._width + 1 + self.family.takes_exposure)))
        self._counts.append(0)
        self._learn_more(len(self._blocks) - 1, x, y, offset)

    def _learn_more(self, place: int, x: Floats, y: Floats, offset: Floats | float = 0.0) -> None:
        columns = [x, y, np.zeros_like(y) + offset] if self.family.takes_exposure else [x, y]
        if (lone := self._has_lone_value) is not None and not lone.get(place):
            lone[place] = has_lone_value(self._blocks[place][:, : self._width], x)
        self._blocks[place] = np.concatenate([self._blocks[place], np.column_stack(columns)])
        self._counts[place] += len(y)
        self.numbers_sent_ += self._cost_of_centralising(x)
        self._fit = self._summaries = None

    def _fitted(self) -> _Fit:
        self._check_fitted()
        if self._fit is None:
            with _thread_pools().limit(limits=1):
                self._fit = self._solve()
        return self._fit

    def _solve(self) -> _Fit:
        if self.family.scales_target:  # Least squares needs only the root of a Gram matrix.
            self._blocks = [shortened(block) for block in self._blocks]
        short = list(map(shortened, self._blocks)) if self.family.takes_logs else self._blocks
        units, level = self._units()
        vary = self._varying_columns()[units.kept]
        expansions = []
        for raw in in_batches(short):
            rows, offset = np.dsplit(raw.blocks, [self._width + 1])
            blocks = units.block(flat(rows)).reshape(*raw.y.shape, -1)
            batch = Batch.of(raw.places, blocks, raw.is_row)
            expansions.append(self._expansion(batch, offset.sum(axis=-1), level, vary))
        problem = reml.Problem(
            expansions,
            np.array(self._counts),
            is_slope=np.arange(len(vary)) >= self.fit_intercept,
            vary=vary,
            shrinkage=self.shrinkage,
            shared_noise=self.shared_noise,
            known_dispersion=self._saved[0].dispersion if self._saved else None,
        )
        units = replace(units, centre=np.append(units.centre[:-1], units.centre[-1] + level))
        estimates, quadratics = problem.solve(self.tolerance)
        self.notes_ = [] if problem.has_settled else [UNSETTLED]
        is_balanced = self.balanced and self.fit_intercept
        if is_balanced and self.family.scales_target:
            estimates = balanced(estimates, [each.batch for each in expansions], problem.counts)
        del problem, expansions  # before all rows are copied again
        fit = _Fit(units, estimates, **quadratics._asdict() if quadratics else {})
        if self._saved:  # Only all the rows could correct the means anew.
            return replace(fit, log_means=self._saved[0].log_means)
        has_log_link = isinstance(self.family, PositiveMean)
        return self._with_log_means(fit) if is_balanced and has_log_link else fit

    def _with_log_means(self, fit: _Fit) -> _Fit:
        self._fit = fit  # which the doubt about each task's weights is worked out from
        x, y, offset = np.hsplit(np.concatenate(self._blocks), [self._width, self._width + 1])
        targets = self.family.mean(y[:, 0]) if self.family.takes_logs else y[:, 0]
        offset, blocks = offset.sum(axis=1), split_rows(x, self._counts)
        own = np.concatenate([self._averaged(rows, place) for place, rows in enumerate(blocks)])
        noise = np.repeat(fit.noise * self.family.has_noise, self._counts)
        new = x @ self.population_coefficients()
        return replace(fit, log_means=LogMeans.fit(targets, offset, own, noise, new))

    def _units(self) -> tuple[Units, float]:
        """Counts cannot be centred, so the log of their overall rate is taken out as an offset."""
        rows, offset = np.hsplit(np.concatenate(self._blocks), [self._width + 1])
        if self._saved and not self.family.has_noise:
            saved = self._saved[0].units
            return saved.extended(rows, self.fit_intercept), saved.centre[-1]
        units = Units.of(rows, sum(self._counts), self.fit_intercept, self.family.has_noise)
        if not units.kept.any():
            raise LifelongError("There is nothing to fit: no intercept, and every feature is zero")
        if not (self.family.takes_exposure and self.fit_intercept):
            return units, 0.0
        return units, np.log((rows[:, -1].sum() + 0.5) / np.exp(offset).sum())

    def _expansion(self, batch: Batch, offset: Floats, level: float, vary: Bools) -> AtMode:
        family, offset = self.family, offset + level
        if family.has_noise:
            return AtMode(batch, offset, family)
        if self._saved:
            heights = np.pad(self._saved[1], (0, len(self._blocks) - len(self._saved[1])))
            is_summary = np.arange(batch.y.shape[1]) < heights[batch.places, None]
            batch = batch._replace(y=batch.y - is_summary * batch.x[..., 0] * level)
            return Resumed(batch, offset, family, is_summary)
        if self.approximation or not self.shrinkage:
            return EXPANSIONS[self.approximation or "laplace"](batch, offset, family)
        if family.has_classes and self.fit_intercept and vary.sum() == 1:
            return Quadrature(batch, offset, family)
        return EXPANSIONS["variational"](batch, offset, family)

    def _coefficients(self, place: int) -> Floats:
        return self._fitted().coefficients[place]

    def _values(self, x: Floats, task: Hashable) -> Floats:
        place, fit, family = self._places.get(task, NEW), self._fitted(), self.family
        weights = self.population_coefficients() if place == NEW else self._coefficients(place)
        if family.scales_target:
            return np.vecdot(x, weights)
        if family.has_classes:
            return family.averaged(np.vecdot(x, weights), self._error_variances(x, place))
        noise = fit.noise * family.has_noise
        noise = np.sqrt(noise).mean() ** 2 if place == NEW else noise[place]
        if fit.log_means is None:
            return self._averaged(x, place) + noise / 2
        if place == NEW:
            return fit.log_means.of_new_task(np.vecdot(x, weights))
        return fit.log_means.of_known_task(self._averaged(x, place), noise)

    def _averaged(self, x: Floats, place: int) -> Floats:
        """The log of the mean over the doubt about a task's weights, before any noise.

        Doubt about slopes raises such a mean without limit far from the data. So that about the
        mean slopes is left out, and a new task has only that about its intercept.
        """
        weights = self.population_coefficients() if place == NEW else self._coefficients(place)
        is_central = place == NEW and self.fit_intercept
        units = self._fitted().units
        rows = np.append(1, units.centre[1:-1])[None] if is_central else x
        variances = units.scale[-1] ** 2 * self._error_variances(rows, place, False)
        return self.family.averaged(np.vecdot(x, weights), np.minimum(variances, MOST_VARIANCE))

    def _error_variances(self, x: Floats, place: int, of_mean_too: bool = True) -> Floats:
        standardised = self._fitted().units.design(x)
        return np.vecdot(*self._error_factors(standardised, place, of_mean_too))

    def _error_factors(
        self, standardised: Floats, place: int, of_mean_too: bool = True
    ) -> tuple[Floats, Floats]:
        fit = self._fitted()
        with _thread_pools().limit(limits=1):
            if place == NEW:
                rows: Floats = np.empty((0, self._width + 1))
            else:
                rows = self._summarised()[place] if self._hides_rows else self._least_squares(place)
            block, estimates = shortened(fit.units.design(rows[:, :-1])), fit.estimates
            of_mean, noise = of_mean_too * estimates.mean_covariance, estimates.noise[place]
            return error_factors(standardised, block, noise, estimates.between, of_mean)

    def _least_squares(self, place: int) -> Floats:
        """A task's block, weighted so that its squared error is its loss near the fit."""
        fit, family, block = self._fitted(), self.family, self._blocks[place]
        if family.has_noise or (self._saved and fit is self._saved[0]):
            return block[:, : self._width + 1]
        x, y, offset = block[:, : self._width], block[:, self._width], block[:, self._width + 1 :]
        if fit.curvatures and fit.working_targets:
            curvatures = fit.curvatures[place]
            targets = fit.working_targets[place] + x[:, 0] * fit.units.centre[-1]
        else:
            values = x @ fit.coefficients[place] + offset.sum(axis=1)
            own = np.maximum(family.curvature(values), LEAST_CURVATURE)
            curvatures = fit.curvatures[place] if fit.curvatures else own
            targets = values - offset.sum(axis=1) - family.gradient(values, y) / own
        weights = np.sqrt(np.maximum(curvatures, LEAST_CURVATURE))
        return np.column_stack([x, targets]) * weights[:, None]

    def _summarised(self) -> list[Floats]:
        """The root of each task's Gram matrix or, where that would give rows away, a stand-in."""
        if self._summaries is None:
            fit, rng = self._fitted(), generator(self.random_state, "stand-ins")
            with _thread_pools().limit(limits=1):
                blocks = [shortened(self._least_squares(k)) for k in range(len(self._blocks))]
                if revealing := self._revealing_tasks():
                    between = self.between_task_covariance()
                    stand_ins = StandIns(blocks, fit.units, between, self.fit_intercept, rng)
                for k in revealing:
                    noise = fit.estimates.noise[k] * fit.units.scale[-1] ** 2
                    blocks[k] = stand_ins.of(blocks[k], self._counts[k], fit.coefficients[k], noise)
            self._summaries = blocks
        return self._summaries

    def _revealing_tasks(self) -> list[int]:
        lone, few = self._has_lone_value, self._fitted().units.kept.sum() + SPARE_ROWS
        if lone is None:  # Nobody has looked yet. Where only sums are left, it is too late.
            lone = {
                k: len(block) == self._counts[k]
                and has_lone_value(block[:0], block[:, : self._width])
                for k, block in enumerate(self._blocks)
            }
        return [place for place in sorted(lone) if lone[place] or self._counts[place] <= few]

    def _need_noise(self, name: str) -> None:
        if not self.family.has_noise:
            advice = " For two classes, use predict_proba." if self.family.has_classes else ""
            noisy = " and ".join(key for key, each in LIKELIHOODS.items() if each.has_noise)
            raise LifelongError(f"{name} is for the likelihoods {noisy}.{advice}")


@cache
def _thread_pools() -> Any:
    """Threads add up a sum in an order that depends on their number, so fits use only one. The
    search for the libraries outlasts a small fit, and is made once."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
