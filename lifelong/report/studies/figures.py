"""How a study's methods learn, what they send, and how fast their agents agree."""

from itertools import cycle

import numpy as np
from matplotlib.axes import Axes

from lifelong.evaluation.scores import in_stages
from lifelong.report import style
from lifelong.report.canvas import Canvas
from lifelong.report.claims.network import published_jumpstarts
from lifelong.report.curves import (
    Curve,
    draw_curves,
    draw_interval,
    limit_to_means,
    log_scale,
    plain_ticks,
)
from lifelong.report.intervals import Estimate
from lifelong.report.options import FigureOptions
from lifelong.report.result import Result
from lifelong.report.studies import LEARNING
from lifelong.report.studies.scores import StudyScores
from lifelong.report.words import capitalised, target_of, titled

SMALLEST_DISTANCE = 1e-9


def learning_figure(study: Result, options: FigureOptions) -> Canvas:
    panels, scores = options.chosen_panels(LEARNING.panels), StudyScores(study)
    lines = sum(appearance.label.count("\n") + 1 for appearance in _compared(study).values())
    least_lines = lines if "jumpstart" in panels else 0
    canvas = Canvas(options, titled(study), panels, least_lines=least_lines)
    for axes, panel in zip(canvas.panels, panels, strict=True):
        draw = _draw_jumpstarts if panel == "jumpstart" else _draw_learning_curves
        draw(canvas, axes, scores)
    canvas.explain(_about_marks(scores))
    canvas.legend()
    return canvas


def traffic_figure(study: Result, options: FigureOptions) -> Canvas:
    canvas, scores = Canvas(options, titled(study)), StudyScores(study)
    (axes,), appearances = canvas.panels, _compared(study)
    sent = dict(zip(study.entries, study["numbers_sent"].mean(axis=1), strict=True))
    errors = dict(zip(study.entries, map(scores.over_seeds, study["score"]), strict=True))
    for name, appearance in appearances.items():
        x, y = sent[name], errors[name].mean
        axes.plot(
            x,
            y,
            appearance.marker,
            color=appearance.colour,
            fillstyle="none",
            label=appearance.label,
        )
    limit_to_means(axes, [errors[name] for name in appearances])
    for name, appearance in appearances.items():
        draw_interval(axes, sent[name], errors[name], appearance.colour)
    if options.log:
        log_scale(axes, [sent[name] for name in appearances], "x")
    canvas.label(axes, "Numbers sent by all agents", _score_label(scores))
    canvas.explain(
        "An agent is a learner that sees only its own tasks; k is a thousand and M a million.",
        _about_marks(scores),
    )
    canvas.legend()
    return canvas


def consensus_figure(study: Result, options: FigureOptions) -> Canvas:
    """Seeds differ by orders of magnitude, which a mean would not show."""
    canvas, appearances = Canvas(options, titled(study)), style.appearances(study)
    (axes,), rounds = canvas.panels, study["round"]
    axes.set(yscale="log", ylim=(SMALLEST_DISTANCE, 3))
    axes.set_xscale("symlog", linthresh=1, linscale=0.3)
    distances = study["consensus_distance"] + np.finfo(float).eps
    curves = [
        Curve(rounds, Estimate(*np.quantile(by_seed, [0.5, 0.25, 0.75], axis=0)), appearances[name])
        for name, by_seed in zip(study["network"], distances, strict=True)
    ]
    draw_curves(axes, curves)
    axes.set_xlim(left=0)
    plain_ticks(axes.xaxis)
    plain_ticks(axes.yaxis)
    canvas.label(axes, "Round", "Relative distance from the central dictionary")
    has_seeds = len(study["seed"]) > 1
    canvas.explain(
        "The dictionary is the knowledge that they share, and in each round they exchange it with "
        "their neighbours. The curve is the farthest agent's distance from the dictionary that one "
        "central learner would find, relative to its size.",
        "It is the median over seeds, with bars between the quartiles." if has_seeds else "",
    )
    canvas.legend()
    return canvas


def _draw_learning_curves(canvas: Canvas, axes: Axes, scores: StudyScores) -> None:
    study, scored = scores.study, scores.study["scored"]
    stages = dict(zip(study.entries, in_stages(study["task_score"], scored), strict=True))
    places = in_stages(np.broadcast_to(study["task"], scored.shape), scored).mean(axis=0)
    appearances = _compared(study)
    draw_curves(
        axes, [Curve(places, scores.over_seeds(stages[n]), appearances[n]) for n in appearances]
    )
    axes.locator_params("x", integer=True)
    canvas.label(axes, "Task, in the order of learning", _score_label(scores))
    canvas.explain("Each point of a curve is the mean of a run of consecutive tasks.")


def _draw_jumpstarts(canvas: Canvas, axes: Axes, scores: StudyScores) -> None:
    study, appearances = scores.study, _compared(scores.study)
    (baseline, *others), rows = study["baseline"], range(len(appearances))
    jumpstarts = study["jumpstart_vs"][:, [scores.methods.index(name) for name in appearances]]
    for row, appearance, by_seed in zip(rows, appearances.values(), jumpstarts[0], strict=True):
        gain = scores.over_seeds(by_seed)
        axes.plot(gain.mean, row, marker=appearance.marker, color=appearance.colour)
        draw_interval(axes, row, gain, appearance.colour, across=True)
    for other, values, marker in zip(others, jumpstarts[1:], cycle("+1234")):
        label = style.plain(f"Over {study.label(other)}")
        axes.plot(values.mean(axis=1), rows, marker, color="0.4", label=label)
    if published := published_jumpstarts(study):
        axes.plot(
            [published.get(name, np.nan) for name in appearances], rows, "kx", label="Published"
        )
    axes.axvline(0, color="0.5", linewidth=0.8)
    axes.set_yticks(rows, [appearance.label for appearance in appearances.values()])
    axes.set_ylim(len(appearances) - 0.5, -0.5)
    canvas.label(axes, f"Jumpstart over {study.label(baseline)} (%)")
    canvas.explain("The jumpstart is how much better the score is than the baseline's.")


def _compared(study: Result) -> dict[str, style.Appearance]:
    """A further baseline is there as a yardstick, and may be far off the others' scale."""
    appearances, yardsticks = style.appearances(study), set(study["baseline"][1:])
    return {
        name: appearance for name, appearance in appearances.items() if name not in yardsticks
    } or appearances


def _about_marks(scores: StudyScores) -> str:
    has_bars = len(scores.study["seed"]) > 1 and not scores.same_split
    return "Marks are means over the seeds, and bars their 95% intervals." if has_bars else ""


def _score_label(scores: StudyScores) -> str:
    target = target_of(scores.study)
    return f"{capitalised(scores.metric.label)}{f' for {target}' if target else ''} when learned"
