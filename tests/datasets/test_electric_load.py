"""The published forecasts, against the values of the opera package."""

import numpy as np
import pytest

from lifelong.datasets.electric_load import ElectricLoad
from lifelong.forecasting.best_mix import best_convex_weights
from lifelong.forecasting.combining import combine_table
from lifelong.forecasting.schedule import Schedule
from lifelong.meta import MLPoly
from lifelong.meta.forecast_loss import ForecastLoss


def test_ml_poly_and_the_best_mix_are_level_with_opera(published_data):
    rows, square = ElectricLoad().load(), ForecastLoss()
    schedule = Schedule.of(np.zeros(112, int), rows.times)
    combined = combine_table(MLPoly, rows.forecasts, rows.observed, schedule, square)
    rmse = np.sqrt(np.mean((combined.forecast - rows.observed) ** 2))
    assert rmse == pytest.approx(1457.5, rel=0.002)
    weights = best_convex_weights(rows.forecasts, rows.observed, square)
    assert weights == pytest.approx([0.719, 0.201, 0.080], abs=0.001)
