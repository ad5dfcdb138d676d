"""The choice of a metric, and which method did best by it."""

from typing import TYPE_CHECKING, Literal

import numpy as np

from lifelong import likelihoods
from lifelong.arrays import Bools, Floats
from lifelong.errors import LifelongError
from lifelong.likelihoods import Likelihood

STAGES = 10

METRICS = {
    name: metric
    for family in likelihoods.LIKELIHOODS.values()
    for name, metric in family.metrics.items()
} | {"accuracy": likelihoods.MULTINOMIAL.metrics["accuracy"]}
"""The log loss here is that of two classes. Many classes have theirs in their likelihood."""

if TYPE_CHECKING:
    MetricName = str
else:
    MetricName = Literal[*METRICS]


def choose_metric(name: str | None, likelihood: str) -> str:
    """The metric that was asked for, if it suits the likelihood, or else that one's default."""
    family = likelihoods.named(likelihood)
    if name is not None and name not in family.metrics:
        target = "has two classes" if family.has_classes else f"is {family.targets}"
        target = "has many classes" if family.has_many_classes else target
        raise LifelongError(
            f"`metric` is {name}, but the target {target}. Choose {' or '.join(family.metrics)}."
        )
    return name or next(iter(family.metrics))


def overall_score(family: Likelihood, means: Floats, targets: Floats) -> float:
    """The proper score of predicted means or probabilities over all rows, by which the best method
    is chosen. A mean of the tasks' RMSEs would favour predictions that fall short of skewed
    targets, and the AUC is blind to wrong probabilities."""
    answers = family.link(means) if family.has_classes else means
    return family.proper_metric.score(answers, targets)


def jumpstart(score: Floats, baseline: Floats, metric: str) -> Floats:
    """The improvement on a baseline, in percent."""
    if ((baseline == 0) & (score != 0)).any():
        raise LifelongError(f"The baseline's {metric} is 0, so a gain in percent has no meaning.")
    change = 100 * (score - baseline) / np.where(score == baseline, 1, baseline)
    return change if METRICS[metric].higher_is_better else 0 - change


def in_stages(values: Floats, scored: Bools) -> Floats:
    """Values as (..., seed, task), averaged over each tenth of each seed's scored tasks.

    >>> in_stages(np.array([[1.0, np.nan, 3]]), np.array([[True, False, True]]))
    array([[1., 3.]])
    """
    count = min(STAGES, np.count_nonzero(scored, axis=1).min())
    means = [
        [values[..., seed, stage].mean(axis=-1) for stage in np.array_split(tasks, count)]
        for seed, tasks in enumerate(map(np.flatnonzero, scored))
    ]
    return np.moveaxis(np.array(means), (0, 1), (-2, -1))
