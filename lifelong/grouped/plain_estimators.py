"""The scikit-learn estimators that can be stored as plain arrays, and those arrays.

Most others hold rows: nearest neighbours all of them, a support vector machine many, and a forest
single targets in its leaves.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from lifelong.arrays import Floats, Ints
from lifelong.grouped.forest import Forest
from lifelong.likelihoods import named
from lifelong.transfer.packing import storable

LINEAR = {
    "normal": (
        "LinearRegression", "Ridge", "RidgeCV", "Lasso", "LassoCV", "ElasticNet", "ElasticNetCV",
        "BayesianRidge", "ARDRegression", "HuberRegressor", "QuantileRegressor", "SGDRegressor",
    ),
    "poisson": ("PoissonRegressor", "GammaRegressor"),
    "bernoulli": ("LogisticRegression", "LogisticRegressionCV"),
}  # fmt: skip
"""Linear models, by a likelihood that has their link."""

BOOSTED = ("HistGradientBoostingRegressor", "HistGradientBoostingClassifier")
LINK_OF_LOSS = {"poisson": "poisson", "gamma": "poisson", "log_loss": "bernoulli"}
FEWEST_IN_A_LEAF = 3  # as in `trees`


def plain_link(estimator: Any) -> str | None:
    """The likelihood whose link an estimator has, or None if it cannot be made plain."""
    kind = type(estimator)
    if not kind.__module__.startswith("sklearn."):
        return None
    if kind.__name__ in BOOSTED:
        has_categories = str(estimator.categorical_features) not in ("None", "from_dtype")
        if has_categories or estimator.min_samples_leaf < FEWEST_IN_A_LEAF:
            return None
        return LINK_OF_LOSS.get(estimator.loss, "normal")
    return next((link for link, names in LINEAR.items() if kind.__name__ in names), None)


@storable
@dataclass(frozen=True)
class Line:
    intercept: float
    slopes: Floats

    def values(self, x: Floats, tasks: Ints) -> Floats:
        return x @ self.slopes + self.intercept


@storable
@dataclass(frozen=True)
class PlainEstimator:
    """Predicts as the fitted estimator that it was made `of`, without scikit-learn."""

    model: Line | Forest
    link: str

    @classmethod
    def of(cls, estimator: Any) -> Self:
        link = plain_link(estimator)
        assert link is not None, "such a method `needs_rows`"
        if type(estimator).__name__ in BOOSTED:
            return cls(Forest.of(estimator), link)
        return cls(Line(np.ravel(estimator.intercept_).item(), np.ravel(estimator.coef_)), link)

    def predict(self, x: Floats) -> Floats:
        return named(self.link).mean(self.model.values(x, np.zeros(len(x), dtype=int)))

    def predict_proba(self, x: Floats) -> Floats:
        probabilities = self.predict(x)
        return np.column_stack([1 - probabilities, probabilities])
