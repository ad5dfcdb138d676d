"""The rule of `lifelong.meta.guard.Guard`, compiled, with a guard for each track of a table."""

import math
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lifelong.arrays import Bools, Floats, Ints
from lifelong.forecasting.kernel import compiled, inlined
from lifelong.forecasting.relative import sorted_rows
from lifelong.forecasting.schedule import Schedule
from lifelong.meta.forecast_loss import ROUNDING
from lifelong.meta.guard import MEMORY, SLIP, WARM_UP, WIDTH

OBSERVATION = -1
"""Stands for a row's observation among the places of its experts."""

GUARD = np.dtype(
    [(name, float) for name in ("rows", "last_observed", "last_surprise", "recent_surprise")]
)
REACH = np.dtype([("recent", float), ("proven", float)])
"""What a `Guard` remembers of its track, and of each expert in it."""


class GuardedTable(NamedTuple):
    """A table as far as it is believed. A forecast that is left out is NaN, as an absent one is."""

    forecasts: Floats
    """Row x expert, as given."""
    observed: Floats
    """As given."""
    to_combine: Floats
    """The forecasts that are believed before their row is observed."""
    to_learn: Floats
    """Those that are believed afterwards."""
    lessons: Floats
    """The observations to learn from. Each is moved back to its limit, and a slip is NaN."""
    observation_excess: Floats
    """How many times as far out as its limit each observation is, or 0 if it is within."""
    forecast_excess: Floats
    """The same for the forecast of each row that is farthest out."""
    farthest: Ints
    """The expert who made that forecast."""

    def slips(self, series: Ints) -> tuple[Ints, Ints]:
        """The row of each slip that is worth naming, the worst first, and which cell of it.

        A track's first rows give the guard little to judge by. So a slip is named only if its row
        is also far wider than is usual in the whole of its series.
        """
        excess = np.maximum(self.observation_excess, self.forecast_excess)
        rows = np.flatnonzero(excess > SLIP)
        alike = np.isin(series, series[rows])
        believed = pd.Series(_ranges(self.to_learn[alike], self.lessons[alike]))
        usual = believed.groupby(series[alike]).median()[series[rows]].to_numpy()
        rows = rows[_ranges(self.forecasts[rows], self.observed[rows]) > SLIP * WIDTH * usual]
        rows = rows[np.argsort(-excess[rows], kind="stable")]
        return rows, np.where(self.forecast_excess[rows] > SLIP, self.farthest[rows], OBSERVATION)


def _ranges(forecasts: Floats, observed: Floats) -> Floats:
    """From the least to the largest value of each row."""
    values = np.column_stack([forecasts, observed])
    return np.nanmax(values, axis=1) - np.nanmin(values, axis=1)


def guard_table(forecasts: Floats, observed: Floats, schedule: Schedule) -> GuardedTable:
    """Each row is judged by what its own track had observed at the time."""
    forecasts, observed = (np.require(each, float, ["C", "W"]) for each in (forecasts, observed))
    tracks, (ordered, present) = schedule.tracks.max() + 1, sorted_rows(forecasts)
    guards, reaches = np.zeros(tracks, GUARD), np.zeros((tracks, forecasts.shape[1]), REACH)
    left_out, lessons = np.zeros((2, *forecasts.shape), bool), observed.copy()
    excess, farthest = np.zeros((2, len(observed))), np.zeros(len(observed), int)
    _judge(
        forecasts, ordered, present, schedule, guards, reaches, left_out, lessons, excess, farthest
    )
    del ordered
    before, after = (
        np.where(out, np.nan, forecasts) if out.any() else forecasts for out in left_out
    )
    return GuardedTable(forecasts, observed, before, after, lessons, excess[0], excess[1], farthest)


@compiled
def _judge(
    forecasts: Floats,
    ordered: Floats,
    present: Ints,
    schedule: Schedule,
    guards: Any,
    reaches: Any,
    left_out: Bools,
    lessons: Floats,
    excess: Floats,
    farthest: Ints,
) -> None:
    """Fills in the last four arguments. `lessons` start as the observations."""
    for event in range(len(schedule.rows)):
        row, arrives = schedule.rows[event], schedule.arrives[event]
        track, observed = schedule.tracks[row], lessons[row]
        if arrives and math.isnan(observed):
            continue
        guard, count = guards[track], present[row]
        is_first = guard.rows == 0
        lower, upper = ordered[row, (count - 1) // 2], ordered[row, count // 2]
        centre = min(max(observed if is_first else guard.last_observed, lower), upper)
        if is_first and not arrives:
            centre = (lower + upper) / 2
        surprise = abs(observed - centre) if arrives else 0.0
        width, rounding = WIDTH * (1 + WARM_UP / (guard.rows + 1)), ROUNDING * abs(centre)
        if not arrives:
            widest = max(centre - ordered[row, 0], ordered[row, count - 1] - centre)
            if widest <= width * guard.recent_surprise:  # Most rows need no closer look.
                continue

        typical, low, high, worst = math.nan, math.inf, -math.inf, 0.0
        for k in range(forecasts.shape[1]):
            forecast, reach = forecasts[row, k], reaches[track, k]
            distance = abs(forecast - centre)
            scale = max(guard.recent_surprise, max(reach.recent, reach.proven))
            if distance > width * scale + rounding:
                if math.isnan(typical):
                    typical = _typical_distance(ordered[row], count, centre, is_first)
                scale = max(scale, 2 * typical)
                limit = _limit(max(scale, surprise), width, rounding, is_first)
                was_doubted = distance > _limit(scale, width, rounding, is_first)
                if distance > (SLIP * limit if is_first and not arrives else limit):
                    left_out[1 if arrives else 0, row, k] = True
                    if distance / limit > worst:
                        worst, farthest[row] = distance / limit, k
                    forecast, distance = math.nan, 0.0 if distance > SLIP * limit else limit
                elif was_doubted and abs(forecast - observed) < surprise / 2:
                    reach.proven = distance
            if arrives:  # A comparison with NaN is false, so the absent change nothing.
                faded = MEMORY * reach.recent
                reach.recent = distance if distance > faded else faded
                low = forecast if forecast < low else low
                high = forecast if forecast > high else high
        excess[1, row] = worst
        if not arrives:
            continue

        scale = max(guard.recent_surprise, max(guard.last_surprise, high - low))
        limit, beyond = (
            _limit(scale, width, rounding, is_first),
            max(observed - high, low - observed),
        )
        bounded = min(max(observed, low - limit), high + limit)
        if beyond > limit:
            excess[0, row] = beyond / limit
            lessons[row] = math.nan if beyond > SLIP * limit else bounded
        counted = abs(bounded - centre) if scale > rounding else surprise
        guard.recent_surprise = max(MEMORY * guard.recent_surprise, counted)
        guard.last_observed, guard.last_surprise, guard.rows = bounded, surprise, guard.rows + 1


@inlined
def _limit(scale: float, width: float, rounding: float, is_first: bool) -> float:
    return math.inf if is_first and scale <= rounding else width * scale + rounding


@inlined
def _typical_distance(ordered: Floats, count: int, centre: float, is_first: bool) -> float:
    """The median or second largest distance, found by dropping the farthest forecasts in turn."""
    first, last, second_largest = 0, count - 1, max(count - 2, 0)
    while last - first > (second_largest if is_first else min(count // 2, second_largest)):
        if centre - ordered[first] > ordered[last] - centre:
            first += 1
        else:
            last -= 1
    return max(centre - ordered[first], ordered[last] - centre)
