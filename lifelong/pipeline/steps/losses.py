"""Learn every task under every representation."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import lifelong.within.kernel  # noqa: F401 (so that numba starts once for all of a run's jobs)
from lifelong import netcdf
from lifelong.config.component import Component
from lifelong.errors import LifelongError, listed
from lifelong.likelihoods import named
from lifelong.parameters import build, declared
from lifelong.pipeline.provenance import Provenance
from lifelong.progress import Progress
from lifelong.seeding import generator
from lifelong.tasks.file import open_tasks
from lifelong.tasks.limits import MAX_LOSSES
from lifelong.tasks.scaling import fit_scaling, scaled
from lifelong.tasks.stream import Stream, Tasks
from lifelong.text.stored import read_vectors
from lifelong.within.carried import Carried, family_of
from lifelong.within.family import Family
from lifelong.within.losses import Loss, loss_for
from lifelong.within.matrix import loss_matrix
from lifelong.within.representations import Function
from lifelong.within.text import Encoded, texts_by_task
from lifelong.within.trainer import Trainer


def run(
    *,
    tasks: Path,
    vectors: Mapping[str, Path],
    learner: Component,
    representations: list[Component],
    representation_labels: list[str | None] | None = None,
    loss: Loss | None,
    output: Path,
    seed: int,
    provenance: Provenance,
    threads: int,
    progress: Progress,
) -> None:
    """`vectors` has the file of each pretrained model that a representation names."""
    with open_tasks(tasks, as_stored=True) as stream:
        loss, has_classes = loss_for(stream.likelihood, loss), named(stream.likelihood).has_classes
        families = [
            _family(component, _name(component, representations), stream, vectors, loss, seed)
            for component in representations
        ]
        names = _names(families, representation_labels or [None] * len(families))
        if len(names) * len(stream.sizes) > MAX_LOSSES:
            raise LifelongError(f"tasks x representations may be at most {MAX_LOSSES:,}.")
        trainer = Trainer(learner.factory, learner.arguments, loss, seed, has_classes)
        scores = loss_matrix(_blocks(stream, progress), families, trainer, threads)
    variables = {
        "task": ("task", np.arange(1, len(stream.sizes) + 1)),
        "task_name": ("task", stream.names),
        "representation": ("representation", names),
        "radius": ("representation", scores.radius),
        "loss": ("task representation", scores.loss),
        "best_loss": ("task representation", scores.best_loss),
    }
    if scores.error_rate is not None:
        variables["error_rate"] = ("task representation", scores.error_rate)
    notes = [*stream.notes, *_unused_columns(stream, families)]
    notes += [f"{m}: {note}" for m, path in vectors.items() for note in netcdf.read_notes(path)]
    schema = stream.schema
    columns = {"task_column": schema.task_heading, "target": schema.target} if schema else {}
    netcdf.write(output, variables, provenance.attributes(notes) | columns)


def _family(
    component: Component,
    name: str,
    stream: Stream,
    vectors: Mapping[str, Path],
    loss: Loss,
    seed: int,
) -> Family:
    rng = generator(seed, f"representations {json.dumps(component.parameters, sort_keys=True)}")
    kind: Any = family_of(component.factory)
    kind.check_input(component.kind, len(stream.feature_names), bool(stream.texts))
    context = (stream.feature_names, stream.intercept, rng)
    if_declared = {"intercept": stream.intercept, "rng": rng}
    if kind is Carried:
        made = build(
            component.factory,
            len(stream.feature_names),
            if_declared=if_declared | {"loss": loss},
            **component.arguments,
        )
        return Carried(*context, name=name, representation=made)
    if kind is Function:
        function = partial(build, component.factory, if_declared=if_declared, **component.arguments)
        return Function(*context, name=component.attribute, function=function)
    supplied: dict[str, Any] = {"task_texts": texts_by_task(stream)} if kind.reads_text else {}
    if kind is Encoded:
        supplied["stored_vectors"] = read_vectors(vectors[component.parameters["model"]])
    return kind(*context, **supplied, **component.arguments)


def _name(component: Component, components: list[Component]) -> str:
    """Its kind, and if that is there twice, the parameters that set it apart from the default."""
    twins = [other.parameters for other in components if other.kind == component.kind]
    settings = [
        f"{key} {value:g}" if isinstance(value, float) else f"{key} {value}"
        for key, value in component.parameters.items()
        if any(twin.get(key) != value for twin in twins)
        and value != getattr(declared(component.factory).get(key), "default", None)
    ]
    return ", ".join([component.kind.rpartition(":")[2], *settings])


def _names(families: list[Family], labels: list[str | None]) -> list[str]:
    """A label replaces the name of a single representation, and goes before those of several."""
    names = []
    for family, label in zip(families, labels, strict=True):
        own = family.names()
        if label:
            own = [label] if len(own) == 1 else [f"{label}: {name}" for name in own]
        names += own
    return _distinct(names)


def _distinct(names: list[str]) -> list[str]:
    """Number the repeats of a name.

    >>> _distinct(["a", "b", "a"])
    ['a', 'b', 'a (2)']
    """
    seen: Counter[str] = Counter()
    distinct = []
    for name in names:
        seen[name] += 1
        distinct.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return distinct


def _unused_columns(stream: Stream, families: list[Family]) -> list[str]:
    reading_text = [family.reads_text for family in families]
    if stream.texts and not any(reading_text):
        return ["No representation uses the text. `hashed_text` and `encoder` would."]
    if stream.feature_names and all(reading_text):
        return [f"The representations use only the text, and not {listed(stream.feature_names)}."]
    return []


def _blocks(stream: Stream, progress: Progress) -> Iterator[Tasks]:
    scaling = fit_scaling(stream, (stream.read(*span) for span in stream.spans()))
    for span in progress(stream.spans()):
        block = scaled(stream.read(*span), scaling, stream)
        yield block.with_intercept() if stream.intercept else block
