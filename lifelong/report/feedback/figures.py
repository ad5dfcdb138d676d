"""Final regret against the share of losses seen."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle

from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from lifelong.report.canvas import Canvas
from lifelong.report.curves import draw_interval, log_scale
from lifelong.report.feedback.section import Outcome, comparisons, regret_at_random
from lifelong.report.intervals import Estimate
from lifelong.report.options import FigureOptions
from lifelong.report.result import Result
from lifelong.report.style import MARKERS, palette, plain

SPREAD = 0.08
"""The most room, along the axis of shares, that marks with one share are spread over."""


def feedback_figure(results: Sequence[Result], options: FigureOptions) -> Canvas:
    groups = comparisons(results)
    canvas = Canvas(options, "Regret against the share of losses seen", len(groups))
    canvas.explain(
        "A bar is a 95% interval over seeds. Colour gives the algorithm, and shape the scenario. "
        "Scenarios with the same losses share a panel. Marks with one share stand a little apart."
    )
    every = [outcome for group in groups for outcome in group]
    places = {o.result.label(o.name): o.result.style(o.name) for o in every}
    appearances = dict(zip(places, palette(list(places), list(places.values())), strict=True))
    colours = {o.result.label(o.name): options.colours.get(o.name) for o in every}
    appearances = {k: replace(a, colour=colours[k] or a.colour) for k, a in appearances.items()}
    markers = dict(zip(dict.fromkeys(o.result for o in every), cycle(MARKERS)))

    for axes, group in zip(canvas.panels, groups, strict=True):
        for outcome in group:
            colour = appearances[outcome.result.label(outcome.name)].colour
            _mark(axes, _place(outcome, group), outcome.regret, colour, markers[outcome.result])
        at_random = regret_at_random(group[0].result)
        axes.axhline(at_random, color="0.4", linestyle=":", label="Choosing at random")
        axes.set_xlim(-SPREAD, 1 + SPREAD)
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        if not (options.log and log_scale(axes, [at_random, *(o.regret.mean for o in group)])):
            axes.set_ylim(bottom=min(0, axes.get_ylim()[0]))
        titles = ", ".join(dict.fromkeys(outcome.result.title for outcome in group))
        canvas.label(axes, x="Share of the losses seen", y="Final meta-regret", heading=titles)

    key = canvas.panels[0]
    for appearance in appearances.values():
        key.plot([], [], color=appearance.colour, linewidth=4, label=appearance.label)
    for result, marker in markers.items():
        label = plain(f"in {result.title}")
        key.plot([], [], marker, color="0.3", fillstyle="none", label=label)
    canvas.legend()
    return canvas


def _place(outcome: Outcome, group: list[Outcome]) -> float:
    """Its share, moved a little aside if others have the same."""
    alike = [id(other) for other in group if other.share_seen == outcome.share_seen]
    step = SPREAD / max(len(alike), 5)
    return outcome.share_seen + step * (alike.index(id(outcome)) - (len(alike) - 1) / 2)


def _mark(axes: Axes, share: float, regret: Estimate, colour: str, marker: str) -> None:
    draw_interval(axes, share, regret, colour)
    axes.plot(share, regret.mean, marker, color=colour, fillstyle="none", markersize=5)
