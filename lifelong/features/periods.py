"""Dates that each stand for a week, a month, a quarter or a year."""

import numpy as np
import pandas as pd

PERIODS = {"Y": "year", "Q": "quarter", "M": "month", "W": "week"}
FEWEST_DATES = 3  # with fewer, the same day of the month may be chance


def find_period(dates: pd.Series) -> tuple[str, int]:
    """The longest period in which all these distinct dates have the same day, and that day.

    Days count from 0 at the period's start, or from -1 at its end.

    >>> find_period(pd.Series(pd.to_datetime(["2024-01-31", "2024-02-29", "2024-03-31"])))
    ('M', -1)
    """
    if len(dates) >= FEWEST_DATES and (dates == dates.dt.normalize()).all():
        for period in PERIODS:
            for edge in _edges(dates, period):
                if (days := (dates - edge).dt.days).nunique() == 1:
                    return period, int(days.iloc[0])
    return "", 0


def on_day_of_period(dates: pd.Series, period: str, day: int) -> pd.Series:
    """A period is written as its first day or as its last. Move both to the given day."""
    start, end = _edges(dates, period)
    names_period = (dates == start) | (dates == end - np.timedelta64(1, "D"))
    return dates.mask(names_period, (start if day >= 0 else end) + np.timedelta64(day, "D"))


def _edges(dates: pd.Series, period: str) -> tuple[pd.Series, pd.Series]:
    periods = dates.dt.to_period(period)
    return periods.dt.start_time, (periods + 1).dt.start_time
