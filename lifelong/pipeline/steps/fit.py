"""Fit the best of a study's candidates to all rows, and save it as a model."""

from pathlib import Path

import numpy as np

from lifelong import netcdf
from lifelong.config.component import Component
from lifelong.evaluation.scores import best_method, choose_metric
from lifelong.model.file import save_model
from lifelong.model.fitted import FittedMethod
from lifelong.model.table_model import Columns, TableModel
from lifelong.pipeline.provenance import Provenance
from lifelong.pipeline.study_data import read_study_data, study_recipe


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
    text_encoder = representation.factory(**representation.arguments) if representation else None
    model = TableModel(method.kind, Columns.of(stream, text_encoder), stream.names, fitted)
    save_model(output, model, provenance.attributes(notes) | {"candidate": place})
