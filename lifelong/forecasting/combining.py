"""Combining a whole table of forecasts, row by row in time order."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from lifelong.arrays import Bools, Floats, Ints
from lifelong.errors import LifelongError
from lifelong.forecasting.schedule import Schedule
from lifelong.forecasting.shared import Shared
from lifelong.meta.boa import BOA
from lifelong.meta.combiner import Combiner
from lifelong.meta.draws import FirstPlay, count_draws
from lifelong.meta.forecast_loss import ForecastLoss
from lifelong.meta.ml_poly import MLPoly
from lifelong.meta.plays import OneByOne, Plays, SideBySide, is_built_in
from lifelong.progress import Progress
from lifelong.seeding import generator

MAX_WEIGHTS = 10_000_000
"""Plays x experts, which are all held at once. A play counts as at least 100 experts."""
FEWEST_COMPILED_ROWS = 10_000
"""An algorithm's own class plays fewer rows in the time that its kernel would take to load."""


class Combination(NamedTuple):
    weights: Floats
    """Row x expert."""
    forecast: Floats
    draws: int
    notes: list[str]


def combine_rows(
    make: Callable[[np.random.Generator], Any],
    forecasts: Floats,
    observed: Floats,
    loss: ForecastLoss,
    *,
    delay: int = 0,
    **options: Any,
) -> Combination:
    """Forecast each row of one series from the observations more than `delay` rows older."""
    rows = len(observed)
    schedule = Schedule.of(np.zeros(rows, int), np.arange(rows, dtype=float), delay=delay)
    return combine_table(lambda _, rng: make(rng), forecasts, observed, schedule, loss, **options)


def combine_table(
    make: Callable[[int, np.random.Generator], Any],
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
    """Play `make(rows, rng)` on each track alone, unless it is `Shared`, which plays them all.

    A row whose observation is NaN is forecast, and teaches nothing. A randomised algorithm plays
    `draws` times at once, and the forecast takes the mean of the plays' weights.
    """

    def play(plays: Plays, rows: Ints, arrives: Bools, progress: Progress) -> None:
        rng = generator(seed, "choices")
        combiner = Combiner(plays, loss.name, quantile=loss.quantile, gradient=gradient, rng=rng)
        for event in progress(range(len(rows))):
            row = int(rows[event])
            with plays.naming_errors(f"row {row + 1}"):
                if not arrives[event]:
                    weights[row] = combiner.weights(forecasts[row])
                elif not np.isnan(observed[row]):
                    combiner.update(forecasts[row], observed[row])

    example = make(int(np.bincount(schedule.tracks).max()), generator(seed, "algorithm"))
    most_draws, notes = 1, set[str]()
    if type(example) is Shared or (len(observed) >= FEWEST_COMPILED_ROWS and _has_kernel(example)):
        weights = _compiled(example, forecasts, observed, schedule, loss, gradient)
    else:
        weights, tracks = np.empty(forecasts.shape), list(schedule.by_track())
        by_track, by_event = (progress, iter) if len(tracks) > 1 else (iter, progress)
        for rows, arrives in by_track(tracks):
            make_one = partial(make, len(rows) // 2)
            first = FirstPlay(make_one, seed)
            # Only a whole play shows whether a user's class is randomised.
            if not is_built_in(first.kind):
                play(first, rows, arrives, by_event)
            count = count_draws(draws, first.kind, *forecasts.shape) if first.randomised() else 1
            if count > 1:
                many = _many_plays(make_one, first.kind, count, forecasts.shape[1], seed)
                play(many, rows, arrives, by_event)
            elif is_built_in(first.kind):
                play(first, rows, arrives, by_event)
            most_draws, notes = max(most_draws, count), notes | {*first.notes()}
    forecast = np.einsum("tk,tk->t", weights, forecasts)
    gaps = np.isnan(forecast)
    forecast[gaps] = np.nansum(weights[gaps] * forecasts[gaps], axis=1)
    return Combination(weights, forecast, most_draws, sorted(notes))


def _has_kernel(algorithm: Any) -> bool:
    kind = type(algorithm)
    is_known = kind is MLPoly or (kind is BOA and algorithm.range_per_expert)
    return is_known and algorithm.loss_bound is None


def _compiled(
    algorithm: Any,
    forecasts: Floats,
    observed: Floats,
    schedule: Schedule,
    loss: ForecastLoss,
    gradient: bool,
) -> Floats:
    from lifelong.forecasting import kernel  # numba is slow to import

    problem = kernel.Problem.of(forecasts, observed, loss, gradient)
    if isinstance(algorithm, Shared):
        return kernel.play_shared(problem, schedule)
    return kernel.play_alone(problem, schedule, isinstance(algorithm, BOA))


def _many_plays(
    make: Callable[[np.random.Generator], Any], kind: type, count: int, experts: int, seed: int
) -> Plays:
    most = MAX_WEIGHTS // max(experts, 100)
    if count > most:
        raise LifelongError(
            f"draws: forecasts of {experts:,} experts are combined by at most {most:,} plays, "
            f"found {count:,}. Lower it, or leave it out."
        )
    rng = partial(generator, seed, "algorithm")
    if is_built_in(kind):
        return SideBySide(make(rng(0)), count)
    return OneByOne([make(rng(play)) for play in range(count)])
