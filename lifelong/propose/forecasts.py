"""A config that combines the forecasts in a user's table, checked by reading the table with it."""

import re
from collections.abc import Mapping
from typing import Any

from lifelong.propose.answers import Survey, comments, entries
from lifelong.propose.roles import guess_among
from lifelong.tables.file import ForecastFile, TableFile
from lifelong.tables.forecasts import read_forecasts
from lifelong.tables.kinds import kind_of
from lifelong.tables.reading import read_sheet
from lifelong.tables.spelling import words
from lifelong.tables.times import is_named_as_time

OBSERVATION_NAMES = re.compile(r"y( true)?|target|obs|observed|observations?|actuals?|truth")

FORECASTS = """\
# {rows:,} times and {experts:,} experts. Check `target` and `columns` before you run.
{notes}
output: results
seeds: [0]

scenarios:
  data:
    forecasts:
{settings}
    loss: square # or absolute, percentage, or {{pinball: {{quantile: 0.9}}}}

algorithms: # each gives a combined forecast
  ml_poly: {{}}
  boa: {{}}
  adahedge: {{}}
  fixed_share: {{}}
"""


def propose_forecasts(file: TableFile, source: Mapping[str, Any], **given: str | None) -> str:
    """The text of the config. `given` has the columns that the user has named."""
    survey = Survey.of(read_sheet(file, [given["target"]] if given["target"] else []), **given)
    _choose_roles(survey)
    rows = read_forecasts(ForecastFile(**vars(file), **survey.settings))
    return FORECASTS.format(
        rows=len(rows.observed),
        experts=len(rows.names),
        notes=comments(survey.remarks + rows.notes),
        settings=entries({**source, **survey.settings, "columns": rows.names}, indent=6),
    )


def _choose_roles(survey: Survey) -> None:
    """Only its name tells the observations from the forecasts."""
    columns = survey.other_columns()
    if "target" not in survey.settings:
        numbers = [c for c in columns if kind_of(c) == "number" and not is_named_as_time(c.name)]
        named = [c for c in numbers if OBSERVATION_NAMES.fullmatch(words(c.name))]
        survey.settle("target", guess_among(named, numbers), "holds the observations")
    times = [
        c for c in columns if kind_of(c) == "date" or (is_named_as_time(c.name) and c.is_unique)
    ]
    if "time_column" not in survey.settings and times:
        survey.settle("time_column", guess_among(times, times), "orders the rows")
    survey.ask()
