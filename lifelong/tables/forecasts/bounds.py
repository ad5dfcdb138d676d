"""Columns that track the observations, but are a model's quantiles or bounds.

Two biased forecasts may never cross either, so the values alone cannot show this. A name suggests
it, and the values must bear it out.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from lifelong.arrays import Floats

INTERVAL_NAMES = re.compile(
    r"(?i)(.*[-_ .])?((lo|hi|low|high)[-_ .]?\d\d[.\d]*|(lower|upper)([-_ .]?bound)?[-_ .\d]*)"
)
ENDS_IN_NUMBER = re.compile(r"(.*?)(\d*\.\d+|\d+) ?%?\)?")
QUANTILE_MARK = re.compile(r"(?i)(.*[^a-z])?(ql?|quantile|p|pct|percentile)[-_ .=(]?")
ALWAYS, MOSTLY = 0.95, 0.7  # shares of the rows

Sides = Callable[[str, str | None], Floats]
"""The signs of a column less another, or less the observations, on the column's first rows."""


def parent_of(name: str, names: Mapping[str, object]) -> str | None:
    """The column whose name this one's extends, as `NHITS-scale` extends `NHITS`."""
    stems = [name[: found.start()] for found in re.finditer(r"[\W_]", name)]
    return next((stem for stem in reversed(stems) if stem and stem in names), None)


def interval_ends(names: Sequence[str], sides: Sides) -> dict[str, str]:
    """What each of the columns is that is one end of an interval."""
    found, children, known = {}, defaultdict(list), dict.fromkeys(names)
    for name in names:
        if (parent := parent_of(name, known)) is not None:
            children[parent].append(name)
        if INTERVAL_NAMES.fullmatch(name):
            others = [other for other in [None, *names] if other != name]
            if not len(sides(name, None)) or any(_side(sides(name, other)) for other in others):
                found[name] = "is one end of an interval"
    for parent, family in children.items():
        signs = {name: sides(name, parent) for name in family if name not in found}
        on_side = {name: side for name in signs if (side := _side(signs[name]))}
        if len(set(on_side.values())) == 2:
            found |= dict.fromkeys(on_side, f"is one end of an interval around {parent!r}")
    return found


def quantile_levels(names: Sequence[str], sides: Sides) -> dict[str, float]:
    """The level of each column that is a quantile, such as `X_ql0.9`, `p10` or `0.975`."""
    families: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for name in names:
        if found := ENDS_IN_NUMBER.fullmatch(name):
            families[found[1]][name] = _level(found[2])
    levels: dict[str, float] = {}
    for stem, family in families.items():
        is_marked = bool(QUANTILE_MARK.fullmatch(stem))
        if all(map(_is_usual_level, family.values())):
            ordered = sorted(family, key=family.__getitem__)
            side = _side(sides(ordered[-1], ordered[0]))
            is_symmetric = np.isclose(family[ordered[0]] + family[ordered[-1]], 1)
            if (side and is_marked) or (side > 0 and is_symmetric):
                levels |= family
        if is_marked:
            levels |= {n: q for n, q in family.items() if _is_lone_quantile(n, q, family, sides)}
    return levels


def _is_lone_quantile(name: str, level: float, family: dict[str, float], sides: Sides) -> bool:
    """`q0.9` can mean nothing else, but `p10` may be the tenth of some forecasters."""
    if re.search(r"0\.\d+\W*$", name):
        return True
    side = _side(sides(name, None), MOSTLY)
    return all(map(_is_usual_level, family.values())) and side * (level - 0.5) > 0


def _level(figures: str) -> float:
    """
    >>> [_level(figures) for figures in ("0.9", "90", "5", "05", "975", "97.5")]
    [0.9, 0.9, 0.05, 0.05, 0.975, 0.975]
    """
    if "." in figures and float(figures) < 1:
        return float(figures)
    return float(figures) / (1000 if len(figures) == 3 and figures.isdecimal() else 100)


def _is_usual_level(level: float) -> bool:
    return level in (0.01, 0.99) or (0 < level < 1 and round(1000 * level) % 25 == 0)


def _side(signs: Floats, share: float = ALWAYS) -> int:
    """1 or -1 if this `share` of the signs that are not zero is so, and otherwise 0."""
    above, below = (signs > 0).sum(), (signs < 0).sum()
    if max(above, below) < max(share * (above + below), len(signs) / 2, 1):
        return 0
    return 1 if above > below else -1
