"""Tune, fit and score one transfer method on one seed's split."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from lifelong import netcdf
from lifelong.config.component import Component
from lifelong.evaluation.recipe import Recipe
from lifelong.evaluation.splits import make_split
from lifelong.evaluation.study import Outcome, evaluate
from lifelong.pipeline.provenance import Provenance
from lifelong.pipeline.study_data import read_study_data
from lifelong.progress import Progress


def run(
    *,
    tasks: Path,
    vectors: Path | None = None,
    method: Component,
    representation: Component | None = None,
    agents: int,
    metric: str | None,
    same_split: bool,
    consensus_rounds: int | None = None,
    output: Path,
    seed: int,
    provenance: Provenance,
    progress: Progress,
    **split: Any,
) -> None:
    data, stream, notes = read_study_data(tasks, representation, vectors)
    recipe = Recipe(method.factory, method.arguments, agents, seed)
    outcome = evaluate(data, stream.names, recipe, make_split(**split), metric, progress)
    variables = _variables(outcome, stream.names)
    if data.family.has_classes:
        for name, scores in outcome.final_by_metric.items():
            known = scores[~np.isnan(scores)]
            variables[f"final_{name}"] = ("", known.mean() if len(known) else np.nan)
    if consensus_rounds:
        distances = outcome.model.consensus_distances(consensus_rounds)
        variables["consensus_distance"] = ("round", distances)
    attributes = {
        "metric": outcome.metric,
        "tuned": json.dumps(outcome.tuned, sort_keys=True, default=str),
        "same_split": int(same_split),
    }
    if stream.schema:
        attributes |= {"task_column": stream.schema.task_column, "target": stream.schema.target}
    netcdf.write(output, variables, provenance.attributes(notes + outcome.notes) | attributes)


def _variables(outcome: Outcome, names: list[str]) -> dict[str, tuple[str, Any]]:
    return {
        "task": ("task", np.arange(1, len(names) + 1)),
        "task_name": ("task", names),
        "scored": ("task", outcome.scored.astype(np.int8)),
        "task_score": ("task", outcome.when_learned),
        "final_task_score": ("task", outcome.final),
        "score": ("", outcome.when_learned[outcome.scored].mean()),
        "final_score": ("", outcome.final[outcome.scored].mean()),
        "numbers_sent": ("", getattr(outcome.model, "numbers_sent_", 0)),
    }
