"""Each algorithm against a calculation of its own, or against published values."""

import itertools
import math

import numpy as np
import pytest
from scipy.special import softmax

from lifelong import meta
from lifelong.datasets.loss_streams import Deterministic, Gap, Switching
from lifelong.meta import meta_regret, play

LOSSES = np.random.default_rng(0).random((60, 3))
BEFORE = np.cumsum(LOSSES, axis=0) - LOSSES


@pytest.mark.parametrize(
    ("sequence", "expected"),
    [
        (1, [499.75, 122.5869, 13.1703, 31.6728]),
        (2, [0.5, 75.4885, 13.3841, 0.5]),
        (3, [0.5, 2.0354, 14.6600, 0.5]),
        (4, [0.5, 1.2520, 1.4723, 0.5]),
    ],
)
def test_the_deterministic_sequences_give_the_known_regrets(sequence, expected):
    losses = Deterministic(sequence=sequence).load(0).losses
    hedge = meta.EWALL(2, 1000, learning_rate=1)
    players = [meta.FTL(2, 1000), hedge, meta.AdaHedge(2, 1000), meta.FlipFlop(2, 1000)]
    regrets = [meta_regret(play(player, losses), losses)[-1] for player in players]
    assert regrets == pytest.approx(expected, abs=1e-4)


def test_ewa_is_a_softmax_at_the_tuned_rate():
    rate = 2 / 1.5 * math.sqrt(2 * math.log(3) / 60)
    weights = play(meta.EWALL(3, 60, loss_bound=1.5), LOSSES)
    np.testing.assert_allclose(weights, softmax(-rate * BEFORE, axis=1))


def test_anytime_hedge_is_a_softmax_at_a_falling_rate():
    rates = np.sqrt(8 * math.log(3) / np.arange(1, 61))[:, None]
    weights = play(meta.AnytimeHedge(3, 1, loss_bound=1), LOSSES)
    np.testing.assert_allclose(weights, softmax(-rates * BEFORE, axis=1))


@pytest.mark.parametrize(
    ("make", "chance"),
    [
        # The totals are coins with chances 0.15 and 0.45, and a tie is shared.
        (lambda rng: meta.FTLDP(2, 9, rng, dropout=0.25, loss_bound=1), (1 + 0.45 - 0.15) / 2),
        # The first leads if the second's loss is kept, and ties if both are dropped.
        (lambda rng: meta.FTLUnbinarised(2, 9, rng, dropout=0.25), 0.75 + 0.25**2 / 2),
        # The difference of two exponentials is Laplace.
        (lambda rng: meta.FPL(2, 9, rng, noise=0.5), 1 - math.exp(-0.4 / 0.5) / 2),
    ],
)
def test_perturbed_leaders_follow_the_better_one_with_the_right_chance(make, chance):
    rng = np.random.default_rng(0)
    players = [make(rng) for _ in range(6000)]
    for player in players:
        player.update([0.2, 0.6])
    assert np.mean([player.weights()[0] for player in players]) == pytest.approx(chance, abs=0.02)


def test_fixed_share_is_hedge_over_all_sequences():
    rate, share, losses = 1.3, 0.2, LOSSES[:6]
    moves = (1 - share) * np.eye(3) + share / 3
    posterior = np.zeros(3)
    for path in itertools.product(range(3), repeat=6):
        prior = math.prod(moves[a, b] for a, b in itertools.pairwise(path))
        posterior[path[-1]] += prior * math.exp(-rate * losses[range(5), path[:-1]].sum())
    weights = play(meta.FixedShare(3, 6, learning_rate=rate, share=share), losses)
    np.testing.assert_allclose(weights[-1], posterior / posterior.sum())


def instant_regrets(weights):
    return (weights * LOSSES).sum(axis=1, keepdims=True) - LOSSES


