"""A user's table of observations and experts' forecasts."""

from contextlib import suppress

import numpy as np

from lifelong.arrays import Bools, Floats, Ints
from lifelong.errors import LifelongError
from lifelong.tables.cells.times import time_columns
from lifelong.tables.columns import read_as, refuse_slips
from lifelong.tables.experts import expert_matrix, find_experts, listed_experts
from lifelong.tables.file import ForecastFile
from lifelong.tables.forecasts.not_experts import only_forecasts
from lifelong.tables.forecasts.rows import CutoffColumn, ForecastRows, SeriesColumn
from lifelong.tables.forecasts.times import (
    TimeColumn,
    find_time_column,
    is_named_as_cutoff,
    read_times,
    read_with_cutoffs,
)
from lifelong.tables.kinds import labels_of
from lifelong.tables.reading import read_sheet
from lifelong.tables.sheet import Sheet, quoted
from lifelong.tables.task_labels import note_lookalikes, read_task_column


def read_forecasts(file: ForecastFile, sheet: Sheet | None = None) -> ForecastRows:
    """`sheet` holds the file's cells, if they have been read already."""
    sheet = read_sheet(file, [file.target]) if sheet is None else sheet
    roles = _find_roles(file, sheet)
    column = read_as(sheet, roles["target"], "number")
    observed = column.to_numpy()
    refuse_slips(sheet, column)
    if np.isnan(observed).all():
        raise sheet.error(0, column.name, "is no observation, and no other row has one.")
    series, series_names = _read_series(sheet, roles.get("series_column"))
    time, cutoff = _read_time(sheet, roles, series, ~np.isnan(observed))

    names = [name for name in sheet.names if name not in roles.values()]
    if file.columns is None:
        experts = only_forecasts(sheet, find_experts(sheet, names, observed), observed)
    else:
        experts = listed_experts(sheet, names, file.columns)
    forecasts = expert_matrix(sheet, experts, if_absent=None, allow_empty_rows=True)
    order = _in_order(sheet, time, series, cutoff)
    order = order[_has_a_forecast(sheet, forecasts, observed)[order]]
    if np.isnan(observed[order]).all():
        raise LifelongError(f"{sheet.source} has no row with both an observation and a forecast.")

    row_numbers = sheet.cells.index.to_numpy()[order]
    return ForecastRows(
        time_column=time.name,
        time_labels=time.labels[order].tolist(),
        times=time.order[order],
        dated=time.dated,
        target=column.name,
        observed=observed[order],
        names=[expert.name for expert in experts],
        forecasts=forecasts[order],
        notes=sheet.notes,
        series=SeriesColumn(
            roles["series_column"], *_used(series[order], series_names), row_numbers
        )
        if series_names
        else None,
        cutoffs=cutoff
        and CutoffColumn(cutoff.name, cutoff.labels[order].tolist(), cutoff.order[order]),
    )


def _find_roles(file: ForecastFile, sheet: Sheet) -> dict[str, str]:
    """The columns that are not experts, by their keys in a config."""
    keys = ("target", "series_column", "cutoff_column")
    roles = {key: sheet.find(name, key) for key in keys if (name := getattr(file, key))}
    if time := find_time_column(file, sheet, list(roles.values())):
        roles["time_column"] = time
    for name in roles.values():
        if len(same := [f"`{key}`" for key in roles if roles[key] == name]) > 1:
            raise LifelongError(f"{sheet.source}: {' and '.join(same)} name the same column.")
    return roles


def _read_series(sheet: Sheet, name: str | None) -> tuple[Ints, list[str]]:
    if name is None:
        return np.zeros(len(sheet), int), []
    column = read_task_column(sheet, name)
    sheet.refuse(column.isna().to_numpy(), name, "names no series")
    places, labels = labels_of(column)
    note_lookalikes(sheet, labels)
    return places.astype(int), labels


def _used(series: Ints, names: list[str]) -> tuple[list[str], Ints]:
    """Only the series that still have a row, and each row's place among them."""
    used = np.bincount(series) > 0
    return [names[place] for place in np.flatnonzero(used)], (np.cumsum(used) - 1)[series]


def _read_time(
    sheet: Sheet, roles: dict[str, str], series: Ints, is_observed: Bools
) -> tuple[TimeColumn, TimeColumn | None]:
    """The times, and any cutoffs. A column named as a cutoff is used unasked, and joins the
    `roles`, since forecasts would otherwise learn from observations that came after them."""
    name = roles.get("time_column")
    sheet.notes.append(
        f"The rows are in the order of {name!r}."
        if name
        else "There is no `time_column`, so the rows are taken in the file's order."
    )
    if name and "cutoff_column" in roles:
        return read_with_cutoffs(sheet, name, roles["cutoff_column"], series, is_observed)
    others = [other for other in sheet.names if other not in roles.values()]
    cutoffs = [other for other in others if is_named_as_cutoff(other)]
    if name and len(cutoffs) == 1:
        with suppress(LifelongError):
            both = read_with_cutoffs(sheet, name, cutoffs[0], series, is_observed)
            roles["cutoff_column"] = cutoffs[0]
            sheet.notes.append(
                f"The column {cutoffs[0]!r} is taken as the `cutoff_column`: a forecast uses only "
                "what was observed by then."
            )
            return both
    if doubtful := cutoffs or [other for other in time_columns(sheet) if other in others]:
        sheet.notes.append(
            f"No cutoff is read from {quoted(doubtful)}. If forecasts were made some rows ahead, "
            "name that time as `cutoff_column` or set `delay`; otherwise their combination learns "
            "from observations that were not yet known, and looks better than it is."
        )
    if name:
        return read_times(sheet, name, series), None
    numbers = np.arange(1, len(sheet) + 1)
    return TimeColumn("time", numbers.astype(float), numbers.astype(str), dated=False), None


def _in_order(sheet: Sheet, time: TimeColumn, series: Ints, cutoff: TimeColumn | None) -> Ints:
    keys = [series, time.order] if cutoff is None else [cutoff.order, series, time.order]
    order = np.lexsort(keys)
    repeats = np.all([np.diff(key[order]) == 0 for key in keys], axis=0)
    for place in np.flatnonzero(repeats)[:1]:
        raise sheet.error(
            order[place + 1],
            time.name,
            f"repeats the time of row {sheet.cells.index[order[place]]}. A table of forecasts has "
            "one column for each expert, and one row for each time, series and cutoff. Name the "
            "column that tells these rows apart as `series_column` or `cutoff_column`; if the "
            "clocks went back between them, write each time with its offset.",
        )
    return order


def _has_a_forecast(sheet: Sheet, forecasts: Floats, observed: Floats) -> Bools:
    """Notes name the rows that have none, and those of the others that have no observation."""
    empty = np.asarray(np.isnan(forecasts).all(axis=1))
    for rows, what in (
        (empty, "no expert's forecast, so they are left out"),
        (np.isnan(observed) & ~empty, "no observation, so they get a forecast and no score"),
    ):
        if rows.any():
            sheet.notes.append(f"{rows.sum():,} row(s) have {what}: row {sheet.row_numbers(rows)}.")
    return ~empty
