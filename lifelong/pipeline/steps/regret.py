"""Play one meta-algorithm on one loss matrix."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from lifelong import netcdf
from lifelong.arrays import Floats
from lifelong.config.component import Component
from lifelong.meta import regret
from lifelong.meta.draws import average_plays
from lifelong.meta.playing import share_seen
from lifelong.meta.plays import is_bandit
from lifelong.parameters import build
from lifelong.pipeline.joined_losses import read_joined
from lifelong.pipeline.provenance import Provenance
from lifelong.progress import Progress
from lifelong.seeding import generator


def run(
    *,
    losses: list[Path],
    algorithm: Component,
    loss_bound: float | None,
    centre_losses: bool,
    switches: int | None,
    delay: int,
    draws: int | None,
    output: Path,
    seed: int,
    provenance: Provenance,
    progress: Progress,
) -> None:
    given = read_joined(losses, "task", "loss", "best_loss")
    matrix, kind = given["loss"], algorithm.factory
    shown = regret.centre(matrix) if centre_losses else matrix
    if loss_bound is not None:
        regret.check_bound(shown, loss_bound)

    sizes, if_declared = (matrix.shape[1], len(matrix)), {"loss_bound": loss_bound}
    make = partial(build, kind, *sizes, if_declared=if_declared, **algorithm.arguments)
    played = average_plays(make, shown, seed, draws, delay, progress)

    variables: dict[str, Any] = {
        "task": ("task", given["task"]),
        "weight": ("task representation", played.weights),
        "choice": ("task", played.choices),
        "meta_regret": ("task", regret.meta_regret(played.weights, matrix)),
        "realised_regret": ("task", regret.realised_regret(played.choices, matrix)),
        "draws": ("", played.draws),
        "meta_regret_error": ("", played.standard_error),
        "share_seen": ("", share_seen(matrix, is_bandit(kind), delay)),
    }
    if switches:
        gain = regret.switching_gain(matrix, switches)
        variables["switching_regret"] = ("task", variables["meta_regret"][1] + gain)
    if "best_loss" in given:
        compound = regret.compound_regret(played.weights, matrix, given["best_loss"])
        variables["regret"] = ("task", compound)
    if _bound_holds(kind, shown, delay):
        bound = make(generator(seed, "algorithm")).regret_bound(shown)
        variables |= {} if bound is None else {"bound": ("task", bound)}
    netcdf.write(output, variables, provenance.attributes(played.notes))


def _bound_holds(kind: type, losses: Floats, delay: int) -> bool:
    """A bound is proved for the class that states it, and not for a subclass that may change the
    updates. Nor does it allow for late losses or absent representations."""
    return "regret_bound" in vars(kind) and not delay and not np.isnan(losses).any()
