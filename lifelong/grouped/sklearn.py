"""Any scikit-learn estimator as a transfer method."""

from collections.abc import Mapping
from typing import Any, Literal, Self, get_args

import numpy as np

from lifelong.arrays import Floats, Ints
from lifelong.errors import LifelongError, listed
from lifelong.grouped.boosting import MAX_CATEGORIES, boosting_seconds
from lifelong.grouped.estimators import make_estimator, unfitted_estimator
from lifelong.grouped.plain_estimators import PlainEstimator, plain_link
from lifelong.grouped.rows import Constant, Predictor, RowMethod, Rows
from lifelong.grouped.task_means import TaskMeans, out_of_fold_means
from lifelong.likelihoods import USUAL, Likelihood, named
from lifelong.parameters import ParameterError, declared
from lifelong.transfer.cost import Cost, StudySize
from lifelong.transfer.inputs import rows_by_task
from lifelong.transfer.packing import storable

Sharing = Literal["task_feature", "pooled", "separate"]
NEGATIVE_COUNT = (
    "it gives a negative count. Choose an estimator for counts, such as PoissonRegressor, or set "
    "`likelihood: normal`."
)


class ScikitLearn(RowMethod):
    """A scikit-learn estimator, fitted to all rows or to each task alone.

    A new task is always predicted by a fit to all rows that is not told the task.

    Args:
        estimator: A class's full name or, in Python, an instance.
        sharing: With `task_feature`, one estimator gets an indicator column for each task, or past
            255 tasks their mean target. `pooled` leaves the task out, and `separate` fits each
            task alone.
        parameters: Any further keyword is a parameter of the estimator, but for those that every
            `TransferMethod` has.

    >>> model = ScikitLearn(estimator="sklearn.linear_model.Ridge", alpha=2, sharing="separate")
    >>> model.partial_fit([[-1], [1]], [3, 7], task="a").predict([[1]], task="a")
    array([6.])
    """

    description = "Fits an estimator from scikit-learn: to all rows, or to each task alone."
    style = 13
    likelihoods = (*USUAL, "poisson")
    wants_own_target = True

    def __init__(
        self,
        *,
        estimator: Any,
        sharing: Sharing = "task_feature",
        n_agents: int = 1,
        classification: bool = False,
        likelihood: str | None = None,
        fit_intercept: bool = True,
        random_state: int = 0,
        **parameters: Any,
    ) -> None:
        self.estimator, self.sharing, self._parameters = estimator, sharing, parameters
        super().__init__(
            n_agents=n_agents,
            classification=classification,
            likelihood=likelihood,
            fit_intercept=fit_intercept,
            random_state=random_state,
        )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.sharing not in get_args(Sharing):
            problem = f"must be one of {listed(get_args(Sharing))}, found {self.sharing!r}"
            raise ParameterError("sharing", problem)
        self._template = make_estimator(self.estimator, self._parameters, self.family)
        for name, value in self._template.get_params().items():
            if name.endswith("random_state") and value is None:
                self._template.set_params(**{name: self.random_state})
            if name == "fit_intercept" and not self.fit_intercept:
                self._template.set_params(fit_intercept=False)

    def __repr__(self) -> str:
        return f"ScikitLearn({listed(f'{k}={v!r}' for k, v in self.get_params().items())})"

    @classmethod
    def cost(cls, size: StudySize, parameters: Mapping[str, Any]) -> Cost:
        """A guess, made for a random forest, since estimators differ without bound."""
        sharing = parameters.get("sharing", "task_feature")
        indicators = size.tasks * (sharing == "task_feature" and size.tasks <= MAX_CATEGORIES)
        seconds = 20 * boosting_seconds(size._replace(features=size.features + indicators))
        seconds += 0.5 * size.tasks * (sharing == "separate")
        return super().cost(size, parameters).plus(seconds, size.rows * (1200 + 3 * indicators))

    @classmethod
    def needs_rows(cls, parameters: Mapping[str, Any]) -> bool:
        its_own = {name: value for name, value in parameters.items() if name not in declared(cls)}
        return plain_link(unfitted_estimator(parameters["estimator"], its_own)) is None

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        own = {"estimator": self.estimator, "sharing": self.sharing}
        return super().get_params() | own | self._parameters

    def set_params(self, **parameters: Any) -> Self:
        vars(self).update(vars(type(self)(**self.get_params() | parameters)))
        return self

    def _fit(self, rows: Rows, for_new_tasks: bool) -> Predictor:
        if for_new_tasks or self.sharing == "pooled":
            return self._fit_one(rows)
        if self.sharing == "separate":
            chosen = rows_by_task(rows.tasks).values()
            return _Separate([self._fit_one(rows.select(task)) for task in chosen])
        return _WithTask(self, rows)

    def _fit_one(self, rows: Rows) -> Predictor:
        from sklearn.base import clone

        if not np.ptp(rows.y):  # most classifiers refuse one class
            return Constant(rows.y, self.family, rows.weights)
        more = {}
        if rows.weights is not None and np.ptp(rows.weights):
            more["sample_weight"] = rows.weights / rows.weights.mean()
        try:
            return _Fitted(clone(self._template).fit(rows.x, rows.y, **more), self.family)
        except (TypeError, ValueError) as error:
            name, how = (
                type(self._template).__name__,
                ", weighted by their exposure" if more else "",
            )
            raise LifelongError(
                f"{name} cannot be fitted to {len(rows.y)} rows{how}: {error}"
            ) from error


@storable
class _Fitted:
    def __init__(self, estimator: Any, family: Likelihood) -> None:
        self._estimator, self._family = estimator, family

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({"_family": named(None, state.get("_classification", False))} | state)

    def for_saving(self) -> "_Fitted":
        if isinstance(self._estimator, PlainEstimator):
            return self
        return _Fitted(PlainEstimator.of(self._estimator), self._family)

    def values(self, x: Floats, tasks: Ints) -> Floats:
        try:
            if not self._family.has_classes:
                means = np.ravel(self._estimator.predict(x))
                if self._family.takes_exposure and (means < 0).any():
                    raise ValueError(NEGATIVE_COUNT)
                return self._family.link(means)
            if hasattr(self._estimator, "predict_proba"):
                return self._family.link(self._estimator.predict_proba(x)[:, 1])
            return self._estimator.decision_function(x)
        except ValueError as error:
            name = type(self._estimator).__name__
            raise LifelongError(f"{name} cannot predict: {error}") from error


@storable
class _Separate:
    def __init__(self, by_place: list[Predictor]) -> None:
        self._by_place = by_place

    def values(self, x: Floats, tasks: Ints) -> Floats:
        values = np.empty(len(x))
        for place, rows in rows_by_task(tasks).items():
            values[rows] = self._by_place[place].values(x[rows], tasks[rows])
        return values


@storable
class _WithTask:
    def __init__(self, method: ScikitLearn, rows: Rows) -> None:
        self._count, self._means = rows.tasks.max() + 1, TaskMeans(rows)
        means = out_of_fold_means(rows, method.random_state)
        self._fitted = method._fit_one(rows._replace(x=self._features(rows.x, rows.tasks, means)))

    def values(self, x: Floats, tasks: Ints) -> Floats:
        return self._fitted.values(self._features(x, tasks, self._means.of(tasks)), tasks)

    def _features(self, x: Floats, tasks: Ints, means: Floats) -> Floats:
        few = self._count <= MAX_CATEGORIES
        return np.column_stack([x, np.eye(self._count)[tasks] if few else means])
