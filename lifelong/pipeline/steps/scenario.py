"""Gather a scenario's losses and regrets into one file."""

from pathlib import Path

import numpy as np

from lifelong import netcdf
from lifelong.pipeline.learned_losses import gather_learned
from lifelong.pipeline.provenance import Provenance
from lifelong.pipeline.stacking import copy_stacked, stacked

FOR_EACH_SEED = ("loss",)
FOR_ALL_SEEDS = (
    "time", "time_label", "observed", "expert_forecast", "convex_weight",
    "series_of_task", "series_scale", "row_in_table", "cutoff", "cutoff_label", "horizon",
    "horizon_label",
)  # fmt: skip
PLAYED = (
    "choice", "forecast", "meta_regret", "realised_regret", "regret", "switching_regret", "bound",
    "half_width", "lower", "upper", "rows_informed", "draws", "meta_regret_error", "share_seen",
)  # fmt: skip
LOSS_ATTRIBUTES = (
    "task_column",
    "target",
    "time_column",
    "dated",
    "series_column",
    "series_columns",
    "cutoff_column",
    "horizon_column",
    "loss_name",
    "standardized",
)
MOST_WEIGHTS_IN_MEMORY = 10_000_000


def run(
    *,
    losses: list[list[Path]],
    regrets: dict[str, list[Path]],
    namings: list[str | None] | None,
    notes: list[str],
    gathered: Path,
    seeds: list[int],
    provenance: Provenance,
) -> None:
    """`losses` has each seed's files. Those that were learned from a dataset have `namings`."""
    seeds = seeds[: len(losses)]  # Forecasts are combined with the first seed alone.
    files, algorithms = list(regrets.values()), list(regrets)
    first = losses[0][0]
    if namings:
        data, noted = gather_learned(losses, namings, seeds)
    else:
        data = stacked([paths[0] for paths in losses], FOR_EACH_SEED, seed=seeds)
        noted = netcdf.read_notes(first)
    weights_fit = len(algorithms) * data["loss"][1].size <= MOST_WEIGHTS_IN_MEMORY
    data |= stacked(first, FOR_ALL_SEEDS)
    if algorithms:
        played = [*PLAYED, "weight"] if weights_fit else PLAYED
        data = stacked(files, played, algorithm=algorithms, seed=seeds) | data
    if "bound" in data:
        bounds = data["bound"][1]
        has_bound = ~np.isnan(bounds).any(axis=(1, 2))
        data["bound"] = "bounded_algorithm seed task", bounds[has_bound]
        data["bounded_algorithm"] = "bounded_algorithm", np.array(algorithms)[has_bound]

    noted += [note for paths in files for note in netcdf.read_notes(paths[0])]
    attributes = provenance.attributes(dict.fromkeys([*noted, *notes]))
    with netcdf.open_file(first) as file:
        attributes |= {key: file.getncattr(key) for key in LOSS_ATTRIBUTES if key in file.ncattrs()}
    with netcdf.create(gathered, attributes) as file:
        netcdf.put(file, data)
        if not weights_fit:
            copy_stacked(file, "weight", "algorithm seed task representation", files)
