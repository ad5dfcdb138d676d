"""A final value against one setting, or against two as heat maps."""

import math
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis, XAxis
from matplotlib.colors import LogNorm, Normalize

from lifelong.arrays import Floats
from lifelong.report import style
from lifelong.report.canvas import Canvas
from lifelong.report.curves import (
    INTERVALS,
    LEAST_LOG_RATIO,
    Curve,
    draw_curves,
    log_scale,
    plain_ticks,
)
from lifelong.report.options import FigureOptions
from lifelong.report.result import Result
from lifelong.report.sweeps.tables import meaning
from lifelong.report.sweeps.values import Sweep
from lifelong.report.words import capitalised, spelt, titled

MOST_TICKS = 6
"""Along one side. Up to this many cells of a heat map also have their values written in them."""

MOST_LEVEL_CHARACTERS = 30
"""Longer tick labels than this, all together, are slanted so that they do not overlap."""


def sweep_figure(result: Result, options: FigureOptions) -> Canvas:
    sweep = Sweep(result)
    canvas = (_curves if len(sweep.axes) == 1 else _heat_maps)(sweep, options, titled(result))
    marks = INTERVALS if len(sweep.axes) == 1 else "Colours and numbers are means over the seeds."
    canvas.explain(meaning(sweep), marks)
    return canvas


def _curves(sweep: Sweep, options: FigureOptions, title: str) -> Canvas:
    canvas, (settings,) = Canvas(options, title), sweep.axes.values()
    (axes,), numeric = canvas.panels, sweep.result["setting_1"].dtype != object
    x = np.array(settings) if numeric else np.arange(len(settings))
    order = np.argsort(x)
    steps = np.diff(x[order])
    uneven = numeric and x.min() > 0 and not np.allclose(steps, steps[:1], atol=0)
    logarithmic = options.log and uneven and log_scale(axes, [x], "x")
    curves = [
        Curve(x[order], sweep.estimate(sweep.values[order, k]), appearance)
        for k, appearance in enumerate(style.appearances(sweep.result, sweep.names).values())
    ]
    draw_curves(axes, curves, options.log)
    if not numeric or (len(x) <= MOST_TICKS and (logarithmic or not uneven)):
        _set_ticks(axes.xaxis, x, settings, MOST_TICKS if numeric else 2 * MOST_TICKS)
    canvas.label(axes, sweep.axis_labels()[0], capitalised(sweep.measure))
    canvas.legend()
    return canvas


def _heat_maps(sweep: Sweep, options: FigureOptions, title: str) -> Canvas:
    (rows, columns), (down, across) = sweep.axes.values(), sweep.axis_labels()
    canvas, means = Canvas(options, title, len(sweep.names)), sweep.values.mean(axis=-1)
    logarithmic = options.log and 0 < LEAST_LOG_RATIO * means.min() < means.max()
    norm = (LogNorm if logarithmic else Normalize)(means.min(), means.max())
    for k, (axes, name) in enumerate(zip(canvas.panels, sweep.names, strict=True)):
        image = axes.imshow(means[..., k], norm=norm, aspect="auto", origin="lower")
        axes.grid(False)
        _set_ticks(axes.xaxis, np.arange(len(columns)), columns, MOST_TICKS)
        _set_ticks(axes.yaxis, np.arange(len(rows)), rows, MOST_TICKS + 2)
        if max(len(rows), len(columns)) <= MOST_TICKS:
            _write_values(axes, means[..., k], norm)
        canvas.label(axes, across, down, sweep.result.label(name))
    label = capitalised(sweep.measure) + (" (log scale)" if logarithmic else "")
    bar = canvas.figure.colorbar(image, ax=canvas.panels, label=label)
    if logarithmic:
        plain_ticks(bar.ax.yaxis)
    return canvas


def _write_values(axes: Axes, means: Floats, norm: Normalize) -> None:
    for (row, column), mean in np.ndenumerate(means):
        colour = "black" if np.asarray(norm(mean)) > 0.6 else "white"
        axes.text(column, row, f"{mean:.3g}", color=colour, ha="center", va="center", size="small")


def _set_ticks(axis: Axis, places: Any, settings: list[Any], most: int) -> None:
    stride = math.ceil(len(settings) / most)
    labels = [f"{s:.5g}" if isinstance(s, float) else spelt(s) for s in settings[::stride]]
    labels = [style.plain(label, 16, lines=2) for label in labels]
    crowded = len(labels) * max(map(len, labels)) > MOST_LEVEL_CHARACTERS
    slant: dict[str, Any] = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"}
    axis.set_ticks(
        places[::stride], labels, **(slant if crowded and isinstance(axis, XAxis) else {})
    )
