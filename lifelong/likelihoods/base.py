"""What a likelihood tells the methods, the scores and the saved models."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import ClassVar, NamedTuple

import numpy as np

from lifelong.arrays import Bools, Floats


class Metric(NamedTuple):
    """The mean of each row's `losses`, from answers and targets, or with `is_root` its root.

    A metric that is no such mean has its own `by_rank`, and its `losses` only guide tuning. With
    `has_units` it is in the target's units.
    """

    label: str
    losses: Callable[[Floats, Floats], Floats]
    is_root: bool = False
    has_units: bool = False
    by_rank: Callable[[Floats, Floats], float] | None = None
    higher_is_better: bool = False

    def of_mean(self, mean_loss: Floats) -> Floats:
        return np.sqrt(mean_loss) if self.is_root else mean_loss

    def score(self, answers: Floats, targets: Floats) -> float:
        if self.by_rank:
            return self.by_rank(answers, targets)
        return float(self.of_mean(self.losses(answers, targets).mean()))


class Likelihood(ABC):
    """How targets depend on a model's `values`, such as x.w. The defaults suit plain numbers.

    The first of `metrics` is the default. With `has_noise`, the `response` is normal about the
    values, with a variance that is fitted too, so least squares finds the weights in one step.
    """

    name: ClassVar[str]
    targets: ClassVar[str]  # what each target must be, in words
    refusal: ClassVar[str] = "is not a target that the `likelihood` allows"  # of a table's cell
    metrics: ClassVar[Mapping[str, Metric]]
    boosting_loss: ClassVar[str]  # scikit-learn's name for the loss
    has_classes: ClassVar[bool] = False
    has_many_classes: ClassVar[bool] = False  # whether a row's values are a score for each class
    has_noise: ClassVar[bool] = False
    scales_target: ClassVar[bool] = False  # whether the target may be shifted and scaled
    takes_logs: ClassVar[bool] = False  # whether the `response` is the target's logarithm
    takes_exposure: ClassVar[bool] = False

    @property
    def proper_metric(self) -> Metric:
        """The first loss among the `metrics`. Over all rows, the true means make it least."""
        return next(metric for metric in self.metrics.values() if not metric.higher_is_better)

    @abstractmethod
    def loss(self, values: Floats, response: Floats) -> Floats:
        """Each row's negative log likelihood, up to a constant, with noise of variance 1."""

    @abstractmethod
    def curvature(self, values: Floats) -> Floats:
        """The second derivative of the loss in the values."""

    @abstractmethod
    def curvature_slope(self, values: Floats) -> Floats:
        """The third derivative."""

    def gradient(self, values: Floats, response: Floats) -> Floats:
        """The first derivative."""
        return (values if self.has_noise else self.mean(values)) - response

    def allows(self, targets: Floats) -> Bools:
        return np.isfinite(targets)

    def response(self, targets: Floats) -> Floats:
        """The targets as a method fits them."""
        return targets

    def mean(self, values: Floats) -> Floats:
        return values

    def link(self, means: Floats) -> Floats:
        """The inverse of `mean`."""
        return means

    def averaged(self, values: Floats, variances: Floats) -> Floats:
        """The link of the expected `mean`, if the true values are normal about these."""
        return values

    def constant(self, response: Floats, weights: Floats | None = None) -> float:
        """A finite value that suits all of these rows."""
        return float(np.average(response, weights=weights))

    def prediction(self, values: Floats) -> Floats:
        """What `predict` gives."""
        return self.mean(values)

    def answer(self, values: Floats) -> Floats:
        """What the metrics score."""
        return self.mean(values)
