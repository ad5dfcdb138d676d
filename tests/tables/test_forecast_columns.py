"""Which columns of a table of forecasts are its time, its lead, its series and its experts."""

import numpy as np
import pandas as pd
import pytest
from ruamel.yaml import YAML

from lifelong import LifelongError, compute
from lifelong.cli import main
from lifelong.datasets.table import ForecastTable
from lifelong.forecasting.files import forecast_columns, series_columns
from lifelong.forecasting.scores import Scores
from lifelong.report.result import Result

WEEK = pd.Timedelta(weeks=1)
RNG = np.random.default_rng(0)
PLACE, TIME = np.mgrid[:3, :30].reshape(2, -1)
DS = pd.date_range("2024-09-07", periods=30, freq="7D")[TIME]
Y = (100 + 50 * PLACE + RNG.normal(0, 3, (3, 30)).cumsum(axis=1).ravel()).round(1)
A, B, NOISE = (RNG.normal(0, [[2], [4], [1]], (3, 90)) + [[1], [1], [0]] * Y).round(2)
TABLE = pd.DataFrame(
    {"place": np.array(["01", "02", "US"])[PLACE], "ds": DS, "y": Y, "a": A, "b": B}
)
ONE = TABLE[:30].drop(columns="place")
HUB = pd.concat(
    TABLE.rename(columns={"ds": "target_end_date"}).assign(reference_date=DS - h * WEEK, horizon=h)
    for h in range(3)
)


@pytest.fixture
def read(save):
    def read(table, quantile=0.5, **keys):
        keys = {"series_column": "place" if "place" in table else None} | keys
        return ForecastTable(path=save(table.to_csv(index=False)), target="y", **keys).load(
            quantile
        )

    return read


@pytest.fixture
def init(save, tmp_path):
    def init(table, *flags):
        config = tmp_path / "config.yaml"
        main(
            [
                "init",
                str(save(table.to_csv(index=False))),
                "--forecasts",
                "--to",
                str(config),
                *flags,
            ]
        )
        return YAML(typ="safe").load(config)["scenarios"]["data"]["forecasts"]

    return init


@pytest.mark.parametrize(
    ("column", "key"),
    [
        ({"erstellt": DS - 6 * WEEK}, "cutoff_column"),
        ({"erstellt": (DS - 6 * WEEK).strftime("%Y%m%d")}, "cutoff_column"),
        ({"erstellt": DS[0] - WEEK}, "cutoff_column"),
        ({"vorlauf": 6}, "horizon_column"),
        ({"vorlauf": TIME % 6 + 1}, "horizon_column"),
        ({"lead_time": PLACE + 2}, "horizon_column"),
        ({"horizon": 42}, "horizon_column"),
        ({"due": DS + 6 * WEEK}, "time_column"),
    ],
)
def test_a_column_that_may_state_the_lead_is_asked_about(read, column, key):
    table, (name,) = TABLE.assign(**column), column
    for keys in ({}, {"columns": ["a", "b"]}):
        with pytest.raises(LifelongError, match=f"'{name}' may .*`{key}`.*`ignore_columns`"):
            read(table, **keys)
    assert read(table, ignore_columns=[name]).lead is None
    if key != "time_column":
        assert read(table, **{key: name}).lead.horizons.max() > 1


@pytest.mark.parametrize(
    "column",
    [
        {"week_start": DS - pd.Timedelta(days=6)},
        {"week_end": DS + pd.Timedelta(days=6)},
        {"opened": pd.Timestamp("2001-01-01") + PLACE * WEEK},
        {"exported": pd.Timestamp("2026-01-01")},
        {"week_of_month": TIME % 4 + 1},
        {"origin": np.array(["Oslo", "Rome", "Riga"])[PLACE]},
        {"promo": (NOISE > 0) * 1},
        {"staff": np.digitize(NOISE, [-0.5, 0.5]) + 2},
    ],
)
def test_a_column_that_cannot_state_a_lead_is_left_out(read, column):
    rows = read(TABLE.assign(**column))
    assert rows.lead is None and rows.names == ["a", "b"]


