"""Many series and horizons: the schedule, the kernels against their plain twins, and intervals."""

from dataclasses import dataclass
from functools import partial
from itertools import groupby

import numpy as np
import pytest
from scipy import stats

from lifelong import meta
from lifelong.forecasting import combining as forecasting
from lifelong.forecasting.combining import combine_rows, combine_table
from lifelong.forecasting.intervals import half_widths
from lifelong.forecasting.schedule import Schedule
from lifelong.forecasting.shared import Shared
from lifelong.meta.forecast_loss import ForecastLoss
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
        self.forecasts[:, :2][rng.random((len(truth), 2)) < absent] = np.nan
        self.observed = np.where(self.times < length, truth * scales, np.nan)

    def schedule(self):
        return Schedule.of(self.series, self.times * 1.0, self.cutoffs * 1.0)

    def combine(self, kind, loss=SQUARE, **options):
        def make(rows, rng):
            return Shared() if kind is Shared else kind(3, rows, rng)

        return combine_table(make, self.forecasts, self.observed, self.schedule(), loss, **options)

    def score(self, kind):
        """The geometric mean over series of the RMSE."""
        squares = np.nan_to_num(self.combine(kind).forecast - self.observed) ** 2
        return stats.gmean(np.bincount(self.series, squares)) ** 0.5


@pytest.mark.parametrize(
    ("times", "cutoffs", "horizons"),
    [
        ([31, 59, 90, 120], [0, 0, 59, 59], [1, 2, 1, 2]),  # months, in days
        ([4, 7, 7, 8], [3, 3, 4, 4], [1, 2, 1, 2]),  # working days around a weekend
        ([3, 3, 3, 4, 4], [0, 1, 2, 2, 3], [3, 2, 1, 2, 1]),  # windows that are cut short
        ([10, 20, 20, 30], [5, 5, 15, 15], [1, 2, 1, 2]),  # cutoffs between the times
    ],
)
def test_a_horizon_counts_the_steps_after_the_cutoff(times, cutoffs, horizons):
    schedule = Schedule.of(np.zeros(len(times), int), np.array(times), np.array(cutoffs))
    assert schedule.horizons.tolist() == horizons


@pytest.mark.parametrize("cutoffs", [None, np.array([0, 2, 4, 1, 3, 5])])
def test_a_delay_counts_the_times_of_the_row_s_own_series(cutoffs):
    schedule = Schedule.of(np.repeat([0, 1], 3), np.array([2, 4, 6, 3, 5, 7]), cutoffs, delay=1)
    place = {event: k for k, event in enumerate(zip(schedule.rows, schedule.arrives, strict=True))}
    known = [[r for r in range(6) if place[r, True] < place[row, False]] for row in range(6)]
    assert known == [[], [], [0], [], [0], [0, 3]]


@pytest.mark.parametrize("kind", [Shared, *by_module(vars(meta), meta.MetaAlgorithm).values()])
def test_no_forecast_or_interval_depends_on_an_observation_after_its_cutoff(kind):
    panel, results = Panel(count=3, length=9), []
    for _ in range(2):
        forecast = panel.combine(kind, draws=3).forecast
        results.append([forecast, half_widths(forecast - panel.observed, panel.schedule(), 0.9)])
        panel.observed[panel.times > 5] *= 1.7
    before, after = np.array(results)
    np.testing.assert_array_equal(before[:, panel.cutoffs <= 5], after[:, panel.cutoffs <= 5])
    assert (before[1] != after[1])[panel.cutoffs == 6].all()


@pytest.mark.parametrize("kind", [meta.EWALL, meta.FTLDP])
def test_another_algorithm_plays_each_series_and_horizon_alone(kind):
    panel = Panel()
    rows = (panel.series == 2) & (panel.steps == 3)
    make = partial(kind, 3, int(rows.sum()))
    alone = combine_rows(
        make, panel.forecasts[rows], panel.observed[rows], SQUARE, delay=2, draws=5
    )
    np.testing.assert_array_equal(panel.combine(kind, draws=5).weights[rows], alone.weights)


