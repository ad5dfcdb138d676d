"""Where an encoder meets a user's table: what it records of the table, and what it notes."""

from dataclasses import replace

import pandas as pd

from lifelong.errors import LifelongError
from lifelong.features.encoder import Encoder, check_size
from lifelong.features.encoding import Encoding
from lifelong.tables.columns import read_as
from lifelong.tables.feature_columns import check_gaps
from lifelong.tables.labels import read_known_labels
from lifelong.tables.sheet import Sheet, quoted
from lifelong.tables.spelling import folded
from lifelong.tables.times import read_time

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
        if names := [encoding.name for encoding in encoder.encodings if encoding.kind == kind]:
            sheet.notes.append(f"Features that are {description}: {quoted(names)}.")
    for encoding in encoder.encodings:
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
    return replace(sheet, usual=replace(encoder.spelling), typed=sheet.typed and encoder.typed)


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


def _read(sheet: Sheet, encoding: Encoding, is_time: bool) -> pd.Series:
    name = sheet.find(encoding.name, "features")
    if encoding.kind == "label":
        return read_known_labels(sheet, name, encoding.labels)
    if is_time:
        return read_time(sheet, name, dated=encoding.kind == "date").column
    return read_as(sheet, name, encoding.kind)
