"""Combining a whole table of forecasts, row by row in time order."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from lifelong.arrays import Bools, Floats, Ints
from lifelong.errors import LifelongError
from lifelong.forecasting import kernel
from lifelong.forecasting.guarding import GuardedTable, guard_table
from lifelong.forecasting.schedule import Schedule
from lifelong.forecasting.shared import Shared
from lifelong.meta.boa import BOA
from lifelong.meta.combiner import Combiner
from lifelong.meta.draws import BUILT_IN, FirstPlay, count_draws
from lifelong.meta.forecast_loss import ForecastLoss
from lifelong.meta.ml_poly import MLPoly
from lifelong.meta.plays import OneByOne, Plays, SideBySide, is_built_in
from lifelong.progress import Progress
from lifelong.seeding import generator

MAX_WEIGHTS = 10_000_000
"""Plays x experts, which are all held at once. A play counts as at least 100 experts."""
FIRST_ROWS = 16
ROWS_GROWTH = 4
"""An algorithm that tunes itself to the number of rows is told 16, then 64, and so on."""

Make = Callable[[int, int, np.random.Generator], Any]
"""Makes an algorithm from the numbers of experts and of rows, and a generator."""


class Combination(NamedTuple):
    weights: Floats
    """Row x expert."""
    forecast: Floats
    table: GuardedTable
    rows_informed: int
    """How many observed rows were forecast after an observation that the algorithm could use."""
    draws: int
    notes: list[str]


def combine_table(
    make: Make,
    forecasts: Floats,
    observed: Floats,
    schedule: Schedule,
    loss: ForecastLoss,
    *,
    gradient: bool = True,
    seed: int = 0,
    draws: int | None = None,
    progress: Progress = iter,
) -> Combination:
    """Play an algorithm on each track alone, unless it is `Shared`, which plays them all.

    A row whose observation is NaN is forecast, and teaches nothing. A randomised algorithm plays
    `draws` times at once, and the forecast takes the mean of the plays' weights.
    """
    table = guard_table(forecasts, observed, schedule)
    longest = int(np.bincount(schedule.tracks).max())
    example = make(forecasts.shape[1], longest, generator(seed, "algorithm"))
    groups, most_draws, notes = schedule.tracks, 1, set[str]()
    problem = kernel.Problem.of(table.to_combine, table.to_learn, table.lessons, loss, gradient)
    if isinstance(example, Shared):
        weights = example.play(problem, schedule)
        groups = schedule.horizons
    elif _has_kernel(example):
        weights = kernel.play_alone(problem, schedule, isinstance(example, BOA))
    else:
        weights, tracks = np.zeros(forecasts.shape), list(schedule.by_track())
        by_track, by_event = (progress, iter) if len(tracks) > 1 else (iter, progress)
        player = _Player(make, table, loss, gradient, seed, by_event, weights)
        kind = type(example)
        if is_built_in(kind) and example.randomised:
            # The default is the same for any number of rows, so that more rows change no forecast.
            most_draws = count_draws(draws or BUILT_IN.default_draws, kind, *forecasts.shape)
        for rows, arrives in by_track(tracks):
            if is_built_in(kind):
                player.play_built_in(kind, rows, arrives, most_draws)
            else:
                count, remarks = player.play_users_own(rows, arrives, draws)
                most_draws, notes = max(most_draws, count), notes | {*remarks}
    forecast = np.einsum("tk,tk->t", weights, table.to_combine)
    gaps = np.isnan(forecast)
    forecast[gaps] = np.nansum(weights[gaps] * table.to_combine[gaps], axis=1)
    informed = _count_informed(table.observed, schedule, groups, np.zeros(groups.max() + 1, bool))
    return Combination(weights, forecast, table, informed, most_draws, sorted(notes))


@kernel.compiled
def _count_informed(observed: Floats, schedule: Schedule, groups: Ints, has_seen: Bools) -> int:
    """How many observed rows are forecast after an observation of their group has arrived."""
    count = 0
    for event, row in enumerate(schedule.rows):
        if not math.isnan(observed[row]):
            if schedule.arrives[event]:
                has_seen[groups[row]] = True
            elif has_seen[groups[row]]:
                count += 1
    return count


def _has_kernel(algorithm: Any) -> bool:
    kind = type(algorithm)
    is_known = kind is MLPoly or (kind is BOA and algorithm.range_per_expert)
    return is_known and algorithm.loss_bound is None


@dataclass
class _Player:
    """Plays an algorithm's own class on the events of one track, and fills in its `weights`."""

    make: Make
    table: GuardedTable
    loss: ForecastLoss
    gradient: bool
    seed: int
    progress: Progress
    weights: Floats

    def play_built_in(self, kind: Any, rows: Ints, arrives: Bools, draws: int) -> None:
        """The algorithm must not learn how many rows and experts are still to come.

        So it is made with room for those so far. When it runs out of room, a larger one is made,
        and first learns the past again. Room grows by a factor, which keeps the time linear.
        """
        asked = np.flatnonzero(~arrives)
        present = ~np.isnan(self.table.forecasts[rows[asked]])
        joins = np.where(present.any(axis=0), present.argmax(axis=0), len(asked))
        experts = np.argsort(joins, kind="stable")
        joins = joins[experts]
        start, room, planned_rows = 0, int(np.count_nonzero(joins == 0)), FIRST_ROWS
        while start < len(asked):
            while np.count_nonzero(joins <= start) > room:
                room *= 2
            end = joins[room] if room < len(joins) else len(asked)
            if kind.uses_n_tasks:
                planned_rows *= ROWS_GROWTH if start >= planned_rows else 1
                end = min(end, planned_rows)
            plays = self._plays(kind, room, planned_rows, draws)
            events = np.arange(asked[end - 1] + 1)
            events = events[arrives[events] | (events >= asked[start])]
            self._play(plays, rows[events], arrives[events], experts[:room], room)
            start = end

    def play_users_own(
        self, rows: Ints, arrives: Bools, draws: int | None
    ) -> tuple[int, list[str]]:
        """It is told the true numbers of experts and rows. Returns its draws and any notes."""
        size, length = self.weights.shape[1], len(rows) // 2
        first = FirstPlay(partial(self.make, size, length), self.seed)
        self._play(first, rows, arrives, np.arange(size), size)
        # Only a whole play shows whether a user's class is randomised.
        count = count_draws(draws, first.kind, *self.weights.shape) if first.randomised() else 1
        if count > 1:
            plays = self._plays(first.kind, size, length, count)
            self._play(plays, rows, arrives, np.arange(size), size)
        return count, first.notes()

    def _plays(self, kind: type, experts: int, rows: int, count: int) -> Plays:
        most = MAX_WEIGHTS // max(experts, 100)
        if count > most:
            raise LifelongError(
                f"draws: forecasts of {experts:,} experts are combined by at most {most:,} plays, "
                f"found {count:,}. Set it lower."
            )
        make, rng = partial(self.make, experts, rows), partial(generator, self.seed, "algorithm")
        if count == 1:
            return OneByOne([make(rng())])
        if is_built_in(kind):
            return SideBySide(make(rng(0)), count)
        return OneByOne([make(rng(play)) for play in range(count)])

    def _play(self, plays: Plays, rows: Ints, arrives: Bools, experts: Ints, room: int) -> None:
        """The algorithm has `room` places. These experts take the first, and the rest are idle."""
        combiner = Combiner(
            plays,
            self.loss.name,
            quantile=self.loss.quantile,
            gradient=self.gradient,
            rng=generator(self.seed, "choices"),
            guard=False,  # The table has been through the guard.
        )
        values, taken = np.full(room, np.nan), len(experts)
        for event in self.progress(range(len(rows))):
            row = int(rows[event])
            with plays.naming_errors(f"row {row + 1}"):
                if not arrives[event]:
                    values[:taken] = self.table.to_combine[row][experts]
                    self.weights[row][experts] = combiner.weights(values)[:taken]
                elif not np.isnan(self.table.lessons[row]):
                    values[:taken] = self.table.to_learn[row][experts]
                    combiner.update(values, self.table.lessons[row])