@pytest.mark.parametrize("gradient", [True, False])
@pytest.mark.parametrize("loss", LOSSES, ids=lambda loss: loss.name)
class TestKernels:
    @pytest.mark.parametrize("kind", [meta.MLPoly, BOA])
    def test_a_kernel_gives_the_weights_of_its_class(self, kind, loss, gradient, monkeypatch):
        expected = Panel().combine(kind, loss, gradient=gradient).weights
        monkeypatch.setattr(forecasting, "FEWEST_COMPILED_ROWS", 0)
        monkeypatch.setattr(forecasting, "Combiner", None)
        found = Panel().combine(kind, loss, gradient=gradient).weights
        np.testing.assert_allclose(found, expected, atol=1e-5)

    def test_shared_gives_the_weights_of_its_plain_twin(self, loss, gradient):
        found = Panel().combine(Shared, loss, gradient=gradient).weights
        np.testing.assert_allclose(found, plain_shared(Panel(), loss, gradient), atol=1e-5)


@dataclass(eq=False, kw_only=True)
class FromPrior(meta.BOA):
    range_per_expert: bool = True
    prior = 1

    def weights(self):
        weights = super().weights() * self.prior
        return weights / weights.sum()


def plain_shared(panel, loss, gradient):
    """Each row from nothing: new learners see all that is known at its cutoff."""

    def learners(row):
        common = meta.MLPoly(3, 1)
        adapted, own, mixer = FromPrior(3, 1), meta.MLPoly(3, 1), FromPrior(3, 1)
        mixer._scale, past = 1.0, {}
        known = np.flatnonzero(
            (panel.steps == panel.steps[row]) & (panel.times <= panel.cutoffs[row])
        )
        for _, rows in groupby(sorted(known, key=panel.times.take), key=panel.times.take):
            total, adapted.prior = np.zeros(3), 0.95 * common.weights() + 0.05 / 3
            for r in rows:
                errors = panel.forecasts[r] - panel.observed[r]
                history = past.setdefault(panel.series[r], [])
                history.append(np.nanmean(loss.of(errors, panel.observed[r])))
                total += shown(common.weights(), r) / np.mean(history)
                if panel.series[r] == panel.series[row]:
                    three = present([common, adapted, own], r)
                    mixer.update(
                        centred(three @ shown(mixer.weights() @ three, r)) / np.mean(history)
                    )
                    adapted.update(shown(adapted.weights(), r) / np.mean(history))
                    own.update(shown(own.weights(), r))
            common.update(centred(total))
        adapted.prior = 0.95 * common.weights() + 0.05 / 3
        return mixer.weights() @ present([common, adapted, own], row)

    def present(three, row):
        return among(np.array([a.weights() for a in three]).T, ~np.isnan(panel.forecasts[row])).T

    def shown(weights, row):
        values, observed = panel.forecasts[row], panel.observed[row]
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


SERIES, TIMES = np.divmod(np.arange(20_000), 100)
NOISE = np.random.default_rng(0).standard_normal(len(TIMES))


@pytest.mark.parametrize("coverage", [0.8, 0.9])
@pytest.mark.parametrize(
    "errors",
    [NOISE, NOISE * 1.04**TIMES, NOISE * np.where(TIMES < 50, 10, 1), NOISE**3, NOISE + TIMES / 30],
    ids=["steady", "growing", "falling at once", "heavy tails", "drifting bias"],
)
def test_intervals_keep_their_coverage(errors, coverage):
    widths = half_widths(errors, Schedule.of(SERIES, TIMES), coverage)
    assert (abs(errors) <= widths)[TIMES >= 10].mean() == pytest.approx(coverage, abs=0.03)
    assert np.array_equal(np.isnan(widths), TIMES == 0)


def test_the_first_interval_is_student_s_and_skips_a_row_with_no_observation():
    schedule = Schedule.of(np.zeros(3, int), np.arange(3))
    widths = half_widths(np.array([-2, np.nan, 5]), schedule, 0.9)
    assert widths[1:] == pytest.approx(2 * stats.t(1).ppf(0.95))


def test_forecasts_whose_windows_overlap_count_as_one_error():
    widths = half_widths(np.ones(6), Schedule.of(np.zeros(6, int), np.arange(6), delay=2), 0.9)
    assert widths[3:] == pytest.approx(stats.t(1).ppf(0.95))
