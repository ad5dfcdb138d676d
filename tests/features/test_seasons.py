"""The features that dates give."""

import numpy as np
import pandas as pd
import pytest

from lifelong.features.encoder import Encoder


@pytest.mark.parametrize(
    ("step", "count", "waves"),
    [
        ("MS", 8, {}),
        ("MS", 12, {"yearly": 1}),
        ("MS", 36, {"yearly": 2}),
        ("MS", 240, {"yearly": 5}),
        ("QS", 12, {"yearly": 1}),
        ("YS", 12, {}),
        ("W", 52, {"yearly": 1}),
        ("D", 30, {"weekly": 3}),
        ("h", 72, {"daily": 2}),
    ],
)
def test_a_season_needs_dates_that_cover_it_and_divide_it(step, count, waves):
    frame = pd.DataFrame({"date": pd.date_range("2021-01-01", periods=count, freq=step)})
    assert Encoder.fit(frame).encodings[0].waves == waves


def test_a_linear_fit_to_trend_and_season_carries_on_into_the_next_months():
    frame = pd.DataFrame({"date": pd.date_range("2021-01-01", periods=39, freq="MS")})
    years = np.arange(39) / 12
    y = 5 * years + 10 * np.sin(2 * np.pi * years + 1) + 3 * np.cos(4 * np.pi * years)
    x = np.column_stack([np.ones(39), Encoder.fit(frame[:36]).transform(frame)])
    weights = np.linalg.lstsq(x[:36], y[:36])[0]
    np.testing.assert_allclose(x[36:] @ weights, y[36:], atol=0.4)
    assert weights[1] == pytest.approx(5, abs=0.05)
