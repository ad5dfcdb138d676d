"""Times that are a year and a number, in one column or in several."""

import numpy as np
import pandas as pd
import pytest

from lifelong import LifelongError
from lifelong.model import TransferRegressor
from lifelong.model import load as load_model
from lifelong.tables.cells.times import read_time
from lifelong.tables.sheet import Sheet
from tests.tables.examples import content, csv, load

MONTHS = pd.date_range("2022-01-01", periods=24, freq="MS")
WEEKS = pd.date_range("2024-01-01", periods=30, freq="7D")
QUARTERS = MONTHS[::3]


def times(name, cells):
    return read_time(Sheet(cells=pd.DataFrame({name: map(str, cells)}, dtype=str)), name)


@pytest.mark.parametrize(
    ("name", "cells", "dates"),
    [
        ("period", MONTHS.strftime("%Y.%m"), MONTHS),
        ("period", MONTHS.strftime("%Y,%m"), MONTHS),
        ("period", MONTHS.strftime("%Y.%m").astype(float), MONTHS),
        ("period", [f"{date.year}.{date.month}" for date in MONTHS], MONTHS),
        ("period", MONTHS.strftime("%Y%m"), MONTHS),
        ("period", WEEKS.strftime("%G%V"), WEEKS),
        ("period", WEEKS.strftime("%G.%V"), WEEKS),
        ("week", WEEKS[:12].strftime("%G%V"), WEEKS[:12]),
        ("epiweek", WEEKS[:12].strftime("%G%V"), WEEKS[:12]),
        ("period", [f"{date.year}.{date.quarter}" for date in QUARTERS], QUARTERS),
        ("quarter", [f"{date.year}{date.quarter}" for date in QUARTERS], QUARTERS),
    ],
)
def test_a_numbered_period_is_its_first_day(name, cells, dates):
    assert times(name, cells).column.tolist() == dates.tolist()


@pytest.mark.parametrize("step", [0.1, 0.25, 1 / 12])
def test_decimal_years_stay_evenly_spaced(step):
    order = times("time", (2020 + step * np.arange(30)).round(4)).order
    np.testing.assert_allclose(np.diff(order), 365.25 * step, rtol=0.01)


def test_the_weeks_of_other_calendars_are_in_order():
    assert (
        np.diff(times("week", [202552, 202553, 202601, 202652, 202700, 202701]).order) > 0
    ).all()


def test_a_tenth_month_that_lost_its_zero_is_asked_about():
    with pytest.raises(LifelongError, match="first or the tenth"):
        times("month", [float(f"{date.year}.{date.month}") for date in MONTHS])


@pytest.mark.parametrize("months", [MONTHS.month, MONTHS.strftime("%B")])
def test_a_year_and_a_month_in_two_columns_are_the_dates(save, months):
    rest = {"shop": "A" * 24, "revenue": range(24)}
    clean = load(save(csv(**rest, date=MONTHS.date)), time_column="date")
    path = save(csv(**rest, year=MONTHS.year, month=months))
    assert content(load(path, time_column=["year", "month"])) == content(clean)
    with pytest.raises(LifelongError, match=r"`time_column: \[year, month\]`"):
        load(path, time_column="month")


@pytest.mark.parametrize(
    "spell",
    [
        lambda dates: {"time": dates.strftime("%Y.%m").astype(float)},
        lambda dates: {"year": dates.year, "month": dates.month},
    ],
)
def test_one_new_row_is_dated_as_the_training_rows_were(tmp_path, spell):
    frame = pd.DataFrame({"shop": "A", **spell(MONTHS)})
    method = {"kind": "pooled", "ridge": 1e-8}
    model = TransferRegressor("shop", method, time_column=list(frame.columns[1:]))
    model.fit(frame, np.arange(24.0)).save(tmp_path / "model.nc")
    october = pd.DataFrame({"shop": "A", **spell(pd.to_datetime(["2024-10-01"]))})
    loaded = load_model(tmp_path / "model.nc")
    assert loaded.predict(october) == pytest.approx(33, abs=0.2)
    assert list(loaded.feature_names_in_) == list(frame.columns)
    model.partial_fit(october, [33])
    assert loaded.fit(frame, np.arange(24.0)).predict(october) == pytest.approx(33, abs=0.2)
