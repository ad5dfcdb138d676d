"""Where an encoder meets a user's table: what it records of the table, and what it notes."""

from dataclasses import replace

import numpy as np
import pandas as pd

from lifelong.errors import LifelongError
from lifelong.features.encoder import Encoder, check_size
from lifelong.features.encoding import Encoding
from lifelong.features.periods import PERIODS, on_day_of_period
from lifelong.tables.cells.dates import DAYS_IN_YEAR
from lifelong.tables.cells.labels import read_known_labels
from lifelong.tables.cells.times import Times, read_time
from lifelong.tables.columns import read_as
from lifelong.tables.grouped.feature_columns import check_gaps
from lifelong.tables.kinds import as_text, values_of
from lifelong.tables.sheet import Sheet, quoted
from lifelong.tables.spelling import folded

DESCRIPTIONS = {
    "number": "numbers",
    "duration": "durations, in days",
    "label": "labels, with an indicator for each",
}


def fit_encoder(sheet: Sheet, features: pd.DataFrame, fill: bool) -> Encoder:
    """The encoder of the `features` that were read from a sheet, whose notes say what they are."""
    given = {key: value for key, value in vars(sheet.given).items() if value is not None}
    spelling = replace(sheet.usual, **given)
    encoder = replace(Encoder.fit(features), fill=fill, spelling=spelling, typed=sheet.typed)
    check_size(len(features), len(encoder.feature_names))
    for kind, description in DESCRIPTIONS.items():
        if names := [e.name for e in encoder.encodings if e.kind == kind and not e.is_coded]:
            sheet.notes.append(f"Features that are {description}: {quoted(names)}.")
    for encoding in encoder.encodings:
        if encoding.is_coded:
            sheet.notes.append(
                f"The column {encoding.name!r} has {len(encoding.labels):,} labels, so its feature "
                "is each label's mean target in other training rows. A scenario does not use it."
            )
        if encoding.kind == "date" and (dates := features[encoding.name]).count():
            seasons = "".join(f" and a {cycle} season" for cycle in encoding.waves)
            sheet.notes.append(
                f"The dates in {encoding.name!r} run from {dates.min().date()} to "
                f"{dates.max().date()}. As features they give a trend{seasons}."
            )
    check_gaps(sheet, features, fill)
    return encoder


def as_in_training(sheet: Sheet, encoder: Encoder) -> Sheet:
    """New rows, which the conventions of the training table settle where they are in doubt."""
    typed = sheet.typed and encoder.typed
    return replace(sheet, usual=replace(encoder.spelling), typed=typed, in_utc=encoder.in_utc)


def read_new_features(sheet: Sheet, encoder: Encoder, time_column: str | None) -> pd.DataFrame:
    """The encoder's columns, found by name, and each read as the kind that it was."""
    header = set(map(folded, sheet.names))
    if lacking := [name for name in encoder.columns if folded(name) not in header]:
        raise LifelongError(
            f"{sheet.source} lacks the column(s) {quoted(lacking)}, which the model was "
            f"fitted with. Its columns are {quoted(sheet.names)}."
        )
    columns = [_read(sheet, each, each.name == time_column) for each in encoder.encodings]
    features = pd.DataFrame({c.name: c for c in columns}, index=sheet.cells.index, copy=False)
    check_gaps(sheet, features, encoder.fill)
    return features.set_axis(encoder.columns, axis="columns")


def read_new_time(sheet: Sheet, encoding: Encoding) -> Times:
    """Times of the kind, and in the century, of those in training."""
    is_dated = encoding.kind == "date"
    near = 1970 + int(np.mean(encoding.span) / DAYS_IN_YEAR) if is_dated and encoding.span else None
    name = sheet.find(encoding.name, "time_column")
    return read_time(sheet, name, None if encoding.kind == "label" else is_dated, near)


def _read(sheet: Sheet, encoding: Encoding, is_time: bool) -> pd.Series:
    name = sheet.find(encoding.name, "features")
    if encoding.kind == "label":
        return read_known_labels(sheet, name, encoding.labels)
    if not is_time and encoding.kind != "date":
        return read_as(sheet, name, encoding.kind)
    column = read_new_time(sheet, encoding).column
    if encoding.period:
        column = _in_periods(sheet, column, encoding)
    if encoding.span:
        _note_far_times(sheet, column, *encoding.span)
    return column


def _in_periods(sheet: Sheet, dates: pd.Series, encoding: Encoding) -> pd.Series:
    moved = on_day_of_period(dates, encoding.period, encoding.day_of_period)
    for row in np.flatnonzero((moved != dates) & dates.notna())[:1]:
        sheet.notes.append(
            f"In training, each date in {dates.name!r} stood for a {PERIODS[encoding.period]}. So "
            f"do these: {sheet.cell(row, dates.name)!r} is read as {moved.iloc[row].date()}."
        )
    return moved


def _note_far_times(sheet: Sheet, times: pd.Series, first: float, last: float) -> None:
    """Far is beyond the training times by over half of their span."""
    if (is_far := np.abs(values_of(times) - (first + last) / 2) > last - first).any():
        ends = (
            pd.to_datetime([first, last], unit="D").round("s")
            if times.dtype.kind == "M"
            else [first, last]
        )
        sheet.notes.append(
            f"In {is_far.sum():,} row(s), {times.name!r} is far outside the training rows, which "
            f"run from {as_text(ends[0])} to {as_text(ends[1])}: row {sheet.row_numbers(is_far)}, "
            f"the first read as {as_text(times[is_far].iloc[0])}. Trust their predictions less."
        )
