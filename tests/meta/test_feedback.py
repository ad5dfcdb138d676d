"""Bandit feedback, late losses and absent representations."""

import math
from functools import partial

import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.special import softmax

from lifelong import LifelongError, meta
from lifelong.datasets.loss_streams import Deterministic, Gap, Switching
from lifelong.meta import meta_regret, play, play_bandit
from lifelong.meta.draws import average_plays
from lifelong.meta.playing import share_seen
from lifelong.meta.regret import realised_regret

LOSSES = np.random.default_rng(0).random((80, 4))
bandits = pytest.mark.parametrize("kind", [meta.Exp3, meta.TsallisINF])


class Listener:
    """Keeps fixed weights, and a record of what it is told."""

    def __init__(self, weights):
        self.fixed, self.told = weights, []

    def weights(self):
        return self.fixed


class FullListener(Listener):
    def update(self, losses):
        self.told.append(list(losses))


class BanditListener(Listener):
    def update_chosen(self, choice, loss, probability):
        self.told.append((choice, loss, probability))


def estimates_before(weights, choices, losses):
    estimates = np.eye(losses.shape[1])[choices] * losses / weights
    return np.cumsum(estimates, axis=0) - estimates


def test_exp3_is_a_softmax_of_the_estimated_totals():
    weights, choices = play_bandit(meta.Exp3(4, 80, loss_bound=2), LOSSES, rng=0)
    rate = math.sqrt(2 * math.log(4) / (80 * 4)) / 2
    totals = estimates_before(weights, choices, LOSSES)
    np.testing.assert_allclose(weights, softmax(-rate * totals, axis=1))


def test_tsallis_inf_has_the_weights_of_its_paper():
    weights, choices = play_bandit(meta.TsallisINF(4, 80, loss_bound=2), LOSSES, rng=0)
    for t, totals in enumerate(estimates_before(weights, choices, LOSSES) / 2, 1):

        def at(x, totals=totals, rate=2 / math.sqrt(t)):  # noqa: B008
            return 4 / (rate * (totals - x)) ** 2

        x = brentq(lambda x: at(x).sum() - 1, totals.min() - 100, totals.min() - 1e-6)
        np.testing.assert_allclose(weights[t - 1], at(x), rtol=1e-5)


def test_the_bounds_are_the_published_ones():
    exp3, tsallis = (kind(4, 80, loss_bound=2) for kind in (meta.Exp3, meta.TsallisINF))
    assert exp3.regret_bound(LOSSES)[-1] == pytest.approx(2 * math.sqrt(2 * 80 * 4 * math.log(4)))
    assert tsallis.regret_bound(LOSSES)[-1] == pytest.approx(2 * (4 * math.sqrt(4 * 80) + 1))


@bandits
@pytest.mark.parametrize(
    "stream",
    [
        Gap(tasks=1500, representations=3, gap=0.6),
        Switching(tasks=1500, representations=2, gap=0.9, switches=2),
        Deterministic(sequence=4, tasks=1500),
    ],
    ids=["gap", "switching", "deterministic"],
)
def test_expected_regret_meets_the_published_bound(kind, stream):
    losses = stream.load(0).losses
    make = partial(kind, losses.shape[1], 1500, loss_bound=1)
    regret = meta_regret(average_plays(make, losses, seed=0, draws=100).weights, losses)
    assert (regret <= make().regret_bound(losses)).all()
    if type(stream) is Gap:  # Here the bound says something: choosing at random breaks it.
        uniform = meta_regret(np.full(losses.shape, 1 / 3), losses)
        assert uniform[-1] > make().regret_bound(losses)[-1]


@bandits
@pytest.mark.parametrize("delay", [0, 5])
def test_changing_unseen_losses_changes_no_choice(kind, delay):
    make = partial(kind, 4, 80)
    choices = average_plays(make, LOSSES, seed=0, draws=3, delay=delay).choices
    seen = np.eye(4, dtype=bool)[choices]
    seen[80 - delay :] = False
    altered = np.where(seen, LOSSES, 1000 * (LOSSES - 0.5))
    again = average_plays(make, altered, seed=0, draws=3, delay=delay).choices
    np.testing.assert_array_equal(again, choices)
    altered = np.where(seen, 1 - LOSSES, LOSSES)
    assert (average_plays(make, altered, seed=0, draws=3, delay=delay).choices != choices).any()


