"""The compiled forms of ML-Poly, BOA and `Shared`, which combine a whole table of forecasts.

A learner's state is an array with a column for each expert. Its rows are those of
`SecondOrderAlgorithm` and `BOA`: the regrets, their variances and their ranges, all in the unit
that the last row holds. The functions for one learner write their result into their last argument.
"""

import math
from typing import NamedTuple, Self

import numpy as np
from numba import njit

from lifelong.arrays import Floats
from lifelong.meta.forecast_loss import ForecastLoss
from lifelong.meta.schedule import Schedule

REGRET, VARIANCE, RANGE, UNIT = range(4)
COMMON, ADAPTED, OWN = range(3)
UNIFORM_SHARE = 0.05
"""Of the prior that a series adapts, so that it can take up an expert that the others reject."""

_helper = njit(error_model="numpy", forceinline=True, no_cpython_wrapper=True)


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
        table, observed = np.array(forecasts, float, order="C"), np.array(observed, float)
        return cls(table, observed, square, below, above, gradient)


@njit(cache=True, error_model="numpy")
def play_alone(problem: Problem, schedule: Schedule, boa: bool) -> Floats:
    """Each row's weights, from an ML-Poly for each track, or a BOA with `range_per_expert`."""
    experts = problem.forecasts.shape[1]
    states = np.zeros((schedule.tracks.max() + 1, 4, experts))
    weights = np.empty(problem.forecasts.shape)
    prior, proposed, losses = np.ones(experts), np.empty(experts), np.empty(experts)
    for event, row in enumerate(schedule.rows):
        state = states[schedule.tracks[row]]
        if boa:
            _boa(state, prior, proposed)
        else:
            _ml_poly(state, proposed)
        if not schedule.arrives[event]:
            _among_present(proposed, problem.forecasts[row], weights[row])
        elif not math.isnan(problem.observed[row]):
            _losses(problem, row, proposed, 1.0, losses)
            _learn(proposed, losses, boa, state)
    return weights


@njit(cache=True, error_model="numpy")
def play_shared(problem: Problem, schedule: Schedule) -> Floats:
    """Each row's weights under `Shared`."""
    experts, tracks = problem.forecasts.shape[1], schedule.tracks.max() + 1
    common = np.zeros((schedule.horizons.max() + 1, 4, experts))
    adapted, own = np.zeros((tracks, 4, experts)), np.zeros((tracks, 4, experts))
    mixers = np.zeros((tracks, 4, 3))
    # What the mixer sees is free of scale. With a unit of 1, it cannot mistake rounding for regret.
    mixers[:, UNIT] = 1
    total_loss, seen = np.zeros(tracks), np.zeros(tracks)

    weights = np.empty(problem.forecasts.shape)
    proposed, present = np.empty((3, experts)), np.empty((3, experts))
    equal, shares, their_losses = np.ones(3), np.empty(3), np.empty(3)
    prior, mixed, losses = np.empty(experts), np.empty(experts), np.empty(experts)
    losses_of_all = np.zeros(experts)
    for event, row in enumerate(schedule.rows):
        track, horizon = schedule.tracks[row], schedule.horizons[row]
        if event == 0 or schedule.moments[event] != schedule.moments[event - 1]:
            if event and schedule.arrives[event - 1]:
                last = schedule.horizons[schedule.rows[event - 1]]
                _learn(proposed[COMMON], losses_of_all, False, common[last])
                losses_of_all[:] = 0
            _ml_poly(common[horizon], proposed[COMMON])
            for k in range(experts):
                prior[k] = (1 - UNIFORM_SHARE) * proposed[COMMON, k] + UNIFORM_SHARE / experts
        _boa(adapted[track], prior, proposed[ADAPTED])
        _ml_poly(own[track], proposed[OWN])
        _boa(mixers[track], equal, shares)
        mixed[:] = 0
        for learner in range(3):
            _among_present(proposed[learner], problem.forecasts[row], present[learner])
            for k in range(experts):
                mixed[k] += shares[learner] * present[learner, k]

        if not schedule.arrives[event]:
            for k in range(experts):
                weights[row, k] = mixed[k]
        elif not math.isnan(problem.observed[row]):
            total_loss[track] += _mean_loss(problem, row)
            seen[track] += 1
            scale = total_loss[track] / seen[track] or 1.0  # No expert has erred yet, if it is 0.
            _losses(problem, row, proposed[COMMON], scale, losses)
            for k in range(experts):
                losses_of_all[k] += losses[k]
            _losses(problem, row, proposed[ADAPTED], scale, losses)
            _learn(proposed[ADAPTED], losses, True, adapted[track])
            _losses(problem, row, proposed[OWN], 1.0, losses)
            _learn(proposed[OWN], losses, False, own[track])
            _losses(problem, row, mixed, scale, losses)
            for learner in range(3):
                their_losses[learner] = _dot(present[learner], losses)
            _learn(shares, their_losses, True, mixers[track])
    return weights


