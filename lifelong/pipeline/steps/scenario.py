"""Gather a scenario's losses and regrets into one file."""

from pathlib import Path

import xarray as xr

from lifelong.netcdf import open_file, read_notes
from lifelong.pipeline.gathering import Large, stack, write_dataset
from lifelong.pipeline.learned_losses import gather_learned
from lifelong.pipeline.provenance import Provenance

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
        matrices, noted = gather_learned(losses, namings, seeds)
    else:
        matrices = stack([paths[0] for paths in losses], FOR_EACH_SEED, seed=seeds)
        noted = read_notes(first)
    weights_fit = len(algorithms) * matrices["loss"].size <= MOST_WEIGHTS_IN_MEMORY
    parts = [
        matrices,
        stack([first], FOR_ALL_SEEDS, seed=seeds[:1]).squeeze("seed", drop=True),
    ]
    if algorithms:
        played = [*PLAYED, "weight"] if weights_fit else PLAYED
        parts.append(stack(files, played, algorithm=algorithms, seed=seeds))
    data = xr.merge(parts, join="exact", compat="equals")
    if "bound" in data:
        bounds = data["bound"].dropna("algorithm").rename(algorithm="bounded_algorithm")
        data = data.drop_vars("bound").assign(bound=bounds)

    noted += [note for paths in files for note in read_notes(paths[0])]
    attributes = provenance.attributes(dict.fromkeys([*noted, *notes]))
    with open_file(first) as file:
        attributes |= {key: file.getncattr(key) for key in LOSS_ATTRIBUTES if key in file.ncattrs()}
    weights = Large("weight", ["algorithm", "seed", "task", "representation"], files)
    write_dataset(gathered, data, attributes, [] if weights_fit else [weights])
