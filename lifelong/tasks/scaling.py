"""The scaling that a stream asks for, applied to its tasks."""

from collections.abc import Iterable
from dataclasses import replace

from lifelong.features.scaling import Scaling
from lifelong.likelihoods import named
from lifelong.tasks.stream import Stream, Tasks


def fit_scaling(stream: Stream, blocks: Iterable[Tasks]) -> Scaling:
    """The scaling of the rows in `blocks` alone. They are not read if nothing is to be done."""
    if not stream.standardize and not stream.incomplete:
        return Scaling.identity(len(stream.feature_names))
    return Scaling.fit(
        ((block.features, block.targets) for block in blocks),
        standardize=stream.standardize,
        intercept=stream.intercept,
        scales_target=not named(stream.likelihood).has_classes,
    )


def scaled(tasks: Tasks, scaling: Scaling, stream: Stream) -> Tasks:
    """Tasks of the stream, filled and scaled. They are not copied if nothing is to be done."""
    if stream.coded:  # a label's mean target would look ahead, so such a feature is left out
        features = tasks.features.copy()
        features[:, stream.coded] = scaling.centre[list(stream.coded)]
        tasks = replace(tasks, features=features)
    if not stream.standardize and not stream.incomplete:
        return tasks
    features, targets = scaling.features(tasks.features), scaling.targets(tasks.targets)
    return replace(tasks, features=features, targets=targets)
