"""Fit the best of a study's candidates to all rows, and save it as a model."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from lifelong import netcdf
from lifelong.config.component import Component
from lifelong.evaluation.scores import choose_metric
from lifelong.model.classes import ClassModel
from lifelong.model.file import save_model
from lifelong.model.fitted import FittedMethod
from lifelong.model.importance import importance_of_columns
from lifelong.model.table_model import Columns, TableModel
from lifelong.pipeline.provenance import Provenance
from lifelong.pipeline.study_data import read_study_data, study_recipe
from lifelong.tasks.splits import make_split


def run(
    *,
    runs: list[list[Path]],
    tasks: Path,
    vectors: Path | None = None,
    candidates: list[Component],
    representation: Component | None = None,
    agents: int,
    metric: str | None,
    keep_rows: bool,
    output: Path,
    seed: int,
    provenance: Provenance,
    **split: Any,
) -> None:
    """`runs` has each candidate's files by seed, and is empty if there is only one candidate."""
    data, stream, _ = read_study_data(tasks, representation, vectors)
    scores = [[netcdf.read(path, "overall_score")["overall_score"] for path in row] for row in runs]
    metric = choose_metric(metric, data.likelihood)
    place = int(np.mean(scores, axis=1).argmin()) if runs else 0
    method = candidates[place]
    recipe = study_recipe(method, stream, agents, seed)
    text_encoder = representation.factory(**representation.arguments) if representation else None
    columns = Columns.of(stream, text_encoder)
    model: TableModel
    if data.family.has_many_classes:
        model, found = (
            ClassModel.of_all_rows(method.kind, columns, data, recipe, stream.class_names),
            [],
        )
    else:
        fitted = FittedMethod.fit(data, recipe, metric)
        model = TableModel(method.kind, columns, stream.names, fitted)
        found = importance_of_columns(fitted.recipe, fitted.data, columns, make_split(**split))
    own = {"candidate": place, "importance": json.dumps([each._asdict() for each in found])}
    # The study's notes are left out, since they may quote cells of the table.
    for note in save_model(output, model, provenance.attributes() | own, keep_rows):
        print(note)
