"""Counting the steps from a cutoff to a time, and going back some steps from a time.

A step is the way from one of the table's times to the next, so a row that one series lacks changes
nothing. A series with a calendar of its own, such as a quarterly one among monthly ones, counts
its own times.
"""

from typing import Any

import numpy as np

from lifelong.arrays import Floats, Ints

MOST_STEPS = 100_000
FEWEST_FOR_OWN_CALENDAR = 4  # times; fewer may all lie apart because rows are missing
ROUNDING = 1e-4  # of a step
LATEST_DAY = 100_000  # in the year 2243; larger numbers are not days since 1970


def distinct(values: Any) -> Any:
    """As `np.unique`, which is several times as slow on a million values."""
    ordered = np.sort(values)
    return ordered[np.append(True, ordered[1:] != ordered[:-1])]


def ranks(values: Any) -> Ints:
    """Each value's place among the distinct values."""
    return np.searchsorted(distinct(values), values)


def usual_step(times: Floats) -> float:
    """The lower quartile of the gaps between times, which missing and stray times do not move."""
    gaps = np.diff(distinct(times))
    return float(np.quantile(gaps, 0.25, method="lower")) if len(gaps) else 1.0


def steps_between(series: Ints, cutoffs: Floats, times: Floats) -> Ints:
    """Each row's horizon, which is 0 or less if its cutoff is not before its time.

    Counting the table's times is right across holidays, and measuring by the calendar is right
    where no row has some time. A mistake of either kind makes up new horizons, so the way that
    gives fewer is taken.

    >>> steps_between(np.zeros(4, int), np.array([0, 1, 3, 6]), np.array([3, 4, 6, 9]) * 1.0)
    array([3, 3, 3, 3])
    """
    places = ranks(np.concatenate([times, cutoffs]))
    time, cutoff = np.split(places, 2)
    calendars = _calendars(series, ranks(times))
    offsets = calendars * (places.max() + 1)
    grid = _with_cutoffs(offsets + time, offsets + cutoff)
    counted = np.searchsorted(grid, offsets + time, "right")
    counted -= np.searchsorted(grid, offsets + cutoff, "right")
    measured = None if calendars.any() else _by_the_calendar(cutoffs, times)
    if measured is None:
        return counted
    of_measured, of_counted = distinct(measured), distinct(counted)
    is_as_good = len(of_measured) < len(of_counted) or np.array_equal(of_measured, of_counted)
    return measured if is_as_good else counted


def times_before(series: Ints, times: Floats, steps: Ints) -> Floats:
    """The time that lies some `steps` before each row's own.

    A time that no row has may be a holiday, so it is not counted, and the result errs early.

    >>> times_before(np.zeros(4, int), np.array([10.0, 20, 30, 50]), np.full(4, 2))
    array([-10.,   0.,  10.,  20.])
    """
    every, time = distinct(times), ranks(times)
    offsets = _calendars(series, time) * len(every)
    grid = distinct(offsets + time)
    first, back = np.searchsorted(grid, offsets), np.searchsorted(grid, offsets + time) - steps
    shortest = _shortest_steps(series, time, every)
    counted = every[grid[np.maximum(back, first)] - offsets]
    counted = counted - np.maximum(first - back, 0) * shortest
    # Times that only other series have must not make a series' steps shorter than they are.
    latest = times - (steps - ROUNDING) * shortest
    return np.minimum(counted, latest)


def moved_back(cutoffs: Floats, times: Floats, steps: int) -> Floats:
    """The cutoffs, each earlier by some of the table's times."""
    grid = _with_cutoffs(times, cutoffs)
    back = np.searchsorted(grid, cutoffs, "right") - 1 - steps
    return np.asarray(grid[np.maximum(back, 0)] + np.minimum(back, 0) * usual_step(times))


def _calendars(series: Ints, time: Ints) -> Ints:
    """For each row, 0 if its series follows the table's times, and otherwise a code of its own.

    A series has its own calendar if it never has two of the table's times in succession.
    """
    span = time.max() + 1
    owners, places = np.divmod(distinct(series * span + time), span)
    counts = np.bincount(owners)
    follows = np.zeros(len(counts), bool)
    follows[owners[1:][(np.diff(owners) == 0) & (np.diff(places) == 1)]] = True
    has_own = ~follows & (counts >= (FEWEST_FOR_OWN_CALENDAR if follows.any() else 2))
    return np.where(has_own[series], series + 1, 0)


def _shortest_steps(series: Ints, time: Ints, every: Floats) -> Floats:
    """For each row, the shortest gap between its series' times or, in a short series, any."""
    owners, places = np.divmod(distinct(series * len(every) + time), len(every))
    within = np.diff(owners) == 0
    counts = np.bincount(owners)
    shortest = np.full(len(counts), np.inf)
    np.minimum.at(shortest, owners[1:][within], np.diff(every[places])[within])
    shortest[counts < FEWEST_FOR_OWN_CALENDAR] = np.diff(every).min() if len(every) > 1 else 1
    return shortest[series]


def _with_cutoffs(times: Any, cutoffs: Any) -> Any:
    """Cutoffs count as times too, unless they all fall between the times, as deadlines may."""
    grid, of_cutoffs = distinct(times), distinct(cutoffs)
    both = distinct(np.concatenate([grid, of_cutoffs]))
    return both if len(both) < len(grid) + len(of_cutoffs) else grid


def _by_the_calendar(cutoffs: Floats, times: Floats) -> Ints | None:
    """The horizons as lengths of time, divided by the usual step."""
    every, of_cutoffs = distinct(times), distinct(cutoffs)
    if len(every) < 2:
        return None
    at_times, at_cutoffs = np.split(_evenly(every, np.append(every, of_cutoffs)), [len(every)])
    lengths = at_times[np.searchsorted(every, times)]
    lengths = lengths - at_cutoffs[np.searchsorted(of_cutoffs, cutoffs)]
    steps = np.ceil(lengths / usual_step(at_times) * (1 - ROUNDING**2) - ROUNDING)
    steps = np.maximum(steps, np.where(cutoffs < times, 1, -np.inf))
    return steps.astype(int) if np.abs(steps).max() <= MOST_STEPS else None


def _evenly(every: Floats, values: Floats) -> Floats:
    """The values in months if `every` time is a month, which gives all months the same length."""
    if np.abs(values).max() < LATEST_DAY and np.diff(every).min() >= 28:
        for days in (values, values + 1):  # The day after a month's last is a month's first.
            months = np.floor(days).astype("datetime64[D]").astype("datetime64[M]")
            parts = (days - months.astype("datetime64[D]").astype(float)) / 31
            if np.ptp(parts[: len(every)]) == 0:
                return np.asarray(months.astype(float) + parts)
    return values
