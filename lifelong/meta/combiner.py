"""Combining experts' forecasts with any meta-algorithm."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lifelong.arrays import Floats
from lifelong.errors import LifelongError
from lifelong.meta.forecast_loss import ForecastLoss, LossName
from lifelong.meta.newcomer import Newcomer
from lifelong.meta.plays import OneByOne, Plays
from lifelong.meta.weights import among, draw


class Combiner:
    """Call `predict(forecasts)` for each row, and `update(forecasts, observed)` once it is known.

    The combined forecast is the mean of the experts' forecasts under the algorithm's weights. With
    `gradient`, an expert's loss is its forecast times the loss's slope at the combined forecast,
    so that the algorithm competes with the best fixed mix. Without, it is the expert's own loss,
    and the algorithm competes with the best single expert.

    A forecast of NaN marks an absent expert. It gets no weight, and is charged the mix's own
    loss. `rng` draws the one expert whose loss a bandit algorithm is shown.

    >>> from lifelong.meta import MLPoly
    >>> combiner = Combiner(MLPoly(2, 100))
    >>> combiner.predict([10, 20])
    15.0
    >>> combiner.update([10, 20], observed=11)
    >>> combiner.predict([12, 22]), combiner.predict([np.nan, 22])
    (12.0, 22.0)
    """

    _newcomers: tuple[Newcomer, ...] = ()

    def __init__(
        self,
        algorithm: Any,
        loss: LossName = "square",
        *,
        quantile: float = 0.5,
        gradient: bool = True,
        rng: np.random.Generator | int | None = 0,
    ) -> None:
        self._plays = algorithm if isinstance(algorithm, Plays) else OneByOne([algorithm])
        self._loss = ForecastLoss(loss, quantile)
        self._gradient = gradient
        self._rng = np.random.default_rng(rng)
        self._experts: int | None = getattr(algorithm, "n_representations", None)
        self._asked: tuple[Floats, Floats] | None = None

    def weights(self, forecasts: ArrayLike) -> Floats:
        """The share of each expert in the combined forecast of this row."""
        return self._combine(forecasts)[1].copy()

    def predict(self, forecasts: ArrayLike) -> float:
        """The combined forecast. It changes nothing, so rows can be predicted far ahead."""
        return self._combine(forecasts)[2]

    def update(self, forecasts: ArrayLike, observed: float) -> None:
        """Learn from one row. Leave out a row that has no observation."""
        if observed is None or not math.isfinite(observed):
            raise LifelongError(f"Expected a finite observation, found {observed}")
        values, weights, combined = self._combine(forecasts)
        if self._gradient:
            losses = self._loss.slope(combined - observed, observed) * (values - combined)
        else:
            losses = self._loss.of(values - observed, observed)
        if (absent := np.isnan(values)).any():
            losses[absent] = weights[~absent] @ losses[~absent]
        proposed, mean = self._ask(len(values))
        for newcomer in self._newcomers:
            of_earlier = mean[: newcomer.earlier] / mean[: newcomer.earlier].sum()
            newcomer.update([of_earlier @ losses[: newcomer.earlier], losses[newcomer.earlier]])
        losses = losses[: len(proposed)]
        if self._plays.bandit:
            drawn = draw(proposed, self._rng)
            self._plays.update_chosen(drawn, losses[drawn], proposed[drawn, np.arange(len(drawn))])
        else:
            self._plays.update((losses - losses.min())[:, None])
        self._asked = None

    def add_expert(self) -> None:
        """Take one more forecast at the end of every row from now on, and keep all that is learned.

        The algorithm goes on weighing the first experts. The new one starts with an equal share,
        which then grows or shrinks as it does better or worse than the mix of the others.
        """
        if self._experts is None:
            raise LifelongError("Give the combiner a row first, so that it knows its experts.")
        self._newcomers = (*self._newcomers, Newcomer(self._experts))
        self._experts, self._asked = self._experts + 1, None

    def _ask(self, experts: int) -> tuple[Floats, Floats]:
        """Each play's weights, and their mean with any later experts' shares.

        They are asked for once between two updates.
        """
        if self._experts not in (None, experts):
            raise LifelongError(f"Expected {self._experts} forecasts, found {experts}")
        if self._asked is None:
            proposed = self._plays.weights(experts - len(self._newcomers))
            mean = proposed.sum(1) / self._plays.count
            for kept, given in (newcomer.weights() for newcomer in self._newcomers):
                mean = np.append(kept * mean, given)
            self._asked, self._experts = (proposed, mean), experts
        return self._asked

    def _combine(self, forecasts: ArrayLike) -> tuple[Floats, Floats, float]:
        """The experts' forecasts as an array, their weights, and the combined forecast."""
        values = np.asarray(forecasts, dtype=float)
        present = np.isfinite(values)
        complete = present.all()
        if values.ndim != 1 or not (complete or (present.any() and not np.isinf(values).any())):
            raise LifelongError(
                "Expected one row of finite forecasts, with NaN for an absent expert and at least "
                f"one present; found {values}"
            )
        _, weights = self._ask(len(values))
        if complete:
            return values, weights, float(weights @ values)
        weights = among(weights[:, None], present)[:, 0]
        return values, weights, float(weights[present] @ values[present])
