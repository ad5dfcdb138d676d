"""Regret, losses and weights against tasks."""

import math
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from numpy.lib.stride_tricks import sliding_window_view

from lifelong.arrays import Floats, Ints
from lifelong.report import style
from lifelong.report.canvas import Canvas
from lifelong.report.curves import FEW_MARKS, INTERVALS, Curve, draw_curves, log_scale
from lifelong.report.forecasts import is_forecast
from lifelong.report.forecasts.figures import runs_of_time, time_ticks
from lifelong.report.intervals import Estimate, estimate
from lifelong.report.options import FigureOptions
from lifelong.report.result import Result
from lifelong.report.scenarios import METHODS, REGRET
from lifelong.report.scenarios.methods import loss_words
from lifelong.report.scenarios.tables import meaningful_regrets
from lifelong.report.words import titled

AXIS_LABELS = {
    "meta_regret": "Meta-regret",
    "regret": "Expected regret per task (equation 4.7)",
    "switching_regret": "Switching regret",
}
MOST_POINTS = 500
MOST_WEIGHT_POINTS = 200
MOST_NAMED = 7
MOST_METHODS = 12
MOST_ROW_POINTS = 60
LEAST_SHARE_OF_TASKS = 0.1
"""The loss at a row that fewer of the tasks reach is too noisy to draw."""


def methods_figure(scenario: Result, options: FigureOptions) -> Canvas:
    """The two learning curves: across tasks, and within a task."""
    panels = options.chosen_panels(METHODS.panels)
    canvas = Canvas(options, titled(scenario), panels)
    seeds = range(len(scenario["seed"]))
    means = np.mean([scenario.part("loss", seed).mean(axis=0) for seed in seeds], axis=0)
    drawn = np.sort(np.argsort(means, kind="stable")[:MOST_METHODS])
    appearances = _column_appearances(scenario, drawn)
    canvas.explain(f"It is the {loss_words(scenario)}.", INTERVALS)
    if len(drawn) < len(means):
        canvas.explain(f"These are the best {len(drawn)} of {len(means):,}.")
    for axes, panel in zip(canvas.panels, panels, strict=True):
        x, losses, labels = (_by_task if panel == "loss_by_task" else _by_row)(scenario, drawn)
        if options.log and panel == "loss_by_row" and x[-1] > MOST_ROW_POINTS:
            log_scale(axes, [x], "x")
        else:
            _whole_tasks(axes)
        curves = [Curve(x, estimate(losses[..., k]), look) for k, look in enumerate(appearances)]
        draw_curves(axes, curves, options.log, most_marked=FEW_MARKS)
        canvas.label(axes, *labels)
    canvas.legend()
    return canvas


def _by_task(scenario: Result, drawn: Ints) -> tuple[Ints, Floats, tuple[str, str]]:
    """Single tasks differ too much to be read, so each point is a mean over the last tenth."""
    tasks = len(scenario["task"])
    window = math.ceil(tasks / 10)
    ends = _thinned(tasks) + 1
    ends = ends[ends >= window]
    means = []
    for seed in range(len(scenario["seed"])):
        windows = sliding_window_view(scenario.part("loss", seed)[:, drawn], window, axis=0)
        means.append([windows[end - window].mean(axis=-1) for end in ends])
    words = f"Mean loss on the last {window:,} tasks" if window > 1 else "Loss"
    return ends, np.array(means), ("Task", words)


def _by_row(scenario: Result, drawn: Ints) -> tuple[Floats, Floats, tuple[str, str]]:
    """The rows of long tasks are averaged in runs that lengthen, since learning slows."""
    reaching = scenario["tasks_by_row"].min(axis=0)
    rows = int(np.sum(reaching >= LEAST_SHARE_OF_TASKS * reaching[0]))
    starts = np.arange(rows)
    if rows > MOST_ROW_POINTS:
        starts = np.unique(np.geomspace(1, rows, MOST_ROW_POINTS, endpoint=False).astype(int)) - 1
    lengths = np.diff(starts, append=rows)
    losses = scenario.part("loss_by_row", slice(None), slice(rows))[..., drawn]
    means = np.add.reduceat(losses, starts, axis=1) / lengths[:, None]
    return starts + (lengths + 1) / 2, means, ("Row of a task", "Mean loss over the tasks")


def _column_appearances(scenario: Result, places: Any) -> list[style.Appearance]:
    """A method looks the same in every figure, whichever others are drawn with it."""
    names = list(scenario["representation"][places])
    if not scenario.methods:
        return style.palette(names)
    every = style.appearances(scenario, list(dict.fromkeys([*scenario.methods, *names])))
    return [every[name] for name in names]


def regret_figure(scenario: Result, options: FigureOptions) -> Canvas:
    wanted = [*meaningful_regrets(scenario), *(options.panels or [])]
    quantities = options.chosen_panels([n for n in REGRET.panels if n in scenario and n in wanted])
    canvas = Canvas(options, titled(scenario), quantities)
    canvas.explain(INTERVALS)
    appearances, shown = style.appearances(scenario), _thinned(len(scenario["task"]))
    for axes, quantity in zip(canvas.panels, quantities, strict=True):
        curves = [
            Curve(shown + 1, estimate(scenario.part(quantity, k)[:, shown]), appearance)
            for k, appearance in enumerate(appearances.values())
        ]
        bounded = quantity == "meta_regret" and options.bounds and "bound" in scenario
        bounds = _mean_bounds(scenario, shown) if bounded else {}
        draw_curves(axes, curves, options.log, make_room_for=list(bounds.values()))
        for name, bound in bounds.items():
            axes.plot(shown + 1, bound, ":", color=appearances[name].colour, linewidth=0.9)
        if bounds:
            axes.plot([], [], ":", color="0.3", linewidth=0.9, label="Upper bound")
            canvas.explain(
                "A dotted line is the proven upper bound of the algorithm of its colour."
            )
        canvas.label(axes, "Task", AXIS_LABELS[quantity])
        _whole_tasks(axes)
    canvas.legend()
    return canvas


