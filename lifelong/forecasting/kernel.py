"""The compiled forms of ML-Poly, BOA and `Shared`, which combine a whole table of forecasts.

A learner's state is an array with a column for each expert. Its rows are the weights, and what
`SecondOrderAlgorithm` and `BOA` keep: the regrets, their variances, their ranges, and the unit of
those three. The small functions write their result into their last argument.
"""

import math
from typing import NamedTuple, Self

import numpy as np
from numba import njit

from lifelong.arrays import Floats
from lifelong.forecasting.relative import ROUNDING
from lifelong.forecasting.schedule import Schedule
from lifelong.meta.forecast_loss import ForecastLoss

WEIGHT, REGRET, VARIANCE, RANGE, UNIT = range(5)
COMMON, ADAPTED, OWN = range(3)
UNIFORM_SHARE = 0.05
"""Of the prior that a series adapts, so that it can take up an expert that the others reject."""

_kernel = njit(cache=True, error_model="numpy", no_cfunc_wrapper=True)
_helper = njit(
    forceinline=True, error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True
)


class Problem(NamedTuple):
    """A table, and its loss in a form that compiled code takes."""

    forecasts: Floats
    observed: Floats
    square: bool
    below: Floats
    above: Floats
    gradient: bool

    @classmethod
    def of(cls, forecasts: Floats, observed: Floats, loss: ForecastLoss, gradient: bool) -> Self:
        square = loss.name == "square"
        slopes = (0.0, 0.0) if square else loss.slopes(observed)
        below, above = (np.full(len(observed), slope) for slope in slopes)
        table, observed = (
            np.require(values, float, ["C", "W"]) for values in (forecasts, observed)
        )
        return cls(table, observed, square, below, above, gradient)


class Row(NamedTuple):
    """An observed row: the experts' errors, NaN for the absent, and its part of the `Problem`."""

    errors: Floats
    square: bool
    below: float
    above: float
    gradient: bool


def play_alone(problem: Problem, schedule: Schedule, boa: bool) -> Floats:
    """Each row's weights, from an ML-Poly for each track, or a BOA with `range_per_expert`."""
    experts, weights = problem.forecasts.shape[1], np.empty(problem.forecasts.shape)
    states = _new_learners(schedule.tracks.max() + 1, experts)
    _play_alone(problem, schedule, boa, states, np.zeros((3, experts)), weights)
    return weights


def play_shared(problem: Problem, schedule: Schedule) -> Floats:
    """Each row's weights under `Shared`."""
    experts, weights = problem.forecasts.shape[1], np.empty(problem.forecasts.shape)
    tracks = schedule.tracks.max() + 1
    common = _new_learners(schedule.horizons.max() + 1, experts)
    adapted, own, mixers = (_new_learners(tracks, size) for size in (experts, experts, 3))
    # What a mixer sees is free of scale. With a unit of 1, it cannot mistake rounding for regret.
    mixers[:, UNIT] = 1
    _play_shared(problem, schedule, common, adapted, own, mixers, weights)
    return weights


def _new_learners(count: int, experts: int) -> Floats:
    states = np.zeros((count, 5, experts))
    states[:, WEIGHT] = 1 / experts
    return states


@_kernel
def _play_alone(
    problem: Problem, schedule: Schedule, boa: bool, states: Floats, room: Floats, weights: Floats
) -> None:
    errors, present, losses = room[0], room[1], room[2]
    for event, place in enumerate(schedule.rows):
        state = states[schedule.tracks[place]]
        if not schedule.arrives[event]:
            _among_present(state[WEIGHT], problem.forecasts[place], weights[place])
        elif not math.isnan(problem.observed[place]):
            row = _row(problem, place, errors)
            _among_present(state[WEIGHT], errors, present)
            _losses(row, present, 1.0, losses)
            _learn(state[WEIGHT], losses, boa, state)


