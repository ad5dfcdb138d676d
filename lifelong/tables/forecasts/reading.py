"""A user's table of observations and experts' forecasts."""

import json
from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import chain
from typing import NoReturn

import numpy as np
import pandas as pd

from lifelong.arrays import Bools, Floats, Ints
from lifelong.errors import LifelongError
from lifelong.tables.columns import read_as, refuse_slips
from lifelong.tables.experts import (
    columns_of_numbers,
    expert_matrix,
    listed_experts,
    read_columns,
    refuse_long_form,
)
from lifelong.tables.file import FORECAST_ROLES, ForecastFile
from lifelong.tables.forecasts.experts import Candidates
from lifelong.tables.forecasts.leads import read_lead
from lifelong.tables.forecasts.rows import ForecastRows, Lead, SeriesColumn
from lifelong.tables.forecasts.series import find_series_columns, groups_of
from lifelong.tables.forecasts.times import (
    TimeColumn,
    find_time_columns,
    read_times,
    through_clock_changes,
    with_time_column,
)
from lifelong.tables.forecasts.unnamed_leads import find_lead
from lifelong.tables.kinds import kind_of
from lifelong.tables.reading import read_sheet
from lifelong.tables.sheet import Sheet, quoted
from lifelong.tables.task_labels import match_tasks, note_lookalikes

LEAD_KEYS = ("cutoff_column", "horizon_column")


def read_forecasts(
    file: ForecastFile, sheet: Sheet | None = None, quantile: float = 0.5
) -> ForecastRows:
    """`sheet` holds the file's cells, if they have been read already.

    `quantile` is the quantile of the observations that the forecasts are judged by.
    """
    sheet = read_sheet(file, [file.target]) if sheet is None else sheet
    columns, listed, unnamed = _find_roles(file, sheet)
    roles = {key: names[0] for key, names in columns.items()}
    if "time_column" in columns:
        sheet, roles["time_column"] = with_time_column(sheet, columns["time_column"])
    series_columns = columns.get("series_column", [])
    column = read_as(sheet, roles["target"], "number")
    observed = column.to_numpy()
    refuse_slips(sheet, column)
    if np.isnan(observed).all():
        raise sheet.error(0, column.name, "is no observation, and no other row has one.")
    series, series_names = _read_series(sheet, series_columns)
    others = cache(partial(read_columns, sheet, unnamed))
    time, lead = _read_time_and_lead(sheet, roles, others, series, observed, listed)
    order, repeats = _in_order(time, series, lead)
    if len(repeats):
        _refuse_repeats(sheet, repeats[0], others(), series_columns, series, time, lead, observed)

    if file.columns is None:
        numbers = columns_of_numbers(
            sheet, [c for c in others() if not lead or c.name != lead.name]
        )
        cutoffs = lead.cutoffs if lead else None
        candidates = Candidates(sheet, numbers, observed, series, time.order, cutoffs, order)
        experts = candidates.experts(quantile)
    else:
        taken = [*roles.values(), *chain(*columns.values()), *([lead.name] if lead else [])]
        experts = listed_experts(sheet, [n for n in sheet.names if n not in taken], file.columns)
    forecasts = expert_matrix(sheet, experts, if_absent=None, allow_empty_rows=True)
    order = order[_has_a_forecast(sheet, forecasts, observed)[order]]
    if np.isnan(observed[order]).all():
        raise LifelongError(f"{sheet.source} has no row with both an observation and a forecast.")

    row_numbers = sheet.cells.index.to_numpy()[order]
    return ForecastRows(
        time_column=time.name or "time",
        time_labels=time.labels[order].tolist(),
        times=time.order[order],
        dated=time.dated,
        target=column.name,
        observed=observed[order],
        names=[expert.name for expert in experts],
        forecasts=forecasts[order],
        notes=sheet.notes,
        series=SeriesColumn(series_columns, *_used(series[order], series_names), row_numbers)
        if series_columns
        else None,
        lead=lead and lead.of_rows(order),
    )


