"""Where an encoder meets a user's table: what it records of the table, and what it notes."""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd

from lifelong.errors import LifelongError
from lifelong.features.encoder import Encoder, check_size
from lifelong.features.encoding import Encoding
from lifelong.features.periods import PERIODS, on_day_of_period
from lifelong.tables.cells.amounts import SIDES, bounds, read_amounts
from lifelong.tables.cells.dates import DAYS_IN_YEAR
from lifelong.tables.cells.labels import read_known_labels
from lifelong.tables.cells.periods import with_joined_time
from lifelong.tables.cells.times import Times, read_time
from lifelong.tables.columns import read_as
from lifelong.tables.grouped.feature_columns import check_gaps, flag_name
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
    encodings = [_as_read(sheet, Encoding.fit(column)) for _, column in features.items()]
    encoder = Encoder(encodings, fill=fill, spelling=spelling, typed=sheet.typed, in_utc=False)
    check_size(len(features), len(encoder.feature_names))
    for kind, description in DESCRIPTIONS.items():
        if names := [e.name for e in encoder.encodings if e.kind == kind and not e.is_coded]:
            sheet.notes.append(f"Features that are {description}: {quoted(names)}.")
    for encoding in encoder.encodings:
        if encoding.kind == "number" and encoding.unit:
            sheet.notes.append(f"The numbers in {encoding.name!r} have the unit {encoding.unit!r}.")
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


def _as_read(sheet: Sheet, encoding: Encoding) -> Encoding:
    """With what the reader did to the column, so that it can do the same to new rows."""
    for name, side in product(sheet.units, SIDES):
        if encoding.name == flag_name(name, side):
            return replace(encoding, sources=[name], side=side)
    unit = "" if encoding.kind == "label" else sheet.units.get(encoding.name, "")
    return replace(encoding, unit=unit, sources=sheet.joined.get(encoding.name, ()))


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
    for encoding in encoder.encodings:
        sheet = _with_time(sheet, encoding)
    columns = [_read(sheet, each, each.name == time_column) for each in encoder.encodings]
    features = pd.DataFrame({c.name: c for c in columns}, index=sheet.cells.index, copy=False)
    check_gaps(sheet, features, encoder.fill)
    return features.set_axis([each.name for each in encoder.encodings], axis="columns")


def read_new_time(sheet: Sheet, encoding: Encoding) -> Times:
    """Times of the kind, and in the century, of those in training."""
    is_dated = encoding.kind == "date"
    near = 1970 + int(np.mean(encoding.span) / DAYS_IN_YEAR) if is_dated and encoding.span else None
    sheet = _with_time(sheet, encoding)
    name = sheet.find(encoding.name, "time_column")
    layout = encoding.unit or ("YYYYWW" if encoding.period == "W" else "")
    if encoding.kind == "label":
        return read_time(sheet, name)
    return read_time(sheet, name, is_dated, near, layout if is_dated else "")


def _with_time(sheet: Sheet, encoding: Encoding) -> Sheet:
    if encoding.kind != "date" or not encoding.sources or encoding.name in sheet.joined:
        return sheet
    return with_joined_time(sheet, encoding.sources)


def _read(sheet: Sheet, encoding: Encoding, is_time: bool) -> pd.Series:
    if encoding.side:
        is_bound = bounds(sheet, sheet.find(encoding.sources[0], "features"), encoding.side)
        return sheet.column(encoding.name, is_bound * 1.0)
    name = sheet.find(encoding.name, "features")
    if encoding.kind == "label":
        return read_known_labels(sheet, name, encoding.labels)
    if not is_time and encoding.kind == "number":
        return sheet.column(name, read_amounts(sheet, name, encoding.unit))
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
    if (is_moved := (moved != dates) & dates.notna()).any():
        row = int(is_moved.argmax())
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
