"""Combining experts' forecasts with any meta-algorithm."""

import math
import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lifelong.arrays import Floats
from lifelong.errors import LifelongError
from lifelong.meta.boa import BOA
from lifelong.meta.forecast_loss import ForecastLoss, LossName
from lifelong.meta.guard import Guard, Judged
from lifelong.meta.plays import OneByOne, Plays
from lifelong.meta.weights import among, draw

FIRST_ROWS = 3
"""These give the guard little to judge by, so a slip in them is named only if it is also more than
twice or less than half the size of the rest."""


class Newcomer(BOA):
    """BOA over two options: the mix of the `earlier` experts, and the new expert.

    The new expert starts with the share that one more equal expert would have.

    >>> Newcomer(earlier=3).weights()
    array([0.75, 0.25])
    """

    def __init__(self, earlier: int) -> None:
        super().__init__(2, 1, 0, range_per_expert=True)
        self.earlier = earlier

    def weights(self) -> Floats:
        # Neither share may round to zero, since the weights within the mix are read from it.
        weights = super().weights() * [self.earlier, 1] + 1e-100
        return weights / weights.sum()


class Combiner:
    """Call `predict(forecasts)` for each row, and `update(forecasts, observed)` once it is known.

    The combined forecast is the mean of the experts' forecasts under the algorithm's weights. A
    forecast of NaN marks an absent expert. It gets no weight, and is charged the mix's own loss.

    Parameters
    ----------
    algorithm
        Any meta-algorithm, made for the number of experts and the rows that you expect.
    loss
        `square`, `absolute`, `percentage` or `pinball`.
    quantile
        The quantile at which the pinball loss aims.
    gradient
        If true, an expert's loss is its forecast times the loss's slope at the combined forecast,
        so that the algorithm competes with the best fixed mix. If false, it is the expert's own
        loss, and the algorithm competes with the best single expert.
    rng
        A NumPy generator or a seed. It draws the one expert whose loss a bandit algorithm is shown.
    guard
        If true, a forecast far from all the others counts as absent, and an observation far from
        every forecast teaches little or nothing. A warning names the first slip of each expert,
        and of the observations.

    Examples
    --------
    >>> from lifelong.meta import MLPoly
    >>> combiner = Combiner(MLPoly(2, 100))
    >>> combiner.predict([10, 20])
    15.0
    >>> combiner.update([10, 20], observed=11)
    >>> combiner.predict([12, 22]), combiner.predict([np.nan, 22])
    (12.0, 22.0)
    """

    # A combiner that was pickled before these existed resumes without them.
    _newcomers: tuple[Newcomer, ...] = ()
    _guard: Guard | None = None

    def __init__(
        self,
        algorithm: Any,
        loss: LossName = "square",
        *,
        quantile: float = 0.5,
        gradient: bool = True,
        rng: np.random.Generator | int | None = 0,
        guard: bool = True,
    ) -> None:
        self._plays = algorithm if isinstance(algorithm, Plays) else OneByOne([algorithm])
        self._loss = ForecastLoss(loss, quantile)
        self._gradient = gradient
        self._rng = np.random.default_rng(rng)
        self._experts: int | None = getattr(algorithm, "n_representations", None)
        self._asked: tuple[Floats, Floats] | None = None
        self._guard = Guard() if guard else None
        self._slipped_before: set[str] = set()

    def weights(self, forecasts: ArrayLike) -> Floats:
        """The share of each expert in the combined forecast of this row."""
        return self._combine(self._believed(forecasts))[0].copy()

    def predict(self, forecasts: ArrayLike) -> float:
        """The combined forecast. It changes nothing, so rows can be predicted far ahead."""
        return self._combine(self._believed(forecasts))[1]

    def update(self, forecasts: ArrayLike, observed: float) -> None:
        """Learn from one row. Leave out a row that has no observation."""
        if observed is None or not math.isfinite(observed):
            raise LifelongError(f"Expected a finite observation, found {observed}")
        values = self._checked(forecasts)
        if self._guard:
            self._loss.slope(
                0.0, observed
            )  # This refuses an observation that the loss cannot take.
            judged = self._guard.learn(values, observed)
            self._name_slips(judged, values, observed, self._guard.rows)
            if judged.observation_slipped:
                return
            values, observed = judged.forecasts, judged.observed
        weights, combined = self._combine(values)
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
        if self._asked is None:
            proposed = self._plays.weights(experts - len(self._newcomers))
            mean = proposed.sum(1) / self._plays.count
            for kept, given in (newcomer.weights() for newcomer in self._newcomers):
                mean = np.append(kept * mean, given)
            self._asked, self._experts = (proposed, mean), experts
        return self._asked

    def _checked(self, forecasts: ArrayLike) -> Floats:
        values = np.asarray(forecasts, dtype=float)
        present = np.isfinite(values)
        if values.ndim != 1 or not (
            present.all() or (present.any() and not np.isinf(values).any())
        ):
            raise LifelongError(
                "Expected one row of finite forecasts, with NaN for an absent expert and at least "
                f"one present; found {values}"
            )
        if self._experts not in (None, len(values)):
            raise LifelongError(f"Expected {self._experts} forecasts, found {len(values)}")
        self._ask(len(values))
        return values

    def _believed(self, forecasts: ArrayLike) -> Floats:
        values = self._checked(forecasts)
        return self._guard.believed(values) if self._guard else values

    def _combine(self, values: Floats) -> tuple[Floats, float]:
        """The experts' weights, and the combined forecast."""
        _, weights = self._ask(len(values))
        combined = float(weights @ values)
        if not math.isnan(combined):
            return weights, combined
        present = ~np.isnan(values)
        weights = among(weights[:, None], present)[:, 0]
        return weights, float(weights[present] @ values[present])

    def _name_slips(self, judged: Judged, values: Floats, observed: float, row: int) -> None:
        slips = {f"forecasts[{k}]": values[k] for k in judged.slipped_experts}
        if judged.observation_slipped:
            slips["the observation"] = observed
        for cell in sorted(slips.keys() - self._slipped_before):
            size = abs(np.nanmedian([*values, observed]))
            if row <= FIRST_ROWS and size / 2 < abs(slips[cell]) < 2 * size:
                continue
            self._slipped_before.add(cell)
            warnings.warn(
                f"Row {row}: {cell} is {slips[cell]:g}, which is far from the rest of the row, so "
                "nothing is learned from it. Its later slips will be left out without a warning.",
                stacklevel=3,
            )
