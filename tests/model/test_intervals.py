import numpy as np
import pandas as pd
import pytest

from lifelong import LifelongError
from lifelong.model import TransferRegressor
from tests.model.shops import LeastSquares, shops


def covered(model, frame, y, level):
    low, high = model.predict_interval(frame, level).T
    return (low <= y) & (y <= high)


@pytest.mark.parametrize("method", ["mixed", LeastSquares])
def test_intervals_cover_their_level_for_known_and_for_new_tasks(method):
    model = TransferRegressor("shop", method).fit(*shops(n_shops=150, n_rows=20))
    frame, revenue = shops(n_shops=900, n_rows=10, seed=1)
    known = frame.shop.isin(model.tasks_)
    for level in (0.5, 0.9):
        inside = covered(model, frame, revenue, level)
        assert inside[known].mean() == pytest.approx(level, abs=0.03)
        assert inside[~known].mean() == pytest.approx(level, abs=0.06)  # 150 tasks show the spread


def test_a_noisy_task_gets_a_wider_interval_from_held_out_errors():
    frame, revenue = shops(n_shops=6, n_rows=200)
    noisy = frame.shop == "shop 0"
    revenue += noisy * np.random.default_rng(1).normal(0, 20, len(frame))
    inside = covered(
        TransferRegressor("shop", LeastSquares).fit(frame, revenue), frame, revenue, 0.9
    )
    assert [inside[noisy].mean(), inside[~noisy].mean()] == pytest.approx([0.9, 0.9], abs=0.04)


@pytest.mark.parametrize("method", ["mixed", LeastSquares])
def test_intervals_for_the_future_allow_for_drift(method):
    """Each shop's level is a random walk, so interleaved rows are far easier than the next ones."""
    rng = np.random.default_rng(0)
    frame = weekly(200, 26, rng)
    revenue = pd.Series(rng.standard_normal((200, 26)).cumsum(axis=1).ravel())
    past = frame.week < 24

    def coverage(**options):
        model = TransferRegressor("shop", method, **options).fit(frame[past], revenue[past])
        return covered(model, frame[~past], revenue[~past], 0.9).mean()

    assert coverage(time_column="week") == pytest.approx(0.9, abs=0.05)
    assert coverage() < 0.8


def test_a_level_beyond_the_held_out_errors_still_widens_the_interval():
    frame, revenue = shops()
    model = TransferRegressor("shop", LeastSquares).fit(frame, revenue)
    widths = [np.diff(model.predict_interval(frame[:1], p)).item() for p in (0.9, 0.995, 0.9999)]
    assert widths[0] < widths[1] < widths[2]
    with pytest.raises(LifelongError, match="between 0 and 1"):
        model.predict_interval(frame, 90)


def test_tasks_of_one_row_get_the_interval_of_a_new_task_and_one_task_gives_none():
    frame, revenue = shops(n_rows=1)
    model = TransferRegressor("shop", LeastSquares)
    rows = frame[:2].assign(shop=["shop 0", "new"])
    known, new = np.diff(model.fit(frame, revenue).predict_interval(rows))
    assert known == pytest.approx(new)
    with pytest.raises(LifelongError, match="too few to hold any out"):
        model.fit(frame.assign(shop="shop 0"), revenue).predict_interval(rows)


def weekly(n_shops, n_weeks, rng):
    frame = pd.DataFrame(
        {"shop": np.repeat(range(n_shops), n_weeks), "week": np.tile(range(n_weeks), n_shops)}
    )
    return frame.assign(price=rng.random(len(frame)))


def test_a_new_task_is_less_sure_than_a_known_one_in_the_future_too():
    """Noise grows with time, so the held-out weeks widen the model's own intervals a lot."""
    rng = np.random.default_rng(0)
    frame = weekly(20, 20, rng)
    revenue = rng.standard_normal(400) * 1.3**frame.week
    model = TransferRegressor("shop", "mixed", time_column="week", features=["price"])
    rows = pd.DataFrame({"shop": range(21), "price": 0.5})
    widths = np.diff(model.fit(frame, revenue).predict_interval(rows)).ravel()
    assert widths[-1] > np.median(widths[:-1])


def test_a_young_task_is_not_judged_by_its_errors_before_it_was_known():
    rng = np.random.default_rng(0)
    frame = weekly(6, 50, rng).query("shop > 0 or week >= 35")
    revenue = 1000 * (frame.shop == 0) + rng.standard_normal(len(frame))
    model = TransferRegressor("shop", LeastSquares, time_column="week", features=["price"])
    assert np.diff(model.fit(frame, revenue).predict_interval(frame[:1])).item() < 10


def test_an_error_has_no_part_in_its_own_scale():
    """With many tasks of few rows, scales that include it would give too short an interval."""
    rng = np.random.default_rng(0)
    frame = weekly(500, 3, rng)
    model = TransferRegressor("shop", {"kind": "pooled", "ridge": 1}, features=["price"])
    model.fit(frame, rng.standard_normal(1500))
    rows = pd.concat([frame] * 10, ignore_index=True)
    assert covered(model, rows, rng.standard_normal(15_000), 0.9).mean() == pytest.approx(
        0.9, abs=0.015
    )
