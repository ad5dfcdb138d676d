"""Gather a study's runs."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from lifelong import netcdf
from lifelong.evaluation.scores import METRICS, in_stages, jumpstart
from lifelong.pipeline.gathering import stack, write_dataset
from lifelong.pipeline.provenance import Provenance
from lifelong.tables.writing import write_csv

Runs = Mapping[str, list[Path]]
"""Each method's files, by seed."""

FINAL = ["final_score", "final_task_score", "overall_score"]
SCORES = ["score", "task_score", *FINAL, *(f"final_{metric}" for metric in METRICS)]
SCORES += ["backward_transfer", "numbers_sent", "cpu_seconds"]
OF_TASKS = ["task_name", "scored", "agent_name"]
NAIVE = [f"naive_{name}" for name in FINAL]
FACTS = [
    "metric", "likelihood", "agents", "task_column", "target", "positive_class", "exposure_column",
    "time_column", "first_tested", "last_tested",
]  # fmt: skip
NO_SHOTS = (
    "With `shots: 0` a held-out task has no rows of its own, so learning alone (stl) predicts it "
    "by the average of the other tasks' separate models."
)


def run(
    *,
    methods: Runs,
    baselines: Runs,
    alone: list[Path],
    split: Mapping[str, Any],
    listed_alone: str | None,
    reference: str | None,
    gathered: Path,
    predictions: Path | None = None,
    seeds: list[int],
    provenance: Provenance,
) -> None:
    by_run = [[_attributes(path) for path in paths] for paths in methods.values()]
    first, metric = by_run[0][0], by_run[0][0]["metric"]
    study = stack(list(methods.values()), SCORES, method=list(methods), seed=seeds)
    yardstick = stack(alone, [*FINAL, *OF_TASKS, *NAIVE], seed=seeds)
    others = stack(
        list(baselines.values()), ["score", *FINAL], baseline=list(baselines), seed=seeds
    )

    study.update(yardstick[[name for name in OF_TASKS if name in yardstick]])
    stages = in_stages(study.task_score.values, study.scored.values)
    gains = jumpstart(study.score.values, others.score.values[:, None], metric)
    study = study.assign(
        first_score=(("method", "seed"), stages[..., 0]),
        baseline_score=others.score,
        jumpstart=(("method", "seed"), gains[0]),
        jumpstart_vs=(("baseline", "method", "seed"), gains),
        tuned=(("method", "seed"), [[run["tuned"] for run in row] for row in by_run]),
    ).assign(_consensus(methods))
    for prefix, scores in {"": study, "baseline_": others, "alone_": yardstick}.items():
        study[f"{prefix}final_score"] = scores.final_score
        study[f"{prefix}overall_score"] = scores.overall_score
        study[f"{prefix}final_score_by_task"] = _by_name(scores.final_task_score, study.task_name)
    if "naive" in yardstick.coords:
        naive = yardstick[NAIVE].transpose("naive", ...)
        study["naive_final_score"] = naive.naive_final_score
        study["naive_overall_score"] = naive.naive_overall_score
        study["naive_final_score_by_task"] = _by_name(naive.naive_final_task_score, study.task_name)
    study.update(_held_out(methods, alone[0]))

    notes: list[str] = [note for row in by_run for run in row for note in json.loads(run["notes"])]
    notes += [NO_SHOTS] * (split.get("shots") == 0)
    attributes: dict[str, Any] = {
        **provenance.attributes(list(dict.fromkeys(notes))),
        **{key: first[key] for key in FACTS if key in first},
        **split,
        **({"reference": reference} if reference else {}),
        "alone": listed_alone or "",
        "same_split": int(share_one_split(alone)),
    }
    write_dataset(gathered, study, attributes)
    if predictions:
        write_csv(predictions, _predictions_table(study))


def share_one_split(runs: list[Path]) -> bool:
    """Whether a method's runs test the same rows, whatever their seeds."""
    return bool(_attributes(runs[0])["same_split"])


def _attributes(path: Path) -> dict[str, Any]:
    with netcdf.open_file(path) as file:
        return {name: file.getncattr(name) for name in file.ncattrs()}


def _by_name(scores: xr.DataArray, task_name: xr.DataArray) -> xr.DataArray:
    """Scores along the tasks' sorted names, in place of each seed's own order of the tasks."""
    order = xr.DataArray(np.argsort(task_name.values), dims=("seed", "name"))
    names = np.sort(task_name.values[0])
    return scores.drop_vars("task").isel(task=order).assign_coords(name=names)


def _held_out(methods: Runs, alone: Path) -> xr.Dataset:
    """The first seed's test rows, with each method's final predictions and any naive ones."""
    rows = stack([alone], ["name_of_row", "row", "observation", "naive_prediction"], seed=[0])
    predicted = stack(
        [paths[0] for paths in methods.values()], ["prediction"], method=list(methods)
    )
    rows = rows.isel(seed=0, drop=True).merge(predicted)
    is_of_a_table = "task_column" in _attributes(alone)
    keys = [rows.row.values] if is_of_a_table else [rows.row.values, rows.name_of_row.values]
    return rows.isel(held_out=np.lexsort(keys))


def _predictions_table(study: xr.Dataset) -> pd.DataFrame:
    columns = {
        "task": pd.Categorical.from_codes(study.name_of_row.values, study["name"].values),
        "row": study.row.values,
        "observation": study.observation.values,
    }
    predicted = [*zip(study.method.values, study.prediction.values, strict=True)]
    if "naive" in study.coords:
        predicted += zip(study.naive.values, study.naive_prediction.values, strict=True)
    for name, values in predicted:
        columns[f"{name} (predicted)" if name in columns else name] = values
    return pd.DataFrame(columns)


def _consensus(methods: Runs) -> dict[str, xr.DataArray]:
    """A curve that ended early, having converged, stays at its last value."""
    name = "consensus_distance"
    curves = {
        method: [netcdf.read(path, name)[name] for path in paths]
        for method, paths in methods.items()
        if netcdf.read(paths[0], name)
    }
    if not curves:
        return {}
    length = max(len(curve) for row in curves.values() for curve in row)
    padded = [[np.pad(c, (0, length - len(c)), "edge") for c in row] for row in curves.values()]
    coordinates = {"network": list(curves), "round": np.arange(length)}
    return {name: xr.DataArray(padded, coordinates, dims=("network", "seed", "round"))}
