"""A linear model's seasons as curves, which its sines and cosines do not show."""

import io
from typing import NamedTuple

import numpy as np

from lifelong.arrays import Floats
from lifelong.features.seasons import CYCLES, date_features
from lifelong.report.canvas import Canvas
from lifelong.report.models.coefficients import Coefficients
from lifelong.report.options import FigureOptions
from lifelong.report.sections import Drawing
from lifelong.report.style import styled

MOST_TASKS = 30


class Axis(NamedTuple):
    """A cycle starts at `start`, in days since 1970, and its `ticks` divide it evenly."""

    label: str
    start: float
    ticks: list[str]


AXES = {
    "yearly": Axis("Time of year", 0, ["Jan", "Mar", "May", "Jul", "Sep", "Nov"]),
    "weekly": Axis("Day of the week", 4, ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]),
    "daily": Axis("Time of day", 0, ["0:00", "6:00", "12:00", "18:00"]),
}
PHASES = np.linspace(0, 1, 169)


def season_curves(cycle: str, weights: Floats) -> Floats:
    """What the waves add at each of the `PHASES`, for weights as (task, wave)."""
    days = AXES[cycle].start + PHASES * CYCLES[cycle].days
    _, *waves = date_features(days, 0, {cycle: weights.shape[1] // 2})
    return weights @ np.array(waves)


def season_drawing(coefficients: Coefficients, method: str, target: str) -> Drawing:
    seasons, options, svg = coefficients.seasons(), FigureOptions(title=False), io.StringIO()
    tasks = list(coefficients.by_task.values())
    shown = tasks[:: -(-len(tasks) // MOST_TASKS)]
    weights = np.array([[float(row["coefficient"]) for row in coefficients.overall], *shown])
    with styled(options):
        canvas = Canvas(options, "", len(seasons))
        for axes, ((column, cycle), places) in zip(canvas.panels, seasons.items(), strict=True):
            typical, *own = season_curves(cycle, weights[:, places])
            axes.plot(PHASES, np.transpose(own), color="0.75", linewidth=0.5)
            axes.plot(PHASES, typical, linewidth=2)
            label, _, ticks = AXES[cycle]
            axes.set_xticks(np.arange(len(ticks)) / len(ticks), ticks)
            canvas.label(axes, f"{label}, from {column}", f"Added to {target}")
        canvas.figure.set_layout_engine("constrained")
        canvas.figure.savefig(svg, format="svg", metadata={"Date": None})
    grey = "each task" if len(shown) == len(tasks) else f"{len(shown)} of the tasks"
    caption = f"What the season adds in {method}: thick for a typical task, and grey for {grey}."
    return Drawing(svg.getvalue(), caption)
