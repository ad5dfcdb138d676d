"""Tune, fit and score one transfer method on one seed's split."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from lifelong import netcdf
from lifelong.arrays import Floats
from lifelong.config.component import Component
from lifelong.evaluation.data import TaskData
from lifelong.evaluation.naive import naive_forecasts
from lifelong.evaluation.scores import METRICS, overall_score
from lifelong.evaluation.study import Outcome, evaluate, score_tasks
from lifelong.pipeline.provenance import Provenance
from lifelong.pipeline.study_data import read_study_data, study_recipe
from lifelong.progress import Progress
from lifelong.tables.schema import Schema
from lifelong.tables.spelling import joined_name
from lifelong.tasks.splits import StudySplit, make_split
from lifelong.tasks.stream import Stream

Variables = dict[str, tuple[str, Any]]

LEAST_COUNT = 0.5
"""Stands for a naive forecast of 0 under the Poisson deviance, which would else be infinite."""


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
    recipe, splitter = study_recipe(method, stream, agents, seed), make_split(**split)
    outcome = evaluate(data, stream.names, recipe, splitter, metric, progress)
    variables = _scores(outcome, stream.names) | _held_out(outcome, data, stream)
    if split["split"] == "time" and not data.family.has_classes:
        variables |= _naive(outcome, data, stream, splitter)
    if stream.agent_of_task is not None:
        variables["agent_name"] = ("task", np.take(stream.agent_names, stream.agent_of_task))
    if consensus_rounds:
        distances = outcome.model.consensus_distances(consensus_rounds)
        variables["consensus_distance"] = ("round", distances)
    attributes = {
        "metric": outcome.metric,
        "likelihood": data.likelihood,
        "agents": recipe.n_agents,
        "tuned": json.dumps(outcome.tuned, sort_keys=True, default=str),
        "same_split": int(same_split),
    }
    if schema := stream.schema:
        attributes |= {"task_column": schema.task_heading, "target": schema.target}
        attributes |= {"positive_class": schema.classes[1]} if schema.classes else {}
        attributes |= {"exposure_column": schema.exposure_column} if schema.exposure_column else {}
        if split["split"] == "time" and data.times is not None:
            attributes |= _tested_times(data.times[outcome.rows], schema)
    netcdf.write(output, variables, provenance.attributes(notes + outcome.notes) | attributes)


def _scores(outcome: Outcome, names: list[str]) -> Variables:
    score, final = (x[outcome.scored].mean() for x in (outcome.when_learned, outcome.final))
    improvement = final - score if METRICS[outcome.metric].higher_is_better else score - final
    network = getattr(outcome.model, "network", None)
    sent = getattr(outcome.model, "numbers_sent_", getattr(network, "numbers_sent", 0))
    variables: Variables = {
        "task": ("task", np.arange(1, len(names) + 1)),
        "task_name": ("task", names),
        "scored": ("task", outcome.scored.astype(np.int8)),
        "task_score": ("task", outcome.when_learned),
        "final_task_score": ("task", outcome.final),
        "score": ("", score),
        "final_score": ("", final),
        "backward_transfer": ("", improvement),
        "numbers_sent": ("", sent),
        "cpu_seconds": ("", outcome.cpu_seconds),
    }
    for name, scores in outcome.final_by_metric.items():
        known = scores[~np.isnan(scores)]
        variables[f"final_{name}"] = ("", known.mean() if len(known) else np.nan)
    return variables


def _held_out(outcome: Outcome, data: TaskData, stream: Stream) -> Variables:
    """A row that came from no table is numbered within its task. Tasks go by their sorted names."""
    rows, targets = outcome.rows, data.tasks.targets[outcome.rows]
    numbers = data.place_in_task + 1 if stream.row_in_table is None else stream.row_in_table
    rank_of_task = np.argsort(np.argsort(np.array(stream.names, dtype=object)))
    return {
        "name_of_row": ("held_out", rank_of_task[data.task_of_row[rows]]),
        "row": ("held_out", numbers[rows]),
        "observation": ("held_out", targets),
        "prediction": ("held_out", outcome.predictions),
        "overall_score": ("", overall_score(data.family, outcome.predictions, targets)),
    }


def _naive(outcome: Outcome, data: TaskData, stream: Stream, split: StudySplit) -> Variables:
    forecasts = naive_forecasts(data, split.folds(data), _cycles(stream))
    held_out = np.array([values[outcome.rows] for values in forecasts.values()])
    means, targets = held_out, data.tasks.targets[outcome.rows]
    if data.family.takes_exposure:
        means = np.where(held_out == 0, LEAST_COUNT, held_out)
    if outcome.metric == "poisson_deviance":
        held_out = means
    scores = np.array([score_tasks(data, outcome.rows, each, outcome.metric) for each in held_out])
    return {
        "naive": ("naive", list(forecasts)),
        "naive_prediction": ("naive held_out", held_out),
        "naive_final_task_score": ("naive task", scores),
        "naive_overall_score": ("naive", [overall_score(data.family, m, targets) for m in means]),
        "naive_final_score": ("naive", scores[:, outcome.scored].mean(axis=1)),
    }


def _tested_times(times: Floats, schema: Schema) -> dict[str, str]:
    """The first and the last, with a month or a quarter written as one."""
    import pandas as pd  # It is slow to import.

    from lifelong.features.encoder import Encoder
    from lifelong.tables.kinds import as_text

    column, ends = joined_name(schema.time_column or ""), [times.min(), times.max()]
    for encoding in Encoder.from_json(schema.encoder).encodings:
        if encoding.name == column and encoding.kind == "date":
            dates = pd.to_datetime(ends, unit="D").round("s")
            is_period = encoding.period in ("Y", "Q", "M")
            ends = list(dates.to_period(encoding.period).astype(str) if is_period else dates)
    first, last = map(as_text, ends)
    return {"time_column": column, "first_tested": first, "last_tested": last}


def _cycles(stream: Stream) -> list[float]:
    """The lengths of a year, a week and a day, if the times are dates."""
    if not (schema := stream.schema):
        return []
    from lifelong.features.encoder import Encoder  # pandas is slow to import
    from lifelong.features.seasons import CYCLES

    kinds = {column.name: column.kind for column in Encoder.from_json(schema.encoder).encodings}
    is_dated = kinds.get(schema.time_column or "") == "date"
    return [cycle.days for cycle in CYCLES.values() if is_dated]
