"""Means and their intervals in a panel, on a scale where each curve can be told apart."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from lifelong.arrays import Floats
from lifelong.report.intervals import Estimate
from lifelong.report.style import Appearance

MOST_MARKED = 30
"""A curve of more points than this has markers on only a few."""

MARKER_SPACING = 0.25
WIDEST_BAND = 0.33
"""As a share of the panel's height. A band that is wider on average gives way to bars."""

LEAST_LOG_RATIO = 8
"""Values that differ by a smaller factor keep a linear scale."""

FEW_DECADES = 500
"""A logarithmic axis that spans a smaller factor has ticks at 3, 30 and so on as well."""

BANDS = (
    "Lines are means over the seeds, and bands their 95% intervals; thin bars stand in for a "
    "very wide band."
)
"""For the caption of a figure that `draw_curves` drew."""


class Curve(NamedTuple):
    """`y` is an estimate of arrays, or plain values for a line with no band."""

    x: Any
    y: Estimate | Floats
    appearance: Appearance


def draw_curves(
    axes: Axes, curves: Sequence[Curve], log: bool = False, make_room_for: Sequence[Floats] = ()
) -> None:
    """Draw all of a panel's curves. The means set its scale, so that no band floods it.

    Markers are hollow and staggered, and solid lines lie lowest, so that curves which coincide
    can all be seen. A logarithmic scale also holds the values in `make_room_for`.
    """
    staggers = (np.arange(len(curves)) + 0.5) / len(curves) * MARKER_SPACING
    for (x, y, appearance), stagger in zip(curves, staggers, strict=True):
        axes.plot(
            x,
            _mean(y),
            label=appearance.label,
            color=appearance.colour,
            linestyle=appearance.dashes,
            marker=appearance.marker,
            fillstyle="none",
            markevery=None if len(x) <= MOST_MARKED else (stagger, MARKER_SPACING),
            zorder=2 if appearance.dashes == "-" else 2.1,
        )
    # The first few points of a long curve are far from the rest, and would set a log scale.
    means = [_mean(curve.y)[len(curve.x) // 100 :] for curve in curves]
    if not (log and log_scale(axes, [*means, *make_room_for])):
        limit_to_means(axes, [curve.y for curve in curves if isinstance(curve.y, Estimate)])
    for curve, stagger in zip(curves, staggers, strict=True):
        if isinstance(curve.y, Estimate):
            _draw_band(axes, *curve, stagger, opacity=min(0.13, 0.8 / len(curves)))


def log_scale(axes: Axes, values: Sequence[Any], which: str = "y") -> bool:
    """Make an axis logarithmic if the values span a wide range, and say whether they do.

    If they reach zero, the axis is linear around it.
    """
    every = np.concatenate([np.ravel(each) for each in values])
    every = every[np.isfinite(every)]
    sizes = np.abs(every)
    if not sizes.any() or sizes.max() < LEAST_LOG_RATIO * sizes.min():
        return False
    set_scale, margin = getattr(axes, f"set_{which}scale"), 2.5 if which == "y" else 1.3
    if every.min() > (tiny := 1e-12 * sizes.max()):
        set_scale("log")
        limits = every.min() / margin, every.max() * margin
    else:
        typical = np.quantile(sizes[sizes > tiny], 0.05)
        linear = 10 ** np.floor(np.log10(max(typical, 1e-4 * sizes.max())))
        set_scale("symlog", linthresh=linear, linscale=max(1, np.log10(sizes.max() / linear) / 3))
        limits = min(2 * every.min(), -0.2 * linear), max(2 * every.max(), linear)
    axes.set(**{f"{which}lim": limits})
    plain_ticks(getattr(axes, f"{which}axis"))
    return True


def plain_ticks(axis: Any) -> None:
    """Write a logarithmic axis's numbers out. Minor ticks cost a third of the time to draw."""
    axis.set_major_formatter(FuncFormatter(lambda value, _: _tick(value)))
    axis.set_minor_locator(NullLocator())
    least, most = axis.get_view_interval()
    if axis.get_scale() == "log" and most < FEW_DECADES * least:
        axis.set_major_locator(LogLocator(subs=(1, 3), numticks=10))


def _tick(value: float) -> str:
    """
    >>> [_tick(value) for value in (0.001, 1000, 1e5, 3e7)]
    ['0.001', '1,000', '100k', '30M']
    """
    size = abs(value)
    if 1e4 <= size < 1e9:
        text = f"{value / 1e3:g}k" if size < 1e6 else f"{value / 1e6:g}M"
    else:
        text = f"{value:,g}" if 1e-4 <= size < 1e4 or not size else f"{value:.0e}"
    return text.replace("e+0", "e").replace("e-0", "e-").replace("-", "\N{MINUS SIGN}")


def _mean(y: Estimate | Floats) -> Floats:
    return np.asarray(y.mean if isinstance(y, Estimate) else y)


def limit_to_means(axes: Axes, estimates: Sequence[Any]) -> None:
    """Bands may at most double the range, and do not take it below zero if the means stay above."""
    if not axes.get_autoscaley_on():  # the caller has chosen the limits
        return
    bottom, top = axes.get_ylim()
    ends = np.hstack([bottom, top, *(end for y in estimates for end in y[1:])])
    room = (top - bottom) / 2
    floor = min(bottom, 0) if axes.dataLim.y0 >= 0 else -np.inf
    axes.set_ylim(max(np.nanmin(ends), bottom - room, floor), min(np.nanmax(ends), top + room))


def _draw_band(
    axes: Axes, x: Any, y: Any, appearance: Appearance, stagger: float, opacity: float
) -> None:
    """A band, or in place of a very wide one a few bars, which cover nothing."""
    if np.isnan(y.low).all():
        return
    limits, scaled = np.array(axes.get_ylim()), axes.yaxis.get_transform().transform
    low, high = np.clip([y.low, y.high], *limits)
    shares = (scaled(high) - scaled(low)) / np.ptp(scaled(limits))
    narrow = shares <= 2 * WIDEST_BAND
    if np.nanmean(shares) <= WIDEST_BAND and narrow[len(x) // 20 :].all():
        axes.fill_between(
            x, low, high, where=narrow, color=appearance.colour, alpha=opacity, linewidth=0
        )
        return
    few = (len(x) * np.arange(stagger, 1, MARKER_SPACING)).astype(int)
    at = slice(None) if len(x) <= MOST_MARKED else few
    axes.vlines(
        np.asarray(x)[at], low[at], high[at], color=appearance.colour, linewidth=0.6, alpha=0.6
    )
