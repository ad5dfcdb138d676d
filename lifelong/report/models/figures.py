"""How far off a study's predictions are."""

import numpy as np
from matplotlib.axes import Axes

from lifelong.arrays import Floats
from lifelong.report import style
from lifelong.report.canvas import Canvas
from lifelong.report.curves import log_scale
from lifelong.report.options import FigureOptions
from lifelong.report.result import Result
from lifelong.report.studies.scores import StudyScores
from lifelong.report.words import capitalised, counted, target_of

MOST_POINTS = 2000
GROUPS = 10


def predicted_figure(study: Result, options: FigureOptions) -> Canvas:
    scores = StudyScores(study)
    name = scores.saved if scores.saved in scores.methods else scores.ranking(scores.methods).best
    observed, predicted = study["observation"], study.part("prediction", scores.methods.index(name))
    canvas = Canvas(options, f"{capitalised(study.title)}: {study.label(name)}", aspect=0.9)
    (axes,), colour = canvas.panels, style.appearances(study)[name].colour
    if scores.family.has_classes:
        groups = _groups(predicted)
        shares = [np.bincount(groups, each) / np.bincount(groups) for each in (observed, predicted)]
        axes.plot(*shares, "o", color=colour)
        _draw_diagonal(axes, 0, 1)
        canvas.label(axes, f"Observed share of {scores.positive_class}", "Predicted probability")
        canvas.explain("Each point is a group of rows with like predictions.")
    else:
        shown = np.random.default_rng(0).permutation(len(observed))[:MOST_POINTS]
        points = np.array([observed[shown], predicted[shown]])
        axes.plot(
            *points, ".", color=colour, markeredgewidth=0, alpha=0.5 if shown[100:].size else 1
        )
        is_skewed = points.min() >= 0 and points.max() > 10 * np.median(points)
        if options.log and is_skewed:
            log_scale(axes, [points], "x")
            log_scale(axes, [points], "y")
        _draw_diagonal(axes, points.min(), points.max())
        target = target_of(study) or "target"
        canvas.label(axes, f"Observed {target}", f"Predicted {target}")
        sample = f"{len(shown):,} of the" if len(shown) < len(observed) else "all"
        canvas.explain(f"The points are {sample} {counted(len(observed), 'row')}.")
    canvas.explain(
        f"Perfect predictions would lie on the line. transfer/{study.name}.predictions.csv has "
        "every row and method."
    )
    return canvas


def _groups(predicted: Floats) -> np.ndarray:
    """Tenths of the rows by their prediction, with equal predictions kept together."""
    cuts = np.quantile(predicted, np.arange(1, GROUPS) / GROUPS)
    return np.unique(np.searchsorted(cuts, predicted), return_inverse=True)[1]


def _draw_diagonal(axes: Axes, low: float, high: float) -> None:
    axes.plot([low, high], [low, high], color="0.3", linewidth=0.8)
    axes.set_ylim(axes.get_xlim())
