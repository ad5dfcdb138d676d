"""A sweep as one experiment for each combination of its values."""

import copy
import json
from itertools import product
from typing import Any

from lifelong.config.experiment import Experiment
from lifelong.config.sections import as_entry, unknown
from lifelong.config.studies import method_entries
from lifelong.config.sweeps import MAX_POINTS
from lifelong.errors import LifelongError

SECTIONS = ("datasets", "scenarios", "algorithms", "transfer")


def sweep_axes(base: Experiment, name: str) -> dict[str, list[Any]]:
    """The swept keys, in order of name, and their values."""
    key, sweep = f"sweeps.{name}", base.config.sweeps[name]
    what, subject = ("scenario", sweep.scenario) if sweep.scenario else ("study", sweep.study)
    if subject not in (known := base.scenarios if sweep.scenario else base.studies):
        raise LifelongError(f"{key}.{what}: {unknown(what, subject, known)}")

    axes = {path: [_as_number(v) for v in values] for path, values in sorted(sweep.over.items())}
    for path, values in axes.items():
        if len({json.dumps(value, sort_keys=True, default=str) for value in values}) < len(values):
            raise LifelongError(f"{key}.over.{path}: a value is listed twice")
    first, *others = axes.values()
    if len(first) * len(others[0] if others else [0]) > MAX_POINTS:
        raise LifelongError(f"{key}.over: a sweep may have at most {MAX_POINTS:,} points")
    positive = all(type(value) in (int, float) and value > 0 for value in first)
    if sweep.growth and (others or len(first) < 2 or not positive):
        raise LifelongError(f"{key}.growth: needs one setting, with two or more positive values")
    return axes


def sweep_points(base: Experiment, name: str, axes: dict[str, list[Any]]) -> list[Experiment]:
    """The config at each point. Default entries are written out, so that keys can name them."""
    explicit: dict[str, Any] = base.with_algorithms_named() | {"sweeps": {}}
    explicit["transfer"] = {
        study: {**base.given["transfer"][study], "methods": method_entries(s.section, s.data)}
        for study, s in base.studies.items()
    }
    points = []
    for values in product(*axes.values()):
        given = copy.deepcopy(explicit)
        try:
            for path, value in zip(axes, values, strict=True):
                _assign(given, path, value)
            points.append(Experiment(given, base.folder))
        except LifelongError as error:
            raise LifelongError(f"sweeps.{name}.over, at {list(values)}: {error}") from None
    return points


def _as_number(value: Any) -> Any:
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _assign(given: dict[str, Any], path: str, value: Any) -> None:
    """Set the setting at a dotted path. Any entry on the way must exist already."""
    section, *keys = path.split(".")
    if section not in SECTIONS or not keys or keys[1:] in (["methods"], ["algorithms"]):
        raise LifelongError(f"{path} must name a setting within one of {', '.join(SECTIONS)}")
    node: Any = given.get(section) or {}
    for depth, key in enumerate(keys):
        if isinstance(node, list) and key.isdecimal() and int(key) < len(node):
            place: Any = int(key)
        elif isinstance(node, dict):
            place = key
            if (depth == 0 or keys[depth - 1] == "methods") and key not in node:
                raise LifelongError(f"{path}: {unknown('entry', key, node)}")
            node.setdefault(key, None)
        else:
            raise LifelongError(f"{path}: {keys[depth - 1]!r} has no setting {key!r}")
        node[place] = value if depth == len(keys) - 1 else as_entry(node[place])
        node = node[place]
