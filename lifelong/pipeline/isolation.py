"""Keeping apart the state that a user's code holds outside its instances.

A class attribute, a module's variable, a mutable default and the global random generators all
outlive an instance. Through them, one column of losses could learn from another.
"""

import inspect
import random
import sysconfig
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager, suppress
from copy import deepcopy
from enum import EnumType
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from lifelong.config.component import Component

Variables = list[dict[str, Any]]


class Isolated:
    """Calling it with a key gives a context in which the code has that key's own copy of its state.

    Each copy starts as the state is when its key is first used. On leaving, the code has its
    former state again. What cannot be copied, such as an open file, stays shared.
    """

    def __init__(self, components: Iterable[Component]) -> None:
        self._owners = _owners([each for each in components if not each.is_built_in])
        self._copies: dict[Hashable, tuple[Variables, Any]] = {}

    @contextmanager
    def __call__(self, key: Hashable) -> Iterator[None]:
        if not self._owners:
            yield
            return
        variables, generators = self._state()
        self._restore(*self._copies.get(key) or (_copied(variables), generators))
        try:
            yield
        finally:
            self._copies[key] = self._state()
            self._restore(variables, generators)

    def _state(self) -> tuple[Variables, Any]:
        generators = random.getstate(), np.random.get_state()  # noqa: NPY002
        return [_variables(owner) for owner in self._owners], generators

    def _restore(self, variables: Variables, generators: Any) -> None:
        random.setstate(generators[0])
        np.random.set_state(generators[1])  # noqa: NPY002
        for owner, wanted in zip(self._owners, variables, strict=True):
            present = _variables(owner)
            for name in present.keys() - wanted.keys():
                delattr(owner, name)
            for name, value in wanted.items():
                if name not in present or present[name] is not value:
                    setattr(owner, name, value)


def _owners(components: list[Component]) -> list[Any]:
    """The user's classes, functions and modules that these components can reach.

    The variables of a notebook or a script that hands over a class are left to their owner.
    """
    roots = [component.factory for component in components]
    roots += [component.load() for component in components if "kind" not in component.given]
    follows_modules = any(isinstance(root, ModuleType) for root in roots)
    found, waiting = {}, list(roots)
    while waiting:
        item = waiting.pop()
        item = item.__func__ if isinstance(item, staticmethod | classmethod) else item
        if id(item) in found or not isinstance(item, type | FunctionType | ModuleType):
            continue
        is_named = isinstance(item, type) and item in roots and not _is_ours(item)
        if isinstance(item, EnumType) or not (is_named or _is_the_users(item)):
            continue
        found[id(item)] = item
        waiting += [*vars(item).values(), *getattr(item, "__bases__", ())]
        if follows_modules:
            waiting.append(inspect.getmodule(item))
    return list(found.values())


def _is_ours(item: Any) -> bool:
    return str(getattr(inspect.getmodule(item), "__name__", "")).split(".")[0] == "lifelong"


def _is_the_users(item: Any) -> bool:
    module = inspect.getmodule(item)
    if file := getattr(module, "__file__", None):
        libraries = (sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
        return not (any(map(Path(file).is_relative_to, libraries)) or _is_ours(item))
    return getattr(module, "__name__", None) == "__main__"  # which has no file in a notebook


def _variables(owner: Any) -> dict[str, Any]:
    """Its data, without the code and without what Python keeps there for itself."""
    found = {
        name: value
        for name, value in vars(owner).items()
        if not name.startswith("__")
        and not isinstance(value, type | ModuleType)
        and not hasattr(type(value), "__get__")
    }
    if isinstance(owner, FunctionType):
        found |= {"__defaults__": owner.__defaults__, "__kwdefaults__": owner.__kwdefaults__}
    return found


def _copied(variables: Variables) -> Variables:
    """Two names of one object are still that in the copy."""
    copies, seen = [dict(each) for each in variables], dict[int, Any]()
    for each in copies:
        for name, value in each.items():
            with suppress(Exception):  # Copying runs the user's code, and that of any library.
                each[name] = deepcopy(value, seen)
    return copies
