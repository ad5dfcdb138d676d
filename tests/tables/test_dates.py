"""Dates in the spellings that people use."""

import numpy as np
import pandas as pd
import pytest

from lifelong import LifelongError
from lifelong.tables.columns import read_column
from lifelong.tables.kinds import kind_of, values_of
from lifelong.tables.sheet import Sheet
from lifelong.tables.spelling import Spelling
from lifelong.tables.times import read_time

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
        "%Y-%m-%d 01:00:00+01:00", "%Y%m%d",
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
