"""Means and their intervals in a panel, on a scale where each curve can be told apart."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.dates import datestr2num
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator
from matplotlib.transforms import offset_copy

from lifelong.arrays import Floats
from lifelong.report.intervals import Estimate
from lifelong.report.style import Appearance

MOST_MARKED = 30
"""A curve of more points than this has markers and bars on only a few."""

FEW_MARKS = 5
DODGE, WIDEST_DODGE = 1.2, 5
"""In points. Bars at one place stand this far apart, but all stay within their markers."""

LEAST_LOG_RATIO = 8
"""Values that differ by a smaller factor keep a linear scale."""

FEW_DECADES = 500
"""A logarithmic axis that spans a smaller factor has ticks at 3, 30 and so on as well."""

INTERVALS = "Lines are means over the seeds, and bars their 95% intervals."
"""For the caption of a figure that `draw_curves` drew."""


class Curve(NamedTuple):
    """`y` is an estimate of arrays, or plain values for a line with no intervals."""

    x: Any
    y: Estimate | Floats
    appearance: Appearance


def draw_curves(
    axes: Axes,
    curves: Sequence[Curve],
    log: bool = False,
    make_room_for: Sequence[Floats] = (),
    most_marked: int = MOST_MARKED,
) -> None:
    """Draw all of a panel's curves. The means set its scale, however wide the intervals are.

    Markers are hollow and staggered, and solid lines lie lowest, so that curves which coincide
    can all be seen. A logarithmic scale also holds the values in `make_room_for`.
    """
    marks = [
        _marked(axes, curve.x, (k + 0.5) / len(curves), most_marked)
        for k, curve in enumerate(curves)
    ]
    for (x, y, appearance), marked in zip(curves, marks, strict=True):
        axes.plot(
            x,
            _mean(y),
            label=appearance.label,
            color=appearance.colour,
            linestyle=appearance.dashes,
            marker=appearance.marker,
            fillstyle="none",
            markevery=marked,
            zorder=2 if appearance.dashes == "-" else 2.1,
        )
    # The first few points of a long curve are far from the rest, and would set a log scale.
    means = [_mean(curve.y)[len(curve.x) // 100 :] for curve in curves]
    if not (log and log_scale(axes, [*means, *make_room_for])):
        limit_to_means(axes, [curve.y for curve in curves if isinstance(curve.y, Estimate)])
    dodge = min(DODGE, WIDEST_DODGE / max(len(curves), 1))
    for k, ((x, y, appearance), marked) in enumerate(zip(curves, marks, strict=True)):
        if isinstance(y, Estimate):
            aside = dodge * (k - (len(curves) - 1) / 2) if len(x) <= most_marked else 0
            at_marks = Estimate(*(np.asarray(end)[marked] for end in y))
            draw_interval(axes, np.asarray(x)[marked], at_marks, appearance.colour, aside=aside)


def draw_interval(
    axes: Axes, at: Any, value: Estimate, colour: Any, *, across: bool = False, aside: float = 0
) -> None:
    """The one way to draw intervals: bars with caps, which cover no curve however wide they are.

    They stand `at` these places on the x axis, moved `aside` by some points, or lie `across`.
    """
    gaps = np.full(np.size(at), np.nan)
    places, ends = (np.column_stack([a, b, gaps]).ravel() for a, b in ((at, at), value[1:]))
    x, y, cap = (ends, places, "|") if across else (places, ends, "_")
    thin: dict[str, Any] = {"linewidth": 0.6, "markeredgewidth": 0.6, "markersize": 3, "alpha": 0.7}
    (bars,) = axes.plot(x, y, color=colour, marker=cap, zorder=1.9, **thin)
    bars.set_transform(offset_copy(axes.transData, axes.get_figure(root=True), aside, 0, "points"))


def _marked(axes: Axes, x: Any, stagger: float, most_marked: int) -> list[int]:
    """All of a few points, or else some that stand evenly along the axis, whatever its scale."""
    if len(x) <= most_marked:
        return list(range(len(x)))
    along = axes.xaxis.get_transform().transform(np.asarray(x, dtype=float))
    shares = (np.arange(FEW_MARKS) + stagger) / FEW_MARKS
    return np.searchsorted(along, along[0] + shares * (along[-1] - along[0])).tolist()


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


def set_limits(axes: Axes, which: str, ends: Sequence[float | str | None]) -> None:
    """An end may be a date, or None to keep it. An axis that must reach zero becomes linear."""
    numbers = [datestr2num(end) if isinstance(end, str) else end for end in ends]
    axis = getattr(axes, f"{which}axis")
    if axis.get_scale() == "log" and any(end is not None and end <= 0 for end in numbers):
        axes.set(**{f"{which}scale": "linear"})
    axes.set(**{f"{which}lim": numbers})
    if axis.get_scale() != "linear":
        plain_ticks(axis)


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
    """Intervals may at most double the range, and take it below zero only if a mean does."""
    if not axes.get_autoscaley_on():  # the caller has chosen the limits
        return
    bottom, top = axes.get_ylim()
    ends = np.hstack([bottom, top, *(end for y in estimates for end in y[1:])])
    room = (top - bottom) / 2
    floor = min(bottom, 0) if axes.dataLim.y0 >= 0 else -np.inf
    axes.set_ylim(max(np.nanmin(ends), bottom - room, floor), min(np.nanmax(ends), top + room))