@pytest.mark.parametrize("keys", [{}, {"columns": ["a", "b"]}])
def test_a_lead_with_no_pattern_and_no_telling_name_shows_in_the_errors(read, keys):
    place, time = np.mgrid[:3, :100].reshape(2, -1)
    rng = np.random.default_rng(0)
    walk, k = 100 + rng.normal(0, 3, 306).cumsum(), rng.integers(1, 7, 300)
    y, last_known = walk[6:], walk[np.arange(6, 306) - k]
    table = pd.DataFrame({"place": place, "ds": time, "y": y, "a": last_known, "b": last_known + 1})
    with pytest.raises(LifelongError, match="'k' may say how far ahead"):
        read(table.assign(k=k), **keys)
    in_dollars = {name: table[name].map("${:.2f}".format) for name in ("y", "a", "b")}
    with pytest.raises(LifelongError, match="'k' may say how far ahead"):
        read(table.assign(k=k, **in_dollars), **keys)
    assert read(table.assign(k=rng.permutation(k)), **keys).lead is None
    offers = rng.permutation(k)  # They raise both the sales and the errors.
    assert read(table.assign(offers=offers, y=y + 10 * offers), **keys).lead is None


@pytest.mark.parametrize(("first", "rows"), [(3, TIME >= 0), (1, NOISE < 0.5)])
def test_a_count_that_starts_above_one_or_lacks_rows_is_asked_about(read, first, rows):
    with pytest.raises(LifelongError, match="'k' may say how far ahead"):
        read(TABLE.assign(k=first + TIME % 6)[rows])


def test_cutoffs_of_numbered_times_are_asked_about_under_any_name(read):
    with pytest.raises(LifelongError, match="'stand' may say when"):
        read(TABLE.assign(ds=TIME + 10, stand=TIME + 4))


@pytest.mark.parametrize("column", [{"cutoff": TIME}, {"cutoff": "week 3"}, {"lead_days": 10.5}])
def test_a_lead_in_other_terms_than_the_times_is_not_overlooked(read, column):
    with pytest.raises(LifelongError, match="leaves open what was known"):
        read(TABLE.assign(**column))


def test_cutoffs_that_were_a_frame_s_index_are_asked_about(read):
    with pytest.raises(LifelongError, match=r"unnamed.*may say when"):
        read(pd.concat([pd.Series(DS - 6 * WEEK, name=""), TABLE], axis=1))


def test_dates_that_tell_apart_the_forecasts_of_one_observation_are_cutoffs(read):
    table = pd.concat(TABLE.assign(erstellt=DS - h * WEEK) for h in (1, 2))
    assert set(read(table).lead.horizons) == {1, 2}


@pytest.mark.parametrize("column", [{"horizon_days": 42}, {"horizon": "42 days"}, {"h": 6 * WEEK}])
def test_a_horizon_may_have_a_unit(read, column):
    rows = read(TABLE.assign(**column))
    assert set(rows.lead.horizons) == {6} and set(rows.times - rows.lead.cutoffs) == {42}


@pytest.mark.parametrize(
    ("column", "slip"),
    [("cutoff", pd.NaT), ("cutoff", DS[7]), ("horizon", np.nan), ("horizon", 0)],
)
def test_one_slip_in_an_unnamed_lead_is_named(read, column, slip):
    table = TABLE.assign(**{column: DS - 3 * WEEK if column == "cutoff" else 3.0})
    table.loc[7, column] = slip
    with pytest.raises(LifelongError, match=f"row 9, column '{column}'"):
        read(table)


@pytest.mark.parametrize("keys", [{}, {"horizon_column": "horizon"}])
def test_a_hub_s_reference_date_is_not_known_even_without_horizon_0(read, keys):
    rows = read(HUB[HUB.horizon == 2], **keys)
    assert set(rows.lead.horizons) == {3} and set(rows.times - rows.lead.cutoffs) == {21}


def test_a_time_and_a_cutoff_that_have_changed_places_are_refused(read):
    with pytest.raises(LifelongError, match="`time_column` holds the time being forecast"):
        read(TABLE.assign(made=DS - WEEK), time_column="made", cutoff_column="ds")


