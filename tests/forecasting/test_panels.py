"""Many series and horizons: what is known when, and the kernels against their plain twins."""

from dataclasses import dataclass
from functools import partial
from itertools import groupby

import numpy as np
import pytest
from scipy import stats

from lifelong import meta
from lifelong.forecasting import combining as forecasting
from lifelong.forecasting.combining import combine_table
from lifelong.forecasting.guarding import guard_table
from lifelong.forecasting.intervals import interval_ends
from lifelong.forecasting.schedule import Schedule
from lifelong.forecasting.shared import Shared
from lifelong.meta.forecast_loss import ForecastLoss
from lifelong.meta.guard import SLIP, Guard
from lifelong.meta.weights import among
from lifelong.parameters import by_module

SQUARE = ForecastLoss()
LOSSES = [
    SQUARE,
    ForecastLoss("absolute"),
    ForecastLoss("percentage"),
    ForecastLoss("pinball", 0.8),
]
BOA = partial(meta.BOA, range_per_expert=True)


class Panel:
    """Series of unlike lengths and scales, with overlapping windows and some absent experts."""

    def __init__(self, count=5, length=14, steps=3, noise=(1, 2, 4), absent=0.1):
        rng = np.random.default_rng(0)
        self.series, self.cutoffs, self.steps = np.array(
            [
                (s, c, h + 1)
                for s in range(count)
                for c in range(s % 4, length)
                for h in range(steps)
            ]
        ).T
        self.times, scales = self.cutoffs + self.steps, 10.0 ** (self.series % 5)
        truth = rng.normal(50, 5, (count, length + steps))[self.series, self.times]
        errors = rng.normal(0, np.broadcast_to(noise, (count, 3))[self.series])
        self.forecasts = (truth[:, None] + errors) * scales[:, None]
        is_later = (self.cutoffs > self.series % 4)[:, None]
        self.forecasts[:, :2][is_later & (rng.random((len(truth), 2)) < absent)] = np.nan
        self.observed = np.where(self.times < length, truth * scales, np.nan)

    def schedule(self):
        return Schedule.of(self.series, self.times * 1.0, self.cutoffs * 1.0)

    def combine(self, kind, loss=SQUARE, **options):
        return combine_table(kind, self.forecasts, self.observed, self.schedule(), loss, **options)

    def score(self, kind):
        """The geometric mean over series of the RMSE."""
        squares = np.nan_to_num(self.combine(kind).forecast - self.observed) ** 2
        return stats.gmean(np.bincount(self.series, squares)) ** 0.5


@pytest.mark.parametrize("kind", [Shared, *by_module(vars(meta), meta.MetaAlgorithm).values()])
def test_no_forecast_or_interval_depends_on_an_observation_after_its_cutoff(kind):
    panel, results = Panel(count=3, length=9), []
    for _ in range(2):
        combined = panel.combine(kind, draws=3)
        ends = interval_ends(combined.forecast, combined.table, panel.schedule(), 0.9)
        results.append([combined.forecast, *ends])
        panel.observed[panel.times > 5] *= 1.1
    before, after = np.array(results)
    np.testing.assert_array_equal(before[:, panel.cutoffs <= 5], after[:, panel.cutoffs <= 5])
    assert (before[1] != after[1])[panel.cutoffs == 6].all()


@pytest.mark.parametrize("kind", [meta.EWALL, meta.FTLDP])
def test_another_algorithm_plays_each_series_and_horizon_alone(kind):
    panel = Panel()
    rows = (panel.series == 2) & (panel.steps == 3)
    schedule = Schedule.of(np.zeros(rows.sum(), int), panel.times[rows] * 1.0, delay=2)
    alone = combine_table(
        kind, panel.forecasts[rows], panel.observed[rows], schedule, SQUARE, draws=5
    )
    np.testing.assert_array_equal(panel.combine(kind, draws=5).weights[rows], alone.weights)


@pytest.mark.parametrize("gradient", [True, False])
@pytest.mark.parametrize("loss", LOSSES, ids=lambda loss: loss.name)
class TestKernels:
    @pytest.mark.parametrize("kind", [meta.MLPoly, BOA])
    def test_a_kernel_gives_the_weights_of_its_class(self, kind, loss, gradient, monkeypatch):
        found = Panel().combine(kind, loss, gradient=gradient).weights
        monkeypatch.setattr(forecasting, "_has_kernel", lambda algorithm: False)
        expected = Panel().combine(kind, loss, gradient=gradient).weights
        np.testing.assert_allclose(found, expected, atol=1e-5)

    def test_shared_gives_the_weights_of_its_plain_twin(self, loss, gradient):
        panel = Panel(count=4, length=9, steps=2)
        found = panel.combine(Shared, loss, gradient=gradient)
        expected = plain_shared(panel, found.table, loss, gradient)
        np.testing.assert_allclose(found.weights, expected, atol=1e-5)


@dataclass(eq=False, kw_only=True)
class FromPrior(meta.BOA):
    range_per_expert: bool = True
    prior = 1

    def weights(self):
        weights = super().weights() * self.prior
        return weights / weights.sum()