@_helper
def _ml_poly(state: Floats, weights: Floats) -> None:
    for k in range(len(weights)):
        weights[k] = max(state[REGRET, k], 0) / (1 + state[VARIANCE, k])
    _normalise(weights)


@_helper
def _boa(state: Floats, prior: Floats, weights: Floats) -> None:
    log_k, highest = math.log(max(len(weights), 2)), -math.inf
    for k in range(len(weights)):
        weights[k] = _rate(state, k, log_k) * state[REGRET, k]
        highest = max(highest, weights[k])
    for k in range(len(weights)):
        weights[k] = prior[k] * math.exp(weights[k] - highest)
    _normalise(weights)


@_helper
def _rate(state: Floats, k: int, log_k: float) -> float:
    return math.sqrt(log_k / max(state[VARIANCE, k], 4 * log_k * max(state[RANGE, k], 1e-9) ** 2))


@_helper
def _learn(weights: Floats, losses: Floats, boa: bool, state: Floats) -> None:
    """`weights` are those that the learner proposed."""
    unit, low, high = state[UNIT, 0], math.inf, -math.inf
    for loss in losses:
        low, high = min(low, loss), max(high, loss)
    if high == low:
        return
    state[UNIT, 0] = new_unit = max(unit, high - low)
    factor, own_loss, log_k = unit / new_unit, _dot(weights, losses), math.log(max(len(weights), 2))
    for k in range(len(weights)):
        regret = (own_loss - losses[k]) / new_unit
        state[REGRET, k] = state[REGRET, k] * factor + regret
        state[VARIANCE, k] = state[VARIANCE, k] * factor**2 + regret**2
        if boa:
            state[RANGE, k] = max(state[RANGE, k] * factor, abs(regret))
            state[REGRET, k] -= _rate(state, k, log_k) * regret**2


@_helper
def _losses(problem: Problem, row: int, proposed: Floats, scale: float, losses: Floats) -> None:
    """What `Combiner.update` shows an algorithm that proposed these weights, over `scale`."""
    forecasts, observed, combined = problem.forecasts[row], problem.observed[row], 0.0
    _among_present(proposed, forecasts, losses)
    for k in range(len(losses)):
        if losses[k]:
            combined += losses[k] * forecasts[k]
    slope, own_loss, least = _slope(problem, row, combined - observed), 0.0, math.inf
    for k in range(len(losses)):
        if not math.isnan(forecasts[k]):
            weight, error = losses[k], forecasts[k] - observed
            losses[k] = (
                slope * (forecasts[k] - combined)
                if problem.gradient
                else _loss(problem, row, error)
            )
            own_loss, least = own_loss + weight * losses[k], min(least, losses[k])
    for k in range(len(losses)):
        losses[k] = (
            max(own_loss if math.isnan(forecasts[k]) else losses[k], least) - least
        ) / scale


@_helper
def _slope(problem: Problem, row: int, error: float) -> float:
    if problem.square:
        return 2 * error
    return problem.below[row] * (error < 0) + problem.above[row] * (error > 0)


@_helper
def _loss(problem: Problem, row: int, error: float) -> float:
    return error**2 if problem.square else error * _slope(problem, row, error)


@_helper
def _mean_loss(problem: Problem, row: int) -> float:
    total, count = 0.0, 0
    for forecast in problem.forecasts[row]:
        if not math.isnan(forecast):
            total, count = total + _loss(problem, row, forecast - problem.observed[row]), count + 1
    return total / count


@_helper
def _among_present(proposed: Floats, forecasts: Floats, weights: Floats) -> None:
    """As `weights.among`."""
    any_weight = False
    for k in range(len(weights)):
        any_weight |= proposed[k] > 0 and not math.isnan(forecasts[k])
    for k in range(len(weights)):
        weights[k] = 0 if math.isnan(forecasts[k]) else proposed[k] if any_weight else 1
    _normalise(weights)


@_helper
def _normalise(weights: Floats) -> None:
    total = 0.0
    for weight in weights:
        total += weight
    for k in range(len(weights)):
        weights[k] = weights[k] / total if total else 1 / len(weights)


@_helper
def _dot(first: Floats, second: Floats) -> float:
    total = 0.0
    for k in range(len(first)):
        total += first[k] * second[k]
    return total
