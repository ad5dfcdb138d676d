"""Dates in the spellings that people use."""

import numpy as np
import pandas as pd
import pytest

from lifelong import LifelongError
from lifelong.tables.cells.times import read_time, with_repeated_hour
from lifelong.tables.columns import read_column
from lifelong.tables.kinds import kind_of, values_of
from lifelong.tables.sheet import Sheet
from lifelong.tables.spelling import Spelling

DAYS = pd.to_datetime(["1999-12-31", "2024-02-01", "2024-01-13"])
MONTHS = pd.to_datetime(["1999-10-01", "2024-04-01", "2024-01-01"])


def sheet(cells, **spelling):
    return Sheet(
        cells=pd.DataFrame({"date": cells}), source="table.csv", given=Spelling(**spelling)
    )


def since_1970(dates):
    return (dates - pd.Timestamp("1970-01-01")).days


@pytest.mark.parametrize(
    "layout",
    [
        "%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%m/%d/%y", "%d-%b-%Y",
        "%d-%b-%y", "%B %d, %Y", "%A, %d %B %Y", "%Y-%m-%dT00:00:00Z", "%m/%d/%Y 12:00 AM",
        "%Y-%m-%d 01:00:00+01:00", "%Y%m%d", "%Y%m%d00", "%Y%m%d0000",
        "%d.%m.%Y 02:00 CEST",
    ],
)  # fmt: skip
def test_a_day_is_read_in_any_usual_spelling(layout):
    column = read_time(sheet(DAYS.strftime(layout)), "date")
    assert column.dated
    np.testing.assert_array_equal(column.order, since_1970(DAYS))


@pytest.mark.parametrize(
    "cells",
    [
        *(
            MONTHS.strftime(layout)
            for layout in ("%Y-%m", "%m/%Y", "%b %Y", "%b-%y", "%YM%m", "%Y%m")
        ),
        ["1999Q4", "2024-Q2", "Q1 2024"],
        ["1999-10-01", "1 April 2024", "2024-W01"],
        [36434, 45383, 45292],
    ],
)
def test_a_period_is_read_as_its_first_day(cells):
    np.testing.assert_array_equal(read_time(sheet(cells), "date").order, since_1970(MONTHS))


@pytest.mark.parametrize("per_day", [86_400, 86_400_000, 86_400 * 10**9])
def test_unix_time_is_a_date(per_day):
    cells = [str(days * per_day) for days in since_1970(DAYS)]
    np.testing.assert_array_equal(read_time(sheet(cells), "date").order, since_1970(DAYS))


def test_a_year_with_a_fraction_is_a_date_and_a_whole_year_is_a_number():
    column = read_time(sheet([1999.75, 2024.25, 2024.0]), "date")
    np.testing.assert_allclose(column.order, since_1970(MONTHS), atol=2)
    assert list(read_time(sheet([2001, 2002]), "date").order) == [2001, 2002]


def test_numbered_periods_are_ordered_by_number_and_other_words_are_refused():
    assert list(read_time(sheet(["week 10", "Week 9"]), "date").order) == [10, 9]
    for cells in (["Jan", "Feb"], ["spring 1", "autumn 1"]):
        with pytest.raises(LifelongError, match="not a time that can be put in order"):
            read_time(sheet(cells), "date")


def test_a_day_and_month_that_could_be_swapped_are_asked_about():
    cells = ["01/01/2024", "01/02/2024"]
    with pytest.raises(LifelongError, match=r"row 1.*'01/02/2024'.*`day_first`"):
        read_column(sheet(cells), "date")
    assert np.diff(values_of(read_column(sheet(cells, day_first=True), "date"))) == 31
    assert np.diff(values_of(read_column(sheet(cells, day_first=False), "date"))) == 1
    with pytest.raises(LifelongError, match=r"'01/14/2024'.*another order"):
        read_column(sheet(["13/01/2024", "01/14/2024", "15/01/2024"]), "date")


def test_an_impossible_date_is_not_mended_by_swapping():
    column = read_time(sheet(["2024-01-13", "2024-13-01", "2024-02-30"]), "date")
    assert list(np.isnan(column.order)) == [False, True, True]


@pytest.mark.parametrize("cells", [["May", "June"], ["1-2", "3-4"], ["2011-12", "2012-13"]])
def test_labels_that_resemble_dates_stay_labels(cells):
    assert kind_of(read_column(sheet(cells), "date")) == "label"


def clock(cells, **spelling):
    return [str(time) for time in read_time(sheet(cells, **spelling), "date").column]


AUTUMN = pd.date_range("2024-10-26 23:30", periods=6, freq="30min", tz="UTC").tz_convert(
    "Europe/Berlin"
)


@pytest.mark.parametrize(
    "cells",
    [
        AUTUMN,
        pd.Series([time.to_pydatetime() for time in AUTUMN], dtype=object),
        *map(AUTUMN.strftime, ["%Y-%m-%dT%H:%M%z", "%d/%m/%y %H:%M %Z", "%d %b %Y %I:%M %p GMT%z"]),
    ],
)
def test_a_time_is_the_wall_clock_and_its_zone_only_orders(cells):
    times = read_time(sheet(cells), "date")
    assert list(times.column) == list(AUTUMN.tz_localize(None))
    np.testing.assert_allclose(np.diff(times.order), 1 / 48)


@pytest.mark.parametrize("step", [1, -1])
def test_the_hour_that_autumn_repeats_follows_the_file(step):
    order = read_time(sheet(AUTUMN.strftime("%Y-%m-%d %H:%M")[::step]), "date").order
    assert (np.diff(with_repeated_hour(order)[::step]) > 0).all()
    two_series = with_repeated_hour(np.tile(order, 2), np.repeat([0, 1], 6))
    np.testing.assert_array_equal(two_series, np.tile(with_repeated_hour(order), 2))
    np.testing.assert_array_equal(with_repeated_hour(order + 1), order + 1)  # a Monday


@pytest.mark.parametrize(
    "cell", ["2024-05-31 24:00", "2024-05-31T24:00:00+02:00", "31.05.2024 24:00"]
)
def test_the_hour_24_is_the_start_of_the_next_day(cell):
    assert clock([cell]) == ["2024-06-01 00:00:00"]


@pytest.mark.parametrize("layout", ["%b-%y", "15/%m/%y", "15-%b-%y"])
@pytest.mark.parametrize("start", ["1965", "1972", "1997"])
def test_years_of_two_digits_stay_together(layout, start):
    months = pd.date_range(start, periods=100, freq="MS")
    assert list(read_time(sheet(months.strftime(layout)), "date").column.dt.year) == list(
        months.year
    )


@pytest.mark.parametrize("layout", ["%y-%m-%d", "%y/%m/%d", "%d-%m-%y", "%d/%m/%y", "%m-%d-%y"])
@pytest.mark.parametrize("step", ["D", "B", "W"])
def test_the_order_of_the_rows_shows_which_part_is_the_year(layout, step):
    days = pd.date_range("2024-01-01", periods=60, freq=step)
    assert clock(days.strftime(layout)) == [str(day) for day in days]


def test_a_year_that_could_be_first_or_last_is_asked_about():
    cells = ["24-01-30", "24-01-31"]
    with pytest.raises(LifelongError, match="`year_first`"):
        clock(cells)
    assert clock(cells, year_first=True)[0].startswith("2024-01-30")
    assert clock(cells, year_first=False)[0].startswith("2030-01-24")
