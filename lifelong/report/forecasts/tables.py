"""The tables of a scenario that combines forecasts."""

import numpy as np

from lifelong.arrays import Ints
from lifelong.forecasting.comparisons import Comparison
from lifelong.forecasting.scores import Forecast
from lifelong.report.forecasts.words import AlgorithmRanking, error_words, loss_words, shown_unit
from lifelong.report.result import Result
from lifelong.report.tables import Cell, Column, Named, Table

KIND = Column(
    "kind",
    "Kind",
    "An expert is a column of the table, and an algorithm combines the experts from the past "
    "alone. The baselines are the experts' mean and median in each row. The oracle has the fixed "
    "weights that would have been best, known only afterwards.",
)
ROWS = Column(
    "rows",
    "Rows",
    "Those with an observation and this forecast. An expert is scored on those alone. One with "
    "fewer than half as many as another is listed last, and is never named best.",
)


def scores_table(scores: Comparison, for_file: bool = False) -> Table:
    """A row for each forecast, the best first. A file has the percentage loss as a fraction."""
    ranked, whole = scores.ranked, np.zeros_like(scores.series)
    ranking = AlgorithmRanking(scores)
    columns: dict[Column, list[Cell]] = {
        Column("name", "Forecast"): [ranking.marked(f.name, _named(scores, f)) for f in ranked],
        KIND: [forecast.kind for forecast in ranked],
    }
    if not scores.many:
        factor, unit = (1, "") if for_file else shown_unit(scores.loss)
        meaning = f"The mean {loss_words(scores.loss)}. Less is better."
        columns[Column("loss", f"Mean loss{unit}", meaning)] = [
            factor * scores.series_losses[forecast][0] for forecast in ranked
        ]
        meaning = f"The root mean square error, in the units of {scores.target}."
        columns[Column("rmse", "RMSE", meaning)] = [scores.rmse(f, whole)[0] for f in ranked]
    if scores.many or len({*scores.rows.values()}) > 1:
        over_series = ": the geometric mean over series" if scores.many else ""
        meaning = (
            f"The {error_words(scores.loss)}, as a ratio to that of the experts' plain mean on the "
            f"same rows{over_series}. Less is better."
        )
        columns[Column("relative_error", "Relative error", meaning)] = [
            scores.score[forecast] for forecast in ranked
        ]
    columns[ROWS] = [scores.rows[forecast] for forecast in ranked]
    if scores.level:
        coverage, interval_score = _interval_columns(scores, scores.level)
        columns[coverage] = [scores.coverage(forecast, whole)[0] for forecast in ranked]
        columns[interval_score] = [scores.interval_score(forecast, whole)[0] for forecast in ranked]
    note = (
        "Bold compares the algorithms only with each other: those in bold are better than the "
        "rest of them, by more than chance."
    )
    return Table.of(columns, "Scores", note if ranking.leaders else "")


def published_table(scenario: Result) -> Table:
    return scores_table(Comparison(scenario)).without("kind", "rows", "coverage", "interval_score")


def horizons_table(scores: Comparison) -> Table:
    horizons, relative = scores.relative_by_horizon([*scores.algorithms, scores.best_expert])
    columns: dict[Column, np.ndarray] = {Column("horizon", "Steps ahead"): horizons}
    for forecast, errors in relative.items():
        columns[Column(forecast.name, forecast.label)] = errors
    if scores.level:
        coverage, interval_score = _interval_columns(scores, scores.level, scores.best)
        columns[coverage] = scores.coverage(scores.best, scores.horizons)[horizons]
        columns[interval_score] = scores.interval_score(scores.best, scores.horizons)[horizons]
    error = error_words(scores.loss)
    note = f"Each {error} is a ratio to that of the plain mean at the same horizon."
    return Table.of({c: v.tolist() for c, v in columns.items()}, "Error by horizon", note)


def series_table(scores: Comparison) -> Table:
    """Every series, from the one that gains most by combining to the one that loses most."""
    best, (factor, unit) = scores.best, shown_unit(scores.loss)
    columns = {_series_column(scores): np.array(scores.series_names, dtype=object)}
    error = Column("error", ("RMSE" if scores.loss.name == "square" else "Mean loss") + unit)
    columns[error] = factor * scores.loss.in_units(scores.series_losses[best])
    for other in (scores.uniform, scores.best_expert):
        called = other.label if other.kind == "expert" else "the plain mean"
        gain = Column(f"gain_on_{other.name}", f"Gain on {called} (%)")
        columns[gain] = scores.gains_by_series(other).round(1)
    order = np.argsort(scores.by_series[best], kind="stable")
    return Table.of(
        {column: cells[order].tolist() for column, cells in columns.items()},
        "The series, from those that gain most to those that lose most",
        f"The figures are those of {best.label}. A gain is the share of the error that it saves.",
        file=f"forecasts/{scores.result.name}.series.csv",
    )


def ahead_table(scores: Comparison, rows: Ints) -> Table:
    """Every forecast of a row that is still to be observed, with the best algorithm's first."""
    result, best = scores.result, scores.best
    columns: dict[Column, np.ndarray] = {}
    if scores.many:
        names = np.array(scores.series_names, dtype=object)
        columns[_series_column(scores)] = names[scores.series[rows]]
    first = int(rows.min())
    labels = result.part("time_label", slice(first, None))
    columns[Column("time", scores.time_column)] = labels[rows - first]
    columns[Column(best.name, best.label)] = best.values[rows]
    if best.ends is not None:
        for end, key, values in zip(("Low", "High"), ("lo", "hi"), best.ends, strict=True):
            level = f"{scores.level:g}"
            columns[Column(f"{best.name}-{key}-{level}", f"{end} ({level}%)")] = values[rows]
    if np.ptp(scores.horizons[rows]):
        columns[Column("horizon", "Steps ahead")] = scores.horizons[rows]
    for algorithm in scores.algorithms:
        columns.setdefault(Column(algorithm.name, algorithm.label), algorithm.values[rows])
    return Table.of(
        {column: cells.tolist() for column, cells in columns.items()},
        f"Forecasts of {scores.target} for the rows with no observation",
        "" if best.ends is None else f"Low and high are the ends of {best.label}'s interval.",
        file=f"forecasts/{result.name}.csv",
    )


def _named(scores: Comparison, forecast: Forecast) -> Named:
    has_few = forecast.kind == "expert" and forecast not in scores.contenders
    return Named(forecast.name, f"{forecast.label} (few rows)" if has_few else forecast.label)


def _series_column(scores: Comparison) -> Column:
    return Column("series", scores.result.attributes["series_column"])


def _interval_columns(
    scores: Comparison, level: float, of: Forecast | None = None
) -> tuple[Column, Column]:
    whose = f"{of.label}'s" if of else "the"
    covered = f"The share of {whose} {level:g}% intervals that held their observation."
    score = (
        f"Their mean width, plus {200 / (100 - level):.3g} times the distance by which any missed, "
        f"in the units of {scores.target}. Less is better."
    )
    return Column("coverage", "Covered (%)", covered), Column(
        "interval_score", "Interval score", score
    )