def test_squint_keeps_its_potential_from_growing():
    regrets = instant_regrets(play(meta.Squint(3, 60, loss_bound=1), LOSSES))
    rates = 0.5 ** np.arange(1, 5)[:, None, None]
    exponents = np.cumsum(rates * regrets - rates**2 * regrets**2, axis=1)
    potential = np.exp(exponents).mean(axis=(0, 2))
    assert (np.diff(potential, prepend=1) <= 1e-12).all()


def test_boa_follows_its_recursion():
    weights = play(meta.BOA(3, 60, loss_bound=1), np.tile(LOSSES, (3, 1)))
    total, squares, rates = np.zeros(3), np.zeros(3), np.full(3, 0.5)
    for found, losses in zip(weights, np.tile(LOSSES, (3, 1)), strict=True):
        expected = rates * np.exp(-rates * total)
        np.testing.assert_allclose(found, expected / expected.sum())
        excess = losses - found @ losses
        total += excess * (1 + rates * excess)
        squares += excess**2
        rates = np.minimum(0.5, np.sqrt(math.log(3) / squares))


def test_boa_with_a_range_for_each_expert_follows_its_recursion():
    losses = np.tile(LOSSES, (3, 1)) * np.linspace(1, 9, 180)[:, None]
    weights = play(meta.BOA(3, 180, range_per_expert=True), losses)
    total, squares, ranges, rates = np.zeros((4, 3))
    for found, row in zip(weights, losses, strict=True):
        np.testing.assert_allclose(found, softmax(rates * total))
        regret = found @ row - row
        ranges, squares = np.maximum(ranges, np.abs(regret)), squares + regret**2
        rates = np.minimum(1 / (2 * ranges), np.sqrt(math.log(3) / squares))
        total += regret - rates * regret**2


def test_a_range_for_each_expert_lets_boa_recover_from_an_outlier():
    losses = 0.01 * Gap(tasks=3000, representations=20, gap=0.2).load(0).losses
    losses[0, 5] = 1
    players = (meta.BOA(20, 3000, range_per_expert=each) for each in (False, True))
    common, own = (meta_regret(play(player, losses), losses)[-1] for player in players)
    assert own < common / 5


def test_ml_poly_meets_its_second_order_guarantee():
    regrets = instant_regrets(play(meta.MLPoly(3, 60, loss_bound=1), LOSSES))
    growth = 3 * (1 + np.log1p(np.arange(1, 61)))[:, None]
    assert (regrets.cumsum(axis=0) <= np.sqrt(growth * (1 + (regrets**2).cumsum(axis=0)))).all()


def test_ml_poly_divides_each_regret_by_its_variance():
    ml_poly = meta.MLPoly(3, 9, loss_bound=2)
    ml_poly.update([0, 0.5, 2])
    regrets = (5 / 6 - np.array([0, 0.5])) / 2
    scores = regrets / (1 + regrets**2)
    np.testing.assert_allclose(ml_poly.weights(), [*scores / scores.sum(), 0])


def test_the_bound_of_adahedge_is_the_published_one():
    losses = np.array([[0, 1, 0], [3, 1, 2], [0, 0, 1], [1, 1, 1]])
    spread, log_k = np.array([1, 2, 2, 2]), math.log(3)
    published = spread * np.sqrt([1, 2, 3, 4]) * math.sqrt(log_k) + spread * (16 / 3 * log_k + 2)
    np.testing.assert_allclose(meta.AdaHedge(3, 4).regret_bound(losses), published)


def test_the_gap_is_as_asked():
    means = Gap(tasks=20_000, representations=3, gap=0.2).load(0).losses.mean(axis=0)
    assert means == pytest.approx([0.4, 0.6, 0.6], abs=0.015)


def test_fixed_share_tracks_a_switching_leader_that_hedge_loses():
    losses = Switching(gap=0.6, switches=4).load(0).losses
    players = meta.FixedShare(10, 1000, switches=4), meta.EWALL(10, 1000)
    tracker, hedge = (meta_regret(play(player, losses), losses)[-1] for player in players)
    assert tracker < -200 < 0 < hedge
