"""A config that combines the forecasts in a user's table, checked by reading the table with it."""

import re
from collections.abc import Mapping
from typing import Any

import pandas as pd

from lifelong.propose.answers import Survey, comments, entries
from lifelong.propose.roles import guess_among
from lifelong.tables.cells.times import is_named_as_time
from lifelong.tables.experts import NAMES_EXPERTS
from lifelong.tables.file import ForecastFile, TableFile
from lifelong.tables.forecasts.not_experts import OBSERVATION_NAMES
from lifelong.tables.forecasts.reading import read_forecasts
from lifelong.tables.forecasts.times import is_named_as_cutoff
from lifelong.tables.identifiers import are_whole
from lifelong.tables.kinds import kind_of
from lifelong.tables.reading import read_sheet
from lifelong.tables.spelling import folded, words

SERIES_NAMES = re.compile(r"(unique|series|item|ts) id|(time )?series( name)?")

FORECASTS = """\
# {size} and {experts:,} experts. Check `target` and `columns` before you run.
{notes}
output: results
seeds: [0]

scenarios:
  data:
    forecasts:
{settings}
    loss: square # or absolute, percentage, or {{pinball: {{quantile: 0.9}}}}
    level: 90 # the percentage of observations that an interval is to hold

algorithms: # each gives a combined forecast
{first}  ml_poly: {{}}
  boa: {{range_per_expert: true}}
{last}"""
FOR_MANY_SERIES = "  shared: {} # learns across the series; the others take each series alone\n"
FOR_ONE_SERIES = "  adahedge: {}\n  fixed_share: {}\n"


def propose_forecasts(file: TableFile, source: Mapping[str, Any], **given: str | None) -> str:
    """The text of the config. `given` has the columns that the user has named."""
    sheet = read_sheet(file, [given["target"]] if given["target"] else [])
    survey = Survey.of(sheet, **given)
    _choose_target(survey)
    _choose_times(survey)
    if not survey.questions:
        _choose_series(survey)
    survey.ask()
    rows = read_forecasts(ForecastFile(**vars(file), **survey.settings), sheet)
    count = len(rows.series.labels) if rows.series else 1
    return FORECASTS.format(
        size=f"{len(rows.observed):,} rows" + f" of {count:,} series" * (count > 1),
        experts=len(rows.names),
        notes=comments(survey.remarks + rows.notes),
        settings=entries({**source, **survey.settings, "columns": rows.names}, indent=6),
        first=FOR_MANY_SERIES * (count > 1),
        last=FOR_ONE_SERIES * (count == 1),
    )


def _choose_target(survey: Survey) -> None:
    """Only its name tells the observations from the forecasts. Of two copies, either will do."""
    if "target" not in survey.settings:
        columns = survey.other_columns()
        numbers = [c for c in columns if kind_of(c) == "number" and not is_named_as_time(c.name)]
        named = [c for c in numbers if OBSERVATION_NAMES.fullmatch(words(c.name))]
        named[1:] = [column for column in named[1:] if not column.equals(named[0])]
        survey.settle("target", guess_among(named, numbers), "holds the observations")


def _choose_times(survey: Survey) -> None:
    columns = survey.other_columns()
    cutoffs = [c for c in columns if is_named_as_cutoff(c.name) and kind_of(c) != "label"]
    if "cutoff_column" not in survey.settings and cutoffs:
        survey.settle("cutoff_column", guess_among(cutoffs, cutoffs), "holds the cutoffs")
    columns = [column for column in columns if not is_named_as_cutoff(column.name)]
    named = [column for column in columns if is_named_as_time(column.name)]
    times = [c for c in columns if kind_of(c) == "date"] or [c for c in named if c.is_unique]
    if "time_column" not in survey.settings and (times or _is_panel(survey)):
        survey.settle("time_column", guess_among(times or named, times or named), "orders the rows")


def _is_panel(survey: Survey) -> bool:
    """Whether its times are expected to repeat."""
    labelled = any(
        SERIES_NAMES.fullmatch(words(column.name)) or kind_of(column) == "label"
        for column in survey.other_columns()
    )
    timed = any(is_named_as_time(name) for name in survey.sheet.names)
    return bool(survey.settings.keys() & {"series_column", "cutoff_column"}) or (labelled and timed)


def _choose_series(survey: Survey) -> None:
    """A column with a series' name, or else one that tells apart the rows of the same time."""
    if "series_column" in survey.settings or "time_column" not in survey.settings:
        return
    sheet, columns = survey.sheet, survey.other_columns()
    names = [survey.settings[k] for k in ("time_column", "cutoff_column") if k in survey.settings]
    times = pd.DataFrame({name: sheet.distinct(name)[0] for name in names})
    found = [column for column in columns if SERIES_NAMES.fullmatch(words(column.name))]
    found = [column for column in found if not column.is_unique]
    if not found and times.duplicated().any():
        found = [
            column
            for column in columns
            if _could_name_series(column)
            and not times.assign(_series=column.array).duplicated().any()
        ]
        found = [column for column in found if kind_of(column) == "label"] or found
    if found:
        survey.settle("series_column", guess_among(found, found), "names the series")


def _could_name_series(column: pd.Series) -> bool:
    is_code = kind_of(column) == "number" and are_whole(column.dropna().to_numpy())
    repeats = column.nunique() <= len(column) / 2
    names_experts = NAMES_EXPERTS.fullmatch(folded(column.name))
    return (is_code or kind_of(column) == "label") and repeats and not names_experts
