"""Scenarios: which method has the least loss, and which algorithm chooses best among them."""

from dataclasses import replace
from typing import Any

from lifelong.report.outputs import Figure, TableFile, always


def is_about_loss(scenario: Any) -> bool:
    """Whether a config's scenario compares its methods first, and any meta-algorithms second."""
    return bool(scenario.learning and (scenario.learning.has_methods or not scenario.algorithms))


METHODS = Figure(
    "scenario",
    "figures/{name}",
    "scenarios.figures:methods_figure",
    "Each method's loss as tasks go by, and as the rows of a task go by.",
    when=is_about_loss,
    panels={"loss_by_task": always, "loss_by_row": always},
)
LOSS_TABLE = TableFile(
    "scenario",
    "tables/{name}",
    "scenarios.methods:published_table",
    "Each method's mean online loss, best first.",
    when=is_about_loss,
)
LOSS_VALUES = replace(LOSS_TABLE, function="scenarios.methods:values_table", formats=("csv",))
REGRET = Figure(
    "scenario",
    "figures/{name}",
    "scenarios.figures:regret_figure",
    "Each algorithm's regret after each task.",
    when=lambda scenario: (
        scenario.algorithms and not (scenario.forecast_loss or is_about_loss(scenario))
    ),
    panels={
        "meta_regret": always,
        "regret": lambda scenario: scenario.learning and scenario.learning.has_best_loss,
        "switching_regret": lambda scenario: scenario.section.switches,
    },
)
LOSSES = Figure(
    "scenario",
    "figures/{name}.losses",
    "scenarios.figures:losses_figure",
    "Each representation's or method's mean loss over the tasks so far.",
    when=lambda scenario: not scenario.forecast_loss,
    switch="losses",
)
WEIGHTS = Figure(
    "scenario",
    "figures/weights/{name}",
    "scenarios.figures:weights_figure",
    "The weight that each algorithm gives each representation or expert.",
    when=lambda scenario: scenario.algorithms,
    switch="weights",
)
RANKING = TableFile(
    "scenario",
    "tables/{name}",
    "scenarios.tables:published_table",
    "The algorithms' final regrets, best first.",
    when=REGRET.when,
)
REGRET_OF_METHODS = replace(
    REGRET,
    path="figures/{name}.regret",
    when=lambda scenario: scenario.algorithms and is_about_loss(scenario),
)
RANKING_OF_METHODS = replace(RANKING, path="tables/{name}.regret", when=REGRET_OF_METHODS.when)