@_kernel
def _play_shared(
    problem: Problem,
    schedule: Schedule,
    commons: Floats,
    adapted: Floats,
    own: Floats,
    mixers: Floats,
    weights: Floats,
) -> None:
    experts = weights.shape[1]
    total_loss, seen = np.zeros(len(own)), np.zeros(len(own))
    errors, losses, losses_of_all = np.zeros(experts), np.zeros(experts), np.zeros(experts)
    from_prior, unrecorded = np.zeros(experts), np.zeros(experts)
    present, their_losses = np.zeros((3, experts)), np.zeros(3)
    for event, place in enumerate(schedule.rows):
        track, common = schedule.tracks[place], commons[schedule.horizons[place]]
        forecasts, shares = problem.forecasts[place], mixers[track, WEIGHT]
        total, absent = 0.0, False
        for k in range(experts):
            prior = (1 - UNIFORM_SHARE) * common[WEIGHT, k] + UNIFORM_SHARE / experts
            from_prior[k] = prior * adapted[track, WEIGHT, k]
            total, absent = total + from_prior[k], absent | math.isnan(forecasts[k])
        for k in range(experts):
            present[COMMON, k], present[OWN, k] = common[WEIGHT, k], own[track, WEIGHT, k]
            present[ADAPTED, k] = from_prior[k] = from_prior[k] / total
        if absent:
            for learner in range(3):
                _among_present(present[learner], forecasts, present[learner])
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
            _learn(from_prior, losses, True, adapted[track])
            _losses(row, present[OWN], 1.0, losses)
            _learn(own[track, WEIGHT], losses, False, own[track])
            _losses(row, mixed, per_scale, losses)
            for learner in range(3):
                their_losses[learner] = _dot(present[learner], losses)
            _learn(shares, their_losses, True, mixers[track])
        # The common weights wait for the last observation of a time, so no series comes first.
        if event + 1 < len(schedule.rows) and schedule.moments[event + 1] > schedule.moments[event]:
            _learn(common[WEIGHT], losses_of_all, False, common)
            losses_of_all[:] = 0


@_helper
def _learn(proposed: Floats, losses: Floats, boa: bool, state: Floats) -> None:
    """One update of a learner whose weights, for all the experts, were those `proposed`."""
    experts, low, high = len(losses), math.inf, -math.inf
    for k in range(experts):
        low, high = min(low, losses[k]), max(high, losses[k])
    if high == low:
        return
    unit = max(state[UNIT, 0], high - low)
    factor, state[UNIT, 0] = state[UNIT, 0] / unit, unit
    own_loss, log_k, highest = _dot(proposed, losses), math.log(experts) if boa else 0.0, -math.inf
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


@_helper
def _row(problem: Problem, place: int, errors: Floats) -> Row:
    observed = problem.observed[place]
    for k in range(len(errors)):
        error = problem.forecasts[place, k] - observed
        # On its own scale, a constant series' rounding would count as much as real errors.
        errors[k] = 0 if abs(error) <= ROUNDING * abs(observed) else error
    return Row(errors, problem.square, problem.below[place], problem.above[place], problem.gradient)


@_helper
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


@_helper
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


@_helper
def _per_error(row: Row, error: float) -> float:
    """The loss divided by the error."""
    return error if row.square else row.below * (error < 0) + row.above * (error > 0)


@_helper
def _mean_loss(row: Row) -> float:
    total, count = 0.0, 0
    for k in range(len(row.errors)):
        error = row.errors[k]
        if not math.isnan(error):
            total, count = total + error * _per_error(row, error), count + 1
    return total / count


@_helper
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


@_helper
def _normalise(weights: Floats) -> None:
    total = 0.0
    for k in range(len(weights)):
        total += weights[k]
    for k in range(len(weights)):
        weights[k] = weights[k] / total if total else 1 / len(weights)


@_helper
def _dot(first: Floats, second: Floats) -> float:
    total = 0.0
    for k in range(len(first)):
        total += first[k] * second[k]
    return total
