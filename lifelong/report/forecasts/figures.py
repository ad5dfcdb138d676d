"""The figure of a scenario that combines forecasts."""

from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter

from lifelong.arrays import Floats, Ints
from lifelong.forecasting.comparisons import Comparison
from lifelong.report.canvas import Canvas
from lifelong.report.curves import Curve, draw_curves
from lifelong.report.forecasts.words import error_words
from lifelong.report.options import FigureOptions
from lifelong.report.result import Result
from lifelong.report.style import DASHES, MARKERS, Appearance, appearances, plain

MOST_ROWS = 150
"""Of a longer series, the forecasts panel shows the last rows: more would be a blur."""
MOST_EXPERTS = 4
FIRST_INTERVALS = 6


def forecast_figure(result: Result, options: FigureOptions) -> Canvas:
    scores, drawers = Comparison(result), {"forecasts": _forecasts, "cumulative_loss": _errors}
    panels = options.chosen_panels(drawers)
    canvas = Canvas(options, result.title, panels)
    for name, axes in zip(panels, canvas.panels, strict=True):
        drawers[name](canvas, axes, scores, appearances(result))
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


def _forecasts(
    canvas: Canvas, axes: Axes, scores: Comparison, looks: dict[str, Appearance]
) -> None:
    best, series, times = scores.best, 0, scores.times
    if scores.many:
        series = np.argsort(scores.by_series[best], kind="stable")[len(scores.scored_series) // 2]
    rows = np.flatnonzero(scores.series == series)
    rows = rows[np.diff(times[rows], append=np.inf) > 0]  # A time's last row has the latest cutoff.
    ahead = np.flatnonzero(scores.scored[rows]).max(initial=0) + 1
    shown = rows[max(0, ahead - MOST_ROWS) : ahead + MOST_ROWS]
    x, y = times[shown], best.values[shown]

    observed = scores.observed[shown]
    axes.plot(x, observed, ".", color="black", markersize=3, label="Observed", zorder=3)
    appearance = replace(looks[best.name], marker="")  # Dots are observations.
    draw_curves(axes, [Curve(x, y, appearance)])
    if best.ends is None:
        experts = np.array([expert.values[shown] for expert in scores.experts])
        band, colour = "Range of the experts", "0.4"
        low, high = np.nanmin(experts, axis=0), np.nanmax(experts, axis=0)
    else:
        band, colour = f"{scores.level:g}% interval", appearance.colour
        low, high = (end[shown] for end in best.ends)
        # The first intervals rest on one or two errors, and would flatten the rest.
        room, (bottom, top) = np.median(np.nan_to_num(high - low)), axes.get_ylim()
        settled = (np.arange(len(shown)) >= FIRST_INTERVALS) | (shown > rows[ahead - 1])
        bottom = np.nanmin([bottom - room / 2, *low[settled]])
        top = np.nanmax([top + room / 2, *high[settled]])
        is_never_negative = top > 0 and not (np.array([low, y, observed]) < 0).any()
        axes.set_ylim(max(bottom, 0) if is_never_negative else bottom, top)
    axes.fill_between(x, low, high, color=colour, alpha=0.25, linewidth=0, label=band)
    if ahead < len(rows):
        axes.axvline(times[rows[ahead - 1 : ahead + 1]].mean(), color="0.3", linestyle=":")

    heading = f"Forecasts of {_series_in_words(scores, series)}" if scores.many else "Forecasts"
    if ahead > MOST_ROWS:
        heading += f": the last {MOST_ROWS} observations"
    canvas.label(axes, x=scores.time_column, y=scores.target, heading=heading)
    where = ", in the series with the median gain" if scores.many else ""
    canvas.explain(
        f"Forecasts: what was observed, and {best.label}'s latest forecast of it{where}. Any rows "
        "with no observation lie to the right of a dotted line."
    )


def _series_in_words(scores: Comparison, series: int) -> str:
    """A code such as 72 says little without the name of its column."""
    name = scores.series_names[series]
    return f"{scores.result.attributes['series_column']} {name}" if name.isdigit() else name


def _errors(canvas: Canvas, axes: Axes, scores: Comparison, looks: dict[str, Appearance]) -> None:
    """Each line ends at its score, so the figure ranks the forecasts as the headline does."""
    shown = {algorithm: looks[algorithm.name] for algorithm in scores.algorithms}
    shown[scores.median] = Appearance(scores.median.label, "black", "--")
    shown[scores.best_convex] = Appearance(scores.best_convex.label, "black", ":")
    in_view = len(shown) + 1  # The best expert too.
    experts = [forecast for forecast in scores.ranked if forecast in scores.contenders]
    for k, expert in enumerate(experts[:MOST_EXPERTS]):
        shown[expert] = Appearance(plain(expert.label), "0.7", DASHES[k], MARKERS[k])
    times, lines = scores.running_scores(list(shown))
    start = len(times) // 10  # The first few rows give wild ratios.
    times, running = times[start:], np.array(lines)[:, start:]
    draw_curves(
        axes, [Curve(times, y, look) for y, look in zip(running, shown.values(), strict=True)]
    )
    axes.axhline(1, color="black", linewidth=0.6, zorder=1)
    # Poor experts would flatten the curves that matter.
    settled = np.append(running[:in_view], 1)
    lowest, highest = np.nanmin(settled), np.nanmax(settled)
    margin = max(0.15 * (highest - lowest), 0.01)
    axes.set_ylim(max(lowest - margin, 0), highest + margin)
    error = error_words(scores.loss)
    canvas.label(axes, x=scores.time_column, y="Ratio to the plain mean's", heading="Error so far")
    over_series = ", in the geometric mean over series" if scores.many else ""
    canvas.explain(
        f"Error so far: each forecast's {error} up to that time, as a ratio to that of the plain "
        f"mean{over_series}. Lower is better, and each line ends at its forecast's score. The best "
        "few experts are in grey, and a poor one leaves through the top."
    )
