"""Which forecast is best, and whether its lead is more than chance."""

import numpy as np

from lifelong.arrays import Floats
from lifelong.report.forecasts.series import Forecast, Forecasts
from lifelong.report.intervals import Estimate, estimate
from lifelong.report.ranking import Ranking
from lifelong.report.result import Result

STRETCHES = 10
"""Neighbouring rows err alike, so one series is judged by the means of this many stretches."""
LEAST_STRETCH = 3


class Scores(Forecasts):
    """A forecast's `score` is its mean loss or, of many series, its geometric mean relative error.

    `units` is how many series or stretches of time an interval counts, and 0 if they are too few.
    """

    def __init__(self, result: Result) -> None:
        super().__init__(result)
        self.by_series = self.relative(self.series) if self.many else {}
        self._costs: dict[Forecast, Floats] = {}
        self.score: dict[Forecast, float] = {}
        for forecast in self.every:
            if self.many:
                self._costs[forecast] = np.log(self.by_series[forecast][self.scored_series])
                self.score[forecast] = float(np.exp(self._costs[forecast].mean()))
            else:
                losses = self.losses(forecast)
                stretches = np.array_split(losses, min(STRETCHES, len(losses)))
                self._costs[forecast] = np.array([stretch.mean() for stretch in stretches])
                self.score[forecast] = float(losses.mean())
        count = len(self._costs[self.uniform])
        enough = count > 1 if self.many else self.scored.sum() >= STRETCHES * LEAST_STRETCH
        self.units = count if enough else 0
        self.ranked = sorted(self.every, key=self.score.__getitem__)
        self.best = min(self.algorithms, key=self.score.__getitem__)
        costs = [self._costs[each] if enough else [self.score[each]] for each in self.algorithms]
        means = None if self.many else [self.score[each] for each in self.algorithms]
        self.ranking = Ranking(list(result.entries), np.array(costs), means)
        self.best_expert = min(self.experts, key=self.score.__getitem__)

    def saved(self, other: Forecast) -> Estimate:
        """The mean loss that the best algorithm saves or, of many series, the percentage of error.

        The interval allows for that algorithm having been picked afterwards.
        """
        gain = estimate(self._costs[other] - self._costs[self.best], 0, len(self.algorithms))
        return Estimate(*(-100 * np.expm1(-end) for end in gain)) if self.many else gain
