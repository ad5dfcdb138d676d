"""The `algorithms` section, and which algorithms play in which scenario."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import lifelong.meta
from lifelong.config.component import Component
from lifelong.config.kinds import Role, in_order, resolve
from lifelong.config.sections import unknown
from lifelong.errors import LifelongError, listed
from lifelong.forecasting.shared import Shared
from lifelong.meta.plays import is_bandit
from lifelong.parameters import by_module

DEFAULT_ALGORITHMS = {
    "full": ("ewa_ll", "ftl", "ftl_dp", "adahedge", "flipflop"),
    "bandit": ("exp3", "tsallis_inf"),
    "forecasts": ("shared", "ewa_ll", "adahedge", "boa", "fixed_share", "ml_poly"),
    "many series": ("shared", "ml_poly"),
}
"""What plays if the config names no algorithm: by the feedback, or in combining forecasts."""

DEFAULT_PARAMETERS = {"boa": {"range_per_expert": True}}
"""With one range for all, a single erratic expert would slow what is learned about the others."""

ALGORITHM = Role(
    {"shared": Shared} | by_module(vars(lifelong.meta), lifelong.meta.MetaAlgorithm),
    positional=3,
    supplied=("loss_bound",),
    needs=("weights",),
)


def resolve_algorithms(
    entries: Mapping[str, Any],
    key: str,
    folder: Path,
    shared: Mapping[str, Component] | None = None,
) -> dict[str, Component]:
    """In a scenario's own list, a bare name stands for the top level's `shared` entry, if any."""
    algorithms = {}
    for name, entry in entries.items():
        if shared and not entry and name in shared:
            algorithms[name] = shared[name]
        elif shared and "kind" not in entry and name not in (*shared, *ALGORITHM.kinds):
            raise LifelongError(f"{key}: {unknown('algorithm', name, {*shared, *ALGORITHM.kinds})}")
        else:
            algorithms[name] = _resolve(entry, name, f"{key}.{name}", folder)
    return in_order(algorithms, (*DEFAULT_ALGORITHMS["full"], *ALGORITHM.kinds))


def is_deterministic(algorithm: Component) -> bool:
    """Whether it is known not to be randomised. For a user's class, only a play would tell."""
    return algorithm.is_built_in and not algorithm.factory.randomised


def needs_every_loss(names: list[str], key: str) -> LifelongError:
    """The refusal of algorithms that cannot work under bandit feedback."""
    return LifelongError(
        f"{key}: `feedback: bandit` shows only the chosen loss, so it rules out {listed(names)}, "
        f"which must see every loss. Use {listed(DEFAULT_ALGORITHMS['bandit'])} or a class of "
        "your own with update_chosen(choice, loss, probability). A scenario can list its own "
        "`algorithms`."
    )


def _resolve(entry: Mapping[str, Any], name: str, key: str, folder: Path) -> Component:
    algorithm = resolve(ALGORITHM, entry, name, key, folder)
    learns = hasattr(algorithm.factory, "update") or is_bandit(algorithm.factory)
    if not (algorithm.is_built_in or learns):
        raise LifelongError(
            f"{key}.kind: {algorithm.kind} has no method update(), or for bandit feedback "
            "update_chosen()"
        )
    return algorithm
