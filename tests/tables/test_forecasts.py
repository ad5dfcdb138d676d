import numpy as np
import pandas as pd
import pytest

from lifelong import LifelongError
from lifelong.datasets.table import ForecastTable

TEXT = """\
n,week,observed,arima,drift,mean
1,22 Jan 2024,,104.5,106,105.25
2,15 Jan 2024,103,,104,104
3,8 Jan 2024,99,101.5,102,101.75
4,1 Jan 2024,101,98.5,100,99.25
"""


@pytest.fixture
def read(save):
    return lambda text=TEXT, **options: ForecastTable(
        path=save(text), **{"target": "Observed"} | options
    ).load()


@pytest.mark.parametrize("time_column", ["WEEK", None])
def test_rows_are_sorted_by_time_and_keep_their_labels(read, time_column):
    rows = read(time_column=time_column)
    assert (rows.time_column, rows.target, rows.dated) == ("week", "observed", True)
    assert rows.time_labels == [f"{day} Jan 2024" for day in (1, 8, 15, 22)]
    np.testing.assert_array_equal(rows.observed, [101, 99, 103, np.nan])
    np.testing.assert_array_equal(rows.forecasts[:, 0], [98.5, 101.5, np.nan, 104.5])


def test_a_counter_is_left_out_but_a_trend_and_a_mean_are_forecasts(read):
    assert read().names == ["arima", "drift", "mean"]
    assert "does not track the observations: 'n'" in " ".join(read().notes)
    assert read(columns=["drift", "arima"]).names == ["drift", "arima"]


def test_a_title_that_is_the_target_s_name_is_not_the_header(read):
    assert read(f"Observed\n{TEXT}").names == read().names


def test_without_a_time_the_file_s_order_stands(read):
    rows = read("observed,a,b\n3,1.5,2\n1,2.5,2\n")
    assert (rows.time_labels, list(rows.observed), rows.dated) == (["1", "2"], [3, 1], False)


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (TEXT, {"target": "load"}, "`target` names 'load'"),
        (TEXT.replace("8 Jan", "01 Jan"), {}, "row 5.*'1 Jan 2024' repeats the time of row 4"),
        (TEXT.replace("8 Jan 2024", ""), {"time_column": "week"}, "row 4, column 'week'"),
        (TEXT.replace(",99,", ",9 9x,"), {}, "row 4, column 'observed'"),
        ("observed,a\n1,\n,2.5\n", {}, "no row with both an observation and a forecast"),
        (TEXT, {"columns": ["arima", "observed"]}, "`columns` must name each expert once"),
        ("t,model,observed,f\n1,a,5,4.5\n1,b,5,5.5\n2,a,6,6.5\n2,b,6,7\n", {}, "long form"),
    ],
)
def test_a_table_that_cannot_be_combined_gives_the_cause(read, text, options, cause):
    with pytest.raises(LifelongError, match=cause):
        read(text, **options)


def test_rows_with_no_expert_are_left_out_with_a_note(read):
    rows = read(columns=["arima"])
    assert rows.time_labels == [f"{day} Jan 2024" for day in (1, 8, 22)]
    assert "1 row(s) have no expert's forecast, so they are left out: row 3." in rows.notes


@pytest.mark.parametrize("time_column", ["year", None])
def test_falling_years_are_sorted(read, time_column):
    rows = read("year,observed,a\n2024,3,2.5\n2023,2,2.5\n2022,1,1.5\n", time_column=time_column)
    assert list(rows.observed) == [1, 2, 3]


def test_the_hour_that_the_clocks_repeat_is_played_in_the_file_s_order(read):
    hours = [f"2024-10-27 0{hour}:00,{k},1.5" for k, hour in enumerate([0, 1, 2, 2, 3])]
    assert list(read("\n".join(["time,observed,a", *hours])).observed) == [0, 1, 2, 3, 4]


def test_intervals_errors_and_copies_of_the_observation_are_not_experts(read):
    observed, arima, high = np.random.default_rng(0).normal(100, 5, (3, 12)).round(2)
    others = {"arima-lo-90": arima - 4, "yhat_upper": arima + 4, "Error": high - observed}
    others |= {"sold": observed, "miss": abs(arima - observed), "h": np.arange(12) % 2 + 1}
    table = pd.DataFrame({"observed": observed, "arima": arima, "high": high, **others})
    rows = read(table.to_csv(index=False))
    assert rows.names == ["arima", "high"]
    assert all(repr(name) in " ".join(rows.notes) for name in others)
    assert read(table.to_csv(index=False), columns=["arima-lo-90"]).names == ["arima-lo-90"]


PANEL = """\
unique_id,ds,cutoff,observed,a,b
NA,13/02/2024,01/02/2024,5,4.5,6.5
NA,14/02/2024,01/02/2024,6,4.5,6.5
NA,14/02/2024,02/02/2024,6,5.5,
Na,13/02/2024,01/02/2024,50,45.5,65.5
NA,15/02/2024,,,6.5,7.5
Na,15/02/2024,,,55.5,60.5
new,16/02/2024,,,1.5,2.5
"""
KEYS = {"time_column": "ds", "series_column": "unique_id", "cutoff_column": "cutoff"}


def test_a_panel_is_sorted_by_time_and_rows_to_come_get_the_last_observation_as_cutoff(read):
    rows = read(PANEL, **KEYS)
    assert rows.series.labels == ["NA", "Na", "new"] and rows.names == ["a", "b"]
    assert "differ only in case or spacing: 'NA', 'Na'" in " ".join(rows.notes)
    assert rows.series.of_row.tolist() == [0, 1, 0, 0, 0, 1, 2]
    assert rows.series.row_in_table.tolist() == [2, 5, 3, 4, 6, 7, 8]
    assert (rows.times - rows.lead.cutoffs).tolist() == [12, 12, 13, 12, 1, 2, 2]
    assert rows.lead.labels[-3:] == ["14/02/2024", "13/02/2024", "14/02/2024"]


def test_a_cutoff_that_the_config_does_not_name_is_used(read):
    rows = read(PANEL, series_column="unique_id")
    assert (rows.time_column, rows.lead.name) == ("ds", "cutoff")
    assert "is taken as the `cutoff_column`" in " ".join(rows.notes)


@pytest.mark.parametrize(
    ("text", "changes", "cause"),
    [
        (PANEL, {"series_column": None}, "row 5.*time of row 2.*`series_column` to .unique_id"),
        (PANEL, {"cutoff_column": "ds"}, "`time_column` and `cutoff_column` name the same"),
        (PANEL.replace("02/02", "14/02"), {}, "row 4, column 'cutoff'.*cutoff before"),
        (PANEL.replace("02/02/2024", ""), {}, "row 4, column 'cutoff'.*is not a time"),
        (PANEL.replace("16/02/2024,", "16/02/2024,soon"), {}, "row 8, column 'cutoff'"),
        (PANEL.replace("Na,15", ",15"), {}, "row 7, column 'unique_id'.*names no series"),
    ],
)
def test_a_panel_that_cannot_be_combined_gives_the_cause(read, text, changes, cause):
    with pytest.raises(LifelongError, match=cause):
        read(text, **KEYS | changes)
