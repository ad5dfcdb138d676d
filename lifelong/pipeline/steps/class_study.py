"""Gather the runs of a study of many classes."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from lifelong import netcdf
from lifelong.pipeline.gathering import stack, write_dataset
from lifelong.pipeline.provenance import Provenance
from lifelong.tables.writing import write_csv

SCORES = [
    "accuracy", "accuracy_by_task", "average_accuracy", "forgetting", "final_accuracy",
    "final_log_loss", "task_score", "final_task_score", "score", "final_score", "overall_score",
    "backward_transfer", "numbers_kept", "numbers_sent", "task_seconds", "cpu_seconds",
]  # fmt: skip
OF_ROWS = ["task_of_row", "row", "observation", "class_name"]
FACTS = ["metric", "likelihood", "agents", "target", "same_split", "published_test"]


def run(
    *,
    methods: Mapping[str, list[Path]],
    split: Mapping[str, Any],
    gathered: Path,
    predictions: Path | None = None,
    seeds: list[int],
    provenance: Provenance,
) -> None:
    """The held-out rows are those of the first seed."""
    runs, names = list(methods.values()), list(methods)
    facts = [[_attributes(path) for path in paths] for paths in runs]
    study = stack(runs, SCORES, method=names, seed=seeds)
    study["tuned"] = ("method", "seed"), [[run["tuned"] for run in row] for row in facts]
    study["task_name"] = stack(runs[0], ["task_name"], seed=seeds).task_name
    rows = stack(runs[0][:1], OF_ROWS, seed=[0]).isel(seed=0, drop=True)
    rows = rows.merge(stack([paths[0] for paths in runs], ["prediction"], method=names))
    is_of_a_table = "target" in facts[0][0]
    keys = [rows.row.values] if is_of_a_table else [rows.row.values, rows.task_of_row.values]
    study.update(rows.isel(held_out=np.lexsort(keys)))

    notes = [note for row in facts for run in row for note in json.loads(run["notes"])]
    attributes = provenance.attributes(list(dict.fromkeys(notes))) | dict(split)
    write_dataset(
        gathered, study, attributes | {k: v for k, v in facts[0][0].items() if k in FACTS}
    )
    if predictions:
        write_csv(predictions, _predictions_table(study))


def _attributes(path: Path) -> dict[str, Any]:
    with netcdf.open_file(path) as file:
        return {name: file.getncattr(name) for name in file.ncattrs()}


def _predictions_table(study: xr.Dataset) -> pd.DataFrame:
    labels = study.class_name.values
    columns = {
        "task": study.task_of_row.values,
        "row": study.row.values,
        "observation": labels[study.observation.values],
    }
    for name, classes in zip(study.method.values, study.prediction.values, strict=True):
        columns[f"{name} (predicted)" if name in columns else name] = labels[classes]
    return pd.DataFrame(columns)
