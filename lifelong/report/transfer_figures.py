"""How a study's methods learn, what they send, and how fast their agents agree."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from lifelong.collective.scores import in_stages
from lifelong.report import style
from lifelong.report.intervals import Estimate, estimate
from lifelong.report.published import published_jumpstarts
from lifelong.report.result import Result

SMALLEST_DISTANCE = 1e-9


def learning_figure(study: Result) -> Figure:
    looks, scored = style.looks(study.entries), study["scored"]
    height = max(3.8, 1 + 0.26 * len(looks))
    figure, (curves, gains) = style.panels(2, study.name, len(scored), height)
    stages = in_stages(study["task_score"], scored)
    places = in_stages(np.broadcast_to(study["task"], scored.shape), scored).mean(axis=0)
    jumpstarts, published = study["jumpstart"], published_jumpstarts(study)
    for k, (name, look) in enumerate(looks.items()):
        style.curve(curves, places, estimate(stages[k]), name, look)
        gain = estimate(jumpstarts[k])
        gains.errorbar(gain.mean, k, xerr=gain.high - gain.mean, **look | {"linestyle": ""})
    if published:
        rows = [list(looks).index(name) for name in published]
        gains.plot(list(published.values()), rows, "kx", label="published")
        gains.legend(loc="upper right", handlelength=1)
    curves.set(xlabel="task", ylabel=_score_label(study))
    gains.axvline(0, color="0.5", linewidth=0.8)
    gains.set_yticks(range(len(looks)), map(style.shortened, looks))
    gains.set(xlabel=f"jumpstart over {study['baseline'][0]} (%)", ylim=(len(looks) - 0.5, -0.5))
    style.legend(figure, curves)
    return figure


def traffic_figure(study: Result) -> Figure:
    looks, scores = style.looks(study.entries), study["score"]
    height = max(3.8, 1 + 0.2 * len(looks))
    figure, (axes,) = style.panels(1, study.name, scores.shape[1], height)
    sent = study["numbers_sent"].mean(axis=1)
    for k, (name, look) in enumerate(looks.items()):
        _point(axes, sent[k], estimate(scores[k]), name, look)
    style.log_scale(axes, [sent], "x")
    axes.set(xlabel="numbers sent, by all agents together", ylabel=_score_label(study))
    style.legend(figure, axes)
    return figure


def consensus_figure(study: Result) -> Figure:
    """Distances span many orders of magnitude, so their mean is geometric."""
    looks, distances = style.looks(study.entries), study["consensus_distance"]
    figure, (axes,) = style.panels(1, study.name, distances.shape[1])
    for name, by_seed in zip(study["network"], distances, strict=True):
        logs = estimate(np.log(by_seed + np.finfo(float).eps))
        style.curve(axes, study["round"], Estimate(*np.exp(logs)), name, looks[name])
    axes.set(yscale="log", ylim=(SMALLEST_DISTANCE, 3), xlabel="round")
    axes.set(ylabel="relative distance to the centralised dictionary")
    axes.set_xscale("symlog", linthresh=1, linscale=0.3)
    axes.set_xlim(left=0)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter("{x:g}")
        axis.set_minor_formatter("")
    style.legend(figure, axes)
    return figure


def _point(axes: Axes, x: Any, y: Estimate, name: str, look: style.Look) -> None:
    axes.plot(x, y.mean, label=name, **look | {"linestyle": "", "markersize": 6})
    axes.vlines(x, y.low, y.high, color=look["color"], linewidth=1)


def _score_label(study: Result) -> str:
    return f"{study.attributes['metric'].upper()} when learned"