def plain_shared(panel, table, loss, gradient):
    """Each row from nothing: new learners see all that is known at its cutoff."""

    def learners(row):
        common = meta.MLPoly(3, 1)
        adapted, own, mixer = FromPrior(3, 1), meta.MLPoly(3, 1), FromPrior(3, 1)
        mixer._scale, past = 1.0, {}
        known = np.flatnonzero(
            (panel.steps == panel.steps[row]) & (panel.times <= panel.cutoffs[row])
        )
        for _, rows in groupby(sorted(known, key=panel.times.take), key=panel.times.take):
            total = np.zeros(3)
            for r in rows:
                errors = table.to_learn[r] - table.lessons[r]
                history = past.setdefault(panel.series[r], [])
                history.append(np.nanmean(loss.of(errors, table.lessons[r])))
                total += shown(common.weights(), r) / np.mean(history)
                if panel.series[r] == panel.series[row]:
                    three = present(common, adapted, own, table.to_learn[r])
                    mixer.update(
                        centred(three @ shown(mixer.weights() @ three, r)) / np.mean(history)
                    )
                    adapted.update(shown(adapted.weights(), r) / np.mean(history))
                    own.update(shown(own.weights(), r))
            common.update(centred(total))
        return mixer.weights() @ present(common, adapted, own, table.to_combine[row])

    def present(common, adapted, own, forecasts):
        there = ~np.isnan(forecasts)
        adapted.prior = 0.95 * among(common.weights()[:, None], there)[:, 0] + 0.05 / there.sum()
        return among(np.array([a.weights() for a in (common, adapted, own)]).T, there).T

    def shown(weights, row):
        values, observed = table.to_learn[row], table.lessons[row]
        weights = among(weights[:, None], ~np.isnan(values))[:, 0]
        combined = np.nansum(weights * values)
        losses = loss.of(values - observed, observed)
        if gradient:
            losses = loss.slope(combined - observed, observed) * values
        return centred(np.where(np.isnan(values), np.nansum(weights * losses), losses))

    def centred(losses):
        return losses - losses.min()

    return [learners(row) for row in range(len(panel.times))]


@pytest.mark.parametrize("loss", LOSSES, ids=lambda loss: loss.name)
def test_shared_ignores_the_units_of_a_series_and_the_order_of_the_series(loss):
    panel = Panel()
    expected = panel.combine(Shared, loss).weights
    panel.forecasts[panel.series == 1] *= 1e9
    panel.observed[panel.series == 1] *= 1e9
    panel.series = 4 - panel.series
    np.testing.assert_allclose(panel.combine(Shared, loss).weights, expected, atol=1e-5)


def test_sharing_helps_short_series_that_are_alike():
    panel = Panel(count=200, length=8, steps=1, absent=0)
    assert panel.score(Shared) < 0.9 * panel.score(meta.MLPoly)


def test_a_series_that_is_unlike_the_rest_falls_back_on_its_own_weights():
    panel = Panel(count=20, length=100, steps=1, noise=[(9, 9, 1)] + [(1, 9, 9)] * 19, absent=0)
    weights = panel.combine(Shared).weights[panel.times == 100]
    assert weights[0, 2] > 0.8 and weights[1:, 0].min() > 0.8


def test_a_series_that_every_expert_forecasts_exactly_harms_no_other():
    panel = Panel()
    panel.forecasts[panel.series == 0], panel.observed[panel.series == 0] = (
        [0.1 + 0.2, 0.3, 0.3],
        0.3,
    )
    found, others = panel.combine(Shared).forecast, panel.series > 0
    vars(panel).update({name: values[others] for name, values in vars(panel).items()})
    np.testing.assert_allclose(found[others], panel.combine(Shared).forecast)
    assert found[~others] == pytest.approx(0.3)


@pytest.mark.parametrize("experts", [1, 2, 3, 6])
def test_the_compiled_guard_judges_as_its_class_does(experts):
    """Tails are so heavy that every branch is taken, and the series begins as a constant."""
    rng = np.random.default_rng(experts)
    observed, forecasts = rng.standard_cauchy(400) ** 3, rng.standard_cauchy((400, experts)) ** 3
    forecasts[:, 1:][rng.random((400, experts - 1)) < 0.2] = np.nan
    forecasts[::7, 0], observed[:5], forecasts[:6] = observed[::7], 2, 2
    schedule = Schedule.of(np.zeros(400, int), np.arange(400.0), delay=2)
    table, guard, slipped = guard_table(forecasts, observed, schedule), Guard(), []
    for row, arrives in zip(schedule.rows, schedule.arrives, strict=True):
        if arrives:
            judged = guard.learn(forecasts[row], observed[row])
            lesson = np.nan if judged.observation_slipped else judged.observed
            np.testing.assert_allclose(table.lessons[row], lesson)
            np.testing.assert_array_equal(table.to_learn[row], judged.forecasts)
            if judged.observation_slipped or judged.slipped_experts:
                slipped.append(row)
        else:
            np.testing.assert_array_equal(table.to_combine[row], guard.believed(forecasts[row]))
    excess = np.maximum(table.observation_excess, table.forecast_excess)
    assert list(np.flatnonzero(excess > SLIP)) == slipped and slipped
