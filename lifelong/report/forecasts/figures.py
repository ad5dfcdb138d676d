"""The figure of a scenario that combines forecasts."""

from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter

from lifelong.arrays import Floats, Ints
from lifelong.report.canvas import Canvas
from lifelong.report.curves import Curve, draw_curves
from lifelong.report.forecasts.scores import Scores
from lifelong.report.forecasts.series import Forecast
from lifelong.report.options import FigureOptions
from lifelong.report.result import Result
from lifelong.report.style import DASHES, MARKERS, Appearance, appearances, plain

MOST_ROWS = 150
"""Of a longer series, the forecasts panel shows the last rows: more would be a blur."""
MOST_POINTS = 1000
MOST_EXPERTS = 4


def forecast_figure(result: Result, options: FigureOptions) -> Canvas:
    scores, drawers = Scores(result), {"forecasts": _forecasts, "cumulative_loss": _losses}
    panels = options.chosen_panels(drawers)
    canvas = Canvas(options, result.title, panels)
    for name, axes in zip(panels, canvas.panels, strict=True):
        drawers[name](canvas, axes, scores, result["time"])
        time_ticks(axes, result)
    canvas.legend()
    return canvas


def time_ticks(axes: Axes, result: Result, most: int = 7) -> None:
    if result.attributes["dated"]:  # Matplotlib also counts days from 1970.
        locator = AutoDateLocator(minticks=(most - 1) // 2, maxticks=most)
        axes.xaxis.set(major_locator=locator, major_formatter=ConciseDateFormatter(locator))
    else:  # Long numbers are written out, so there is room for fewer of them.
        axes.ticklabel_format(axis="x", style="plain")
        axes.locator_params(axis="x", nbins=3 if np.abs(axes.get_xlim()).max() >= 1e4 else most - 1)


def runs_of_time(times: Floats, most: int) -> tuple[Ints, Floats]:
    """The first row of each of at most so many runs of whole times, and the runs' edges.

    >>> runs_of_time(np.array([1.0, 1, 2, 2, 3, 3, 4]), most=2)
    (array([0, 4]), array([1., 3., 5.]))
    """
    distinct, firsts = np.unique(times, return_index=True)
    step = -(-len(distinct) // most)
    end = distinct[-1] + (distinct[-1] - distinct[-2] if len(distinct) > 1 else 1)
    return firsts[::step], np.append(distinct[::step], end)


def _forecasts(canvas: Canvas, axes: Axes, scores: Scores, times: Any) -> None:
    best, series = scores.best, 0
    if scores.many:
        series = np.argsort(scores.by_series[best], kind="stable")[len(scores.scored_series) // 2]
    rows = np.flatnonzero(scores.series == series)
    rows = rows[np.diff(times[rows], append=np.inf) > 0]  # A time's last row has the latest cutoff.
    ahead = np.flatnonzero(scores.scored[rows]).max(initial=0) + 1
    shown = rows[max(0, ahead - MOST_ROWS) : ahead + MOST_ROWS]
    x, y = times[shown], best.values[shown]

    observed = scores.observed[shown]
    axes.plot(x, observed, ".", color="black", markersize=3, label="Observed", zorder=3)
    appearance = replace(appearances(scores.result)[best.name], marker="")  # Dots are observations.
    draw_curves(axes, [Curve(x, y, appearance)])
    if best.half_widths is None:
        experts = np.array([expert.values[shown] for expert in scores.experts])
        band, colour = "Range of the experts", "0.4"
        low, high = np.nanmin(experts, axis=0), np.nanmax(experts, axis=0)
    else:
        band, colour = f"{scores.level:g}% interval", appearance.colour
        low, high = y - best.half_widths[shown], y + best.half_widths[shown]
        # The first intervals rest on one or two errors, and would flatten the rest.
        room, (bottom, top) = np.median(np.nan_to_num(high - low)), axes.get_ylim()
        axes.set_ylim(bottom - room / 2, top + room / 2)
    axes.fill_between(x, low, high, color=colour, alpha=0.25, linewidth=0, label=band)
    if ahead < len(rows):
        axes.axvline(times[rows[ahead - 1 : ahead + 1]].mean(), color="0.3", linestyle=":")

    heading = f"Forecasts of {scores.series_names[series]}" if scores.many else "Forecasts"
    heading += f": the last {MOST_ROWS} observations" * bool(ahead > MOST_ROWS)
    canvas.label(axes, x=scores.time_column, y=scores.target, heading=heading)
    canvas.explain(
        f"Forecasts: the observed {scores.target} and the latest forecast of it by {best.label}"
        + ", in the series with the median gain" * scores.many
        + "; any rows with no observation lie right of a dotted line."
    )


def _losses(canvas: Canvas, axes: Axes, scores: Scores, times: Any) -> None:
    times = times[scores.scored]
    ends = np.flatnonzero(np.diff(times, append=np.inf))
    points = ends[np.linspace(0, len(ends) - 1, min(len(ends), MOST_POINTS)).round().astype(int)]
    uniform, (factor, unit) = scores.losses(scores.uniform), scores.shown_unit
    label = f"Total {scores.loss.name} loss{unit}, less the plain mean's"
    if scores.many:
        scales = scores.result["series_scale"][scores.series[scores.scored]]
        factor, label = 100 / len(uniform) / scales, "Loss less the plain mean's (% of its total)"

    def curve(forecast: Forecast, appearance: Appearance) -> Curve:
        excess = np.cumsum(factor * (scores.losses(forecast) - uniform))
        return Curve(times[points], excess[points], appearance)

    algorithms = appearances(scores.result)
    curves = [curve(algorithm, algorithms[algorithm.name]) for algorithm in scores.algorithms]
    curves.append(curve(scores.best_convex, Appearance(scores.best_convex.label, "black", ":")))
    experts = [forecast for forecast in scores.ranked if forecast.kind == "expert"]
    for k, expert in enumerate(experts[:MOST_EXPERTS]):
        curves.append(curve(expert, Appearance(plain(expert.label), "0.7", DASHES[k], MARKERS[k])))
    draw_curves(axes, curves)
    axes.axhline(0, color="black", linewidth=0.6, zorder=1)
    # A poor expert leaves through the top, and does not flatten the curves that matter.
    lowest = min(0.0, *(float(np.min(each.y)) for each in curves))
    up_to_best_expert = curves[: len(scores.algorithms) + 2]
    highest = max(-lowest, *(float(np.max(each.y)) for each in up_to_best_expert))
    if highest > 0:
        margin = 0.05 * (highest - lowest)
        axes.set_ylim(lowest - margin, min(axes.get_ylim()[1], highest + margin))
    canvas.label(axes, x=scores.time_column, y=label, heading="Cumulative loss")
    canvas.explain(
        f"Cumulative loss: each forecast's total {scores.loss_words} so far, less that of the "
        "plain mean, so that a line which falls is doing better."
        + " Each series' losses are divided by the plain mean's mean loss there." * scores.many
        + " The best few experts are in grey, and a poor one leaves through the top."
    )
