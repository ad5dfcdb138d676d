"""Scenarios: which algorithm chooses best among representations."""

from lifelong.report.outputs import Figure, TableFile, always

REGRET = Figure(
    "scenario",
    "figures/{name}",
    "scenarios.figures:regret_figure",
    "Each algorithm's regret after each task.",
    when=lambda scenario: not scenario.forecast_loss,
    panels={
        "meta_regret": always,
        "regret": lambda scenario: scenario.learning,
        "switching_regret": lambda scenario: scenario.section.switches,
    },
)
LOSSES = Figure(
    "scenario",
    "figures/{name}.losses",
    "scenarios.figures:losses_figure",
    "Each representation's mean loss over the tasks so far.",
    when=REGRET.when,
    switch="losses",
)
WEIGHTS = Figure(
    "scenario",
    "figures/weights/{name}",
    "scenarios.figures:weights_figure",
    "The weight that each algorithm gives each representation or expert.",
    switch="weights",
)
RANKING = TableFile(
    "scenario",
    "tables/{name}",
    "scenarios.tables:published_table",
    "The algorithms' final regrets, best first.",
    when=REGRET.when,
)
