"""Accuracy as classes arrive, and the heat maps that show forgetting."""

import numpy as np

from lifelong.report import style
from lifelong.report.canvas import Canvas
from lifelong.report.classes.section import over_seeds
from lifelong.report.curves import INTERVALS, Curve, draw_curves
from lifelong.report.options import FigureOptions
from lifelong.report.result import Result
from lifelong.report.words import titled

MOST_NUMBERED = 6  # tasks, for a heat map to have its numbers written in


def accuracy_figure(study: Result, options: FigureOptions) -> Canvas:
    canvas, appearances, curves = Canvas(options, titled(study)), style.appearances(study), []
    for name, by_seed in zip(study.entries, study["accuracy"], strict=True):
        known = ~np.isnan(by_seed).any(axis=0)
        percent = over_seeds(study, 100 * by_seed[:, known])
        curves.append(Curve(study["after_task"][known], percent, appearances[name]))
    (axes,) = canvas.panels
    draw_curves(axes, curves)
    low, high = axes.get_ylim()
    axes.set_ylim(max(low, -2), min(high, 102))
    axes.locator_params("x", integer=True, min_n_ticks=1)
    canvas.label(axes, "Tasks learned", "Accuracy on all classes so far (%)")
    if len(study["seed"]) > 1 and not study.attributes["same_split"]:
        canvas.explain(INTERVALS)
    canvas.legend()
    return canvas


def forgetting_figure(study: Result, options: FigureOptions) -> Canvas:
    canvas = Canvas(options, titled(study), len(study.entries), aspect=0.9, width=19)
    for k, (axes, name) in enumerate(zip(canvas.panels, study.entries, strict=True)):
        percent = 100 * study.part("accuracy_by_task", k).mean(axis=0)
        end = len(percent) + 0.5
        extent = 0.5, end, end, 0.5
        image = axes.imshow(percent, "viridis", vmin=0, vmax=100, extent=extent, aspect="auto")
        axes.grid(False)
        axes.locator_params(integer=True, min_n_ticks=1)
        if len(percent) <= MOST_NUMBERED:
            for row, column in np.argwhere(~np.isnan(percent)):
                value = percent[row, column]
                colour = "black" if value > 55 else "white"
                axes.text(
                    column + 1, row + 1, f"{value:.0f}", color=colour, ha="center", va="center"
                )
        canvas.label(axes, "Task tested", "Tasks learned", study.label(name))
    canvas.figure.colorbar(image, ax=canvas.panels, label="Accuracy (%)", aspect=35, pad=0.02)
    canvas.explain("A column that darkens downward is a task that is being forgotten.")
    if len(study["seed"]) > 1:
        canvas.explain("Each cell is a mean over the seeds.")
    return canvas
