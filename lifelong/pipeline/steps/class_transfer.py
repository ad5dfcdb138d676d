"""Teach one method the classes of one seed, task by task, and score it after each."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from lifelong import netcdf
from lifelong.arrays import Floats
from lifelong.config.component import Component
from lifelong.evaluation.classes import ClassOutcome, evaluate_classes, numbers_kept, rows_to_test
from lifelong.evaluation.scores import choose_metric
from lifelong.pipeline.provenance import Provenance
from lifelong.pipeline.study_data import read_study_data, study_recipe


def run(
    *,
    tasks: Path,
    vectors: Path | None = None,
    method: Component,
    representation: Component | None = None,
    agents: int,
    metric: str | None,
    same_split: bool,
    split: str,
    train_fraction: float,
    output: Path,
    seed: int,
    provenance: Provenance,
) -> None:
    data, stream, notes = read_study_data(tasks, representation, vectors)
    metric = choose_metric(metric, data.likelihood)
    is_test = rows_to_test(data, train_fraction) if stream.is_test is None else stream.is_test > 0
    outcome = evaluate_classes(data, study_recipe(method, stream, agents, seed), is_test)
    numbers = data.place_in_task + 1 if stream.row_in_table is None else stream.row_in_table
    classes, rows = data.tasks.targets.astype(np.int64), outcome.rows
    variables = _scores(outcome, metric) | {
        "task": ("task", np.arange(1, len(stream.names) + 1)),
        "after_task": ("after_task", np.arange(1, len(stream.names) + 1)),
        "task_name": ("task", stream.names),
        "class_name": (
            "class",
            list(stream.class_names) or list(map(str, range(classes.max() + 1))),
        ),
        "numbers_kept": ("", numbers_kept(outcome.model)),
        "numbers_sent": ("", getattr(outcome.model, "numbers_sent_", 0)),
        "task_seconds": ("task", outcome.seconds),
        "cpu_seconds": ("", outcome.seconds.sum()),
        "task_of_row": ("held_out", data.task_of_row[rows] + 1),
        "row": ("held_out", numbers[rows]),
        "observation": ("held_out", classes[rows]),
        "prediction": ("held_out", outcome.predictions),
    }
    attributes = {
        "metric": metric,
        "likelihood": data.likelihood,
        "agents": outcome.recipe.n_agents,
        "tuned": json.dumps(dict(outcome.recipe.tuned), sort_keys=True, default=str),
        "same_split": int(same_split),
        "published_test": int(stream.is_test is not None),
        **({"target": stream.schema.target} if stream.schema else {}),
    }
    notes = [*notes, *data.notes(), *outcome.recipe.notes]
    netcdf.write(output, variables, provenance.attributes(notes) | attributes)


def _scores(outcome: ClassOutcome, metric: str) -> dict[str, tuple[str, Any]]:
    """Scores over several tasks count every test row alike, and forgetting every task alike."""
    sizes = np.where(outcome.test_sizes > 0, outcome.test_sizes, np.nan)
    by_task = {name: sums / sizes for name, sums in outcome.scores.items()}
    ends_step = ~np.isnan(outcome.scores["accuracy"][:, 0])
    so_far = np.cumsum(outcome.test_sizes)
    overall = {
        name: np.tril(sums).sum(axis=1) / np.where(so_far > 0, so_far, np.nan)
        for name, sums in outcome.scores.items()
    }
    tasks, ends = np.arange(len(sizes)), np.flatnonzero(ends_step)
    learned_at = ends[np.searchsorted(ends, tasks)]
    first, final = by_task[metric][learned_at, tasks], by_task[metric][-1]
    fall = np.fmax.reduce(by_task["accuracy"][:-1], initial=np.nan) - by_task["accuracy"][-1]
    sign = 1 if metric == "accuracy" else -1
    return {
        "accuracy": ("after_task", overall["accuracy"]),
        "accuracy_by_task": ("after_task task", by_task["accuracy"]),
        "average_accuracy": ("", _mean(overall["accuracy"])),
        "forgetting": ("", _mean(fall)),
        **{f"final_{name}": ("", values[-1]) for name, values in overall.items()},
        "task_score": ("task", first),
        "final_task_score": ("task", final),
        "score": ("", _mean(first)),
        "final_score": ("", overall[metric][-1]),
        "backward_transfer": ("", sign * _mean(final - first)),
        # The least of these makes the best model, so accuracy counts as the share of errors.
        "overall_score": ("", np.nan_to_num(max(sign, 0) - sign * overall[metric][-1], nan=np.inf)),
    }


def _mean(values: Floats) -> float:
    known = values[~np.isnan(values)]
    return float(known.mean()) if len(known) else np.nan
