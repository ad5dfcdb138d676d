"""When each row of a table is forecast, and when its observation arrives.

Whatever learns from a table of forecasts follows one `Schedule`, and so cannot look ahead.
"""

from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np

from lifelong.arrays import Bools, Floats, Ints
from lifelong.tables.forecasts.steps import ranks, steps_between


class Schedule(NamedTuple):
    """Two events for each row: first it is forecast, and later its observation arrives.

    Each horizon is learned on its own, so the events go through the times once for each horizon.
    A *track* is the rows of one series at one horizon.

    >>> late = Schedule.of(np.zeros(3, int), np.array([1.0, 2, 3]), delay=1)
    >>> [f"{'see' if sees else 'forecast'} {row}" for row, sees in zip(late.rows, late.arrives)]
    ['forecast 0', 'forecast 1', 'see 0', 'forecast 2', 'see 1', 'see 2']
    """

    rows: Ints
    """The row of each event."""
    arrives: Bools
    """Whether the event is the arrival of the row's observation."""
    moments: Ints
    """Rises along the events. It is equal for observations of one horizon that arrive together."""
    horizons: Ints
    """For each row, the steps from its cutoff to its time."""
    tracks: Ints
    """For each row, its track, counted from zero."""

    @classmethod
    def of(
        cls,
        series: Ints,
        times: Floats,
        cutoffs: Floats | None = None,
        delay: int = 0,
        horizons: Ints | None = None,
    ) -> Self:
        """A row's forecast may use the observations of every series up to its cutoff, which is
        before its time. It never uses those of its series' last `delay` times before the row.

        `horizons` are counted from the cutoffs, unless they are given.
        """
        places = ranks(times if cutoffs is None else np.concatenate([times, cutoffs]))
        time, span = places[: len(times)], int(places.max()) + 1
        if cutoffs is None:
            known, horizons = _earlier(series, time, span, delay + 1), np.ones_like(time)
        else:
            known = places[len(times) :]
            horizons = steps_between(series, cutoffs, times) if horizons is None else horizons
            if delay:
                known = np.minimum(known, _earlier(series, time, span, delay + 1))
        # An observation comes just before the forecasts whose cutoff is its time.
        moments = np.tile(horizons * 2 * (span + 1), 2) + np.concatenate([2 * known + 1, 2 * time])
        order = np.argsort(moments, kind="stable")
        tracks = ranks(horizons * (series.max() + 1) + series)
        arrives = order >= len(time)
        return cls(order - len(time) * arrives, arrives, moments[order], horizons, tracks)

    def by_track(self) -> Iterator[tuple[Ints, Bools]]:
        """The `rows` and `arrives` of each track's own events."""
        order = np.argsort(self.tracks[self.rows], kind="stable")
        for events in np.split(order, 2 * np.cumsum(np.bincount(self.tracks))[:-1]):
            yield self.rows[events], self.arrives[events]


def _earlier(series: Ints, time: Ints, span: int, steps: int) -> Ints:
    """The rank of the time that is `steps` back in the row's series, or -1 for none.

    Before a series begins, the steps are those of the whole table.
    """
    grid, places = np.unique(series * span + time, return_inverse=True)
    first = np.searchsorted(grid, series * span)
    back = np.maximum(places - steps, first)
    return np.maximum(grid[back] % span - (back - (places - steps)), -1)
