"""The kinds of column, each told from its dtype alone."""

from typing import Any, Literal

import numpy as np
import pandas as pd

from lifelong.arrays import Floats, Ints

Kind = Literal["number", "date", "duration", "label"]

KIND_OF_TYPE: dict[str, Kind] = {
    **dict.fromkeys(["floating", "integer", "mixed-integer-float", "decimal"], "number"),
    **dict.fromkeys(["datetime64", "datetime", "date", "period"], "date"),
    **dict.fromkeys(["timedelta64", "timedelta"], "duration"),
}
"""By the names of pandas's `infer_dtype`. Text, categories and all other types are labels."""

EPOCH = np.datetime64("1970-01-01", "us")
DAY = np.timedelta64(1, "D")


def kind_of(column: pd.Series) -> Kind:
    return KIND_OF_TYPE.get(pd.api.types.infer_dtype(column), "label")


def values_of(column: pd.Series) -> Floats:
    """Numbers, days since 1970, lengths in days, or codes of labels. NaN is missing.

    >>> values_of(pd.Series(pd.to_timedelta(["36h", None])))
    array([1.5, nan])
    """
    match kind_of(column):
        case "number":
            return column.to_numpy(dtype=float, na_value=np.nan)
        case "date":
            return (as_dates(column).to_numpy() - EPOCH) / DAY
        case "duration":
            return column.astype("timedelta64[us]").to_numpy() / DAY
    codes = pd.factorize(column)[0]
    return np.where(codes < 0, np.nan, codes)


def as_dates(column: pd.Series) -> pd.Series:
    """Dates of any type, as plain ones. A period is its first day, and a zone is dropped."""
    if isinstance(column.dtype, pd.PeriodDtype):
        column = column.dt.start_time
    elif column.dtype == object and pd.api.types.infer_dtype(column) == "datetime":
        column = column.map(lambda time: time.replace(tzinfo=None), na_action="ignore")
    return pd.to_datetime(column).dt.tz_localize(None).astype("datetime64[us]")


def labels_of(column: pd.Series) -> tuple[Ints, list[str]]:
    """Each row's place among the labels, or -1, and the labels in order of appearance."""
    codes, labels = pd.factorize(column)
    return codes, [as_text(label) for label in labels.tolist()]


def as_text(value: Any) -> str:
    """A typed cell as a CSV file would spell it.

    >>> [as_text(value) for value in (7.0, 0.5, None, True, pd.Timestamp("2024-01-31"))]
    ['7', '0.5', '', 'True', '2024-01-31']
    """
    if isinstance(value, str):
        return value
    if pd.isna(value) is True:
        return ""
    return str(value).removesuffix(".0").removesuffix(" 00:00:00")
