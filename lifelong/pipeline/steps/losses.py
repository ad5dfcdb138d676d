"""Learn every task with one method, or under each representation of one family."""

import json
from collections.abc import Mapping
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import lifelong.within.kernel  # noqa: F401 (so that numba starts once for all of a run's jobs)
from lifelong import netcdf
from lifelong.config.component import Component
from lifelong.errors import LifelongError, listed
from lifelong.likelihoods import named
from lifelong.parameters import build
from lifelong.pipeline.isolation import Isolated
from lifelong.pipeline.provenance import Provenance
from lifelong.progress import Progress
from lifelong.seeding import generator
from lifelong.tasks.file import open_tasks
from lifelong.tasks.limits import MAX_LOSSES
from lifelong.tasks.scaling import PastScaling
from lifelong.tasks.stream import Stream
from lifelong.text.stored import read_vectors
from lifelong.within.carried import Carried, family_of
from lifelong.within.family import Family
from lifelong.within.grid import Candidate, Grid, candidates_of, spelt
from lifelong.within.losses import Loss, loss_for
from lifelong.within.matrix import loss_matrix
from lifelong.within.representations import Function
from lifelong.within.scores import tasks_by_row
from lifelong.within.standardised import without_units
from lifelong.within.text import Encoded, texts_by_task
from lifelong.within.trainer import Trainer
from lifelong.within.tuning import tune_online


def run(
    *,
    tasks: Path,
    vectors: Mapping[str, Path],
    features: Component,
    learner: Component,
    grid: Grid | None,
    loss: Loss | None,
    output: Path,
    seed: int,
    provenance: Provenance,
    threads: int,
    progress: Progress,
) -> None:
    """`vectors` has the file of any pretrained model that the features name."""
    with open_tasks(tasks, as_stored=True) as stream:
        variables = learn(stream, features, learner, grid, loss, seed, vectors, threads, progress)
    notes = [f"{m}: {note}" for m, path in vectors.items() for note in netcdf.read_notes(path)]
    described = {
        "loss_name": "log" if _n_classes(stream) else loss_for(stream.likelihood, loss),
        "standardized": int(stream.standardize),
        "unused": _unused_columns(stream, family_of(features.factory)),
    }
    if schema := stream.schema:
        described |= {"task_column": schema.task_heading, "target": schema.target}
    netcdf.write(output, variables, provenance.attributes([*stream.notes, *notes]) | described)


def learn(
    stream: Stream,
    features: Component,
    learner: Component,
    grid: Grid | None,
    loss: Loss | None,
    seed: int,
    vectors: Mapping[str, Path] | None = None,
    threads: int = 1,
    progress: Progress = iter,
) -> netcdf.Variables:
    """With a `grid` there is one column, tuned online. Otherwise each representation has one."""
    loss, has_classes = loss_for(stream.likelihood, loss), named(stream.likelihood).has_classes
    scaling = PastScaling(stream)
    scaled = (scaling.apply(stream.read(*span)) for span in progress(stream.spans()))
    blocks = (block.with_intercept() if stream.intercept else block for block in scaled)
    n_classes = _n_classes(stream)
    fixed = learner.arguments | {"n_classes": n_classes}
    candidates = [] if grid is None else candidates_of(learner.factory, fixed, grid)
    with Isolated([features, learner])("from whatever runs next in this process"):
        family = _family(features, stream, vectors or {}, loss, seed)
        count = len(family.names()) * max(len(candidates), 1)
        if count * len(stream.sizes) > MAX_LOSSES:
            what = "candidates" if candidates else "representations"
            raise LifelongError(f"tasks x {what} may be at most {MAX_LOSSES:,}.")
        isolation: Any = Isolated([learner]) if count > 1 else nullcontext
        trainer = Trainer(
            learner.factory, learner.arguments, loss, seed, has_classes, isolation, n_classes
        )
        scores: Any
        if grid is None:
            scores = loss_matrix(blocks, family, trainer, threads)
            own = {
                "representation": ("representation", family.names()),
                "radius": ("representation", scores.radius),
                "best_loss": ("task representation", scores.best_loss),
            }
        else:
            family = without_units(family, stream, trainer)
            scores = tune_online(blocks, family, trainer, [each.settings for each in candidates])
            own = {
                "representation": ("representation", [learner.factory.__name__]),
                "candidate_loss": ("task candidate", scores.candidate_loss),
                "chosen": ("task", scores.chosen),
                **_described(candidates, family.names()),
            }
    if has_classes:
        own["error_rate"] = ("task representation", scores.error_rate)
    return {
        "task": ("task", np.arange(1, len(stream.sizes) + 1)),
        "task_name": ("task", stream.names),
        "loss": ("task representation", scores.loss),
        "loss_by_row": ("row representation", scores.loss_by_row),
        "tasks_by_row": ("row", tasks_by_row(stream.sizes)),
        **own,
    }


def _n_classes(stream: Stream) -> int:
    """How many scores a prediction has, or 0 where it is one number."""
    return len(stream.class_names) if named(stream.likelihood).has_many_classes else 0


def _described(candidates: list[Candidate], representations: list[str]) -> netcdf.Variables:
    """Each candidate's settings and edges, as JSON. Several representations are candidates too."""
    features = [{"features": name} for name in representations] if representations[1:] else [{}]
    settings = [f | each.settings for f in features for each in candidates]
    return {
        "candidate_settings": ("candidate", [json.dumps(s, default=spelt) for s in settings]),
        "candidate_edges": ("candidate", [json.dumps(c.edges) for c in candidates] * len(features)),
    }


def _family(
    component: Component, stream: Stream, vectors: Mapping[str, Path], loss: Loss, seed: int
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
            if_declared=if_declared | {"loss": loss, "n_classes": _n_classes(stream)},
            **component.arguments,
        )
        return Carried(*context, name=component.kind.rpartition(":")[2], representation=made)
    if kind is Function:
        function = partial(build, component.factory, if_declared=if_declared, **component.arguments)
        return Function(*context, name=component.attribute, function=function)
    supplied: dict[str, Any] = {"task_texts": texts_by_task(stream)} if kind.reads_text else {}
    if kind is Encoded:
        supplied["stored_vectors"] = read_vectors(vectors[component.parameters["model"]])
    return kind(*context, **supplied, **component.arguments)


def _unused_columns(stream: Stream, family: type[Family]) -> str:
    """The note for a scenario in which every entry leaves out what this one does."""
    if stream.texts and not family.reads_text:
        return "No representation uses the text. `hashed_text` and `encoder` would."
    if stream.feature_names and family.reads_text:
        return f"The representations use only the text, and not {listed(stream.feature_names)}."
    return ""
