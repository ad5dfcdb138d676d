"""The losses by which forecasts are judged."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal, get_args

import numpy as np
from annotated_types import Interval

from lifelong.errors import LifelongError, listed
from lifelong.parameters import ParameterError, check_ranges

LossName = Literal["square", "absolute", "percentage", "pinball"]
Quantile = Annotated[float, Interval(gt=0, lt=1)]

ROUNDING = 1e-12
"""A smaller error than this share of the observation is rounding, as in a constant series."""


@dataclass(frozen=True)
class ForecastLoss:
    """A function of the error e = forecast - observed. Its methods take numbers or arrays.

    `square` is e^2, `absolute` is |e|, and `percentage` is |e| / |observed|, as a fraction.
    `pinball` is (1 - q) e for a forecast that is too high and -q e for one that is too low, so
    that the best forecast is the `quantile` q.

    >>> ForecastLoss("pinball", 0.75).of(np.array([2.0, -2.0]), observed=10)
    array([0.5, 1.5])
    """

    name: LossName = "square"
    quantile: Quantile = 0.5

    def __post_init__(self) -> None:
        if self.name not in get_args(LossName):
            known = listed(get_args(LossName))
            raise ParameterError("loss", f"must be one of {known}; found {self.name!r}")
        check_ranges(type(self), vars(self))
        if self.name != "pinball" and self.quantile != 0.5:
            raise ParameterError("quantile", f"belongs to the pinball loss, not to {self.name}")

    def of(self, errors: Any, observed: Any) -> Any:
        return errors**2 if self.name == "square" else errors * self.slope(errors, observed)

    def in_units(self, losses: Any) -> Any:
        """Losses on the scale of errors, as an RMSE is."""
        return np.sqrt(losses) if self.name == "square" else losses

    def slope(self, errors: Any, observed: Any) -> Any:
        """The derivative by the forecast."""
        if self.name == "square":
            return 2 * errors
        below, above = self.slopes(observed)
        return below * (errors < 0) + above * (errors > 0)

    def slopes(self, observed: Any) -> tuple[Any, Any]:
        """For any loss but the square, the derivative below and above the observation."""
        if self.name == "pinball":
            return -self.quantile, 1 - self.quantile
        if self.name == "absolute":
            return -1.0, 1.0
        if not np.all(observed):
            raise LifelongError(
                "The percentage loss divides by the observation, which is 0. Use the absolute loss."
            )
        return -1 / np.abs(observed), 1 / np.abs(observed)
