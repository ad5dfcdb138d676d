"""Rescaling or shifting a table of forecasts changes their combination by no more than that."""

import numpy as np

from tests.forecasting.tables import Table, every_algorithm, every_way


def with_slips():
    table = Table.made_up(count=2, length=30)
    table.forecasts[20, 0], table.observed[31] = 1000, 160
    return table


@every_way
def test_forecasts_follow_the_units_and_the_origin(kind):
    table = with_slips()
    expected = table.forecast(kind)
    for factor, shift in ((1e-9, 0), (1e9, 0), (1, -100), (3, 1e5)):
        found = table.mapped(lambda values, a=factor, b=shift: a * values + b).forecast(kind)
        np.testing.assert_allclose((found - shift) / factor, expected, rtol=1e-6)


@every_algorithm
def test_forecasts_and_intervals_follow_each_series_own_units(kind):
    table = with_slips()
    units = np.where(table.series == 0, 1e-6, 1e9)
    found = table.mapped(lambda values: (values.T * units).T).with_intervals(kind)
    np.testing.assert_allclose(found / units, table.with_intervals(kind), rtol=1e-6)