def test_a_horizon_counts_the_times_of_a_series_that_has_its_own_calendar(read):
    rows = read(TABLE.assign(ds=DS + PLACE * pd.Timedelta(days=2), horizon=2))
    assert (rows.times - rows.lead.cutoffs == 14).all()


@pytest.mark.parametrize("steps", [1, 3])
def test_the_hour_that_the_clocks_repeat_is_read_with_cutoffs(read, steps):
    clock = pd.date_range("2023-10-28 20:00", periods=20, freq="h", tz="Europe/Oslo").tz_localize(
        None
    )
    origin, ahead = np.mgrid[:16, 1 : steps + 1].reshape(2, -1)
    time = origin + ahead
    rows = read(
        pd.DataFrame({"ds": clock[time], "cutoff": clock[origin], "y": time, "a": origin + 0.5})
    )
    assert (np.diff(rows.observed) >= 0).all()
    known = rows.times <= rows.lead.cutoffs[:, None]
    assert ((known * rows.observed).max(axis=1) < rows.forecasts[:, 0]).all()


def test_dates_with_no_name_order_the_rows(read):
    assert read(ONE[::-1].rename(columns={"ds": ""})).observed.tolist() == Y[:30].tolist()


def test_numbered_weeks_are_times_and_other_counters_are_asked_about(read):
    table = TABLE.drop(columns="ds").assign(epiweek=DS.strftime("%G%V"))
    assert read(table[:30][::-1]).observed.tolist() == Y[:30].tolist()
    with pytest.raises(LifelongError, match='set `series_column` to "place"'):
        read(table, series_column=None)
    with pytest.raises(LifelongError, match=r"times in 'kw'.*`time_column`"):
        read(table.rename(columns={"epiweek": "kw"}), series_column=None)


@pytest.mark.parametrize(
    "columns",
    [
        {"price": 5 + NOISE, "promo": (NOISE > 0) * 1, "temperature": 40 + 3 * NOISE},
        {"revenue": 5 * Y + NOISE},
        {"a-df": 3 + NOISE / 9, "a-scale": 0.4 * A, "a-loc": A, "a-lo-90": A - 3},
        {"a_ql0.9": A + 3},
        {"a_bas": A - 3, "a_haut": A + 3},
        {"q10": A - 3, "q90": A + 3},
        {"0.025": A - 4, "0.975": A + 4},
        {"total": A + B},
    ],
    ids=" ".join,
)
def test_a_column_that_is_no_forecast_is_no_expert(read, columns):
    for rows in (TABLE.assign(**columns), TABLE.assign(**columns)[:30]):
        found = read(rows)
        assert found.names == ["a", "b"]
        assert all(repr(name) in " ".join(found.notes) for name in columns)


@pytest.mark.parametrize(
    "columns",
    [
        {"price": A + NOISE, "scale": B + NOISE, "lower": Y - NOISE, "day_ahead": A.round()},
        {"rising": A + 12, "falling": A - 12, "double": 2 * A},
        {"exploding": np.where(TIME == 0, 1e9, A), "noisy": Y + 200 * NOISE},
        {"budget": 100 + 50 * PLACE},
        {"ses_0.1": A - 2, "ses_0.3": A - 1, "p1": A + 1, "p2": A + 2, "a_adjusted": A + 3},
    ],
    ids=" ".join,
)
def test_a_poor_or_oddly_named_forecast_is_an_expert(read, columns):
    rows = read(TABLE.assign(**columns))
    assert rows.names == ["a", "b", *columns] and not np.isnan(rows.forecasts).any()


def test_a_covariate_of_the_observations_own_size_is_no_expert(read):
    stock = np.random.default_rng(0).uniform(50, 250, 90)
    assert read(TABLE.assign(stock=stock)).names == ["a", "b"]


def test_forecasts_of_intermittent_demand_are_experts_and_its_price_is_not(read):
    demand = np.random.default_rng(0).poisson(0.2, 90)
    table = TABLE.assign(
        y=demand, a=0.25 + NOISE / 50, b=np.roll(demand, 1), zero=0, price=9 + NOISE
    )
    assert read(table).names == ["a", "b", "zero"]


