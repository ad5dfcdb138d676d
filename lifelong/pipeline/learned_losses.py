"""Gathering the losses that a scenario learned from a dataset, with how each method was tuned."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from lifelong import netcdf
from lifelong.pipeline.joined_losses import column_names, read_joined

DIMENSIONS = {
    "loss": "task representation",
    "best_loss": "task representation",
    "error_rate": "task representation",
    "task_name": "task",
    "loss_by_row": "row representation",
    "tasks_by_row": "row",
}
PADDING = {"tasks_by_row": 0, "candidate_settings": ""}
"""Where one seed's tasks are shorter, or one method has fewer candidates. Otherwise it is NaN."""


def gather_learned(
    losses: Sequence[Sequence[Path]], namings: Sequence[str | None], seeds: list[int]
) -> tuple[dict[str, tuple[str, Any]], list[str]]:
    """From the files of each seed and entry, the variables and the notes."""
    names = column_names(losses[0], namings)
    by_seed = [read_joined(paths, *DIMENSIONS) for paths in losses]
    variables: dict[str, tuple[str, Any]] = {
        name: (f"seed {DIMENSIONS[name]}", _padded([each[name] for each in by_seed], name))
        for name in by_seed[0]
    }
    shared = read_joined(losses[0], "task", "radius")
    if "radius" in shared:
        variables["radius"] = ("representation", shared["radius"])
    rows = np.arange(1, variables["tasks_by_row"][1].shape[1] + 1)
    labels = {"seed": seeds, "task": shared["task"], "representation": names, "row": rows}
    variables |= {axis: (axis, values) for axis, values in labels.items()}
    notes = _notes(losses[0])
    if (tuning := _tuning(losses)) is None:
        return variables, notes
    return variables | tuning, [*notes, *_edge_notes(names, tuning["grid_edge"][1])]


def _notes(paths: Sequence[Path]) -> list[str]:
    notes, unused = [], set()
    for path in paths:
        with netcdf.open_file(path) as file:
            notes += json.loads(file.notes)
            unused.add(file.unused)
    return [*notes, *filter(None, unused if len(unused) == 1 else ())]


def _tuning(losses: Sequence[Sequence[Path]]) -> dict[str, tuple[str, Any]] | None:
    """The variables that say how each column was tuned, if any was."""
    first = [column for path in losses[0] for column in _columns(path)]
    if all(len(column["settings"]) == 1 for column in first):
        return None
    seeds = [first, *([c for path in paths for c in _columns(path)] for paths in losses[1:])]

    def of(part: str) -> np.ndarray:
        return np.array([_padded([column[part] for column in seed], part) for seed in seeds])

    settings = _padded([column["settings"] for column in first], "candidate_settings")
    return {
        "candidates": ("representation", [len(column["settings"]) for column in first]),
        "candidate_settings": ("representation candidate", settings),
        "candidate_loss": ("seed representation candidate", of("means")),
        "chosen": ("seed task representation", of("chosen").swapaxes(1, 2)),
        "hindsight_loss": ("seed task representation", of("best_losses").swapaxes(1, 2)),
        "best_candidate": ("seed representation", of("best_settings")[..., 0]),
        "grid_edge": ("seed representation", of("best_edges")[..., 0]),
    }


def _columns(path: Path) -> list[dict[str, np.ndarray]]:
    """How each column of a file was tuned. A representation counts as its own only candidate."""
    of_tuning = ("candidate_loss", "chosen", "candidate_settings", "candidate_edges")
    given = netcdf.read(path, "loss", *of_tuning)
    if "chosen" in given:
        return [_column(*(given[name] for name in of_tuning))]
    nothing = np.array(["{}"], dtype=object)
    first = np.zeros(len(given["loss"]), dtype=int)
    return [_column(loss[:, None], first, nothing, nothing) for loss in given["loss"].T]


def _column(
    losses: np.ndarray, chosen: np.ndarray, settings: np.ndarray, edges: np.ndarray
) -> dict[str, np.ndarray]:
    with np.errstate(over="ignore"):  # of candidates that diverged
        means = losses.mean(axis=0)
    best = means.argmin()
    return {
        "settings": settings,
        "means": means,
        "chosen": chosen,
        "best_losses": losses[:, best],
        "best_settings": settings[[best]],
        "best_edges": edges[[best]],
    }


def _edge_notes(names: list[str], edges: np.ndarray) -> list[str]:
    notes = []
    for name, by_seed in zip(names, edges.T, strict=True):
        counts = Counter(edge for text in by_seed for edge in json.loads(text).items())
        notes += [
            f"The best `{parameter}` of {name} lies at the edge of its grid: it is the {end} "
            f"value in {count} of {len(by_seed)} seeds. To try others, give that method "
            f"`grid: {{{parameter}: [...]}}`."
            for (parameter, end), count in counts.items()
            if 2 * count >= len(by_seed)
        ]
    return notes


def _padded(arrays: Sequence[np.ndarray], name: str) -> np.ndarray:
    """One array of arrays that may differ in length."""
    longest = max(arrays, key=len)
    if all(len(array) == len(longest) for array in arrays):
        return np.array(arrays)
    whole = np.full((len(arrays), *longest.shape), PADDING.get(name, np.nan), longest.dtype)
    for place, array in enumerate(arrays):
        whole[place, : len(array)] = array
    return whole
