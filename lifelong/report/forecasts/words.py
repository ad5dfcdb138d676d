"""How the losses of forecasts are named and shown, and which algorithm's lead is clear."""

import numpy as np

from lifelong.forecasting.comparisons import Comparison
from lifelong.meta.forecast_loss import ForecastLoss
from lifelong.report.intervals import Estimate
from lifelong.report.ranking import Ranking


def loss_words(loss: ForecastLoss) -> str:
    at = f" at quantile {loss.quantile:g}" if loss.name == "pinball" else ""
    return f"{loss.name} loss{at}"


def error_words(loss: ForecastLoss) -> str:
    """What a relative error is the ratio of."""
    return "RMSE" if loss.name == "square" else f"mean {loss_words(loss)}"


def shown_unit(loss: ForecastLoss) -> tuple[float, str]:
    """What a loss is multiplied by for readers, and the words that say so in a heading."""
    return (100, " (%)") if loss.name == "percentage" else (1, "")


class AlgorithmRanking(Ranking):
    """The algorithms' leads over each other, with the intervals that the `Comparison` gives."""

    def __init__(self, scores: Comparison) -> None:
        self._scores = scores
        self._algorithms = {each.name: each for each in scores.ranked if each.kind == "algorithm"}
        means = [
            1 / scores.gain(scores.best, each).ratio
            if scores.many
            else scores.series_losses[each][0]
            for each in self._algorithms.values()
        ]
        super().__init__(list(self._algorithms), np.array(means)[:, None])

    def _gaps_to(self, place: int) -> Estimate:
        ordered = [self._algorithms[name] for name in self.order]
        gains = [self._scores.gain(ordered[place], other) for other in ordered]
        means = np.array([gain.mean for gain in gains])
        margins = np.array([gain.margin(max(len(ordered) - 1, 1)) for gain in gains])
        return Estimate(means, means - margins, means + margins)
