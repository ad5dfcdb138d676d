"""How one column becomes features."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from lifelong.arrays import Floats
from lifelong.features.periods import find_period
from lifelong.features.seasons import count_waves, date_feature_names, date_features
from lifelong.tables.kinds import Kind, as_dates, kind_of, labels_of, values_of
from lifelong.tables.limits import MAX_LABELS


@dataclass(frozen=True)
class Encoding:
    """What was learned of a column in training. Its features are NaN where a cell is missing."""

    name: str
    kind: Kind
    flagged: bool = False  # whether a further feature says that the cell is missing
    labels: list[str] = field(default_factory=list)
    origin: float = 0.0  # of a date's trend
    waves: dict[str, int] = field(default_factory=dict)  # of each of a date's cycles
    span: Sequence[float] = ()  # the least and the greatest number or date
    period: str = ""  # if each date stood for a week, month, quarter or year
    day_of_period: int = 0
    unit: str = ""  # of numbers, or how dates were numbered, as in "YYYY.MM"
    sources: Sequence[str] = ()  # the table's columns, if the reader made this one from them
    side: str = ""  # if this flags the cells of its source that are bounds: "below" or "above"

    @classmethod
    def fit(cls, column: pd.Series) -> "Encoding":
        encoding = cls(column.name, kind_of(column), column.hasnans)
        if encoding.kind == "label":
            return replace(encoding, labels=labels_of(column)[1])
        if column.isna().all():
            return encoding
        if encoding.kind != "date":
            values = values_of(column)
            return replace(encoding, span=[float(np.nanmin(values)), float(np.nanmax(values))])
        dates = as_dates(column).drop_duplicates().dropna().sort_values()
        days, (period, day) = values_of(dates), find_period(dates)
        return replace(
            encoding,
            origin=float(days[0]),
            waves=count_waves(days),
            span=days[[0, -1]].tolist(),
            period=period,
            day_of_period=day,
        )

    @property
    def columns(self) -> list[str]:
        """The table's columns that it needs."""
        return list(self.sources) or [self.name]

    @property
    def is_coded(self) -> bool:
        """Whether the labels are so many that their code is the feature, for `LabelMeans`."""
        return len(self.labels) > MAX_LABELS

    @property
    def feature_names(self) -> list[str]:
        match self.kind:
            case "label" if self.is_coded:
                names = [f"{self.name} (mean target)"]
            case "label":
                names = [f"{self.name}={label}" for label in self.labels]
            case "date":
                names = date_feature_names(self.name, self.waves)
            case "duration":
                names = [f"{self.name} (days)"]
            case _:
                names = [self.name]
        return [*names, f"{self.name} is missing"] if self.flagged else names

    def values(self, column: pd.Series) -> Floats:
        """A number for each row. That of a label is its place among `labels`, or -1 if new."""
        if self.kind != "label":
            return values_of(column)
        codes, labels = labels_of(column)
        return np.append(pd.Index(self.labels, dtype=str).get_indexer(labels), np.nan)[codes]

    def features(self, values: Floats) -> Iterator[Floats]:
        """One feature after another."""
        if self.is_coded:
            yield np.where(values >= 0, values, np.nan)
        elif self.kind == "label":
            absent = np.where(values >= 0, 0, np.nan)
            yield from (absent + (values == place) for place in range(len(self.labels)))
        elif self.kind == "date":
            yield from date_features(values, self.origin, self.waves)
        else:
            yield values
        if self.flagged:
            yield np.isnan(values).astype(float)
