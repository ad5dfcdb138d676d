"""Model files of versions 1.1 and 1.2, which are formats 1 and 2, in the present terms."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from lifelong.features.scaling import Scaling
from lifelong.model.intervals import Calibration


def migrate(description: dict[str, Any]) -> None:
    """Say how that version fitted, so that a method which is fitted again predicts as it did."""
    data, kind, parameters = (
        description["data"],
        description["kind"],
        description["recipe"]["parameters"],
    )
    # That version set wild targets aside by default, so only `true` was surely the user's wish.
    description["columns"]["keep_wild_targets"] = data.pop("keep_wild_targets", None) or None
    if kind in ("mixed", "trees", "blend"):
        parameters["balanced"] = False
    if description["format"] > 1:
        return
    data["likelihood"] = "bernoulli" if data.pop("classification") else "normal"
    if kind in ("trees", "blend"):
        parameters["group_copies"] = False
    if kind == "mixed" and data["likelihood"] == "bernoulli":
        parameters["approximation"] = "pql"


def fitted_parts(arrays: Mapping[str, Any]) -> dict[str, Any]:
    """What format 3 packs. Only a linear method had a state, and any other has its rows."""

    def group(prefix: str) -> dict[str, Any]:
        found = (name for name in arrays if name.startswith(prefix))
        return {name.removeprefix(prefix): arrays[name] for name in found}

    state, calibration = group("state_"), group("calibration_")
    if state:
        state |= {"width": state["coefficients"].shape[1], "greatest_value": np.inf}
    return {
        "scaling": Scaling(**group("scaling_")),
        "calibration": Calibration(**calibration) if calibration else None,
        "label_means": group("labels_"),
        "agent_of_task": arrays.get("agent_of_task"),
        "state": state or None,
    }
