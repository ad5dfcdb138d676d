"""Changing or appending later rows changes no earlier forecast, and no earlier interval."""

import numpy as np

from lifelong import meta
from tests.forecasting.tables import IN_A_COMBINER, Table, every_algorithm


@every_algorithm
def test_later_rows_and_a_team_that_joins_leave_the_past_as_it_was(kind):
    whole = Table.made_up(count=2, length=70, noise=(3, 1, 2, 4, 8))
    whole.forecasts[whole.times < 30, 1] = np.nan
    whole.forecasts[whole.times < 5, 3] = np.nan
    past = whole.rows(whole.times < 30)
    past.forecasts = np.delete(past.forecasts, 1, axis=1)
    whole.observed[whole.times == 29] = -1e6
    found = whole.with_intervals(kind)[:, whole.times < 30]
    np.testing.assert_allclose(found, past.with_intervals(kind), rtol=1e-7)


@every_algorithm
def test_a_team_that_joins_takes_part(kind):
    table = Table.made_up(length=90, noise=(8, 8, 0.1))
    table.forecasts[:10, 2] = np.nan
    assert table.combine(kind).weights[60:, 2].mean() > 0.2


def test_the_default_number_of_draws_does_not_depend_on_the_rows():
    table = Table.made_up(length=2100, noise=[1] * 100)
    table.observed[3:] = np.nan
    assert table.combine(meta.FTLUnbinarised, draws=None).draws == 1000


def test_asking_a_combiner_about_later_rows_changes_nothing():
    table, combiner, found = Table.made_up(length=30), meta.Combiner(meta.MLPoly(4, 1)), []
    for row, value in zip(table.forecasts, table.observed, strict=True):
        combiner.predict([1e9, 0, 1, 2])
        found.append(combiner.predict(row))
        combiner.update(row, value)
    np.testing.assert_array_equal(found, table.forecast(IN_A_COMBINER))