def losses_figure(scenario: Result, options: FigureOptions) -> Canvas:
    """Among many representations, those that end best and the one that ends worst are named."""
    canvas = Canvas(options, titled(scenario), width=36, aspect=0.6)
    (axes,), shown = canvas.panels, _thinned(len(scenario["task"]))
    seeds = range(len(scenario["seed"]))
    running = estimate([_running_mean(scenario.part("loss", seed))[shown] for seed in seeds])
    order = [k for k in np.argsort(running.mean[-1]) if not np.isnan(running.mean[-1, k])]
    others = order[MOST_NAMED - 1 : -1] if len(order) > MOST_NAMED + 1 else []
    named = sorted({*order} - {*others})
    curves = [
        Curve(shown + 1, Estimate(*(end[:, k] for end in running)), appearance)
        for k, appearance in zip(named, _column_appearances(scenario, named), strict=True)
    ]
    draw_curves(axes, curves, options.log)
    canvas.explain(INTERVALS)
    if others:
        ends = [end.reduce(running.mean[:, others], axis=1) for end in (np.fmin, np.fmax)]
        label = f"Range of the other {len(others):,}"
        axes.fill_between(shown + 1, ends[0], ends[1], color="0.85", linewidth=0, label=label)
    canvas.label(axes, "Task", "Mean loss so far")
    _whole_tasks(axes)
    canvas.legend()
    return canvas


def weights_figure(scenario: Result, options: FigureOptions) -> Canvas:
    """Stacked shares. Representations that never get much weight share one grey band."""
    names, tasks = scenario["representation"], len(scenario["task"])
    if by_time := is_forecast(scenario):
        starts, edges = runs_of_time(scenario["time"], MOST_WEIGHT_POINTS)
        title, unit, over = scenario.title, scenario.attributes["time_column"], "series and times"
    else:
        starts = np.arange(0, tasks, _stride(tasks, MOST_WEIGHT_POINTS))
        edges = np.append(starts, tasks) + 0.5
        title, unit, over = titled(scenario), "Task", "seeds and tasks"
    weights = np.array([_mean_weights(scenario, k, starts) for k in range(len(scenario.entries))])
    named = _most_weighted(weights)
    appearances = _column_appearances(scenario, named)
    shares = weights[..., named]
    if others := len(names) - len(named):
        appearances.append(style.Appearance(f"The other {others:,}", "0.85"))
        shares = np.dstack([shares, weights.sum(axis=-1) - shares.sum(axis=-1)])

    canvas = Canvas(options, title, len(weights), aspect=0.55, width=21)
    canvas.explain(f"Weights add up to 1. Each step is a mean over the {over} that it covers.")
    for axes, name, share in zip(canvas.panels, scenario.entries, shares, strict=True):
        axes.stackplot(
            edges,
            np.vstack([share, share[-1]]).T,
            labels=[appearance.label for appearance in appearances],
            colors=[appearance.colour for appearance in appearances],
            step="post",
            linewidth=0,
        )
        axes.set(xlim=edges[[0, -1]], ylim=(0, 1), yticks=[0, 1])
        axes.grid(False)
        canvas.label(axes, unit, "Weight", scenario.label(name))
        if by_time:
            time_ticks(axes, scenario, most=4)
        else:
            _whole_tasks(axes, most_steps=3)
    canvas.legend()
    return canvas


def _stride(tasks: int, most: int) -> int:
    """In the worst case, regret and weights zigzag between odd and even tasks. That would blur a
    long curve into a thick stripe, so the step between the points that are drawn is even."""
    return 1 if tasks < 100 else 2 * math.ceil(tasks / most / 2)


def _thinned(tasks: int) -> Ints:
    """The tasks that a curve shows, which include the last."""
    return np.arange(tasks - 1, -1, -_stride(tasks, MOST_POINTS))[::-1]


def _running_mean(losses: Floats) -> Floats:
    """An expert's mean is over the tasks when it was there, and is NaN before the first."""
    counts = np.cumsum(~np.isnan(losses), axis=0)
    return np.nancumsum(losses, axis=0) / np.where(counts, counts, np.nan)


def _mean_bounds(scenario: Result, shown: Ints) -> dict[str, Floats]:
    return {
        name: scenario.part("bound", k)[:, shown].mean(axis=0)
        for k, name in enumerate(scenario["bounded_algorithm"])
    }


def _mean_weights(scenario: Result, algorithm: int, starts: Ints) -> Floats:
    """As (run of tasks, representation). One seed is in memory at a time."""
    seeds, lengths = len(scenario["seed"]), np.diff(starts, append=len(scenario["task"]))
    total = sum(
        np.add.reduceat(scenario.part("weight", algorithm, s), starts) for s in range(seeds)
    )
    return np.asarray(total / seeds / lengths[:, None])


def _most_weighted(weights: Floats) -> Ints:
    """The representations that get a colour: all of a few, or else those that stand out."""
    means = weights.mean(axis=1).max(axis=0)
    if len(means) <= MOST_NAMED + 1:
        return np.arange(len(means))
    largest = np.argsort(-means, kind="stable")[:MOST_NAMED]
    return np.sort(largest[means[largest] >= means.max() / 10])


def _whole_tasks(axes: Axes, most_steps: Any = "auto") -> None:
    axes.xaxis.set_major_locator(MaxNLocator(most_steps, integer=True, steps=[1, 2, 2.5, 5, 10]))
    axes.xaxis.set_major_formatter("{x:,.0f}")
