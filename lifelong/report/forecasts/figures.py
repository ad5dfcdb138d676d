"""The figure of a scenario that combines forecasts."""

from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter

from lifelong.report.canvas import Canvas
from lifelong.report.curves import Curve, draw_curves
from lifelong.report.forecasts.series import Forecasts, Series
from lifelong.report.options import FigureOptions
from lifelong.report.result import Result
from lifelong.report.style import DASHES, MARKERS, Appearance, appearances, plain

MOST_ROWS = 150
"""Of a longer table, the forecasts panel shows the last rows: more would be a blur."""
MOST_POINTS = 1000
MOST_EXPERTS = 4


def forecast_figure(result: Result, options: FigureOptions) -> Canvas:
    forecasts, drawers = Forecasts(result), {"forecasts": _forecasts, "cumulative_loss": _losses}
    panels = options.chosen_panels(drawers)
    canvas = Canvas(options, result.title, len(panels))
    times = result["time"]
    for name, axes in zip(panels, canvas.panels, strict=True):
        drawers[name](canvas, axes, forecasts, times)
        if result.attributes["dated"]:  # Matplotlib also counts days from 1970.
            locator = AutoDateLocator(minticks=3, maxticks=7)
            axes.xaxis.set(major_locator=locator, major_formatter=ConciseDateFormatter(locator))
        else:  # Long numbers are written out, so there is room for fewer of them.
            axes.ticklabel_format(axis="x", style="plain")
            axes.locator_params(axis="x", nbins=3 if np.abs(times).max() >= 1e4 else 6)
    canvas.legend()
    return canvas


def _forecasts(canvas: Canvas, axes: Axes, forecasts: Forecasts, times: Any) -> None:
    ahead, best = forecasts.first_ahead, forecasts.best_algorithm()
    shown = slice(max(0, ahead - MOST_ROWS), ahead + MOST_ROWS)
    experts = np.array([expert.values[shown] for expert in forecasts.experts])
    ends = np.nanmin(experts, axis=0), np.nanmax(experts, axis=0)
    axes.fill_between(times[shown], *ends, color="0.82", linewidth=0, label="Range of the experts")
    observed = forecasts.result.part("observed", shown)
    axes.plot(times[shown], observed, ".", color="black", markersize=3, label="Observed", zorder=3)
    appearance = replace(
        appearances(forecasts.result)[best.name], marker=""
    )  # Dots are for observations.
    draw_curves(axes, [Curve(times[shown], best.values[shown], appearance)])
    if ahead < forecasts.rows:
        axes.axvline(times[ahead - 1 : ahead + 1].mean(), color="0.3", linestyle=":")
    heading = f"Forecasts: the last {MOST_ROWS} observations" if shown.start else "Forecasts"
    canvas.label(axes, x=forecasts.time_column, y=forecasts.target, heading=heading)
    canvas.explain(
        f"Forecasts: the observed {forecasts.target} and the best algorithm's forecast, with the "
        "range of the experts in grey; any rows with no observation lie right of a dotted line."
    )


def _losses(canvas: Canvas, axes: Axes, forecasts: Forecasts, times: Any) -> None:
    uniform, scored = forecasts.losses(forecasts.uniform), len(forecasts.observed)
    points = np.linspace(0, scored - 1, min(scored, MOST_POINTS)).round().astype(int)
    times = times[forecasts.scored]

    def excess(series: Series) -> Any:
        return np.nancumsum(forecasts.losses(series) - uniform)[points]

    algorithms = appearances(forecasts.result)
    curves = [Curve(times[points], excess(s), algorithms[s.name]) for s in forecasts.algorithms]
    oracle = Appearance(forecasts.best_convex.label, "black", ":")
    curves.append(Curve(times[points], excess(forecasts.best_convex), oracle))
    experts = sorted(forecasts.experts, key=lambda expert: excess(expert)[-1])[:MOST_EXPERTS]
    for k, expert in enumerate(experts):
        appearance = Appearance(plain(expert.label), "0.7", DASHES[k], MARKERS[k])
        curves.append(Curve(times[points], excess(expert), appearance))
    draw_curves(axes, curves)
    axes.axhline(0, color="black", linewidth=0.6, zorder=1)
    # A poor expert leaves through the top, and does not flatten the curves that matter.
    lowest = min(0.0, *(float(np.min(curve.y)) for curve in curves))
    up_to_best_expert = curves[: len(forecasts.algorithms) + 2]
    highest = max(-lowest, *(float(np.max(curve.y)) for curve in up_to_best_expert))
    if highest > 0:
        margin = 0.05 * (highest - lowest)
        axes.set_ylim(lowest - margin, min(axes.get_ylim()[1], highest + margin))
    less = f"Total {forecasts.loss.name} loss, less the uniform mix's"
    canvas.label(axes, x=forecasts.time_column, y=less, heading="Cumulative loss")
    canvas.explain(
        f"Cumulative loss: each forecast's total {forecasts.loss_words} so far, less that of the "
        "uniform mix on the same rows, so that a line which falls is doing better than the plain "
        "average. The best few experts are in grey, and a poor one leaves through the top."
    )
