"""The combined forecasts of a scenario, and the scores of every forecast."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from lifelong.report.forecasts.series import Forecasts, Series
from lifelong.report.result import Result
from lifelong.report.tables import Bold, Cell, Column, Named, Table

MOST_AHEAD = 24


def forecast_columns(forecasts: Forecasts) -> dict[str, Any]:
    """The time, the observation and each algorithm's combined forecast, by heading."""
    result, algorithms = forecasts.result, {s.name: s.values for s in forecasts.algorithms}
    time, target = _distinct([forecasts.time_column, forecasts.target], algorithms, "column")
    return {time: result["time_label"], target: result["observed"], **algorithms}


def scores_table(forecasts: Forecasts) -> Table:
    """A row for each algorithm, expert and oracle, the least loss first."""
    algorithms = [series.name for series in forecasts.algorithms]
    oracles = [forecasts.uniform, forecasts.best_convex]
    taken = algorithms + _distinct([series.name for series in oracles], algorithms, "oracle")
    names = taken + _distinct([series.name for series in forecasts.experts], taken, "expert")
    every, best = [*forecasts.algorithms, *oracles, *forecasts.experts], forecasts.best_algorithm()

    scores = [_scores(forecasts, series) for series in every]
    rows: list[list[Cell]] = []
    for k in np.argsort([loss for loss, _, _ in scores], kind="stable"):
        name = Named(names[k], every[k].label)
        rows.append([Bold(name) if every[k] is best else name, every[k].kind, *scores[k]])
    columns = [
        Column("name", "Forecast"),
        Column(
            "kind",
            "Kind",
            "An expert is a column of the table, an algorithm combines the experts from the past "
            "alone, and an oracle is a fixed mix to compare with.",
        ),
        Column("loss", "Mean loss", f"The mean {forecasts.loss_words}. Less is better."),
        Column("rmse", "RMSE", f"The root mean square error, in the units of {forecasts.target}."),
        Column("rows", "Rows", "The rows scored, which have an observation and this forecast."),
    ]
    note = (
        "The uniform mix is the experts' plain average. The best convex mix has the fixed weights "
        "that would have been best, which are known only afterwards. The best algorithm is in bold."
    )
    return Table(columns, rows, "Scores", note)


def published_table(scenario: Result) -> Table:
    return scores_table(Forecasts(scenario))


def ahead_table(forecasts: Forecasts) -> Table:
    """The forecasts of the last rows, which have no observation yet."""
    result, ahead = forecasts.result, forecasts.rows - forecasts.first_ahead
    shown = slice(forecasts.first_ahead, forecasts.first_ahead + MOST_AHEAD)
    times = result.part("time_label", shown)
    values = np.column_stack([series.values[shown] for series in forecasts.algorithms])
    cut = f"These are the first {MOST_AHEAD} of {ahead:,}; forecasts/{result.name}.csv has all."
    columns = [Column(series.name, series.label) for series in forecasts.algorithms]
    return Table(
        [Column(forecasts.time_column), *columns],
        [[time, *row] for time, row in zip(times, values.tolist(), strict=True)],
        f"Forecasts of {forecasts.target} for the rows with no observation",
        cut if ahead > MOST_AHEAD else "",
    )


def _scores(forecasts: Forecasts, series: Series) -> tuple[float, float, int]:
    errors = forecasts.errors(series)
    present = ~np.isnan(errors)
    if not present.any():
        return math.nan, math.nan, 0
    loss = forecasts.losses(series)[present].mean()
    return float(loss), math.sqrt(np.mean(errors[present] ** 2)), int(present.sum())


def _distinct(names: Sequence[str], taken: Iterable[str], kind: str) -> list[str]:
    """The names, with their kind added to those that are taken.

    >>> _distinct(["arima", "boa"], ["boa"], "expert")
    ['arima', 'boa (expert)']
    """
    used = set(taken)
    return [f"{name} ({kind})" if name in used else name for name in names]
