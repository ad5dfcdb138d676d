"""Combining forecasts, and the best mix in hindsight."""

import pickle
from functools import partial

import numpy as np
import pytest
from scipy.optimize import linprog, nnls
from sklearn import metrics

from lifelong import LifelongError, meta
from lifelong.forecasting.best_mix import best_convex_weights, mix
from lifelong.forecasting.combining import combine_table
from lifelong.forecasting.schedule import Schedule
from lifelong.meta import Combiner
from lifelong.meta.forecast_loss import ForecastLoss
from lifelong.parameters import by_module

RNG = np.random.default_rng(0)
OBSERVED = 50 + 10 * RNG.standard_normal(300)
FORECASTS = OBSERVED[:, None] + RNG.normal([2, -4, 9], [1, 1, 3], (300, 3))
LOSSES = {
    ForecastLoss("square"): metrics.mean_squared_error,
    ForecastLoss("absolute"): metrics.mean_absolute_error,
    ForecastLoss("percentage"): metrics.mean_absolute_percentage_error,
    ForecastLoss("pinball", 0.9): partial(metrics.mean_pinball_loss, alpha=0.9),
}
SQUARE = ForecastLoss()
every_loss = pytest.mark.parametrize("loss", LOSSES, ids=lambda loss: loss.name)


def combine(kind, forecasts=FORECASTS, observed=OBSERVED, loss=SQUARE, delay=0, **options):
    rows = np.arange(len(observed))
    schedule = Schedule.of(0 * rows, 1.0 * rows, delay=delay)
    return combine_table(kind, forecasts, observed, schedule, loss, **options)


@every_loss
def test_a_loss_and_its_slope_agree_with_scikit_learn(loss):
    forecast, observed = FORECASTS[:, 0] - 52, OBSERVED - 50
    errors, score = forecast - observed, partial(LOSSES[loss], observed)
    assert loss.of(errors, observed).mean() == pytest.approx(score(forecast))
    slope = (score(forecast + 1e-7) - score(forecast - 1e-7)) / 2e-7
    assert loss.slope(errors, observed).mean() == pytest.approx(slope, rel=1e-4)


@every_loss
def test_through_the_gradient_the_mix_beats_every_expert(loss):
    score = partial(LOSSES[loss], OBSERVED[100:])
    combined = combine(meta.MLPoly, loss=loss).forecast
    assert score(combined[100:]) < 0.9 * min(map(score, FORECASTS[100:].T))


def test_a_high_quantile_is_rarely_exceeded():
    combined = combine(meta.MLPoly, loss=ForecastLoss("pinball", 0.9)).forecast
    assert np.mean(combined < OBSERVED) == pytest.approx(0.1, abs=0.05)


@pytest.mark.parametrize("absences", [0, 50])
def test_without_the_gradient_the_weights_are_those_on_the_experts_losses(absences):
    forecasts = FORECASTS.copy()
    forecasts[1 : 1 + absences, 0] = np.nan
    losses = (forecasts - OBSERVED[:, None]) ** 2
    expected = meta.play(meta.AdaHedge(3, 300), losses, absent=True)
    found = combine(meta.AdaHedge, forecasts, gradient=False).weights
    np.testing.assert_allclose(found, expected, atol=1e-9)


@pytest.mark.parametrize("kind", by_module(vars(meta), meta.MetaAlgorithm).values())
@pytest.mark.parametrize("delay", [0, 2])
def test_every_algorithm_forecasts_from_the_past_alone(kind, delay):
    forecasts, observed = FORECASTS[:40].copy(), OBSERVED[:40]
    forecasts[5:9, 1] = np.nan
    first = combine(kind, forecasts, observed, delay=delay, draws=20)
    unknown = np.where(np.arange(40) < 20, observed, np.nan)
    second = combine(kind, forecasts, unknown, delay=delay, draws=20)
    np.testing.assert_array_equal(first.forecast[: 21 + delay], second.forecast[: 21 + delay])
    assert (second.weights[20 + delay :] == second.weights[-1]).all()
    assert not first.weights[5:9, 1].any()
    assert (np.nanmin(forecasts, axis=1) - 1e-9 <= second.forecast).all()
    assert (second.forecast <= np.nanmax(forecasts, axis=1) + 1e-9).all()
    assert first.draws == (20 if kind.randomised else 1)


def test_an_observation_is_used_as_soon_as_the_delay_allows():
    weights = combine(meta.FTL, delay=4).weights
    assert (weights[:5] == 1 / 3).all() and weights[5].max() == 1


def test_a_users_randomised_class_is_averaged():
    class Coin:
        def __init__(self, n_representations, n_tasks, rng):
            self.choice = rng.integers(3)

        def weights(self):
            return np.eye(3)[self.choice]

        def update(self, losses):
            pass

    found = combine(Coin, FORECASTS[:2], OBSERVED[:2], draws=300)
    assert found.draws == 300 and found.weights[1] == pytest.approx(1 / 3, abs=0.08)
    with pytest.raises(LifelongError, match="at most 100,000 plays"):
        combine(Coin, FORECASTS[:2], OBSERVED[:2], draws=100_001)


