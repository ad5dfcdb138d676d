"""The compiled forms of ML-Poly, BOA and `Shared`, which combine a whole table of forecasts.

A learner's state is an array with a column for each expert. Its rows are the weights, and what
`SecondOrderAlgorithm` and `BOA` keep: the regrets, their variances, their ranges, and the unit of
those three. The last marks the experts that have joined, since one that is still to come must not
count in BOA's ln K. The small functions write their result into their last argument.
"""

import math
from typing import Any, NamedTuple, Self

import numpy as np
from numba import njit

from lifelong.arrays import Floats
from lifelong.forecasting.schedule import Schedule
from lifelong.meta.forecast_loss import ROUNDING, ForecastLoss

WEIGHT, REGRET, VARIANCE, RANGE, UNIT, JOINED = range(6)
COMMON, ADAPTED, OWN = range(3)
ML_POLY = 0.0
UNIFORM_SHARE = 0.05
"""Of the prior that a series adapts, so that it can take up an expert that the others reject."""

# No compiled function here makes an array. So numba's runtime can stay off, which would otherwise
# spend much of the time on counting references to the rows that are passed around.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}
compiled = njit(cache=True, **_OPTIONS)
inlined = njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)


class Problem(NamedTuple):
    """A table, and its loss in a form that compiled code takes."""

    to_combine: Floats
    to_learn: Floats
    observed: Floats
    square: bool
    below: Floats
    above: Floats
    gradient: bool

    @classmethod
    def of(
        cls,
        to_combine: Floats,
        to_learn: Floats,
        observed: Floats,
        loss: ForecastLoss,
        gradient: bool,
    ) -> Self:
        square = loss.name == "square"
        slopes = (0.0, 0.0) if square else loss.slopes(observed)
        below, above = (np.full(len(observed), slope) for slope in slopes)
        return cls(to_combine, to_learn, observed, square, below, above, gradient)


class Row(NamedTuple):
    """An observed row: the experts' errors, NaN for the absent, and its part of the `Problem`."""

    errors: Floats
    square: bool
    below: float
    above: float
    gradient: bool


def play_alone(problem: Problem, schedule: Schedule, boa: bool) -> Floats:
    """Each row's weights, from an ML-Poly for each track, or a BOA with `range_per_expert`."""
    experts, weights = problem.to_combine.shape[1], np.empty(problem.to_combine.shape)
    states = new_learners(schedule.tracks.max() + 1, experts)
    _play_alone(problem, schedule, boa, states, np.zeros((3, experts)), weights)
    return weights


def new_learners(count: int, experts: int) -> Floats:
    """The states of learners that have seen nothing."""
    states = np.zeros((count, 6, experts))
    states[:, WEIGHT] = 1 / experts
    return states


@compiled
def _play_alone(
    problem: Problem, schedule: Schedule, boa: bool, states: Floats, room: Floats, weights: Floats
) -> None:
    errors, present, losses = room[0], room[1], room[2]
    for event, place in enumerate(schedule.rows):
        state = states[schedule.tracks[place]]
        if not schedule.arrives[event]:
            _among_present(state[WEIGHT], problem.to_combine[place], weights[place])
        elif not math.isnan(problem.observed[place]):
            row = _row(problem, place, errors)
            _among_present(state[WEIGHT], errors, present)
            _losses(row, present, 1.0, losses)
            _learn(state[WEIGHT], losses, _log_of_joined(errors, state) if boa else ML_POLY, state)


@compiled
def play_shared(
    problem: Problem,
    schedule: Schedule,
    commons: Floats,
    adapted: Floats,
    own: Floats,
    mixers: Floats,
    room: Floats,
    their_losses: Floats,
    sums: Floats,
    weights: Floats,
) -> None:
    """Fills in the `weights` of `Shared`, whose four kinds of learner have these states.

    The three arguments after those are zeros to work in.
    """
    experts = weights.shape[1]
    total_loss, seen = sums[0], sums[1]
    errors, losses, losses_of_all, unrecorded = room[0], room[1], room[2], room[3]
    present = room[4:]
    for event, place in enumerate(schedule.rows):
        track, common = schedule.tracks[place], commons[schedule.horizons[place]]
        forecasts = (
            problem.to_learn[place] if schedule.arrives[event] else problem.to_combine[place]
        )
        shares, count, total = mixers[track, WEIGHT], 0, 0.0
        for k in range(experts):
            present[COMMON, k], present[OWN, k] = common[WEIGHT, k], own[track, WEIGHT, k]
            count += not math.isnan(forecasts[k])
        if count < experts:
            _among_present(present[COMMON], forecasts, present[COMMON])
            _among_present(present[OWN], forecasts, present[OWN])
        uniform = UNIFORM_SHARE / count
        for k in range(experts):
            prior = (1 - UNIFORM_SHARE) * present[COMMON, k] + uniform
            present[ADAPTED, k] = prior * adapted[track, WEIGHT, k]
            total += present[ADAPTED, k]
        for k in range(experts):
            present[ADAPTED, k] /= total
        if count < experts:
            _among_present(present[ADAPTED], forecasts, present[ADAPTED])
        mixed = unrecorded if schedule.arrives[event] else weights[place]
        for k in range(experts):
            mixed[k] = (
                shares[COMMON] * present[COMMON, k]
                + shares[ADAPTED] * present[ADAPTED, k]
                + shares[OWN] * present[OWN, k]
            )
        if not schedule.arrives[event]:
            continue

        if not math.isnan(problem.observed[place]):
            row = _row(problem, place, errors)
            total_loss[track] += _mean_loss(row)
            seen[track] += 1
            per_scale = seen[track] / total_loss[track] if total_loss[track] else 0.0
            _losses(row, present[COMMON], per_scale, losses)
            for k in range(experts):
                losses_of_all[k] += losses[k]
            _losses(row, present[ADAPTED], per_scale, losses)
            log_k = _log_of_joined(errors, adapted[track])
            _learn(present[ADAPTED], losses, log_k, adapted[track])
            _losses(row, present[OWN], 1.0, losses)
            _learn(own[track, WEIGHT], losses, ML_POLY, own[track])
            _losses(row, mixed, per_scale, losses)
            for learner in range(3):
                their_losses[learner] = _dot(present[learner], losses)
            _learn(shares, their_losses, math.log(3), mixers[track])
        # The common weights wait for the last observation of a time, so no series comes first.
        if event + 1 < len(schedule.rows) and schedule.moments[event + 1] > schedule.moments[event]:
            _learn(common[WEIGHT], losses_of_all, ML_POLY, common)
            for k in range(experts):
                losses_of_all[k] = 0


