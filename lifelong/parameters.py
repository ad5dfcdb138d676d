"""Parameters are declared once, as annotated arguments, and checked from that declaration."""

import inspect
import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from numbers import Real
from typing import Annotated, Any, get_args

from lifelong.errors import LifelongError


@dataclass(frozen=True)
class Range:
    """The values that a number may take. `ends` holds the brackets of the interval."""

    low: float
    high: float = math.inf
    ends: str = "[]"

    def __contains__(self, value: float) -> bool:
        above = value >= self.low if self.ends[0] == "[" else value > self.low
        below = value <= self.high if self.ends[1] == "]" else value < self.high
        return above and below and math.isfinite(value)

    def __str__(self) -> str:
        low = f"{'at least' if self.ends[0] == '[' else 'above'} {self.low:,}"
        high = f" and {'at most' if self.ends[1] == ']' else 'below'} {self.high:,}"
        return low + (high if self.high < math.inf else "")


Positive = Annotated[float, Range(0, ends="()")]
NonNegative = Annotated[float, Range(0)]
BelowOne = Annotated[float, Range(0, 1, "[)")]
UpToOne = Annotated[float, Range(0, 1, "(]")]
Count = Annotated[int, Range(1)]


class ParameterError(LifelongError):
    """A bad value of one named parameter."""

    def __init__(self, name: str, problem: str) -> None:
        super().__init__(f"{name}: {problem}")


@cache
def declared(factory: Callable[..., Any]) -> Mapping[str, inspect.Parameter]:
    """The parameters of a class or function, by name."""
    return inspect.signature(factory).parameters


def check_ranges(factory: Callable[..., Any], values: Mapping[str, Any]) -> None:
    """Refuse any number outside the `Range` in its parameter's annotation."""
    for name, parameter in declared(factory).items():
        value: Any = values.get(name)
        if isinstance(value, Real):
            for allowed in _ranges(parameter.annotation):
                if float(value) not in allowed:
                    raise ParameterError(name, f"must be {allowed}, found {value}")


def build(
    factory: Callable[..., Any], *arguments: Any, offered: Mapping[str, Any], **parameters: Any
) -> Any:
    """Call `factory`, adding those of the `offered` values that it asks for by name."""
    asked = {name: value for name, value in offered.items() if name in declared(factory)}
    return factory(*arguments, **asked, **parameters)


def by_module(exports: Mapping[str, Any], base: type) -> dict[str, Any]:
    """A package's registry: its exported subclasses of `base`, each under its file's name."""
    return {
        cls.__module__.rpartition(".")[2]: cls
        for cls in exports.values()
        if isinstance(cls, type) and issubclass(cls, base) and cls is not base
    }


def _ranges(annotation: Any) -> Iterator[Range]:
    for part in get_args(annotation):
        if isinstance(part, Range):
            yield part
        else:
            yield from _ranges(part)
