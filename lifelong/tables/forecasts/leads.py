"""How far ahead each row was forecast, from a column of cutoffs or a column of horizons."""

import re
from collections.abc import Mapping

import numpy as np
import pandas as pd

from lifelong.arrays import Bools, Floats, Ints
from lifelong.tables.cells.missing import missing_among_numbers
from lifelong.tables.cells.numbers import read_numbers
from lifelong.tables.columns import read_as
from lifelong.tables.forecasts.rows import Lead
from lifelong.tables.forecasts.steps import (
    MOST_STEPS,
    moved_back,
    ranks,
    steps_between,
    times_before,
    usual_step,
)
from lifelong.tables.forecasts.times import (
    TimeColumn,
    cutoffs_through_clock_changes,
    labels,
    read_times,
    read_with_cutoffs,
    refuse_missing,
    through_clock_changes,
)
from lifelong.tables.kinds import kind_of, values_of
from lifelong.tables.sheet import Sheet
from lifelong.tables.spelling import words

DAYS_IN_UNIT = {
    "min(ute)?": 1 / 1440,
    "hour|hr": 1 / 24,
    "day": 1,
    "week|wk": 7,
    "month": 31,
    "quarter": 92,
    "year": 366,
}
"""The longest that each unit can be, so that a cutoff errs early."""
MILLISECONDS_IN_DAY = 86_400_000
FEWEST_FOR_HABIT = 3  # cutoffs; with fewer, a row that is not ahead of its cutoff is a slip
HUB_COLUMNS = {"reference_date", "horizon", "target_end_date"}
"""The layout of forecast hubs, which count from horizon 0 even in a table that lacks it."""


def read_lead(
    sheet: Sheet, roles: Mapping[str, str], series: Ints, observed: Floats
) -> tuple[TimeColumn, Lead]:
    """The times, and the lead that the `cutoff_column` or the `horizon_column` states.

    If there are both, the earlier cutoff holds.
    """
    leads = []
    if "cutoff_column" in roles:
        name = roles["cutoff_column"]
        as_written, cutoffs = read_with_cutoffs(sheet, roles["time_column"], name)
        time, repeated_hours = through_clock_changes(as_written, series, cutoffs, observed)
        cutoffs = cutoffs_through_clock_changes(cutoffs, repeated_hours, time.order, series)
        leads.append(_from_cutoffs(sheet, "cutoff_column", name, cutoffs, time, series, observed))
    if "horizon_column" in roles:
        name = roles["horizon_column"]
        counts, unit = read_horizons(sheet, name)
        if not leads:
            as_written = read_times(sheet, roles.get("time_column"))
            time, _ = through_clock_changes(as_written, series, counts, observed)
        if time.dated and unit and not np.isclose(unit, usual_step(time.order), rtol=0.11):
            cutoffs = ((time.order - counts * unit) * MILLISECONDS_IN_DAY).round()
            cutoffs /= MILLISECONDS_IN_DAY
            lead = _from_cutoffs(sheet, "horizon_column", name, cutoffs, time, series, observed)
        else:
            lead = _from_steps(sheet, name, counts, time, series, observed)
        leads.append(lead)
    return time, leads[0]._replace(cutoffs=np.min([lead.cutoffs for lead in leads], axis=0))


def read_horizons(sheet: Sheet, name: str) -> tuple[Floats, float | None]:
    """The numbers in cells such as 6, "h6" or "6 weeks", and the days in their unit, if any.

    The unit may be in the cells or in the column's name.
    """
    codes, spellings = sheet.distinct(name)
    if kind_of(sheet.cells[name]) == "duration" or spellings.str.contains(":").any():
        return values_of(read_as(sheet, name, "duration")), 1
    counts = read_numbers(sheet, name)
    in_words = spellings.str.extract(r"^(?:\D*?[^-\d]\D*?)?(-?\d+)\D*$")[0].astype(float)
    text = words(" ".join([name, *spellings.head(10).str.replace(r"\d", " ", regex=True)]))
    units = [days for unit, days in DAYS_IN_UNIT.items() if re.search(rf"\b({unit})s?\b", text)]
    return np.where(np.isnan(counts), in_words.to_numpy()[codes], counts), max(units, default=None)


