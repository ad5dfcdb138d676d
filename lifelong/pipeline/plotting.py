"""The main figure of a result, for a notebook or a script."""

import os
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import xarray as xr
from matplotlib.figure import Figure

from lifelong.config.figures import FigureSection, check_colours, resolve_style
from lifelong.config.sections import unknown, validate
from lifelong.errors import LifelongError
from lifelong.report import classes, forecasts, outputs, scenarios, studies, sweeps
from lifelong.report.classes.section import is_about_classes
from lifelong.report.forecasts import is_forecast
from lifelong.report.options import FigureOptions
from lifelong.report.result import Result
from lifelong.report.style import styled


def plot(result: xr.Dataset | str | os.PathLike, **options: Any) -> Figure:
    """The figure with which a run would present a result, as a Matplotlib figure.

    `result` is what `compute` returned, or a scenario's, study's or sweep's NetCDF file. `options`
    are keys of a config's `figures`, such as `width=3.15` or `panels=["loss_by_row"]`.

    A notebook shows the figure, and `savefig` writes it. It does not belong to `pyplot`.
    """
    section = validate(FigureSection, options, "plot")
    given = section.model_dump(mode="json", include=set(vars(FigureOptions())))
    style = resolve_style(section.style, Path.cwd())
    given["style"] = style and str(style)
    chosen = FigureOptions(**given)
    if isinstance(result, xr.Dataset):
        read = Result.of_dataset(result, chosen)
    elif isinstance(result, str | os.PathLike) and Path(result).is_file():
        read = Result(Path(result), chosen)
    else:
        raise LifelongError(
            "plot takes the whole Dataset that `compute` returned, or the path of a result's "
            f"NetCDF file; found {result!r:.80}"
        )
    main = _main_figure(read)
    for panel in [*(section.panels or []), *section.limits]:
        if panel not in main.panels:
            raise LifelongError(f"plot: {unknown('panel', panel, main.panels)}")
    check_colours(section.colours, {*read.entries, *read.methods})
    with styled(chosen):
        canvas = resolve_name(f"lifelong.report.{main.function}")(read, chosen)
        canvas.lay_out()
    return canvas.figure


def _main_figure(result: Result) -> outputs.Figure:
    if "setting_1" in result:
        return sweeps.CURVES
    if is_about_classes(result):
        return classes.ACCURACY
    if "task_score" in result:
        return studies.LEARNING
    if is_forecast(result):
        return forecasts.FORECASTS
    if result.is_about_loss:
        return scenarios.METHODS
    return scenarios.REGRET if result.entries else scenarios.LOSSES
