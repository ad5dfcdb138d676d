"""scikit-learn's gradient boosting, with the number of trees chosen on held-out rows."""

from typing import Any, NamedTuple

import numpy as np

from lifelong.arrays import Floats, Ints
from lifelong.grouped.forest import Forest
from lifelong.grouped.rows import Constant, Predictor
from lifelong.likelihoods import Likelihood
from lifelong.transfer.cost import StudySize

MAX_TREES = 500  # and never more trees than rows
UNVALIDATED_TREES = 30  # where no row can be held out
MORE_TREES = 1.2  # all rows support more trees than a fold's rows do
MAX_CATEGORIES = 255  # scikit-learn's limit


class Examples(NamedTuple):
    features: Floats
    targets: Floats
    weights: Floats | None = None


class Booster:
    """Fits each inner fold until its held-out loss stops falling, and then all rows.

    With `has_category`, the first feature is a category.
    """

    def __init__(self, family: Likelihood, has_category: bool, seed: int) -> None:
        self.family, self.has_category, self.seed = family, has_category, seed
        self._best_counts: list[int] = []

    def fit(self, examples: Examples, held_out: Examples | None) -> Predictor:
        if not examples.features.shape[1] or not np.ptp(examples.targets):
            return Constant(examples.targets, self.family, examples.weights)
        rows = len(examples.targets)
        if held_out and self.family.takes_exposure and not held_out.targets.any():
            held_out = None  # scikit-learn validates only on rows with some event
        if held_out is None:
            count = MORE_TREES * np.mean(self._best_counts or UNVALIDATED_TREES)
            trees = self._unfitted(rows, max(1, round(count)), stops=False)
            return Boosted(trees.fit(*examples))
        trees = self._unfitted(rows, min(rows, MAX_TREES), stops=True)
        features, targets, weights = held_out
        trees.fit(*examples, X_val=features, y_val=targets, sample_weight_val=weights)
        self._best_counts.append(int(np.argmax(trees.validation_score_)))
        return Boosted(trees)

    def _unfitted(self, rows: int, trees: int, stops: bool) -> Any:
        from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

        kind = (
            HistGradientBoostingClassifier
            if self.family.has_classes
            else HistGradientBoostingRegressor
        )
        return kind(
            loss=self.family.boosting_loss,
            max_iter=trees,
            early_stopping=stops,
            max_leaf_nodes=15,
            min_samples_leaf=int(np.clip(rows // 50, 3, 20)),
            max_features=0.5,
            l2_regularization=1.0,
            categorical_features=[0] if self.has_category else None,
            random_state=self.seed,
        )


class Boosted(NamedTuple):
    trees: Any
    constant: Constant | None = None  # in place of trees, in version 1.1's pickles

    def for_saving(self) -> Predictor:
        return self.constant or Forest.of(self.trees)

    def values(self, features: Floats, tasks: Ints) -> Floats:
        if self.constant:
            return self.constant.values(features, tasks)
        values = getattr(self.trees, "decision_function", self.trees.predict)(features)
        return np.log(values) if self.trees.loss == "poisson" else values


def task_categories(tasks: Ints) -> Floats:
    """A category for each of the largest tasks, to look up by place. The rest count as missing."""
    sizes = np.bincount(tasks)
    largest = np.argsort(-sizes, kind="stable")[:MAX_CATEGORIES]
    categories = np.full(len(sizes), np.nan)
    categories[largest] = np.arange(len(largest))
    return categories


def boosting_seconds(size: StudySize) -> float:
    """For one fit on a slow machine."""
    return MAX_TREES * (2e-3 + (size.features + 10) * (3e-5 + 1e-8 * size.rows))
