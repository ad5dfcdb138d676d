"""Small streams, and the losses that one entry of a scenario has on them."""

from pathlib import Path

import numpy as np

from lifelong.config.experiment import Experiment
from lifelong.config.methods import METHODS, REPRESENTATIONS
from lifelong.parameters import declared
from lifelong.pipeline.steps.losses import learn
from lifelong.tasks.stream import Stream, Tasks
from lifelong.within.carried import family_of

NEEDED = {"subsets": {"subsets": {"some": ["x1", "x3"]}}}
FAMILIES = [
    {"kind": kind, **NEEDED.get(kind, {})}
    for kind, factory in REPRESENTATIONS.kinds.items()
    if not family_of(factory).reads_text
]
BUILT_IN = [
    *({"methods": [kind]} for kind in METHODS.kinds),
    *({"representations": [family]} for family in FAMILIES),
    *({"methods": {"reptile": {"features": family}}} for family in FAMILIES),
]
"""The keys of a scenario for each method, each family of numeric features, and the two together."""
FOR_MANY_CLASSES = [kind for kind, each in METHODS.kinds.items() if "n_classes" in declared(each)]


def related_tasks(count, rows=12, seed=0):
    rng, tasks = np.random.default_rng(seed), []
    for _ in range(count):
        x = rng.standard_normal((rows, 3))
        tasks.append((x, x @ rng.normal([1, -1, 0.5], 0.2) + rng.normal(0, 0.3, rows)))
    return tasks


def stream_of(tasks, **options):
    sizes = np.array([len(y) for _, y in tasks])
    whole = Tasks(*map(np.concatenate, zip(*tasks, strict=True)), sizes)
    return Stream(
        names=[str(task) for task in range(len(tasks))],
        sizes=sizes,
        feature_names=[f"x{j + 1}" for j in range(whole.features.shape[1])],
        read=whole.part,
        **options,
    )


def learned(keys, stream, folder=Path()):
    """The variables of the cached losses, for a scenario with these keys and one entry."""
    data = {"kind": "linear", "classification": stream.likelihood == "bernoulli"}
    if stream.class_names:
        data = {"kind": "digits"}
    config = {"datasets": {"data": data}, "scenarios": {"one": {"dataset": "data", **keys}}}
    learning = Experiment(config, folder).scenarios["one"].learning
    (entry,) = learning.entries
    variables = learn(stream, entry.features, entry.learner, entry.grid, learning.loss, seed=0)
    return {name: np.asarray(values) for name, (_, values) in variables.items()}


def tasks_of_classes(count, rows=12):
    """The related tasks, with their targets cut into three classes."""
    return [(x, 1.0 * np.digitize(y, [-0.6, 0.6])) for x, y in related_tasks(count, rows)]


def stream_of_classes(tasks, **options):
    return stream_of(tasks, likelihood="multinomial", class_names=["a", "b", "c"], **options)