def test_among_small_counts_a_lag_is_an_expert_and_a_count_of_steps_is_not(read):
    cases = np.random.default_rng(0).poisson(2, 90)
    table = TABLE.assign(y=cases, a=2 + NOISE / 9, lag_1=np.roll(cases, 1)).drop(columns="b")
    table = pd.concat(table.assign(cutoff=DS - h * WEEK, weeks_ahead=h) for h in (1, 2, 3))
    assert read(table).names == ["a", "lag_1"]


def test_a_team_that_joins_with_the_rows_to_come_takes_part(read):
    table = TABLE.assign(y=np.where(TIME < 29, Y, np.nan))
    table = table.assign(new=table.a.where(TIME == 29) + 1, price=np.where(TIME == 29, 5.5, np.nan))
    assert read(table).names == ["a", "b", "new"]


def test_a_copy_of_a_forecast_takes_part_once_it_is_adjusted(read):
    rows = read(TABLE.assign(a_adjusted=A + (TIME == 20)))
    np.testing.assert_array_equal(np.isnan(rows.forecasts[:, 2]), np.sort(TIME) < 20)


def test_the_quantile_that_the_loss_asks_for_is_an_expert(read):
    table = ONE[["ds", "y"]].assign(**{"a_q0.9": A[:30] + 3, "b_q0.9": B[:30] + 5})
    assert read(table).names == ["a_q0.9", "b_q0.9"]
    table["a_q0.1"] = A[:30] - 3
    assert read(table, quantile=0.9).names == ["a_q0.9", "b_q0.9"]


def test_a_lost_leading_zero_is_asked_about(read):
    table = TABLE.assign(place=TABLE.place.mask((PLACE == 0) & (TIME > 15), "1"))
    with pytest.raises(LifelongError, match="`keep_leading_zeros`"):
        read(table)
    assert read(table, keep_leading_zeros=False).series.labels == ["01", "02", "US"]


@pytest.mark.parametrize(
    ("table", "flags", "roles"),
    [
        (HUB, [], ["target_end_date", "place", "reference_date", None]),
        (HUB, ["--horizon-column", "horizon"], ["target_end_date", "place", None, "horizon"]),
        (HUB.drop(columns="reference_date"), [], ["target_end_date", "place", None, "horizon"]),
        (HUB[:30].drop(columns="place"), [], ["target_end_date", None, "reference_date", None]),
        (ONE.rename(columns={"ds": ""}), [], ["", None, None, None]),
        (
            TABLE.drop(columns="ds").assign(month=TIME % 12 + 1, year=2020 + TIME // 12),
            [],
            [["year", "month"], "place", None, None],
        ),
        (TABLE.assign(k=6), ["--ignore-columns", "k"], ["ds", "place", None, None]),
        (TABLE.assign(place=PLACE // 2, item=PLACE % 2), [], ["ds", ["place", "item"], None, None]),
    ],
)
def test_init_finds_the_roles_and_leaves_the_experts_open(init, table, flags, roles):
    found = init(table, *flags)
    assert [found.get(f"{key}_column") for key in ("time", "series", "cutoff", "horizon")] == roles
    assert "columns" not in found


def test_the_files_name_a_series_by_the_table_s_own_columns(tmp_path):
    table = TABLE.assign(place=np.array(["n", "n", "s / w"])[PLACE], item=PLACE % 2, horizon=2)
    given = {"path": table, "target": "y", "series_column": ["place", "item"]}
    result = compute({"scenarios": {"s": {"forecasts": given, "algorithms": ["ftl"]}}}, "s")
    result.to_netcdf(tmp_path / "s.nc")
    scores = Scores(Result(tmp_path / "s.nc"))
    found = pd.DataFrame(forecast_columns(scores)).iloc[:, :5]
    names = ["place", "item", "ds", "horizon", "y"]
    assert found.to_csv(index=False) == table[names].to_csv(index=False)
    assert list(series_columns(scores))[:3] == ["place", "item", "name"]


def test_init_takes_no_horizon_for_a_series_and_names_the_flag(init):
    with pytest.raises(SystemExit, match=r"'k' may say how far.*is --horizon-column"):
        init(pd.concat(ONE.assign(k=h) for h in (1, 2)))
