"""However a table states its lead, each row knows the same, and later rows change nothing."""

from itertools import count

import numpy as np
import pandas as pd
import pytest

from lifelong.datasets.table import ForecastTable
from lifelong.forecasting.schedule import Schedule

CALENDARS = {
    "weeks": pd.date_range("2023-01-07", periods=70, freq="7D"),
    "month ends": pd.date_range("2019-01-31", periods=70, freq="ME"),
    "hours": pd.date_range("2024-05-01", periods=70, freq="h"),
    "working days": pd.bdate_range("2024-01-01", periods=70),
    "numbers": pd.Index(range(100, 170)),
}
WAYS = {
    "a named cutoff": ({"made": "cutoff"}, {"cutoff_column": "made"}),
    "an unnamed cutoff": ({"forecast_date": "cutoff"}, {}),
    "a named horizon": ({"k": "steps"}, {"horizon_column": "k"}),
    "an unnamed horizon": ({"horizon": "steps"}, {}),
    "a horizon in words": ({"horizon": "words"}, {}),
    "a horizon from 0": ({"horizon": "from 0"}, {}),
    "a hub's reference date": ({"reference_date": "first unknown", "horizon": "from 0"}, {}),
}
EXPERTS = ["good", "poor", "wild", "slow starter", "newcomer"]


def panel(calendar, seed):
    """Six series, forecast one to three steps ahead, with 30% of the rows missing."""
    rng, times = np.random.default_rng(seed), CALENDARS[calendar]
    origin, series, steps = np.mgrid[:60, :6, 1:4].reshape(3, -1)
    truth = 100 * np.arange(1, 7)[:, None] + rng.normal(0, 3, (6, 70)).cumsum(axis=1)
    y = truth[series, origin + steps]
    table = pd.DataFrame({"shop": series, "ds": times[origin + steps], "y": y, "origin": origin})
    table["cutoff"], table["first unknown"] = times[origin], times[origin + 1]
    table["steps"], table["from 0"], table["words"] = steps, steps - 1, [f"t+{h}" for h in steps]
    for name, noise in zip(EXPERTS, (2, 16, 3, 3, 3), strict=True):
        table[name] = y + rng.normal(0, noise, len(y))
    table["price"] = rng.uniform(3, 7, len(y))
    table["row"] = np.arange(len(y))  # in time, it passes through every series' level
    table.loc[origin < 6, "slow starter"] = 0
    table.loc[origin < 40, "newcomer"] = np.nan
    table = table[rng.random(len(y)) > 0.3].round(dict.fromkeys([*EXPERTS, "y"], 2))
    table.loc[table.index[3], "wild"] = 1e9
    return table


@pytest.fixture
def read(tmp_path):
    numbers = count()

    def read(table, way):
        columns, keys = WAYS[way]
        stated = {name: table[source] for name, source in columns.items()}
        path = tmp_path / f"{next(numbers)}.csv"
        table[["shop", "ds", "y", *EXPERTS, "price", "row"]].assign(**stated).to_csv(
            path, index=False
        )
        rows = ForecastTable(path=path, target="y", series_column="shop", **keys).load()
        series, lead = rows.series, rows.lead
        schedule = Schedule.of(series.of_row, rows.times, lead.cutoffs, horizons=lead.horizons)
        place = np.empty((2, len(rows.times)), int)
        place[schedule.arrives * 1, schedule.rows] = np.arange(len(schedule.rows))
        knows = (place[1] < place[0][:, None]) & (lead.horizons == lead.horizons[:, None])
        order = np.argsort(series.row_in_table)
        forecasts = pd.DataFrame(rows.forecasts[order], columns=rows.names)
        return schedule.horizons[order], knows[np.ix_(order, order)], forecasts

    return read


CASES = [(calendar, way) for calendar in CALENDARS for way in list(WAYS)[-3::2]]
CASES += [("weeks", way) for way in WAYS if ("weeks", way) not in CASES]


@pytest.mark.parametrize(("calendar", "way"), CASES)
def test_a_row_knows_what_was_observed_by_its_cutoff_and_no_more(read, calendar, way):
    seed = CASES.index((calendar, way))
    table = panel(calendar, seed)
    horizons, knows, forecasts = read(table, way)
    origin, steps = table.origin.to_numpy(), table.steps.to_numpy()
    np.testing.assert_array_equal(horizons, steps)
    np.testing.assert_array_equal(
        knows, (origin + steps <= origin[:, None]) & (steps == steps[:, None])
    )
    assert list(forecasts) == EXPERTS


@pytest.mark.parametrize("way", ["an unnamed cutoff", "a named horizon", "a hub's reference date"])
@pytest.mark.parametrize(("seed", "calendar"), list(enumerate(["weeks", "month ends"], 10)))
def test_appended_rows_change_no_earlier_row_s_schedule_or_experts(read, seed, calendar, way):
    table = panel(calendar, seed)
    horizons, knows, forecasts = read(table, way)
    assert forecasts["slow starter"][table.origin.to_numpy() > 25].notna().all()
    for last in (7, 20, 40):
        early = table[table.origin <= last]
        early = early.assign(y=early.y.where(early.origin + early.steps <= last))
        rows, then = len(early), read(early, way)
        np.testing.assert_array_equal(then[0], horizons[:rows])
        np.testing.assert_array_equal(then[1], knows[:rows, :rows])
        pd.testing.assert_frame_equal(then[2].reindex(columns=EXPERTS), forecasts[:rows])
        assert set(then[2]) <= set(EXPERTS)