def test_one_row_at_a_time_gives_the_same_forecasts_and_survives_pickling():
    combiner, found = Combiner(meta.BOA(3, 300), "pinball", quantile=0.9), []
    for forecasts, observed in zip(FORECASTS, OBSERVED, strict=True):
        combiner.weights(FORECASTS[-1])[:] = 0
        found.append(combiner.predict(forecasts))
        combiner.update(forecasts, observed)
        combiner = pickle.loads(pickle.dumps(combiner))
    expected = combine(meta.BOA, loss=ForecastLoss("pinball", 0.9)).forecast
    np.testing.assert_allclose(found, expected)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda a: Combiner(a, "mse"), "loss: must be one of square"),
        (lambda a: Combiner(a, "pinball", quantile=1), "quantile: must be above 0 and below 1"),
        (lambda a: Combiner(a, quantile=0.9), "belongs to the pinball loss"),
        (lambda a: Combiner(a).predict([1, 2, 3]), "Expected 2 forecasts, found 3"),
        (lambda a: Combiner(a).predict([np.nan, np.nan]), "at least one present"),
        (lambda a: Combiner(a).predict([np.inf, 1]), "finite forecasts"),
        (lambda a: Combiner(a).update([1, 2], np.nan), "finite observation"),
        (lambda a: Combiner(a, "percentage").update([1, 2], 0), "divides by the observation"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(LifelongError, match=message):
        call(meta.FTL(2, 9))


def least_loss(forecasts, loss):
    """The exact optimum, by non-negative least squares or a linear program."""
    errors = forecasts - OBSERVED[:, None]
    rows, experts = errors.shape
    if loss.name == "square":
        scaled, _ = nnls(np.vstack([errors, np.ones(experts)]), np.eye(rows + 1)[-1])
        return LOSSES[loss](OBSERVED, forecasts @ scaled / scaled.sum())
    above, below = {"absolute": (1, 1), "pinball": (0.1, 0.9)}.get(loss.name, [1 / OBSERVED] * 2)
    costs = np.concatenate([np.zeros(experts), above * np.ones(rows), below * np.ones(rows)])
    split = np.hstack([errors, -np.eye(rows), np.eye(rows)])
    total = np.arange(len(costs)) < experts
    return linprog(costs, A_eq=np.vstack([split, total]), b_eq=np.eye(rows + 1)[-1]).fun / rows


@every_loss
@pytest.mark.parametrize(
    "forecasts",
    [FORECASTS, FORECASTS[:, [0, 0, 2]], FORECASTS * [1, 1, 1e6], FORECASTS[:, :1]],
    ids=["plain", "repeated", "one is absurd", "one expert"],
)
def test_the_best_convex_mix_is_the_exact_optimum(loss, forecasts):
    weights = best_convex_weights(forecasts, OBSERVED, loss)
    assert weights.min() >= 0 and weights.sum() == pytest.approx(1)
    found = LOSSES[loss](OBSERVED, mix(weights, forecasts))
    assert found == pytest.approx(least_loss(forecasts, loss), rel=1e-5)


@every_loss
def test_with_absent_experts_the_best_mix_is_as_good_as_any_on_a_grid(loss):
    forecasts = FORECASTS.copy()
    forecasts[:100, 0] = forecasts[50:120, 1] = np.nan

    def score(weights):
        return loss.of(mix(weights, forecasts) - OBSERVED, OBSERVED).mean()

    best_tried = min(map(score, np.random.default_rng(1).dirichlet(np.ones(3), 1000)))
    assert score(best_convex_weights(forecasts, OBSERVED, loss)) <= best_tried


def test_a_perfect_expert_is_the_best_mix():
    forecasts = np.column_stack([FORECASTS, OBSERVED])
    assert best_convex_weights(forecasts, OBSERVED, SQUARE)[-1] == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize("kind", [meta.MLPoly, meta.FixedShare, meta.Exp3])
def test_a_combiner_gains_experts_and_keeps_what_it_has_learned(kind):
    combiner = Combiner(kind(2, 300, 0))
    for forecasts, observed in zip(FORECASTS[:100, :2], OBSERVED, strict=False):
        combiner.update(forecasts, observed)
    learned = combiner.weights([1, 2])
    combiner.add_expert()
    combiner.add_expert()
    assert combiner.weights([1, 2, 3, 4]) == pytest.approx([*learned / 2, 0.25, 0.25])
    assert combiner.weights([1, 2, np.nan, np.nan]) == pytest.approx([*learned, 0, 0])
    noise = 30 * np.random.default_rng(1).standard_normal(300)
    for forecasts, observed, error in zip(FORECASTS[:, :2], OBSERVED, noise, strict=True):
        combiner.update([*forecasts, observed, observed + error], observed)
    *_, perfect, poor = combiner.weights([1, 2, 3, 4])
    assert perfect > 0.7 and poor < 0.02
