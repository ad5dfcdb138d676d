"""The candidates of a method's `grid`: which there are, their order, and which lie at its edge."""

import math
from collections.abc import Mapping
from itertools import product
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from lifelong.parameters import ParameterError, check_ranges, declared

MAX_CANDIDATES = 10_000

Grid = Mapping[str, list[Any]]
"""The values to try for each of some parameters. Every combination of them is a candidate."""


class Candidate(NamedTuple):
    """`edges` says of which `settings` it has the "lowest" or the "highest" value in the grid."""

    settings: dict[str, Any]
    edges: dict[str, str]


def grids_of(method: Any, fixed: Mapping[str, Any], given: Grid) -> list[Grid]:
    """The class's `grid`, without the parameters that are `fixed`, and with the values `given`.

    A class may have a list of grids, as scikit-learn allows, for variants that take different
    parameters. To fix a parameter of only some variants is to choose those. If
    `n_classes` is fixed, a `class_grid` that the class itself defines takes the place of `grid`.
    """
    own = getattr(method, "grid", {})
    if fixed.get("n_classes"):
        own = vars(method).get("class_grid", own)
    grids = list(own) if isinstance(own, list | tuple) else [own]
    if not grids or not all(isinstance(grid, Mapping) for grid in grids):
        raise ParameterError("grid", 'must give a list for each parameter, as {"step": [0.1, 1]}')
    tuned = {name for grid in grids for name in grid}
    grids = [grid for grid in grids if tuned & fixed.keys() <= grid.keys()] or grids[:1]
    grids = [grid for grid in grids if _allows(grid, fixed)] or grids
    added = {name: values for name, values in given.items() if name not in tuned}
    return [
        {
            name: _values(name, given.get(name, values))
            for name, values in {**grid, **added}.items()
            if name not in fixed
        }
        for grid in grids
    ]


def candidates_of(method: Any, fixed: Mapping[str, Any], given: Grid) -> list[Candidate]:
    """Every candidate, starting from the one that is nearest to the class's defaults.

    That one is followed on the first task, and the order breaks later ties.
    """
    grids = grids_of(method, fixed, given)
    if sum(math.prod(map(len, grid.values())) for grid in grids) > MAX_CANDIDATES:
        raise ParameterError("grid", f"may have at most {MAX_CANDIDATES:,} candidates")
    found = []
    for variant, grid in enumerate(grids):
        usual = [_usual_place(method, name, values) for name, values in grid.items()]
        edges = {name: _edges(method, name, values) for name, values in grid.items()}
        for places in product(*(range(len(values)) for values in grid.values())):
            chosen = dict(zip(grid, places, strict=True))
            candidate = Candidate(
                {name: grid[name][place] for name, place in chosen.items()},
                {
                    name: edges[name][place]
                    for name, place in chosen.items()
                    if place in edges[name]
                },
            )
            distance = sum(abs(a - b) for a, b in zip(places, usual, strict=True))
            found.append(((distance, variant), candidate))
    return [candidate for _, candidate in sorted(found, key=lambda pair: pair[0])]


def spelt(value: Any) -> str:
    """A value of a grid that JSON cannot hold, such as a function, in words that do not vary."""
    return getattr(value, "__name__", type(value).__name__)


def _allows(grid: Grid, fixed: Mapping[str, Any]) -> bool:
    """A variant with a single value for a parameter is left out when another value is fixed."""
    shared = {name: _values(name, grid[name]) for name in grid if name in fixed}
    return all(len(values) > 1 or fixed[name] in values for name, values in shared.items())


def _values(name: str, values: Any) -> list[Any]:
    if not isinstance(values, list | tuple | range | np.ndarray) or not len(values):
        raise ParameterError(f"grid.{name}", f"must be a list of values, found {values!r}")
    return [value.item() if isinstance(value, np.generic) else value for value in values]


def _usual_place(method: Any, name: str, values: list[Any]) -> int:
    """The place of the value that is nearest to the parameter's default, or else the middle."""
    default = getattr(declared(method).get(name), "default", None)
    if _are_numbers([default, *values]):
        return int(np.argmin([abs(value - default) for value in values]))
    return values.index(default) if default in values else (len(values) - 1) // 2


def _edges(method: Any, name: str, values: list[Any]) -> dict[int, str]:
    """The places of the extreme values, unless they are zero or end the parameter's range."""
    if not _are_numbers(values) or min(values) == max(values):
        return {}
    edges = {}
    for word, value, beyond in (("lowest", min(values), -np.inf), ("highest", max(values), np.inf)):
        try:
            check_ranges(method, {name: math.nextafter(value, beyond)})
        except ParameterError:
            continue
        if value != 0:
            edges[values.index(value)] = word
    return edges


def _are_numbers(values: list[Any]) -> bool:
    return all(isinstance(value, Real) and not isinstance(value, bool) for value in values)
