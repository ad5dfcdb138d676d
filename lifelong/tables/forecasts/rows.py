"""Observations and experts' forecasts of them, wherever they come from."""

from dataclasses import dataclass
from typing import NamedTuple

from lifelong.arrays import Floats, Ints


class SeriesColumn(NamedTuple):
    names: list[str]  # of the one or more columns that together name a series
    labels: list[str]
    of_row: Ints  # each row's place among the labels
    row_in_table: Ints  # as a spreadsheet numbers it


class Lead(NamedTuple):
    """How far ahead each row was forecast, and the column that says so."""

    key: str  # `cutoff_column` or `horizon_column`
    name: str
    labels: list[str]  # as the user wrote them
    cutoffs: Floats  # the last time that had been observed
    horizons: Ints  # the steps from then to the row's time, from 1 up

    def of_rows(self, rows: Ints) -> "Lead":
        labels = [self.labels[row] for row in rows.tolist()]
        return self._replace(
            labels=labels, cutoffs=self.cutoffs[rows], horizons=self.horizons[rows]
        )


@dataclass(frozen=True, kw_only=True)
class ForecastRows:
    """A row for each time, in order; in a panel, one for each time, series and cutoff.

    An observation is NaN where there is none, as in the last rows. A forecast is NaN where its
    expert is absent, and every row has at least one.
    """

    time_column: str
    time_labels: list[str]  # as the user wrote them
    times: Floats
    dated: bool  # whether `times` are days since 1970
    target: str
    observed: Floats
    names: list[str]
    forecasts: Floats  # (row, expert)
    notes: list[str]
    series: SeriesColumn | None = None
    lead: Lead | None = None
