"""A date as features: a trend, and waves for each cycle that the dates can show."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from lifelong.arrays import Floats
from lifelong.tables.cells.dates import DAYS_IN_YEAR


class Cycle(NamedTuple):
    days: float
    most_waves: int


CYCLES = {"yearly": Cycle(DAYS_IN_YEAR, 5), "weekly": Cycle(7, 3), "daily": Cycle(1, 4)}


def count_waves(days: Floats) -> dict[str, int]:
    """How many waves of each cycle these distinct dates, in order, can tell apart.

    Within part of a cycle a wave looks like a trend, and a fit to both runs wild just past the
    last date. So a cycle gets a wave only once it is covered, and a shorter wave for every two
    times that it is. A wave also needs more than two dates in its length.
    """
    if len(days) < 3:
        return {}
    step = float(np.median(np.diff(days)))
    waves = {}
    for name, cycle in CYCLES.items():
        covered = (days[-1] - days[0] + step) / cycle.days + 0.02  # 52 weeks are nearly a year
        most = min(1 + int(covered / 2), cycle.most_waves) if covered >= 1 else 0
        if count := min(most, max(round(cycle.days / step) - 1, 0) // 2):
            waves[name] = count
    return waves


def date_feature_names(column: str, waves: Mapping[str, int]) -> list[str]:
    return [f"{column} trend (years)"] + [
        f"{column} {cycle} season {function} {wave}"
        for cycle, count in waves.items()
        for wave in range(1, count + 1)
        for function in ("sin", "cos")
    ]


def date_features(days: Floats, origin: float, waves: Mapping[str, int]) -> Iterator[Floats]:
    """The years since `origin`, and then a sine and a cosine for each wave."""
    places, distinct = pd.factorize(days, use_na_sentinel=False)
    yield (days - origin) / DAYS_IN_YEAR
    for cycle, count in waves.items():
        angle = 2 * np.pi * (distinct / CYCLES[cycle].days % 1)
        for wave in range(1, count + 1):
            yield np.sin(wave * angle)[places]
            yield np.cos(wave * angle)[places]
