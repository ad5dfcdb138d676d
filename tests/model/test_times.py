"""A model reads new rows' times as it read those in training."""

import numpy as np
import pandas as pd
import pytest

from lifelong.features.encoder import Encoder
from lifelong.features.sheets import as_in_training, read_new_features
from lifelong.model import TransferRegressor
from lifelong.tables.sheet import Sheet

HOURS = pd.date_range("2024-03-20", periods=170, freq="2h", tz="Europe/Berlin")
ISO = "%Y-%m-%dT%H:%M%z"


def predicted(past, future, targets):
    def rows(times):
        return pd.DataFrame({"site": np.repeat(["a", "b"], len(times)), "time": [*times] * 2})

    model = TransferRegressor("site", "pooled", time_column="time")
    return model.fit(rows(past), np.tile(targets, 2)).predict(rows(future))[: len(future)]


@pytest.mark.parametrize(
    ("past", "future"),
    [
        (HOURS.strftime(ISO), HOURS.strftime(ISO)),
        (HOURS.strftime(ISO), HOURS.strftime("%d %b %Y %H:%M")),
        (HOURS, HOURS.tz_localize(None)),
        (HOURS.tz_localize(None).as_unit("s").astype(int), HOURS),
    ],
)
def test_the_daily_season_follows_the_wall_clock(past, future):
    load = 20 * np.sin(2 * np.pi * HOURS.hour.to_numpy() / 24)
    np.testing.assert_allclose(
        predicted(past[:160], future[160:], load[:160]), load[160:], atol=0.5
    )


@pytest.mark.filterwarnings("ignore:In training, each date")
@pytest.mark.parametrize(
    ("step", "past", "future"),
    [
        ("M", "%Y-%m-%d", "%Y-%m"),
        ("M", "%Y-%m", "%Y-%m-%d"),
        ("Q", "%Y-%m-%d", "%Y-Q%q"),
        ("M", "%b-%y", "%b-%y"),
        ("M", "%Y-%m", "%b-%y"),
    ],
)
def test_a_period_is_the_same_however_it_is_written(step, past, future):
    periods = pd.period_range(end="1969-12", periods=60, freq=step)
    periods -= 2  # so that the new rows are on both sides of the usual break between centuries
    y = np.arange(60) + 20 * np.sin(2 * np.pi * periods.month.to_numpy() / 12)
    found = predicted(periods[:48].strftime(past), periods[48:].strftime(future), y[:48])
    if past == "%b-%y":  # these years alone read as 2064 to 2068, whose leap years are the same
        assert np.abs(found - y[48:]).max() < 1
    else:
        same = predicted(periods[:48].strftime(past), periods[48:].strftime(past), y[:48])
        np.testing.assert_allclose(found, same)


@pytest.mark.parametrize(
    ("past", "near", "far"),
    [(range(1, 11), 14, 16), ([f"2024-01-{d}" for d in range(10, 20)], "2024-01-22", "2042-01-22")],
)
def test_a_time_far_outside_the_training_rows_is_warned_of(past, near, far):
    with pytest.warns(
        UserWarning, match=rf"In 2 row.*far outside.*{past[0]} to {past[-1]}: row 1, 3"
    ):
        predicted(past, [near, far], np.arange(10))


def test_a_model_of_release_2_still_reads_times_in_utc():
    stored = '{"encodings": [{"name": "t", "kind": "date"}], "fill": false, "spelling": {}}'
    encoder = Encoder.from_json(stored)
    sheet = as_in_training(Sheet.of(pd.DataFrame({"t": ["2024-03-01T09:00+09:00"]})), encoder)
    assert read_new_features(sheet, encoder, "t").t[0] == pd.Timestamp("2024-03-01")
