"""Arithmetic on weights that is safe at any scale of the losses."""

import math

import numpy as np

from lifelong.arrays import Floats


def leaders(totals: Floats) -> Floats:
    """Equal weight on each of the smallest totals."""
    best = totals == totals.min()
    return best / np.count_nonzero(best)


def softmax(scores: Floats) -> Floats:
    """Weights proportional to exp(scores)."""
    weights = np.exp(scores - scores.max())
    return weights / weights.sum()


def hedge(totals: Floats, learning_rate: float) -> tuple[Floats, float]:
    """Exponential weights and the cumulative mix loss. An infinite rate follows the leaders."""
    least = float(totals.min())
    if learning_rate == math.inf:
        return leaders(totals), least
    if learning_rate == 0:
        return np.full(totals.size, 1 / totals.size), float(totals.mean())
    with np.errstate(over="ignore"):
        weights = np.exp(-learning_rate * (totals - least))
    mass = float(weights.sum())
    return weights / mass, least - math.log(mass / totals.size) / learning_rate


def mixability_gap(totals: Floats, losses: Floats, learning_rate: float) -> float:
    """By how much Hedge's loss on one task exceeds its mix loss: delta in de Rooij et al."""
    totals, losses = totals - totals.min(), losses - losses.min()
    weights, before = hedge(totals, learning_rate)
    _, after = hedge(totals + losses, learning_rate)
    return max(0.0, float(weights @ losses) - (after - before))


def adaptive_rate(n_representations: int, gap: float) -> float:
    """AdaHedge's eta = ln K / Delta, infinite while Delta is zero."""
    return math.log(n_representations) / gap if gap else math.inf