def _find_roles(
    file: ForecastFile, sheet: Sheet
) -> tuple[dict[str, list[str]], list[str], list[str]]:
    """The columns with a role, by their keys in a config; the listed experts; and the rest."""
    given = {key: getattr(file, key) for key in FORECAST_ROLES}
    roles = {
        key: sheet.find_all(names, key) for key, names in given.items() if names not in (None, [])
    }
    key_of: dict[str, str] = {}
    for key, names in roles.items():
        for name in names:
            if key_of.setdefault(name, key) != key:
                raise LifelongError(
                    f"{sheet.source}: `{key_of[name]}` and `{key}` name the same column."
                )
    listed = [sheet.find(name, "columns") for name in file.columns or ()]
    unnamed = [name for name in sheet.names if name not in key_of and name not in listed]
    if "time_column" not in roles:
        if found := find_time_columns(sheet, unnamed):
            roles["time_column"] = found
            unnamed = [name for name in unnamed if name not in found]
        elif roles.keys() & {"series_column", "cutoff_column"}:
            raise LifelongError(
                f"{sheet.source}: name the `time_column` too, out of {quoted(sheet.names)}. If "
                "the table has only cutoffs and horizons, name the cutoffs as `time_column`."
            )
    return roles, listed, unnamed


def _read_series(sheet: Sheet, names: list[str]) -> tuple[Ints, list[str]]:
    if not names:
        return np.zeros(len(sheet), int), []
    places, labels = match_tasks(sheet, names, key="series_column")
    note_lookalikes(sheet, labels)
    return places.astype(int), labels


def _used(series: Ints, names: list[str]) -> tuple[list[str], Ints]:
    """Only the series that still have a row, and each row's place among them."""
    used = np.bincount(series) > 0
    return [names[place] for place in np.flatnonzero(used)], (np.cumsum(used) - 1)[series]


def _read_time_and_lead(
    sheet: Sheet,
    roles: dict[str, str],
    others: Callable[[], list[pd.Series]],
    series: Ints,
    observed: Floats,
    listed: list[str],
) -> tuple[TimeColumn, Lead | None]:
    """The times, and any lead that the config names or that one of the `others` states."""
    if (name := roles.get("time_column")) is None:
        sheet.notes.append("There is no `time_column`, so the rows are taken in the file's order.")
    else:
        sheet.notes.append(f"The rows are in the order of {quoted([name])}.")
    if roles.keys() & LEAD_KEYS:
        return read_lead(sheet, roles, series, observed)
    time = read_times(sheet, name)
    if found := find_lead(sheet, others(), time, series, observed, listed):
        return read_lead(sheet, roles | found, series, observed)
    return through_clock_changes(time, series, np.zeros(len(sheet)), observed)[0], None


def _in_order(time: TimeColumn, series: Ints, lead: Lead | None) -> tuple[Ints, Ints]:
    """The rows by time, series and cutoff, and the pairs of rows in which all three are equal."""
    keys = [series, time.order] if lead is None else [lead.cutoffs, series, time.order]
    order = np.lexsort(keys)
    places = np.flatnonzero(np.all([np.diff(key[order]) == 0 for key in keys], axis=0))
    return order, np.column_stack([order[places], order[places + 1]])


def _refuse_repeats(
    sheet: Sheet,
    pair: Ints,
    others: Sequence[pd.Series],
    series_columns: list[str],
    series: Ints,
    time: TimeColumn,
    lead: Lead | None,
    observed: Floats,
) -> NoReturn:
    leads = groups_of(lead.cutoffs if lead else np.zeros(len(sheet)))
    if found := find_series_columns(sheet, others, groups_of(series, time.order), leads, observed):
        names = [*series_columns, *found]
        value = json.dumps(names if len(names) > 1 else names[0], ensure_ascii=False)
        advice = f"If these rows are of different series, set `series_column` to {value}."
    else:
        numbers = [column for column in others if kind_of(column) == "number"]
        refuse_long_form(sheet, [c for c in others if kind_of(c) == "label"], numbers)
        advice = (
            "Remove a row that is there twice, or name the column that tells the two apart as "
            "`time_column`, `series_column`, `cutoff_column` or `horizon_column`. If the clocks "
            "went back between them, write each time with its offset."
        )
    raise sheet.error(
        pair[1],
        time.name,
        f"repeats the time of row {sheet.cells.index[pair[0]]}. A table of forecasts has one "
        f"column for each expert, and one row for each time, series and cutoff. {advice}",
    )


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
