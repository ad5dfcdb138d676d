"""From the name and parameters that a user gives to a checked scikit-learn estimator."""

import difflib
import importlib
from collections.abc import Mapping
from typing import Any

from lifelong.errors import listed
from lifelong.likelihoods import Likelihood
from lifelong.parameters import ParameterError

EXAMPLE = "sklearn.ensemble.RandomForestRegressor"


def make_estimator(estimator: Any, parameters: Mapping[str, Any], family: Likelihood) -> Any:
    """An unfitted estimator that suits the target."""
    made = unfitted_estimator(estimator, parameters)
    _check_type(made, family)
    return made


def unfitted_estimator(estimator: Any, parameters: Mapping[str, Any]) -> Any:
    """From a class's full name or from an instance, which is copied."""
    from sklearn.base import BaseEstimator, clone

    if isinstance(estimator, str):
        made = _construct(_import_class(estimator))
    elif isinstance(estimator, BaseEstimator):
        made = clone(estimator)
    else:
        raise ParameterError("estimator", f"must be a name such as {EXAMPLE}, found {estimator!r}")
    for name, value in parameters.items():
        _set_parameter(made, name, value)
    return made


def _import_class(name: str) -> type:
    from sklearn.base import BaseEstimator

    module_name, _, attribute = name.rpartition(".")
    if not module_name or not all(part.isidentifier() for part in name.split(".")):
        raise ParameterError("estimator", f"must be a full name such as {EXAMPLE}, found {name!r}")
    try:
        module = importlib.import_module(module_name)
    except ImportError as error:
        raise ParameterError("estimator", f"cannot import {module_name} ({error})") from None
    if not hasattr(module, attribute):
        problem = f"{module_name} has no {attribute}{_suggestion(attribute, dir(module))}"
        raise ParameterError("estimator", problem)
    found = getattr(module, attribute)
    if not (isinstance(found, type) and issubclass(found, BaseEstimator)):
        raise ParameterError("estimator", f"{name} is not a scikit-learn estimator")
    return found


def _construct(kind: type) -> Any:
    try:
        return kind()
    except TypeError as error:
        problem = f"needs arguments ({error}). Make it in Python, and pass the instance."
        raise ParameterError("estimator", f"{kind.__name__} {problem}") from None


def _set_parameter(estimator: Any, name: str, value: Any) -> None:
    known, kind = estimator.get_params(), type(estimator).__name__
    if name not in known:
        advice = _suggestion(name, list(known)) or f", which has {listed(known, most=40)}"
        raise ParameterError(name, f"is not a parameter of {kind}{advice}")
    estimator.set_params(**{name: value})
    if hasattr(estimator, "_parameter_constraints"):
        try:
            estimator._validate_params()  # scikit-learn itself waits until `fit`
        except (TypeError, ValueError) as error:
            raise ParameterError(name, str(error)) from None


def _check_type(estimator: Any, family: Likelihood) -> None:
    from sklearn.base import is_classifier, is_regressor

    kind = type(estimator).__name__
    if not family.has_classes:
        if not is_regressor(estimator):
            raise ParameterError("estimator", f"the target is a number, and {kind} is no regressor")
    elif not is_classifier(estimator):
        problem = f"the target has two classes, and {kind} is no classifier"
        raise ParameterError("estimator", problem)
    elif not (hasattr(estimator, "predict_proba") or hasattr(estimator, "decision_function")):
        raise ParameterError("estimator", f"{kind} gives only labels, and probabilities are needed")


def _suggestion(name: str, known: list[str]) -> str:
    return "".join(f"; did you mean {near}?" for near in difflib.get_close_matches(name, known, 1))
