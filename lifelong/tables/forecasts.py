"""A user's table of observations and experts' forecasts."""

import numpy as np
import pandas as pd

from lifelong.arrays import Ints
from lifelong.errors import LifelongError
from lifelong.tables.columns import read_as, refuse_slips
from lifelong.tables.dates import looks_like_date
from lifelong.tables.experts import expert_matrix, find_experts, listed_experts
from lifelong.tables.file import ForecastFile
from lifelong.tables.forecast_rows import ForecastRows
from lifelong.tables.reading import read_sheet
from lifelong.tables.sheet import Sheet, quoted
from lifelong.tables.times import Times, read_time


def read_forecasts(file: ForecastFile) -> ForecastRows:
    sheet = read_sheet(file, [file.target])
    observed = read_as(sheet, sheet.find(file.target, "target"), "number")
    time = _read_time(file, sheet)
    if time and time.column.name == observed.name:
        raise LifelongError(f"{sheet.source}: `target` and `time_column` name the same column.")
    if observed.isna().all():
        raise sheet.error(0, observed.name, "is no observation, and no other row has one.")

    names = [name for name in sheet.names if name not in (observed.name, time and time.column.name)]
    if file.columns is None:
        experts = find_experts(sheet, names, observed.values)
    else:
        experts = listed_experts(sheet, names, file.columns)
    order = _in_time_order(sheet, time) if time else np.arange(len(sheet))
    refuse_slips(sheet, observed)
    _note_unobserved(sheet, observed)
    forecasts = expert_matrix(sheet, experts, if_absent=None)
    labels = sheet.text(time.column.name).iloc[order].tolist() if time else [*map(str, order + 1)]
    return ForecastRows(
        time_column=(time and time.column.name) or "time",
        time_labels=labels,
        times=time.order[order] if time else order + 1.0,
        dated=time is not None and time.dated,
        target=observed.name,
        observed=observed.values[order],
        names=[column.name for column in experts],
        forecasts=forecasts[order],
        notes=sheet.notes,
    )


def _date_columns(sheet: Sheet) -> list[str]:
    """The columns that begin with dates."""
    names = [name for name in sheet.names if not sheet.is_nested(name)]
    return [
        name for name in names if looks_like_date(sheet.text_where(name, slice(10))).mean() > 0.5
    ]


def _read_time(file: ForecastFile, sheet: Sheet) -> Times | None:
    """Dates are used unasked, since a file with its newest row first would show the future."""
    names = (
        [sheet.find(file.time_column, "time_column")] if file.time_column else _date_columns(sheet)
    )
    if len(names) > 1:
        raise LifelongError(
            f"{sheet.source} has dates in the columns {quoted(names)}. Name the one that orders "
            "the rows as `time_column`."
        )
    if not names:
        sheet.notes.append("There is no `time_column`, so the rows are taken in the file's order.")
        return None
    sheet.notes.append(f"The rows are in the order of {quoted(names)}.")
    return read_time(sheet, names[0])


def _in_time_order(sheet: Sheet, time: Times) -> Ints:
    if np.isnan(time.order).any():
        problem = "is not a time. Mend the row, or remove it."
        raise sheet.error(np.isnan(time.order).argmax(), time.column.name, problem)
    order = np.argsort(time.order, kind="stable")
    for place in np.flatnonzero(np.diff(time.order[order]) == 0)[:1]:
        raise sheet.error(
            order[place + 1],
            time.column.name,
            f"repeats the time of row {sheet.cells.index[order[place]]}. A table of forecasts has "
            "one row for each time and one column for each expert; give each series its own table.",
        )
    return order


def _note_unobserved(sheet: Sheet, observed: pd.Series) -> None:
    if observed.isna().any():
        sheet.notes.append(
            f"{observed.isna().sum():,} row(s) have no observation, so they get a forecast and no "
            f"score: row {sheet.row_numbers(observed.isna().to_numpy())}."
        )