@pytest.mark.parametrize("kind", [meta.EWALL, meta.FTLDP, meta.MLPoly, meta.Exp3, meta.TsallisINF])
def test_a_loss_has_no_effect_until_it_arrives(kind):
    altered = np.vstack([LOSSES[:30], 1000 * LOSSES[30:, ::-1]])
    first, second = (
        average_plays(partial(kind, 4, 80), losses, seed=0, draws=50, delay=3)
        for losses in (LOSSES, altered)
    )
    np.testing.assert_array_equal(first.weights[:34], second.weights[:34])
    np.testing.assert_array_equal(first.choices[:34], second.choices[:34])
    assert not np.array_equal(first.weights[34], second.weights[34])


def test_a_late_loss_comes_with_the_choice_and_chance_of_its_own_task():
    class Drifting(BanditListener):
        def weights(self):
            return softmax(np.arange(4) * len(self.told) / 50)

    listener = Drifting(None)
    weights, choices = play_bandit(listener, LOSSES, rng=1, delay=3)
    assert listener.told == [(k, LOSSES[t, k], weights[t, k]) for t, k in enumerate(choices[:-3])]


def test_a_delay_past_the_end_shows_nothing():
    assert (play(meta.FTL(4, 80), LOSSES, delay=500) == 0.25).all()
    assert share_seen(LOSSES, bandit=False, delay=100) == 0


@bandits
def test_negative_losses_are_learned_from(kind):
    losses = Gap(tasks=600, representations=2, gap=0.6).load(0).losses - 5
    assert play_bandit(kind(2, 600), losses, rng=0)[0][-1, 0] > 0.8


@bandits
def test_a_bandit_algorithm_given_a_whole_row_looks_at_one_loss(kind):
    algorithm = kind(4, 9, 0)
    algorithm.update([0.1, 0.2, 0.3, 0.4])
    assert len(set(algorithm.weights())) == 2


def test_an_algorithm_that_needs_every_loss_is_refused_by_name():
    with pytest.raises(LifelongError, match="AdaHedge needs every loss"):
        play_bandit(meta.AdaHedge(4, 80), LOSSES)


@pytest.mark.parametrize(
    ("feedback", "message"),
    [((2, 0, 1), "from 0 to 1"), ((0, np.nan, 1), "finite"), ((0, 0, 0), "probability"),
     ((0, 2, 1), "loss_bound")],
)  # fmt: skip
def test_bad_feedback_is_refused(feedback, message):
    with pytest.raises(LifelongError, match=message):
        meta.Exp3(2, 9, loss_bound=1).update_chosen(*feedback)


def test_an_absent_representation_gets_no_weight_and_the_mixtures_loss():
    listener = FullListener([0.5, 0.125, 0.375])
    weights = play(listener, [[np.nan, 4, 8]], absent=True)
    assert (weights.tolist(), listener.told) == ([[0, 0.25, 0.75]], [[7, 4, 8]])


def test_under_bandit_feedback_the_absent_are_charged_the_mixtures_loss_on_average():
    listener, losses = BanditListener([0.5, 0.125, 0.375]), np.tile([np.nan, 4, 8], (3000, 1))
    _, choices = play_bandit(listener, losses, rng=0, absent=True)
    assert np.bincount(choices) / 3000 == pytest.approx([0, 0.25, 0.75], abs=0.03)
    drawn, told, chances = np.transpose(listener.told)
    estimates = np.bincount(drawn.astype(int), told / chances) / 3000
    assert estimates == pytest.approx([7, 4, 8], rel=0.1)


def test_regret_counts_only_the_tasks_on_which_a_representation_was_present():
    losses = np.array([[np.nan, 5, 7], [0, 4, 4], [np.nan, 9, 1]])
    weights = [[0, 0.5, 0.5], [0, 1, 0], [0, 1, 0]]
    assert list(meta_regret(weights, losses)) == [6 - 5, 4 - 0, 19 - 12]
    assert list(realised_regret(np.array([2, 0, 2]), losses)) == [7 - 5, 0, 0]
    assert share_seen(losses, bandit=True, delay=1) == 2 / 7


def test_a_missing_loss_is_an_error_unless_absences_are_allowed():
    with pytest.raises(LifelongError, match=r"task 2.*absent=True"):
        play(meta.FTL(2, 2), [[0, 1], [np.nan, 1]])
    with pytest.raises(LifelongError, match=r"task 1.*One must be present"):
        play(meta.FTL(2, 2), [[np.nan, np.nan]], absent=True)
