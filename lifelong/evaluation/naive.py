"""What a forecaster would predict with no model: the last value, or the value a season before."""

from collections.abc import Iterable, Sequence

import numpy as np

from lifelong.arrays import Floats, Ints
from lifelong.evaluation.data import TaskData
from lifelong.tasks.folds import Fold

COMMON_SEASONS = (4, 7, 12, 24, 52)
"""Lengths in steps, which are tried where the times are not dates."""

CLEARLY_LESS = 0.9


def naive_forecasts(
    data: TaskData, folds: Iterable[Fold], cycles: Sequence[float]
) -> dict[str, Floats]:
    """A forecast for each test row from its fold's training rows alone, and NaN for other rows.

    There is a `last_season` if any fold shows a season. `cycles` are the lengths that the
    calendar offers, if the times are dates. A count is carried forward as a rate of its exposure.
    """
    tasks = data.task_of_row
    times = data.place_in_task.astype(float) if data.times is None else data.times
    rates, has_season = data.tasks.targets / data.weights, False
    last, seasonal = np.full((2, len(tasks)), np.nan)
    for train, test, *_ in folds:
        history = History(tasks[train], times[train], rates[train])
        last[test] = seasonal[test] = history.last_value(tasks[test])
        if season := history.season(cycles):
            seasonal[test], has_season = history.last_season(tasks[test], times[test], season), True
    found = {"last_value": last, "last_season": seasonal} if has_season else {"last_value": last}
    return {name: values * data.weights for name, values in found.items()}


class History:
    """Each task's values before an origin. The rows of one task and time count as their mean."""

    def __init__(self, tasks: Ints, times: Floats, values: Floats) -> None:
        # Complex numbers sort by their real part first, so one search finds a task and a time.
        self._keys, place = np.unique(tasks + 1j * times, return_inverse=True)
        self._values = np.bincount(place, values) / np.bincount(place)
        self._is_last = np.append(np.diff(self._keys.real) > 0, True)
        gaps = np.diff(self._keys.imag)[~self._is_last[:-1]]
        usual = np.quantile(gaps, 0.5, method="lower") if len(gaps) else np.inf
        self._step = gaps[np.abs(gaps / usual - 1) < 0.2].mean() if len(gaps) else np.inf

    def last_value(self, tasks: Ints) -> Floats:
        """A task with no history gets the mean of the others' last values."""
        keys, values = self._keys[self._is_last], self._values[self._is_last]
        place = np.searchsorted(keys.real, tasks).clip(max=len(keys) - 1)
        return np.where(keys.real[place] == tasks, values[place], values.mean())

    def last_season(self, tasks: Ints, times: Floats, season: float) -> Floats:
        """The value at the same point of the task's latest season, or failing that its last."""
        latest = self._keys.imag[np.searchsorted(self._keys.real, tasks, "right") - 1]
        seasons = np.ceil((times - latest - self._step / 2) / season).clip(min=1)
        found = self._at(tasks, times - seasons * season)
        return np.where(np.isnan(found), self.last_value(tasks), found)

    def season(self, cycles: Sequence[float]) -> float | None:
        """The length of the cycle that repeats best in the history, if it holds any.

        Without `cycles` of the calendar, a common length counts as a season only if values that
        are so far apart are clearly more alike than those that are half as far.
        """
        if np.isinf(self._step):
            return None
        lengths = [cycle for cycle in cycles if cycle > 1.5 * self._step]
        if not cycles:
            lengths = [
                n * self._step
                for n in COMMON_SEASONS
                if self._change(n * self._step) < CLEARLY_LESS * self._change(n // 2 * self._step)
            ]
        span = np.ptp(self._keys.imag) + 1.5 * self._step
        return min((x for x in lengths if x <= span), key=self._change, default=None)

    def _change(self, lag: float) -> float:
        """The mean size of a change over this lag."""
        changes = np.abs(self._values - self._at(self._keys.real, self._keys.imag - lag))
        return float(np.nanmean(changes)) if np.isfinite(changes).any() else np.inf

    def _at(self, tasks: Ints | Floats, times: Floats) -> Floats:
        """The values within half a step of these times, and NaN where there is none."""
        place = np.searchsorted(self._keys, tasks + 1j * (times - self._step / 2))
        place = place.clip(max=len(self._keys) - 1)
        keys = self._keys[place]
        is_there = (keys.real == tasks) & (np.abs(keys.imag - times) <= self._step / 2)
        return np.where(is_there, self._values[place], np.nan)
