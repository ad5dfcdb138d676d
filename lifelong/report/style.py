"""What all figures share: colours that are safe for colour-blind readers, scales, and saving."""

from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from lifelong.atomic import atomic
from lifelong.report.intervals import Estimate
from lifelong.report.result import variant

Look = dict[str, Any]

# The palettes of Okabe and Ito, and of Paul Tol.
COLOURS = (
    "#0072B2", "#D55E00", "#009E73", "#E69F00", "#CC79A7", "#000000",
    "#56B4E9", "#882255", "#999933", "#332288", "#888888", "#44AA99",
)  # fmt: skip
DASHES = ("-", (0, (5, 2)), (0, (6, 1.5, 1.5, 1.5)), (0, (2.5, 1.5)), (0, (9, 2)))
MARKERS = "os^DvPX<>h*p"
ALGORITHMS = (
    "ewa_ll", "ftl", "ftl_dp", "adahedge", "flipflop", "fixed_share",
    "anytime_hedge", "squint", "boa", "ml_poly", "fpl", "ftl_unbinarised",
)  # fmt: skip
METHODS = (
    "colla line", "colla star", "colla complete", "colla random", "ella", "stl",
    "offline_colla", "hierarchical", "pooled", "gomtl",
)  # fmt: skip
PLACES = {kind: place for kinds in (ALGORITHMS, METHODS) for place, kind in enumerate(kinds)}

matplotlib.style.use("default")  # a user's matplotlibrc must not change cached figures
matplotlib.rcParams.update(
    {
        "text.parse_math": False,  # names are text, whatever they hold
        "pdf.fonttype": 42,
        "font.size": 9,
        "axes.titlesize": 10,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "legend.frameon": False,
        "legend.handlelength": 3,
        "lines.linewidth": 1.5,
        "lines.markersize": 4.5,
    }
)


def looks(entries: Mapping[str, Mapping[str, Any]]) -> dict[str, Look]:
    """A built-in kind has one colour everywhere. Its further entries take colours left spare."""
    kinds = {name: variant(entry) for name, entry in entries.items()}
    taken = {PLACES.get(kind) for kind in kinds.values()}
    spare = [place for place in range(len(COLOURS)) if place not in taken]
    uses: Counter[int] = Counter()
    chosen: dict[str, Look] = {}
    for name, kind in kinds.items():
        place = PLACES.get(kind, len(chosen) % len(COLOURS))
        if spare and (uses[place] or kind not in PLACES):
            place = spare.pop(0)
        chosen[name] = {
            "color": COLOURS[place],
            "linestyle": DASHES[(place + uses[place]) % len(DASHES)],
            "marker": MARKERS[(place + uses[place]) % len(MARKERS)],
        }
        uses[place] += 1
    return chosen


def panels(
    count: int, title: str, seeds: int, height: float = 3.8, shows: str = "mean and 95% interval"
) -> tuple[Figure, list[Axes]]:
    figure = Figure(figsize=(2.2 + 4.2 * count, height), layout="constrained")
    spread = "one seed" if seeds == 1 else f"{shows} over {seeds} seeds"
    figure.suptitle(f"{title}: {spread}", x=0.01, ha="left")
    axes = list(figure.subplots(1, count, squeeze=False)[0])
    for each in axes:
        each.grid(alpha=0.25, linewidth=0.5)
    return figure, axes


def curve(axes: Axes, x: Any, y: Estimate, label: str, look: Look) -> None:
    """A mean in its band. Markers show where there are few points."""
    axes.plot(x, y.mean, label=label, **(look if len(x) <= 30 else look | {"marker": None}))
    axes.fill_between(x, y.low, y.high, color=look["color"], alpha=0.12, linewidth=0)


def legend(figure: Figure, axes: Axes) -> None:
    figure.legend(*axes.get_legend_handles_labels(), loc="outside right center")


def log_scale(axes: Axes, means: Iterable[Any], which: str = "y") -> None:
    """Logarithmic over the means' range, and linear about zero if they reach it."""
    values = np.concatenate([np.ravel(mean) for mean in means])
    largest, axis = np.abs(values).max(), getattr(axes, f"{which}axis")
    set_scale, margin = getattr(axes, f"set_{which}scale"), 2.5 if which == "y" else 1.3
    if not largest or largest < 8 * np.abs(values).min():
        return
    if values.min() > 1e-12 * largest:
        set_scale("log")
        limits = values.min() / margin, largest * margin
    else:
        typical = np.quantile(np.abs(values[np.abs(values) > 1e-12 * largest]), 0.05)
        linear = 10 ** np.floor(np.log10(max(typical, 1e-4 * largest)))
        set_scale("symlog", linthresh=linear, linscale=0.5)
        limits = min(2 * values.min(), -0.2 * linear), max(2 * values.max(), linear)
    axes.set(**{f"{which}lim": limits})
    axis.set_major_formatter("{x:g}")
    axis.set_minor_formatter("")


def shortened(text: str, most: int = 40) -> str:
    text = " ".join(text.split())
    return text if len(text) <= most else text[: most - 1] + "…"


def save(figure: Figure, paths: Iterable[str], dpi: int) -> None:
    """Files hold no date, so that equal results give equal bytes."""
    for path in map(Path, paths):
        metadata = {"CreationDate": None} if path.suffix == ".pdf" else None
        with atomic(path) as partial:
            figure.savefig(partial, format=path.suffix[1:], dpi=dpi, metadata=metadata)
        figure.set_layout_engine(None)  # the first file's layout serves the others
