"""Regret and weights against tasks."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure

from lifelong.arrays import Floats, Ints
from lifelong.report import style
from lifelong.report.intervals import estimate
from lifelong.report.result import Result

MOST_POINTS = 1000
MOST_LABELS = 25
AXIS_LABELS = {
    "meta_regret": "meta-regret (cumulative)",
    "regret": "regret per task (equation 4.7)",
    "switching_regret": "regret against the best switching sequence",
}


def regret_figure(scenario: Result, scale: str, bounds: bool) -> Figure:
    quantities = [name for name in AXIS_LABELS if name in scenario]
    figure, panels = style.panels(len(quantities), scenario.name, len(scenario["seed"]))
    looks, shown = style.looks(scenario.entries), _thinned(len(scenario["task"]))
    for axes, quantity in zip(panels, quantities, strict=True):
        means = []
        for k, (name, look) in enumerate(looks.items()):
            values = estimate(scenario.part(quantity, k)[:, shown])
            style.curve(axes, shown + 1, values, name, look)
            means.append(values.mean[len(shown) // 100 :])  # the first few would set the scale
        if quantity == "meta_regret" and bounds and "bound" in scenario:
            limits = axes.get_ylim()
            means += _draw_bounds(axes, scenario, shown, looks)
            axes.set_ylim(limits)
        if scale == "log":
            style.log_scale(axes, means)
        axes.set(xlabel="task", ylabel=AXIS_LABELS[quantity])
        axes.locator_params("x", integer=True)
    style.legend(figure, panels[0])
    return figure


def weights_figure(scenario: Result) -> Figure:
    names, labels = list(scenario.entries), scenario["representation"]
    tasks, seeds = len(scenario["task"]), len(scenario["seed"])
    columns = math.ceil(len(names) / math.ceil(len(names) / 5))
    rows = math.ceil(len(names) / columns)
    height = max(1.4, 0.6 + 0.12 * min(len(labels), MOST_LABELS))
    figure = Figure(figsize=(2.6 + 1.7 * columns, 0.7 + rows * height), layout="constrained")
    starts = np.unique(np.linspace(0, tasks, MOST_POINTS, endpoint=False).astype(int))
    for k, name in enumerate(names):
        sums = [np.add.reduceat(scenario.part("weight", k, seed), starts) for seed in range(seeds)]
        axes = figure.add_subplot(rows, columns, k + 1, title=style.shortened(name, 22))
        image = axes.imshow(
            np.mean(sums, axis=0).T / np.diff(starts, append=tasks),
            norm=PowerNorm(0.5, 0, 1),
            aspect="auto",
            interpolation="nearest",
            extent=(0.5, tasks + 0.5, len(labels) - 0.5, -0.5),
        )
        ticks = [] if k % columns else range(0, len(labels), math.ceil(len(labels) / MOST_LABELS))
        axes.set_yticks(ticks, [style.shortened(labels[tick]) for tick in ticks], fontsize=7)
        axes.set_xticks(sorted({1, tasks}))
        axes.set_xlabel("task", labelpad=-6)
    figure.colorbar(image, ax=figure.axes, label="weight", aspect=12 * rows * height)
    figure.suptitle(f"{scenario.name}: mean weight of each representation", x=0.01, ha="left")
    return figure


def _thinned(tasks: int) -> Ints:
    """The worst case zigzags between odd and even tasks, which blurs a long curve and hides its
    dashes. An even stride, back from the last task, leaves the trend."""
    stride = 1 if tasks < 100 else 2 * math.ceil(tasks / MOST_POINTS)
    return np.arange(tasks - 1, -1, -stride)[::-1]


def _draw_bounds(
    axes: Axes, scenario: Result, shown: Ints, looks: dict[str, style.Look]
) -> list[Floats]:
    thin: style.Look = {"linestyle": ":", "linewidth": 1}
    bounds = []
    for k, name in enumerate(scenario["bounded_algorithm"]):
        bounds.append(scenario.part("bound", k)[:, shown].mean(axis=0))
        axes.plot(shown + 1, bounds[-1], color=looks[name]["color"], **thin)
    axes.plot([], [], color="0.3", label="upper bound", **thin)
    return bounds
