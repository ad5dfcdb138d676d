"""Scenarios that combine forecasts."""

from lifelong.report.outputs import Figure, TableFile, always

FORECASTS = Figure(
    "scenario",
    "forecasts/{name}",
    "forecasts.figures:forecast_figure",
    "The combined forecasts, and their loss over time.",
    when=lambda scenario: scenario.forecast_loss,
    panels={"forecasts": always, "cumulative_loss": always},
)
RANKING = TableFile(
    "scenario",
    "tables/{name}",
    "forecasts.tables:published_table",
    "The scores of every forecast, best first.",
    when=FORECASTS.when,
)
