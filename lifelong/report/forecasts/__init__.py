"""Scenarios that combine forecasts."""

from typing import Any

from lifelong.report.outputs import Figure, TableFile, always


def is_forecast(result: Any) -> bool:
    """Whether a scenario's result is one of these."""
    return "observed" in result


FORECASTS = Figure(
    "scenario",
    "forecasts/{name}",
    "forecasts.figures:forecast_figure",
    "The combined forecasts, and their error over time.",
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
