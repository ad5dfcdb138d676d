"""Gather a scenario's losses and regrets, one file in memory at a time."""

from pathlib import Path
from typing import Any

import netCDF4
import numpy as np

from lifelong import netcdf
from lifelong.meta.regret import switching_gain
from lifelong.pipeline.job import Job

PLAYED = ("weight", "choice", "meta_regret", "realised_regret", "regret")


def run(job: Job) -> None:
    names = [name for name, _ in job.arguments["algorithms"]]
    loss_files, *regret_files = np.reshape([Path(p) for p in job.inputs], (-1, len(job.seeds)))
    labels = netcdf.read(loss_files[0], "task", "representation")
    with netcdf.create(job.output, job.attributes(netcdf.read_notes(loss_files[0]))) as file:
        labels |= {"algorithm": names, "seed": job.seeds}
        netcdf.put(file, {name: (name, values) for name, values in labels.items()})
        bounded = [
            name
            for name, paths in zip(names, regret_files, strict=True)
            if all(netcdf.read(path, "bound") for path in paths)
        ]
        if bounded:
            netcdf.put(file, {"bounded_algorithm": ("bounded_algorithm", bounded)})

        for seed, path in enumerate(loss_files):
            given = netcdf.read(path, "loss", "best_loss", "task_name")
            _place(file, given, seed=seed)
            if switches := job.arguments["switches"]:
                gain = switching_gain(given["loss"], switches)
            for algorithm, name in enumerate(names):
                played = netcdf.read(regret_files[algorithm][seed], *PLAYED, "bound")
                bound = played.pop("bound", None)
                if switches:
                    played["switching_regret"] = played["meta_regret"] + gain
                _place(file, played, algorithm=algorithm, seed=seed)
                if name in bounded:
                    _place(file, {"bound": bound}, bounded_algorithm=bounded.index(name), seed=seed)


def _place(file: netCDF4.Dataset, arrays: dict[str, Any], **position: int) -> None:
    """Write arrays over tasks, or tasks and representations, at a position in outer dimensions."""
    for name, values in arrays.items():
        if name not in file.variables:
            dimensions = [*position, *["task", "representation"][: values.ndim]]
            file.createVariable(name, str if values.dtype == object else values.dtype, dimensions)
        file[name][tuple(position.values())] = values
