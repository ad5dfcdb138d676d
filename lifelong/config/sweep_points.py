"""A sweep as one experiment for each combination of its values."""

import copy
import json
from collections.abc import Iterator
from itertools import product
from typing import Any

from lifelong.config.component import name_of
from lifelong.config.experiment import Experiment
from lifelong.config.sections import unknown
from lifelong.config.studies import method_entries
from lifelong.config.sweep_paths import SECTIONS, assign
from lifelong.config.sweeps import MAX_POINTS
from lifelong.errors import LifelongError


def sweep_axes(base: Experiment, name: str) -> dict[str, list[Any]]:
    """The swept keys, in order of name, and their values."""
    key, sweep = f"sweeps.{name}", base.config.sweeps[name]
    what, subject = ("scenario", sweep.scenario) if sweep.scenario else ("study", sweep.study)
    if subject not in (known := base.scenarios if sweep.scenario else base.studies):
        raise LifelongError(f"{key}.{what}: {unknown(what, subject, known)}")

    axes = {path: list(map(_as_recorded, values)) for path, values in sorted(sweep.over.items())}
    for path, values in axes.items():
        if path.partition(".")[0] not in SECTIONS:
            raise LifelongError(
                f"{key}.over: {path} must be a whole path, from the top of the config, such as "
                f"{'scenarios' if sweep.scenario else 'transfer'}.{subject}.{path}. It starts with "
                f"one of {', '.join(SECTIONS)}."
            )
        if len({json.dumps(value, sort_keys=True, default=str) for value in values}) < len(values):
            raise LifelongError(f"{key}.over.{path}: a value is listed twice")
    first, *others = axes.values()
    if len(first) * len(others[0] if others else [0]) > MAX_POINTS:
        raise LifelongError(f"{key}.over: a sweep may have at most {MAX_POINTS:,} points")
    positive = all(type(value) in (int, float) and value > 0 for value in first)
    if sweep.growth and (others or len(first) < 2 or not positive):
        raise LifelongError(f"{key}.growth: needs one setting, with two or more positive values")
    return axes


def sweep_points(base: Experiment, name: str, axes: dict[str, list[Any]]) -> Iterator[Experiment]:
    """The config at each point. Default entries are written out, so that keys can name them."""
    explicit: dict[str, Any] = base.with_algorithms_named() | {"sweeps": {}}
    explicit["transfer"] = {
        study: {**base.given["transfer"][study], "methods": method_entries(s.section, s.data)}
        for study, s in base.studies.items()
    }
    as_typed = base.config.sweeps[name].over  # To scikit-learn, 1.0 is not 1.
    for values in product(*(as_typed[path] for path in axes)):
        given = copy.deepcopy(explicit)
        try:
            for path, value in zip(axes, values, strict=True):
                assign(given, path, value)
            yield Experiment(given, base.folder)
        except LifelongError as error:
            raise LifelongError(f"sweeps.{name}.over, at {list(values)}: {error}") from None


def _as_recorded(value: Any) -> Any:
    """A whole number has no decimal point, and a class that stands for a kind goes by its name."""
    if isinstance(value, dict | list) or callable(value):
        return json.loads(json.dumps(value, default=name_of))
    return int(value) if isinstance(value, float) and value.is_integer() else value
