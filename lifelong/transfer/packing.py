"""Nested values as JSON and named arrays, and back. Unlike a pickle, this runs no stored code.

A value is a number, a text, None, an array, a list of values, a dict of them by name, or an
instance of a class that is marked `storable`. Nothing else can be packed, so the objects that hold
a method's rows cannot reach a file by mistake.
"""

import math
from collections import defaultdict
from collections.abc import Mapping
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from lifelong.errors import LifelongError

Class = TypeVar("Class", bound=type)

_STORABLE: dict[str, Any] = {}


def storable(cls: Class) -> Class:
    """Let a class's instances be packed, by their attributes.

    Saved files name the class and its attributes, as pickles do, so `__setstate__` serves to read
    the older form of both. An instance that has `for_saving()` is replaced by what that returns.
    """
    _STORABLE[cls.__name__] = cls
    return cls


def pack(value: Any, name: str) -> tuple[Any, dict[str, NDArray[Any]]]:
    """What JSON can hold of a value, and its arrays, whose names start with `name`.

    >>> outline, arrays = pack({"weights": [np.ones(2), np.zeros(1)], "count": 2}, "state")
    >>> arrays
    {'state_weights': array([1., 1., 0.])}
    >>> unpack(outline, arrays)
    {'weights': [array([1., 1.]), array([0.])], 'count': 2}
    """
    packer = _Packer()
    outline = packer.outline(value, name)
    arrays = {
        name: parts[0] if len(parts) == 1 else np.concatenate([part.ravel() for part in parts])
        for name, parts in packer.parts.items()
    }
    return outline, arrays


def unpack(outline: Any, arrays: Mapping[str, NDArray[Any]]) -> Any:
    """The value that `pack` was given. Its tuples have become lists."""
    if isinstance(outline, list):
        return [unpack(item, arrays) for item in outline]
    if not isinstance(outline, dict):
        return outline
    if "type" in outline and "array" not in outline:
        return np.empty(outline["shape"], outline["type"])
    if "array" in outline:
        start, shape = outline["start"], outline["shape"]
        values = arrays[outline["array"]].ravel()[start : start + math.prod(shape)]
        return values.reshape(shape).astype(outline["type"], copy=False)
    entries = {key: unpack(item, arrays) for key, item in outline["entries"].items()}
    return _instance(outline["class"], entries) if "class" in outline else entries


class _Packer:
    """The arrays at one place in all items of a list share a name, which keeps the names few."""

    def __init__(self) -> None:
        self.parts: dict[str, list[NDArray[Any]]] = defaultdict(list)
        self._lengths: dict[str, int] = defaultdict(int)
        self._seen: dict[int, tuple[Any, Any]] = {}  # holding each value keeps its id its own

    def outline(self, value: Any, name: str) -> Any:
        if isinstance(value, np.generic):
            return value.item()
        if value is None or isinstance(value, str | int | float):
            return value
        if id(value) not in self._seen:
            self._seen[id(value)] = value, self._outline_of_compound(value, name)
        return self._seen[id(value)][1]

    def _outline_of_compound(self, value: Any, name: str) -> Any:
        if hasattr(value, "for_saving"):
            value = value.for_saving()
        if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
            return self._array(value, name)
        if type(value) in (list, tuple):
            return [self.outline(item, name) for item in value]
        if isinstance(value, dict) and all(isinstance(key, str) for key in value):
            return self._entries(value, name)
        if _STORABLE.get(kind := type(value).__name__) is type(value):
            return {"class": kind, **self._entries(vars(value), name)}
        raise LifelongError(
            f"The model cannot be saved, because its {name} holds a {kind}. A model file has no "
            "pickle, so it takes only numbers, text, arrays of numbers, lists, and dicts whose "
            "keys are text."
        )

    def _entries(self, entries: Mapping[str, Any], name: str) -> dict[str, Any]:
        outlines = {}
        for key, item in entries.items():
            word = key.strip("_") if key.isidentifier() else "entry"
            outlines[key] = self.outline(item, f"{name}_{word}".lstrip("_"))
        return {"entries": outlines}

    def _array(self, array: NDArray[Any], name: str) -> dict[str, Any]:
        outline = {"shape": array.shape, "type": array.dtype.name}
        if not array.size:
            return outline
        start = self._lengths[name]
        self._lengths[name] += array.size
        self.parts[name].append(array.astype(np.int8) if array.dtype == bool else array)
        return outline | {"array": name, "start": start}


def _instance(kind: str, attributes: dict[str, Any]) -> Any:
    if kind not in _STORABLE:
        raise LifelongError(f"This version of lifelong cannot read a stored {kind}. Upgrade it.")
    instance = object.__new__(_STORABLE[kind])
    if hasattr(instance, "__setstate__"):
        instance.__setstate__(attributes)
    else:
        vars(instance).update(attributes)
    return instance