@inlined
def _learn(proposed: Floats, losses: Floats, log_k: float, state: Floats) -> None:
    """One update of a learner whose weights were those `proposed`: BOA's if it is given its ln K,
    and ML-Poly's if that is `ML_POLY`."""
    experts, low, high = len(losses), math.inf, -math.inf
    for k in range(experts):
        low, high = min(low, losses[k]), max(high, losses[k])
    if high == low:
        return
    unit = max(state[UNIT, 0], high - low)
    factor, state[UNIT, 0] = state[UNIT, 0] / unit, unit
    own_loss, boa, highest = _dot(proposed, losses), log_k != ML_POLY, -math.inf
    for k in range(experts):
        regret = (own_loss - losses[k]) / unit
        total = state[REGRET, k] * factor + regret
        variance = state[VARIANCE, k] = state[VARIANCE, k] * factor**2 + regret**2
        if boa:
            widest = state[RANGE, k] = max(state[RANGE, k] * factor, abs(regret))
            rate = math.sqrt(log_k / max(variance, 4 * log_k * max(widest, 1e-9) ** 2))
            total -= rate * regret**2
            state[WEIGHT, k] = rate * total
            highest = max(highest, rate * total)
        else:
            state[WEIGHT, k] = max(total, 0) / (1 + variance)
        state[REGRET, k] = total
    if boa:
        for k in range(experts):
            state[WEIGHT, k] = math.exp(state[WEIGHT, k] - highest)
    _normalise(state[WEIGHT])


@inlined
def _log_of_joined(errors: Floats, state: Floats) -> float:
    """Marks this row's experts as joined, and returns BOA's ln K."""
    joined = 0.0
    for k in range(len(errors)):
        if not math.isnan(errors[k]):
            state[JOINED, k] = 1
        joined += state[JOINED, k]
    return math.log(max(joined, 2.0))


@inlined
def _row(problem: Problem, place: int, errors: Floats) -> Row:
    observed = problem.observed[place]
    for k in range(len(errors)):
        error = problem.to_learn[place, k] - observed
        # On its own scale, a constant series' rounding would count as much as real errors.
        errors[k] = 0 if abs(error) <= ROUNDING * abs(observed) else error
    return Row(errors, problem.square, problem.below[place], problem.above[place], problem.gradient)


@inlined
def _losses(row: Row, weights: Floats, factor: float, losses: Floats) -> None:
    """What `Combiner.update` shows an algorithm that used these weights, times a `factor`."""
    error, absent = 0.0, False
    for k in range(len(losses)):
        error += weights[k] * (0.0 if math.isnan(row.errors[k]) else row.errors[k])
        absent |= math.isnan(row.errors[k])
    slope = _per_error(row, error) * (2 if row.square else 1)
    for k in range(len(losses)):
        each = row.errors[k]
        losses[k] = factor * (
            slope * (each - error) if row.gradient else each * _per_error(row, each)
        )
    if absent:
        _charge_the_absent(weights, losses)


@inlined
def _charge_the_absent(weights: Floats, losses: Floats) -> None:
    """They get the mix's own loss, which rounding must not carry past the losses it averages."""
    own_loss, low, high = 0.0, math.inf, -math.inf
    for k in range(len(losses)):
        if not math.isnan(losses[k]):
            own_loss += weights[k] * losses[k]
            low, high = min(low, losses[k]), max(high, losses[k])
    for k in range(len(losses)):
        if math.isnan(losses[k]):
            losses[k] = min(max(own_loss, low), high)


@inlined
def _per_error(row: Row, error: float) -> float:
    """The loss divided by the error."""
    return error if row.square else row.below * (error < 0) + row.above * (error > 0)


@inlined
def _mean_loss(row: Row) -> float:
    total, count = 0.0, 0
    for k in range(len(row.errors)):
        error = row.errors[k]
        if not math.isnan(error):
            total, count = total + error * _per_error(row, error), count + 1
    return total / count


@inlined
def _among_present(proposed: Floats, forecasts: Floats, weights: Floats) -> None:
    """As `weights.among`."""
    absent, total = 0, 0.0
    for k in range(len(weights)):
        weights[k] = 0 if math.isnan(forecasts[k]) else proposed[k]
        absent, total = absent + math.isnan(forecasts[k]), total + weights[k]
    if absent:
        if not total:
            for k in range(len(weights)):
                weights[k] = not math.isnan(forecasts[k])
        _normalise(weights)


@inlined
def _normalise(weights: Floats) -> None:
    total = 0.0
    for k in range(len(weights)):
        total += weights[k]
    for k in range(len(weights)):
        weights[k] = weights[k] / total if total else 1 / len(weights)


@inlined
def _dot(first: Floats, second: Floats) -> float:
    total = 0.0
    for k in range(len(first)):
        total += first[k] * second[k]
    return total
