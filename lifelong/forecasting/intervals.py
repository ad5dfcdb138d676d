"""Intervals around a combined forecast, learned from the errors that were known at its cutoff.

1. **Level.** While a series has never been below zero, its errors are taken between square roots.
   Its intervals then grow with its level, and never reach below zero.
2. **Scale.** A track's scale is the mean size of its recent errors. The experts' disagreement on
   the row counts as one more error, at the rate of exchange seen in all series at that horizon. So
   a series has an interval from its first row, once any series has an error.
3. **Ends.** They start at Student's quantile times the scale. All series at a horizon then share a
   width, which grows when too many intervals miss and shrinks when too few do, and a tilt toward
   the side with more misses. This is the quantile tracking of Angelopoulos, Candes and Tibshirani
   (2023).
"""

import math
from typing import Any

import numpy as np
from scipy.special import stdtrit

from lifelong.arrays import Bools, Floats
from lifelong.forecasting.guarding import GuardedTable
from lifelong.forecasting.kernel import compiled, inlined
from lifelong.forecasting.schedule import Schedule
from lifelong.meta.forecast_loss import ROUNDING

MEMORY = 0.9
"""The weight of an error, as a share of that of the next one."""
LONGEST_COUNT = 50
"""After this many errors, the oldest have no weight left."""
PRIOR_DEGREES = 2
"""Degrees of freedom that a scale has before its first error."""
STEP = 0.6
"""What the logarithm of the width would gain if every interval of many series missed at once."""
DAMPING = 4.0
"""A time's misses are averaged as if it had this many more rows, since a few rows say little."""

TRACK = np.dtype(
    [
        ("seen", np.int64),
        ("waiting", np.int64),
        ("overlap", np.int64),  # the most forecasts that have waited for observations at once
        ("was_negative", np.int64),
        ("weight", float),  # of the errors in the sums, which all fade by `MEMORY`
        ("errors", float, 2),  # between square roots, and plain
        ("spreads", float, 2),
    ]
)
POOL = np.dtype([(name, float) for name in ("errors", "spreads", "width", "tilt")])
"""What all series at one horizon share."""


def interval_ends(
    forecast: Floats, table: GuardedTable, schedule: Schedule, coverage: float
) -> tuple[Floats, Floats]:
    """Each row's lower and upper end. They are NaN while there is no error to learn from."""
    weights = MEMORY ** np.arange(LONGEST_COUNT)
    degrees = PRIOR_DEGREES + np.append(0, np.cumsum(weights) ** 2 / np.cumsum(weights**2))
    # The standard deviation of normal errors is sqrt(pi / 2) times their mean size.
    quantiles = math.sqrt(math.pi / 2) * stdtrit(degrees, (1 + coverage) / 2)
    tracks, pools = (
        np.zeros(schedule.tracks.max() + 1, TRACK),
        np.zeros(schedule.horizons.max() + 1, POOL),
    )
    pools["width"] = 1
    lower, upper = np.full((2, len(forecast)), np.nan)
    room = np.empty(len(forecast)), np.zeros(len(forecast), bool)
    _follow(forecast, table, schedule, quantiles, 1 - coverage, tracks, pools, *room, lower, upper)
    return lower, upper


