"""The tables of a scenario that combines forecasts."""

import numpy as np

from lifelong.arrays import Ints
from lifelong.report.forecasts.scores import Scores
from lifelong.report.forecasts.series import Forecast
from lifelong.report.intervals import number
from lifelong.report.result import Result
from lifelong.report.tables import Cell, Column, Named, Table

MOST_AHEAD = 12
MOST_HORIZONS = 24

KIND = Column(
    "kind",
    "Kind",
    "An expert is a column of the table, and an algorithm combines the experts from the past "
    "alone. The oracle has the fixed weights that would have been best, known only afterwards.",
)
ROWS = Column(
    "rows",
    "Rows",
    "Those with an observation and this forecast. Where an expert is absent the plain mean stands "
    "in for it, so every score is of the same rows.",
)


def scores_table(scores: Scores, for_file: bool = False) -> Table:
    """A row for each forecast, the best first. A file has the percentage loss as a fraction."""
    ranked, whole = scores.ranked, np.zeros_like(scores.series)
    columns: dict[Column, list[Cell]] = {
        Column("name", "Forecast"): [
            scores.ranking.marked(f.name, Named(f.name, f.label)) for f in ranked
        ],
        KIND: [forecast.kind for forecast in ranked],
    }
    if scores.many:
        meaning = (
            f"The {scores.error_words} in a series, as a ratio to that of the experts' plain mean: "
            "the geometric mean over series. Less is better."
        )
        columns[Column("relative_error", "Relative error", meaning)] = [
            scores.score[forecast] for forecast in ranked
        ]
    else:
        factor, unit = (1, "") if for_file else scores.shown_unit
        meaning = f"The mean {scores.loss_words}. Less is better."
        columns[Column("loss", f"Mean loss{unit}", meaning)] = [
            factor * scores.score[forecast] for forecast in ranked
        ]
        meaning = f"The root mean square error, in the units of {scores.target}."
        columns[Column("rmse", "RMSE", meaning)] = [scores.rmse(f, whole)[0] for f in ranked]
    columns[ROWS] = [scores.rows_forecast(forecast, whole)[0] for forecast in ranked]
    if scores.level:
        columns[_coverage(scores)] = [scores.coverage(forecast, whole)[0] for forecast in ranked]
    note = "An algorithm in bold is better than every other algorithm, by more than chance."
    if len(scores.ranking.leaders) > 1:
        note = "Any algorithm in bold is better than every plain algorithm, by more than chance."
    return Table.of(columns, "Scores", note if scores.ranking.leaders else "")


def published_table(scenario: Result) -> Table:
    return scores_table(Scores(scenario)).without("kind", "rows", "coverage")


def horizons_table(scores: Scores) -> Table:
    horizons, relative = scores.relative_by_horizon()
    shown = slice(MOST_HORIZONS)
    columns: dict[Column, np.ndarray] = {Column("horizon", "Steps ahead"): horizons[shown]}
    for forecast in [*scores.algorithms, scores.best_expert]:
        columns[Column(forecast.name, forecast.label)] = relative[forecast][shown]
    if scores.level:
        coverage = scores.coverage(scores.best, scores.horizons)
        columns[_coverage(scores, scores.best)] = coverage[horizons[shown]]
    note = f"Each {scores.error_words} is a ratio to that of the plain mean at the same horizon."
    if len(horizons) > MOST_HORIZONS:
        note += f" These are the first {MOST_HORIZONS} of {len(horizons):,}."
    return Table.of({c: v.tolist() for c, v in columns.items()}, "Error by horizon", note)


def series_table(scores: Scores) -> Table:
    """Every series, from the one that gains most by combining to the one that loses most."""
    best, (factor, unit) = scores.best, scores.shown_unit
    columns = {_series_column(scores): np.array(scores.series_names, dtype=object)}
    error = Column("error", ("RMSE" if scores.loss.name == "square" else "Mean loss") + unit)
    columns[error] = factor * scores.loss.in_units(scores.mean_losses(best, scores.series))
    for other in (scores.uniform, scores.best_expert):
        called = other.label if other.kind == "expert" else "the plain mean"
        gains = 100 * (1 - scores.by_series[best] / scores.by_series[other])
        columns[Column(other.name, f"Gain on {called} (%)")] = gains.round(1)
    if len(ahead := scores.ahead()):
        series, first = np.unique(scores.series[ahead], return_index=True)
        columns[Column("next", "Next forecast")] = following = np.full(len(gains), np.nan)
        following[series] = best.values[ahead[first]]
    order = np.argsort(scores.by_series[best], kind="stable")
    return Table.of(
        {column: cells[order].tolist() for column, cells in columns.items()},
        "The series, from those that gain most to those that lose most",
        f"The figures are those of {best.label}. A gain is the share of the error that it saves.",
        file=f"forecasts/{scores.result.name}.series.csv",
    )


def ahead_table(scores: Scores, ahead: Ints) -> Table:
    """The forecasts of the first rows that have no observation yet."""
    result, rows = scores.result, ahead[:MOST_AHEAD]
    columns: dict[Column, list[Cell]] = {}
    if scores.many:
        columns[_series_column(scores)] = [scores.series_names[k] for k in scores.series[rows]]
    columns[Column("time", scores.time_column)] = [result.part("time_label", row) for row in rows]
    for algorithm in scores.algorithms:
        columns[Column(algorithm.name, algorithm.label)] = algorithm.values[rows].tolist()
    if scores.level:
        heading = f"{scores.level:g}% interval of {scores.best.label}"
        columns[Column("interval", heading)] = [interval(scores.best, row) for row in rows]
    cut = f"These are the first {MOST_AHEAD} of {len(ahead):,}."
    title = f"Forecasts of {scores.target} for the rows with no observation"
    return Table.of(columns, title, cut if len(ahead) > MOST_AHEAD else "")


def interval(forecast: Forecast, row: int) -> str:
    """In words, which are empty if the row has none."""
    if forecast.half_widths is None or np.isnan(width := forecast.half_widths[row]):
        return ""
    return f"{number(forecast.values[row] - width)} to {number(forecast.values[row] + width)}"


def _series_column(scores: Scores) -> Column:
    return Column("series", scores.result.attributes["series_column"])


def _coverage(scores: Scores, of: Forecast | None = None) -> Column:
    whose = f"{of.label}'s" if of else "the"
    meaning = f"The share of {whose} {scores.level:g}% intervals that held their observation."
    return Column("coverage", "Covered (%)", meaning)
