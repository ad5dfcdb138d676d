"""Gather a scenario's losses and regrets into one file."""

from pathlib import Path

import xarray as xr

from lifelong.netcdf import open_file, read_notes
from lifelong.pipeline.gathering import Large, stack, write_dataset
from lifelong.pipeline.provenance import Provenance

FOR_EACH_SEED = ("loss", "best_loss", "task_name", "error_rate")
FOR_ALL_SEEDS = (
    "radius", "time", "time_label", "observed", "expert_forecast", "convex_weight",
    "series_of_task", "series_scale", "row_in_table", "cutoff", "cutoff_label", "horizon",
)  # fmt: skip
PLAYED = (
    "choice", "forecast", "meta_regret", "realised_regret", "regret", "switching_regret", "bound",
    "half_width", "draws", "meta_regret_error", "share_seen",
)  # fmt: skip
TABLE_ATTRIBUTES = (
    "task_column",
    "target",
    "time_column",
    "dated",
    "series_column",
    "cutoff_column",
)
MOST_WEIGHTS_IN_MEMORY = 10_000_000


def run(
    *,
    losses: list[Path],
    regrets: dict[str, list[Path]],
    notes: list[str],
    gathered: Path,
    seeds: list[int],
    provenance: Provenance,
) -> None:
    seeds = seeds[: len(losses)]  # Forecasts are combined with the first seed alone.
    files, algorithms = list(regrets.values()), list(regrets)
    matrices = stack(losses, FOR_EACH_SEED, seed=seeds)
    weights_fit = len(algorithms) * matrices["loss"].size <= MOST_WEIGHTS_IN_MEMORY
    parts = [
        matrices,
        stack(losses[:1], FOR_ALL_SEEDS, seed=seeds[:1]).squeeze("seed", drop=True),
        stack(
            files, [*PLAYED, "weight"] if weights_fit else PLAYED, algorithm=algorithms, seed=seeds
        ),
    ]
    data = xr.merge(parts, join="exact", compat="equals")
    if "bound" in data:
        bounds = data["bound"].dropna("algorithm").rename(algorithm="bounded_algorithm")
        data = data.drop_vars("bound").assign(bound=bounds)

    noted = [note for path in (losses[0], *(row[0] for row in files)) for note in read_notes(path)]
    attributes = provenance.attributes(dict.fromkeys([*noted, *notes]))
    with open_file(losses[0]) as file:
        attributes |= {
            key: file.getncattr(key) for key in TABLE_ATTRIBUTES if key in file.ncattrs()
        }
    weights = Large("weight", ["algorithm", "seed", "task", "representation"], files)
    write_dataset(gathered, data, attributes, [] if weights_fit else [weights])
