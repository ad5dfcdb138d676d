"""A config that combines the forecasts in a user's table, checked by reading the table with it."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from lifelong.errors import LifelongError
from lifelong.propose.answers import Survey, comments, entries, flag
from lifelong.propose.roles import guess_among
from lifelong.tables.cells.times import is_named_as_time
from lifelong.tables.columns import read_as, read_column
from lifelong.tables.file import ForecastFile, TableFile
from lifelong.tables.forecasts.experts import OBSERVATION_NAMES
from lifelong.tables.forecasts.reading import LEAD_KEYS, read_forecasts
from lifelong.tables.forecasts.series import find_series_columns, groups_of
from lifelong.tables.forecasts.times import find_time_columns, is_named_as_cutoff
from lifelong.tables.forecasts.unnamed_leads import is_named_as_lead
from lifelong.tables.kinds import kind_of
from lifelong.tables.reading import read_sheet
from lifelong.tables.sheet import quoted
from lifelong.tables.spelling import as_names, joined_name, words

SERIES_NAMES = re.compile(r"(unique|series|item|ts) id|(time )?series( name)?")
KEYS = ForecastFile.column_keys
LISTS = ("ignore_columns", "columns")

FORECASTS = """\
# {size} and {experts:,} experts. Check the roles and the experts before you run.
{notes}
output: results
seeds: [0]

scenarios:
  data:
    forecasts: # a column of forecasts that is added later takes part too
{settings}
    loss: square # or absolute, percentage, or {{pinball: {{quantile: 0.9}}}}
    level: 90 # the percentage of observations that an interval is to hold

algorithms: # each gives a combined forecast
  shared: {{}} # learns across the series; the others take each series alone
  ml_poly: {{}}
  boa: {{range_per_expert: true}}
"""


def propose_forecasts(
    file: TableFile, source: Mapping[str, Any], **given: str | list[str] | None
) -> str:
    """The text of the config. `given` has the columns that the user has named, by their keys."""
    try:
        return _propose(file, source, {key: names for key, names in given.items() if names})
    except LifelongError as error:
        flags = [f" Here, `{key}` is {flag(key)}." for key in KEYS if f"`{key}`" in str(error)]
        raise LifelongError(f"{error}{''.join(flags)}") from None


def _propose(file: TableFile, source: Mapping[str, Any], given: dict[str, Any]) -> str:
    sheet = read_sheet(file, as_names(given.get("target", [])))
    survey = Survey.of(sheet, **given)
    survey.settings |= {key: as_names(survey.settings[key]) for key in LISTS if key in given}
    _choose_target(survey)
    survey.ask()
    _choose_time(survey)
    _choose_series(survey)
    rows = read_forecasts(ForecastFile(**vars(file), **survey.settings), sheet)
    settings = survey.settings | ({rows.lead.key: rows.lead.name} if rows.lead else {})
    size = f"{len(rows.observed):,} rows"
    if rows.series and len(rows.series.labels) > 1:
        size += f" of {len(rows.series.labels):,} series"
    return FORECASTS.format(
        size=size,
        experts=len(rows.names),
        notes=comments(survey.remarks + rows.notes),
        settings=entries({**source, **{k: settings[k] for k in KEYS if k in settings}}, indent=6),
    )


def _names_with_no_role(survey: Survey) -> list[str]:
    sheet, taken = survey.sheet, survey.taken
    return [name for name in sheet.names if name not in taken and not sheet.is_nested(name)]


def _choose_target(survey: Survey) -> None:
    """Only its name tells the observations from the forecasts. Of two copies, either will do."""
    if "target" not in survey.settings:
        columns = survey.other_columns()
        numbers = [c for c in columns if kind_of(c) == "number" and not is_named_as_time(c.name)]
        named = [c for c in numbers if OBSERVATION_NAMES.fullmatch(words(c.name))]
        named[1:] = [column for column in named[1:] if not column.equals(named[0])]
        survey.settle("target", guess_among(named, numbers), "holds the observations")


def _choose_time(survey: Survey) -> None:
    if "time_column" in survey.settings:
        return
    if names := find_time_columns(survey.sheet, _names_with_no_role(survey)):
        _guess(survey, "time_column", names, "holds the time being forecast")


def _choose_series(survey: Survey) -> None:
    """The columns that tell apart the observations of one time, or else one with a series' name."""
    sheet, settings = survey.sheet, survey.settings
    if "series_column" in settings or "time_column" not in settings:
        return
    names = _names_with_no_role(survey)
    leads = [settings[key] for key in LEAD_KEYS if key in settings]
    leads += [name for name in names if is_named_as_cutoff(name) or is_named_as_lead(name)]
    columns = [read_column(sheet, name) for name in names]
    # A label such as the `origin` of a flight is no cutoff, whatever its name.
    columns = [c for c in columns if c.name not in leads or kind_of(c) == "label"]
    leads = [name for name in leads if all(name != column.name for column in columns)]
    found = find_series_columns(
        sheet,
        columns,
        times=groups_of(*(sheet.distinct(name)[0] for name in as_names(settings["time_column"]))),
        leads=groups_of(np.zeros(len(sheet)), *(sheet.distinct(name)[0] for name in leads)),
        observed=read_as(sheet, settings["target"], "number").to_numpy(),
    )
    named = [c.name for c in columns if SERIES_NAMES.fullmatch(words(c.name)) and not c.is_unique]
    if found or len(named) == 1:
        _guess(survey, "series_column", found or named, "names the series")


def _guess(survey: Survey, key: str, names: list[str], role: str) -> None:
    survey.settings[key] = names if len(names) > 1 else names[0]
    columns = quoted([joined_name(names)])
    survey.remarks.append(f"Guessed that {columns} {role}; {flag(key)} names another.")
