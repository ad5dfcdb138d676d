"""Draw a scenario's figure of losses from its cached loss matrices.

The gathered file has them too, but it changes with every edit of an algorithm, and they do not.
"""

from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from lifelong.pipeline.joined_losses import column_names, read_joined
from lifelong.pipeline.provenance import Provenance
from lifelong.pipeline.steps.figure import draw
from lifelong.report.options import FigureOptions
from lifelong.report.result import Result


def run(
    *,
    losses: list[list[Path]],
    namings: list[str | None] | None,
    name: str,
    files: list[Path],
    function: str,
    caption: str,
    options: dict[str, Any],
    provenance: Provenance,
) -> None:
    """`losses` and `namings` are those of the step that gathers the scenario of this `name`."""
    matrices = np.array([read_joined(paths, "loss")["loss"] for paths in losses])
    axes = {
        "seed": provenance.seeds,
        "task": np.arange(1, matrices.shape[1] + 1),
        "representation": column_names(losses[0], namings or [None]),
    }
    data = xr.Dataset({"loss": (list(axes), matrices)}, axes, provenance.attributes())
    scenario = Result.of_dataset(data, chosen := FigureOptions(**options))
    scenario.name = name
    draw(function, scenario, chosen, files, caption)
