"""One bad forecast or observation does little harm, which fades. What is real is still followed."""

import json

import numpy as np
import pandas as pd
import pytest

import lifelong
from lifelong import meta
from lifelong.forecasting.shared import Shared
from tests.forecasting.tables import IN_A_COMBINER, Table, every_way

SLIPS = {
    "the best expert, times 10": ("forecasts", 0, 1000),
    "the worst expert explodes": ("forecasts", -1, 1e9),
    "the observation, times 100": ("observed", ..., 10_000),
    "a code for a missing observation": ("observed", ..., -9999),
}
chief_ways = pytest.mark.parametrize("kind", [Shared, meta.MLPoly, meta.AdaHedge, IN_A_COMBINER])


def slipped(table, slip, time):
    name, column, value = SLIPS[slip]
    table = table.copy()
    getattr(table, name)[table.times == time, column] = value
    return table


@every_way
@pytest.mark.parametrize("noise", [(1, 2, 4, 8), (1, 4)], ids=["four experts", "two experts"])
def test_a_slip_spoils_neither_its_own_row_nor_the_later_ones(kind, noise):
    """In one series, the erratic algorithms' errors vary by a third with any change at all."""
    clean = Table.made_up(length=100, noise=noise)
    late = clean.times >= 40
    expected = np.abs(clean.forecast(kind) - clean.observed)[late]
    for slip in SLIPS:
        errors = np.abs(slipped(clean, slip, time=20).forecast(kind) - clean.observed)
        assert errors.max() < 25 and errors[late].mean() < 1.5 * expected.mean(), slip


@pytest.mark.parametrize("time", [0, 1, 20])
@pytest.mark.parametrize("slip", SLIPS)
def test_a_slip_in_every_series_at_once_is_found_and_leaves_the_intervals_sound(slip, time):
    clean = Table.made_up(count=20, length=70)
    table, late = slipped(clean, slip, time), clean.times >= 40
    found, expected = table.with_intervals(Shared), clean.with_intervals(Shared)
    assert clean.rmse(found[0], late) < 1.1 * clean.rmse(expected[0], late)
    assert np.ptp(found[1:, late], axis=0).mean() < 1.25 * np.ptp(expected[1:, late], axis=0).mean()
    assert np.nanmax(found[2, clean.times > 2]) < 200 and np.nanmin(found[1]) >= 0
    rows, experts = table.combine(Shared).table.slips(table.series)
    assert sorted(rows) == list(np.flatnonzero(clean.times == time))
    assert set(experts) == {{0: 0, -1: 3, ...: -1}[SLIPS[slip][1]]}


def test_before_any_observation_experts_that_are_unlike_the_rest_take_part():
    table = Table(
        np.zeros(1, int), np.zeros(1), np.array([[100, 100.1, 100.2, 70, 160]]), np.ones(1)
    )
    assert [*table.forecast(Shared), *table.forecast(IN_A_COMBINER)] == pytest.approx([106.06] * 2)


@pytest.mark.parametrize("noise", [(1, 2, 4, 8), (1, 3)], ids=["four experts", "two experts"])
@pytest.mark.filterwarnings("error")
def test_a_clean_table_has_no_slip_even_in_its_first_rows(noise):
    table = Table.made_up(count=300, length=8, noise=noise)
    rows, _ = table.combine(Shared).table.slips(table.series)
    assert not len(rows)
    for forecasts, observed in zip(table.forecasts[:300], table.observed, strict=False):
        meta.Combiner(meta.MLPoly(len(noise), 1)).update(forecasts, observed)


@chief_ways
@pytest.mark.parametrize("noise", [(1, 2, 4, 8), (1, 4)], ids=["four experts", "two experts"])
@pytest.mark.parametrize("followers", [slice(None), slice(1)], ids=["all", "one expert"])
def test_a_lasting_jump_in_level_is_followed(kind, noise, followers):
    """The experts that follow it do so one row late."""
    table = Table.made_up(length=80, noise=noise)
    table.observed[40:] += 1000
    table.forecasts[41:, followers] += 1000
    assert table.rmse(table.forecast(kind), table.times >= 60) < 30


@chief_ways
def test_a_lone_expert_who_foresees_rare_peaks_is_followed_after_the_first(kind):
    table = Table.made_up(length=420, noise=(1, 4, 4, 4))
    peaks = table.times % 200 == 15
    table.observed[peaks] += 500
    table.forecasts[peaks, 0] += 500
    assert np.abs(table.forecast(kind) - table.observed)[peaks][1:].max() < 100


@chief_ways
@pytest.mark.parametrize("level", [0, 0.3])
@pytest.mark.parametrize("experts", [2, 3])
def test_a_constant_series_survives_slips_and_can_start_to_move(kind, level, experts):
    table = Table.made_up(length=60, noise=(1, 4, 4)[:experts])
    table.observed[:30], table.forecasts[:30] = level, level
    table.forecasts[10, 0], table.observed[20] = 1e9, 1e4
    found = table.forecast(kind)
    assert found[:30] == pytest.approx(level)
    assert table.rmse(found, table.times >= 40) < 2


@chief_ways
def test_an_expert_that_stays_broken_stays_out(kind):
    table = Table.made_up()
    table.forecasts[20:, 0] = 1e9
    assert table.rmse(table.forecast(kind), table.times >= 20) < 3


def test_a_scenario_names_each_slip_once_and_scores_it_as_given():
    table = Table.made_up(count=2, length=20, noise=(1, 2, 4))
    rows = pd.DataFrame(table.forecasts, columns=["ets", "arima", "naive"]).assign(
        shop=np.array(["north", "south"])[table.series], week=table.times + 1, y=table.observed
    )
    rows.loc[11, "ets"], rows.loc[20, "y"] = 2e9, 10_000
    rows = pd.concat([rows.assign(cutoff=rows.week - 1), rows[12:].assign(cutoff=rows.week - 2)])
    source = {"path": rows, "target": "y", "time_column": "week", "series_column": "shop"}
    source |= {"cutoff_column": "cutoff", "columns": ["ets", "arima", "naive"]}
    result = lifelong.compute({"scenarios": {"shops": {"forecasts": source}}})
    (note,) = (note for note in json.loads(result.notes) if "may be slips" in note)
    assert note.startswith("2 values") and "'y' is 10,000 at week 11 in 'north'" in note
    assert "'ets' is 2,000,000,000 at week 6 in 'south' (row " in note
    assert result.forecast.max() < 130 and result.loss.max() > 1e18


def test_a_combiner_names_a_slip():
    combiner = meta.Combiner(meta.MLPoly(3, 9))
    combiner.update([99, 100, 102], 101)
    with pytest.warns(UserWarning, match=r"Row 2: forecasts\[1\] is 2e\+09"):
        combiner.update([99, 2e9, 102], 101)
    with pytest.warns(UserWarning, match="Row 3: the observation is 10100"):
        combiner.update([99, 100, 102], 10100)
    assert meta.Combiner(meta.MLPoly(3, 9), guard=False).predict([0, 1, 3e9]) > 1e9