def _from_cutoffs(
    sheet: Sheet,
    key: str,
    name: str,
    cutoffs: Floats,
    time: TimeColumn,
    series: Ints,
    observed: Floats,
) -> Lead:
    written, is_stated = labels(sheet, name), ~np.isnan(cutoffs)
    rows, last = _rows_to_come(sheet, name, is_stated, time.order, series, observed)
    cutoffs[rows] = time.order[last]
    if key == "cutoff_column":
        written[rows] = time.labels[last]
    refuse_missing(sheet, name, np.isnan(cutoffs), "a time")
    horizons = steps_between(series, cutoffs, time.order)
    if shift := _steps_not_yet_known(sheet, name, horizons, cutoffs, time):
        cutoffs = np.where(is_stated, moved_back(cutoffs, time.order, shift), cutoffs)
        horizons = horizons + shift * is_stated
    return Lead(key, name, written.tolist(), cutoffs, horizons)


def _from_steps(
    sheet: Sheet, name: str, counts: Floats, time: TimeColumn, series: Ints, observed: Floats
) -> Lead:
    is_stated = ~np.isnan(counts)
    rows, last = _rows_to_come(sheet, name, is_stated, time.order, series, observed)
    counts[rows] = 1
    is_count = (counts % 1 == 0) & (np.abs(counts) <= MOST_STEPS)
    refuse_missing(sheet, name, ~is_count, f"a whole number of steps up to {MOST_STEPS:,}")
    horizons = counts.astype(int)
    origins = ranks(time.order) - horizons
    horizons += _steps_not_yet_known(sheet, name, horizons, origins, time)
    cutoffs = times_before(series, time.order, horizons)
    if len(rows):
        cutoffs[rows] = time.order[last]
        horizons[rows] = steps_between(series, cutoffs, time.order)[rows]
    return Lead("horizon_column", name, labels(sheet, name).tolist(), cutoffs, horizons)


def _steps_not_yet_known(
    sheet: Sheet, name: str, horizons: Ints, cutoffs: Floats | Ints, time: TimeColumn
) -> int:
    """By how many steps the stated cutoffs are later than the last observation that was known.

    A time that is being forecast has not been observed. Forecast hubs begin at horizon 0, so
    their reference date is the first time that was not known, and not the last that was.
    """
    least = min(int(horizons.min()), 1)
    if least <= 0:
        of_cutoffs = pd.Series(horizons).groupby(cutoffs).min().sort_values().to_numpy()
        least = min(int(of_cutoffs[min(FEWEST_FOR_HABIT - 1, len(of_cutoffs) // 2)]), 1)
    if name in HUB_COLUMNS and set(sheet.names) >= HUB_COLUMNS:
        least = min(least, 0)
    is_reversed = (horizons < 0).mean() > 0.5
    if (is_slip := horizons < (1 if is_reversed else least)).any():
        row = is_slip.argmax()
        raise sheet.error(
            row,
            name,
            f"does not put the cutoff before the row's time, {time.labels[row]}. A cutoff is the "
            "time of the last observation that was known when the row was forecast, and "
            "`time_column` holds the time being forecast.",
        )
    if least <= 0:
        sheet.notes.append(
            f"By {name!r} the horizons begin at {least}, a time that had not yet been observed. So "
            f"every cutoff is moved back by {1 - least} step(s), and horizons are reported from 1."
        )
    return 1 - least


def _rows_to_come(
    sheet: Sheet, name: str, is_stated: Bools, times: Floats, series: Ints, observed: Floats
) -> tuple[Ints, Ints]:
    """The rows with neither a lead nor an observation, and the last observed row before each.

    statsforecast's `forecast` writes such rows. The last observed row is of the same series or,
    for a new series, of any.
    """
    is_observed = ~np.isnan(observed)
    if not (asked := ~is_stated & ~is_observed).any():
        return np.empty(0, int), np.empty(0, int)
    asked[asked] = missing_among_numbers(sheet, sheet.text_where(name, asked))
    rows = pd.DataFrame({"time": times, "series": series, "row": np.arange(len(times))})
    left, right = (rows[mask].sort_values("time") for mask in (asked, is_observed))
    own, anyones = (
        pd.merge_asof(left, right, on="time", by=by, allow_exact_matches=False).row_y
        for by in ("series", None)
    )
    last = own.fillna(anyones).dropna()
    sheet.notes.append(
        f"{len(last):,} row(s) have neither an observation nor a {name!r}, so the time of the "
        "last observation before each is taken as its cutoff."
    )
    return left.row.to_numpy()[last.index], last.to_numpy(int)
