"""Estimators in scikit-learn's manner for a table whose rows fall into tasks."""

import os
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, is_classifier
from sklearn.utils.validation import check_is_fitted, check_random_state

from lifelong.arrays import Floats
from lifelong.errors import LifelongError
from lifelong.evaluation.recipe import Recipe
from lifelong.likelihoods import LIKELIHOODS, USUAL, Likelihood, check_taken, named
from lifelong.likelihoods.positive import PositiveMean
from lifelong.model.classes import ClassModel, number_classes
from lifelong.model.file import load_model, save_model
from lifelong.model.fitted import FittedMethod
from lifelong.model.frames import (
    as_sheet,
    class_labels,
    has_names,
    numeric_targets,
    read_training_rows,
    target_column,
)
from lifelong.model.kinds import Allowed, read_method
from lifelong.model.table_model import EncodedRows, TableModel
from lifelong.parameters import ParameterError
from lifelong.tables.sheet import Sheet
from lifelong.tables.spelling import as_names
from lifelong.transfer.base import TransferMethod


class _TransferEstimator(BaseEstimator):
    model_: TableModel
    notes_: list[str]

    def __init__(
        self,
        task_column: str | int | Sequence[str | int] | None = None,
        method: Any = None,
        *,
        features: Sequence[str] | None = None,
        categorical: Sequence[str] | None = None,
        time_column: str | Sequence[str] | None = None,
        text_column: str | None = None,
        representation: str | Mapping[str, Any] = "hashed_text",
        bad_rows: Literal["error", "fill"] = "error",
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.task_column = task_column
        self.method = method
        self.features = features
        self.categorical = categorical
        self.time_column = time_column
        self.text_column = text_column
        self.representation = representation
        self.bad_rows = bad_rows
        self.random_state = random_state

    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Encode the rows, tune what `method` leaves open, and fit all tasks."""
        return self._fit(X, y, classes=None)

    def partial_fit(self, X: Any, y: ArrayLike) -> Self:
        """Learn further rows, of known tasks or new ones. The first call is `fit`; after it, the
        encoding, the scaling and the tuned values stay as they are."""
        if not hasattr(self, "model_"):
            return self.fit(X, y)
        with self._new_rows(X) as sheet:
            column = target_column(y, len(sheet))
            classes, family = self.model_.columns.classes, self.model_.fitted.data.family
            keep = getattr(self, "keep_wild_targets", None)  # a classifier has no wild targets
            self.model_.add_rows(sheet, numeric_targets(column, classes, family), keep)
        return self

    def coefficients(self) -> pd.DataFrame:
        """A linear method's coefficients and standard errors in the table's units: first overall,
        and then for each task."""
        return self._model.coefficients()

    def save(self, path: str | os.PathLike[str], keep_rows: bool = False) -> None:
        """Write a NetCDF file for `load` and `lifelong predict`, which holds no training row.

        With `keep_rows` it holds them all, so that any method can learn further rows once loaded.
        """
        for note in save_model(Path(path), self._model, {}, keep_rows):
            warnings.warn(note, stacklevel=2)

    @property
    def tasks_(self) -> list[str]:
        """The names of the known tasks."""
        return list(self._model.task_names)

    @property
    def feature_names_in_(self) -> Any:
        """The columns that `predict` needs."""
        columns = self._model.columns
        names = [
            *as_names(columns.task),
            *columns.encoder.columns,
            *filter(None, [columns.text, columns.exposure]),
        ]
        return np.array(list(dict.fromkeys(names)), dtype=object)

    @property
    def n_features_in_(self) -> int:
        return self._model.columns.width or len(self.feature_names_in_)

    @property
    def tuned_(self) -> dict[str, Any]:
        """The hyperparameters that validation chose."""
        return dict(self._model.fitted.recipe.tuned)

    @property
    def _model(self) -> TableModel:
        check_is_fitted(self)
        return self.model_

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.categorical = True
        tags.input_tags.allow_nan = self.bad_rows == "fill"
        return tags

    def _fit(self, X: Any, y: ArrayLike, classes: list[Any] | None) -> Self:
        kind, factory, parameters = read_method(self._chosen_method)
        recipe = Recipe(factory, parameters, seed=_seed(self.random_state))
        sheet = as_sheet(X)
        column = target_column(y, len(sheet))
        family = self._family()
        if (own := self._method_likelihood) not in (None, family.name):
            problem = f"is {family.name}, but the method's is {own}. Leave it out of the method."
            raise ParameterError("likelihood", problem)
        check_taken(factory, family.name)
        if family.has_many_classes:
            targets, classes = number_classes(column, [])
        elif self.task_column is None:
            raise ParameterError(
                "task_column", f"is needed, since {kind} has a model for each task"
            )
        else:
            classes = classes or (class_labels(column) if is_classifier(self) else [])
            targets = numeric_targets(column, classes, family)
        options = self.get_params(deep=False) | {"likelihood": family.name}
        columns, task_names, data = read_training_rows(sheet, targets, classes, options)
        columns = columns if has_names(X) else replace(columns, width=len(sheet.names))
        if family.has_many_classes:
            self.model_ = ClassModel.of(kind, columns, task_names, data, recipe)
        else:
            self.model_ = TableModel(kind, columns, task_names, FittedMethod.fit(data, recipe))
        fitted = self.model_.fitted
        self.notes_ = [*sheet.notes, *fitted.recipe.notes, *getattr(fitted.method, "notes_", ())]
        return self

    @property
    def _chosen_method(self) -> Any:
        default = "class_sums" if self.task_column is None else "blend"
        return default if self.method is None else self.method

    @property
    def _method_likelihood(self) -> str | None:
        """A method that is given as an instance may bring its own."""
        return self.method.likelihood if isinstance(self.method, TransferMethod) else None

    def _family(self) -> Likelihood:
        taken = getattr(read_method(self._chosen_method)[1], "likelihoods", USUAL)
        is_for_two = "bernoulli" in taken and self.task_column is not None
        return named("multinomial" if "multinomial" in taken and not is_for_two else "bernoulli")

    def _encode(self, X: Any) -> EncodedRows:
        with self._new_rows(X) as sheet:
            return self.model_.encode(sheet)

    @contextmanager
    def _new_rows(self, X: Any) -> Iterator[Sheet]:
        """What reading the rows has to say, such as that a label is new, is a warning."""
        width, sheet = self._model.columns.width, as_sheet(X)
        if width and not has_names(X) and len(sheet.names) != width:
            raise LifelongError(
                f"X has {len(sheet.names)} features, but {type(self).__name__} is expecting "
                f"{width} features as input."
            )
        yield sheet
        for note in sheet.notes:
            warnings.warn(note, stacklevel=5)


class TransferRegressor(RegressorMixin, _TransferEstimator):
    """Predicts a number for rows that `task_column` groups into tasks.

    `method` is a kind's name, a dict of a `kind` and its parameters as in a config, or a class of
    your own. The other arguments mean what they do for a table in a config.

    >>> frame = pd.DataFrame({"shop": list("abc") * 8, "price": np.arange(24) % 5})
    >>> revenue = 90 - 4 * frame.price + frame.shop.map({"a": 0, "b": 10, "c": 20})
    >>> model = TransferRegressor("shop", method="stl").fit(frame, revenue)
    >>> model.predict(pd.DataFrame({"price": [5, 5], "shop": ["c", "new"]})).round()
    array([90., 80.])
    """

    # The pickles of version 1.1 lack these three.
    likelihood: str | None = None
    exposure_column: str | int | None = None
    keep_wild_targets: bool | None = None

    def __init__(
        self,
        task_column: str | int | Sequence[str | int],
        method: Any = "blend",
        *,
        features: Sequence[str] | None = None,
        categorical: Sequence[str] | None = None,
        time_column: str | Sequence[str] | None = None,
        text_column: str | None = None,
        representation: str | Mapping[str, Any] = "hashed_text",
        bad_rows: Literal["error", "fill"] = "error",
        random_state: int | np.random.RandomState | None = 0,
        likelihood: str | None = None,
        exposure_column: str | int | None = None,
        keep_wild_targets: bool | None = None,
    ) -> None:
        super().__init__(
            task_column,
            method,
            features=features,
            categorical=categorical,
            time_column=time_column,
            text_column=text_column,
            representation=representation,
            bad_rows=bad_rows,
            random_state=random_state,
        )
        self.likelihood = likelihood
        self.exposure_column = exposure_column
        self.keep_wild_targets = keep_wild_targets

    def predict(self, X: Any) -> Floats:
        """The target's mean. A task never seen gets the population's prediction."""
        return self._model.predict(self._encode(X))

    def predict_interval(self, X: Any, level: float = 0.9) -> Floats:
        """For each row, the low and high ends of an interval that holds `level` of the targets."""
        return self._model.interval(self._encode(X), level)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        family = LIKELIHOODS.get(str(self.likelihood))
        tags.target_tags.positive_only = isinstance(family, PositiveMean)
        return tags

    def _family(self) -> Likelihood:
        family = named(self.likelihood or self._method_likelihood)
        if family.has_classes:
            raise ParameterError("likelihood", "is for two classes. Use TransferClassifier")
        return family


class TransferClassifier(ClassifierMixin, _TransferEstimator):
    """Predicts a class. Its arguments are `TransferRegressor`'s up to the seed.

    With a `task_column`, the default `method` is `blend`, which tells two classes apart in each
    task. Without one it is `class_sums`, which takes any number of classes, and new ones later.

    >>> texts, method = ["red wine", "white wine", "rye bread", "white bread"], "class_means"
    >>> model = TransferClassifier(method=method, text_column="text")
    >>> model = model.fit({"text": texts}, ["drink", "drink", "food", "food"])
    >>> model = model.partial_fit({"text": ["red socks", "wool socks"]}, ["clothes", "clothes"])
    >>> model.predict({"text": ["dry wine", "long socks"]}).tolist()
    ['drink', 'clothes']
    """

    @property
    def classes_(self) -> Any:
        model = self._model
        return model.classes if isinstance(model, ClassModel) else np.array(model.columns.classes)

    def partial_fit(self, X: Any, y: ArrayLike, classes: ArrayLike | None = None) -> Self:
        """`classes` names both classes, since the first rows may show only one. A method for
        many classes needs no such list: each call is a further task, which may bring new ones."""
        if isinstance(model := getattr(self, "model_", None), ClassModel):
            with self._new_rows(X) as sheet:
                model.add_classes(sheet, target_column(y, len(sheet)))
            return self
        if model is None and self._family().has_many_classes:
            return self.fit(X, y)
        labels = None if classes is None else class_labels(classes)
        if not hasattr(self, "model_"):
            return self._fit(X, y, labels)
        if labels not in (None, known := self.model_.columns.classes):
            raise LifelongError(f"`classes` is {labels}, but the model was fitted with {known}.")
        return super().partial_fit(X, y)

    def predict(self, X: Any) -> Any:
        """The likelier class of each row."""
        return self._model.labels(self._model.predict(self._encode(X)))

    def predict_proba(self, X: Any) -> Floats:
        """A column of probabilities for each of `classes_`."""
        probabilities = self._model.predict(self._encode(X))
        if probabilities.ndim == 2:
            return probabilities
        return np.column_stack([1 - probabilities, probabilities])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = self._takes_many_classes()
        return tags

    def _takes_many_classes(self) -> bool:
        try:
            return self._family().has_many_classes
        except LifelongError:  # scikit-learn asks before `fit` has refused a bad `method`
            return False


def load(
    path: str | os.PathLike[str], allow: Allowed = ()
) -> TransferRegressor | TransferClassifier:
    """The model that `save` or a study wrote.

    Nothing outside lifelong and scikit-learn is imported, unless `allow` lists it: a method's
    class, the path of its Python file, or the name of a module or package.
    """
    allowed = [allow] if isinstance(allow, str | os.PathLike | type) else allow
    model, notes = load_model(Path(path), allowed)
    for note in notes:
        warnings.warn(note, stacklevel=2)
    columns, recipe = model.columns, model.fitted.recipe
    estimator = (TransferClassifier if columns.classes else TransferRegressor)(
        method={"kind": recipe.method if ":" in model.kind else model.kind, **recipe.parameters},
        random_state=recipe.seed,
        **columns.settings(),
    )
    if not columns.classes:
        estimator.set_params(likelihood=model.fitted.data.likelihood)
    estimator.model_, estimator.notes_ = model, notes
    return estimator


def _seed(random_state: Any) -> int:
    """As in scikit-learn, None and a `RandomState` give another seed at each fit."""
    if random_state is None or isinstance(random_state, np.random.RandomState):
        return int(check_random_state(random_state).randint(2**31 - 1))
    if not isinstance(random_state, Integral) or random_state < 0:
        problem = f"must be None or a whole number, at least 0; found {random_state!r}"
        raise ParameterError("random_state", problem)
    return int(random_state)
