"""A final value against one setting, or against two as heat maps."""

import math
from typing import Any

import numpy as np
from matplotlib.colors import LogNorm, Normalize
from matplotlib.figure import Figure

from lifelong.report import style
from lifelong.report.intervals import estimate, growth_exponent
from lifelong.report.result import Result
from lifelong.report.sweep_tables import spelt

MOST_WRITTEN = 8  # cells along a side, for the values to be written in them
MOST_TICKS = 12


def sweep_figure(sweep: Result, scale: str) -> Figure:
    draw = _heat_maps if "setting_2" in sweep else _curves
    return draw(sweep, scale == "log")


def _curves(sweep: Result, log: bool) -> Figure:
    ((key, settings),), values = sweep.settings["axes"], sweep[sweep.settings["quantity"]]
    figure, (axes,) = style.panels(1, sweep.name, values.shape[-1])
    numeric = sweep["setting_1"].dtype != object
    x = sweep["setting_1"] if numeric else np.arange(len(settings))
    order = np.argsort(x)
    for k, (name, look) in enumerate(style.looks(sweep.entries).items()):
        if sweep.settings["growth"] and (slope := growth_exponent(x, values[:, k])):
            spread = "" if np.isnan(slope.high) else f" ± {slope.high - slope.mean:.3f}"
            name += f"\nexponent {slope.mean:z.3f}{spread}"
        style.curve(axes, x[order], estimate(values[order, k], axis=1), name, look)
    if log:
        style.log_scale(axes, [values.mean(axis=-1)])
    if log and numeric and x.min() > 0 and not np.allclose(np.diff(x[order], 2), 0):
        style.log_scale(axes, [x], "x")
    if len(x) <= MOST_TICKS or not numeric:
        axes.set_xticks(x, _labels(settings))
    axes.set(xlabel=key, ylabel=_quantity(sweep))
    style.legend(figure, axes)
    return figure


def _heat_maps(sweep: Result, log: bool) -> Figure:
    (down, rows), (across, columns) = sweep.settings["axes"]
    means, names = sweep[sweep.settings["quantity"]].mean(axis=-1), list(sweep.entries)
    wide = math.ceil(len(names) / math.ceil(len(names) / 3))
    high = math.ceil(len(names) / wide)
    figure = Figure(figsize=(2 + 3.4 * wide, 0.8 + 2.8 * high), layout="constrained")
    logarithmic = log and 0 < 8 * means.min() < means.max()
    norm = (LogNorm if logarithmic else Normalize)(means.min(), means.max())
    for k, name in enumerate(names):
        axes = figure.add_subplot(high, wide, k + 1, title=name)
        image = axes.imshow(means[..., k], norm=norm, aspect="auto", origin="lower")
        for axis, settings in ((axes.xaxis, columns), (axes.yaxis, rows)):
            stride = math.ceil(len(settings) / MOST_TICKS)
            axis.set_ticks(range(0, len(settings), stride), _labels(settings[::stride]))
        if max(len(rows), len(columns)) <= MOST_WRITTEN:
            for (row, column), mean in np.ndenumerate(means[..., k]):
                colour = "black" if norm(mean) > 0.6 else "white"
                axes.text(
                    column, row, f"{mean:.3g}", color=colour, ha="center", va="center", size=7
                )
    bar = figure.colorbar(image, ax=figure.axes, label=_quantity(sweep), format="{x:g}")
    bar.ax.yaxis.set_minor_formatter("")
    figure.supxlabel(across, size=9)
    figure.supylabel(down, size=9)
    figure.suptitle(f"{sweep.name}: mean over seeds", x=0.01, ha="left")
    return figure


def _labels(settings: list[Any]) -> list[str]:
    return [style.shortened(spelt(setting), 24) for setting in settings]


def _quantity(sweep: Result) -> str:
    if metric := sweep.attributes.get("metric"):
        return f"{metric.upper()} when learned"
    return f"final {sweep.settings['quantity'].replace('_', '-')}"