@compiled
def _follow(
    forecast: Floats,
    table: GuardedTable,
    schedule: Schedule,
    quantiles: Floats,
    miss_rate: float,
    tracks: Any,
    pools: Any,
    spreads: Floats,
    has_width: Bools,
    lower: Floats,
    upper: Floats,
) -> None:
    """Fills in the last four arguments."""
    for row in range(len(forecast)):
        spreads[row] = _spread(table.to_combine, row, forecast[row])
    below = above = judged = evidence = new_errors = new_spreads = 0.0
    for event in range(len(schedule.rows)):
        row = schedule.rows[event]
        track, pool, centre = (
            tracks[schedule.tracks[row]],
            pools[schedule.horizons[row]],
            forecast[row],
        )
        if not schedule.arrives[event]:
            track.waiting += 1
            track.overlap = max(track.overlap, track.waiting)
            # Forecasts that wait for their observations together err alike, and so count as one.
            count = min(math.ceil(track.seen / track.overlap), len(quantiles) - 1)
            reach = quantiles[count] * pool.width * _scale(track, pool, centre, spreads[row])
            if not math.isnan(reach):
                lower[row], upper[row] = _ends(centre, reach, pool.tilt, track.was_negative)
                has_width[row] = reach > 0
            continue

        track.waiting -= 1
        observed = table.observed[row]
        if has_width[row] and not math.isnan(observed):  # With none, no width would have helped.
            below, above = below + (observed < lower[row]), above + (observed > upper[row])
            judged, evidence = judged + 1, evidence + track.overlap
        if not math.isnan(table.lessons[row]):
            error, spread = _learn(track, centre, spreads[row], table.lessons[row])
            new_errors, new_spreads = new_errors + error, new_spreads + spread
        # What is shared waits for the last observation of a time, so no series comes first.
        if event + 1 < len(schedule.rows) and schedule.moments[event + 1] > schedule.moments[event]:
            pool.errors = MEMORY * pool.errors + new_errors
            pool.spreads = MEMORY * pool.spreads + new_spreads
            step = STEP / (evidence + DAMPING)
            pool.width *= math.exp(step * (below + above - miss_rate * judged))
            pool.tilt = min(max(pool.tilt + step * (above - below), -1.0), 1.0)
            below = above = judged = evidence = new_errors = new_spreads = 0.0


@inlined
def _spread(experts: Floats, row: int, centre: float) -> float:
    """The mean distance of a row's experts from the combined forecast."""
    total, count = 0.0, 0
    for k in range(experts.shape[1]):
        if not math.isnan(experts[row, k]):
            total, count = total + abs(experts[row, k] - centre), count + 1
    return total / count if total > count * ROUNDING * abs(centre) else 0.0


@inlined
def _scale(track: Any, pool: Any, centre: float, spread: float) -> float:
    """It is NaN with nothing to go by. A forecast below zero needs the series' own past."""
    total, weight = track.errors[track.was_negative], track.weight
    if spread > 0 and pool.spreads > 0 and (track.seen > 0 or centre >= 0):
        spread = spread if track.was_negative else _between_roots(centre, max(centre, 0.0) + spread)
        total, weight = total + spread * pool.errors / pool.spreads, weight + 1
    return total / weight


@inlined
def _ends(centre: float, reach: float, tilt: float, was_negative: int) -> tuple[float, float]:
    """They leave room for rounding, so that they hold a value which is forecast exactly."""
    down, up, room = reach * (1 - tilt), reach * (1 + tilt), ROUNDING * abs(centre)
    if was_negative:
        return centre - down - room, centre + up + room
    root = math.sqrt(max(centre, 0.0))
    low, high = max(root - down, 0.0), root + up
    return max(low * low - room, 0.0), high * high + room


@inlined
def _learn(track: Any, centre: float, spread: float, observed: float) -> tuple[float, float]:
    """Returns the error and the spread in the track's own unit, so that all series count alike."""
    if observed < 0:
        track.was_negative = 1
    if abs(observed - centre) <= 2 * ROUNDING * abs(centre):
        observed = centre
    errors = _between_roots(centre, observed), abs(observed - centre)
    spreads = _between_roots(centre, max(centre, 0.0) + spread), spread
    track.seen, track.weight = track.seen + 1, MEMORY * track.weight + 1
    for way in range(2):
        track.errors[way] = MEMORY * track.errors[way] + errors[way]
        track.spreads[way] = MEMORY * track.spreads[way] + spreads[way]
    if spread == 0:
        return 0.0, 0.0
    way = track.was_negative
    per_unit = track.weight / (track.errors[way] + track.spreads[way])
    return errors[way] * per_unit, spreads[way] * per_unit


@inlined
def _between_roots(first: float, second: float) -> float:
    return abs(math.sqrt(max(first, 0.0)) - math.sqrt(max(second, 0.0)))
