"""From a method's name to its class, and the check of what a model file may import."""

import importlib
import inspect
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeGuard

from sklearn.base import BaseEstimator

import lifelong.collective
from lifelong.errors import LifelongError, listed
from lifelong.evaluation.recipe import SUPPLIED, supplied_to
from lifelong.parameters import ParameterError, by_module, declared
from lifelong.plug_ins import import_plug_in
from lifelong.transfer.base import TransferMethod
from lifelong.transfer.saving import needed_modules

BUILT_IN = by_module(vars(lifelong.collective), TransferMethod)

Allowed = Iterable[type | str | os.PathLike[str]]
"""Classes, paths of Python files, and names of modules or packages."""


def read_method(method: Any) -> tuple[str, type, dict[str, Any]]:
    """The kind, class and parameters that an estimator's `method` stands for."""
    if isinstance(method, TransferMethod):
        given = {k: v for k, v in method.get_params().items() if k not in SUPPLIED}
        method = {"kind": type(method), **given}
    elif isinstance(method, BaseEstimator):
        method = {"kind": "sklearn", "estimator": method}
    parameters = dict(method) if isinstance(method, Mapping) else {"kind": method}
    kind = parameters.pop("kind", None)
    factory = BUILT_IN.get(kind) if isinstance(kind, str) else kind
    if isinstance(kind, str) and ":" in kind:
        source, _, name = kind.rpartition(":")
        factory = getattr(_import(source, source), name, None)
    if not _is_method(factory):
        raise ParameterError(
            "method",
            f"must be one of {listed(BUILT_IN)}, a class with partial_fit(X, y, task) and "
            f"predict(X, task), or a dict with such a `kind` and its parameters; found {method!r}",
        )
    _check_parameters(factory, parameters)
    built_in = {cls: name for name, cls in BUILT_IN.items()}
    if not isinstance(kind, str):
        kind = built_in.get(factory, f"{factory.__module__}:{factory.__name__}")
    return kind, factory, parameters


def find_class(kind: str, allow: Allowed) -> type:
    """The class of a saved `kind`. A user's own comes only from code that `allow` names."""
    if kind in BUILT_IN:
        return BUILT_IN[kind]
    source, _, name = kind.rpartition(":")
    if not source:
        raise LifelongError(f"This version of lifelong has no method {kind!r}. Upgrade it.")
    for entry in allow:
        is_class = isinstance(entry, type)
        found = entry if is_class else getattr(_import(entry, source), name, None)
        if _is_method(found) and (not is_class or found.__name__ == name):
            return found
    raise _refusal(f"The method {kind} is not lifelong's own, and no allowed code has it", source)


def check_imports(kind: str, parameters: Mapping[str, Any], text_kind: str, allow: Allowed) -> None:
    """Refuse settings that would import a library other than scikit-learn, unless it is allowed."""
    names = ["sklearn", *(entry for entry in allow if isinstance(entry, str))]
    for module in needed_modules(kind, parameters, text_kind):
        if not any(_is_within(module, name) for name in names):
            raise _refusal(f"The model needs to import {module}", module.partition(".")[0])


def _import(entry: Any, source: str) -> Any:
    """An allowed file, or the module `source` if the entry covers it, or else None."""
    name = os.fspath(entry)
    try:
        if name.endswith(".py"):
            path = Path(name).resolve()
            return import_plug_in(str(path), str(path.parent))
        return importlib.import_module(source) if _is_within(source, name) else None
    except Exception as error:  # importing runs the user's code
        raise LifelongError(f"Cannot import {name} ({type(error).__name__}: {error})") from None


def _is_within(module: str, package: str) -> bool:
    return f"{module}.".startswith(f"{package}.")


def _is_method(factory: Any) -> TypeGuard[type]:
    if not isinstance(factory, type) or not hasattr(factory, "predict"):
        return False
    return hasattr(factory, "partial_fit")


def _check_parameters(factory: type, parameters: Mapping[str, Any]) -> None:
    not_given = supplied_to(factory)
    for name in parameters.keys() & set(not_given):
        raise ParameterError(
            "method", f"{name!r} comes from the estimator or its data; leave it out"
        )
    supplied = [name for name in declared(factory) if name in not_given]
    given = dict.fromkeys([*parameters, *supplied, *getattr(factory, "grid", {})])
    try:
        inspect.signature(factory).bind(**given)
    except TypeError as error:
        names = listed(name for name in declared(factory) if name not in not_given) or "none"
        raise ParameterError("method", f"{error}; {factory.__name__} takes {names}") from None


def _refusal(reason: str, source: str) -> LifelongError:
    return LifelongError(
        f"{reason}. Importing code runs it. If you trust it, allow it: "
        f"load(..., allow=[{source!r}]), or `lifelong predict --allow {source}`."
    )
