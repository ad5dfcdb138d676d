"""Fit the best of a study's candidates to all rows, and save it as a model."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from lifelong import netcdf
from lifelong.config.component import Component
from lifelong.evaluation.data import TaskData
from lifelong.evaluation.scores import best_method, choose_metric
from lifelong.features.encoder import Encoder
from lifelong.model.file import save_model
from lifelong.model.fitted import FittedMethod
from lifelong.model.table_model import Columns, TableModel
from lifelong.pipeline.provenance import Provenance
from lifelong.pipeline.study_data import read_study_data, study_recipe
from lifelong.tasks.stream import Stream


def run(
    *,
    runs: list[list[Path]],
    tasks: Path,
    vectors: Path | None = None,
    candidates: list[Component],
    representation: Component | None = None,
    agents: int,
    metric: str | None,
    output: Path,
    seed: int,
    provenance: Provenance,
) -> None:
    """`runs` has each candidate's files by seed, and is empty if there is only one candidate."""
    data, stream, notes = read_study_data(tasks, representation, vectors)
    scores = [[netcdf.read(path, "final_score")["final_score"] for path in row] for row in runs]
    metric = choose_metric(metric, data.likelihood)
    place = best_method(np.array(scores), metric) if runs else 0
    method = candidates[place]
    fitted = FittedMethod.fit(data, study_recipe(method, stream, agents, seed), metric)
    model = TableModel(method.kind, _columns(data, stream, representation), stream.names, fitted)
    save_model(output, model, provenance.attributes(notes) | {"candidate": place})


def _columns(data: TaskData, stream: Stream, representation: Component | None) -> Columns:
    """Data that came from no table is read from columns named `task`, `text` and its features."""
    text_encoder = representation.factory(**representation.arguments) if representation else None
    if not (schema := stream.schema):
        return Columns(
            task="task",
            encoder=Encoder.of_numbers(stream.feature_names),
            classes=[0, 1] if data.family.has_classes else [],
            text="text" if text_encoder else None,
            text_encoder=text_encoder,
        )
    return Columns(
        task=schema.task_column,
        encoder=Encoder.from_json(schema.encoder),
        classes=_typed(schema.classes),
        time=schema.time_column,
        text=schema.text_column,
        exposure=schema.exposure_column,
        agent=schema.agent_column,
        agent_names=stream.agent_names,
        text_encoder=text_encoder,
    )


def _typed(labels: list[str]) -> list[Any]:
    """Labels such as 0 and 1, or True and False, as the values that pandas would read."""
    try:
        values = [json.loads(label.lower()) for label in labels]
    except ValueError:
        return labels
    return values if all(isinstance(value, int | float) for value in values) else labels
