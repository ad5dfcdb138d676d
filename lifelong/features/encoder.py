"""From a typed frame to a matrix of features, in the same way for training and for prediction."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field

import numpy as np
import pandas as pd

from lifelong.arrays import Floats, Ints
from lifelong.errors import LifelongError
from lifelong.features.encoding import Encoding
from lifelong.tables.limits import MAX_TABLE_FEATURES, MAX_TABLE_VALUES
from lifelong.tables.spelling import Spelling

BLOCK_ROWS = 8192  # are encoded at once, so that they stay in the processor's cache


@dataclass(frozen=True)
class Encoder:
    """Turns the columns of a data frame into features, each by its dtype.

    A missing cell and a label that is new give NaN, which `Scaling` fills from the training rows.
    The fields after `encodings` record how the training table was read, for new rows' sake.

    >>> encoder = Encoder.fit(pd.DataFrame({"price": [2.5, 3], "day": ["mon", "tue"]}))
    >>> encoder.feature_names
    ['price', 'day=mon', 'day=tue']
    >>> encoder.transform(pd.DataFrame({"day": ["tue"], "price": [4]}))
    array([[4., 0., 1.]])
    """

    encodings: list[Encoding]
    fill: bool = False  # whether a cell may be missing
    spelling: Spelling = field(default_factory=Spelling)
    typed: bool = False  # if not, as in every model of version 1.1, labels fold their letter case
    in_utc: bool = True  # only those models move times to UTC

    @classmethod
    def fit(cls, frame: pd.DataFrame) -> "Encoder":
        return cls([Encoding.fit(column) for _, column in frame.items()], in_utc=False)

    @classmethod
    def of_numbers(cls, names: Sequence[str]) -> "Encoder":
        """An encoder for features that are numbers already."""
        return cls([Encoding(name, "number") for name in names])

    @classmethod
    def from_json(cls, text: str) -> "Encoder":
        saved = json.loads(text)
        saved["encodings"] = [Encoding(**fields) for fields in saved["encodings"]]
        saved["spelling"] = Spelling(**saved["spelling"])
        return cls(**saved)

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @property
    def columns(self) -> list[str]:
        """The columns that a table must have."""
        return list(dict.fromkeys(name for each in self.encodings for name in each.columns))

    @property
    def feature_names(self) -> list[str]:
        return [name for encoding in self.encodings for name in encoding.feature_names]

    @property
    def feature_columns(self) -> list[str]:
        """The column that each feature comes from."""
        return [e.columns[0] if e.side else e.name for e in self.encodings for _ in e.feature_names]

    @property
    def label_groups(self) -> list[list[int]]:
        """For each column of labels, the places of its indicators among the features."""
        return [self._places(e).tolist() for e in self.encodings if e.labels and not e.is_coded]

    @property
    def coded(self) -> list[int]:
        """The places of the features that hold the code of one of many labels."""
        return [int(self._places(encoding)[0]) for encoding in self.encodings if encoding.is_coded]

    def _places(self, encoding: Encoding) -> Ints:
        return self.feature_columns.index(encoding.name) + np.arange(len(encoding.labels))

    def transform(self, frame: pd.DataFrame) -> Floats:
        """The features of each row. The frame's columns are of the kinds that they were."""
        check_size(len(frame), len(self.feature_names))
        matrix = np.empty((len(frame), len(self.feature_names)))
        columns = [(encoding, encoding.values(frame[encoding.name])) for encoding in self.encodings]
        for start in range(0, len(frame), BLOCK_ROWS):
            rows = slice(start, start + BLOCK_ROWS)
            features = (f for encoding, values in columns for f in encoding.features(values[rows]))
            for place, feature in enumerate(features):
                matrix[rows, place] = feature
        return matrix


def check_size(rows: int, features: int) -> None:
    if features > MAX_TABLE_FEATURES or features * rows > MAX_TABLE_VALUES:
        raise LifelongError(
            f"The table gives {features:,} features of {rows:,} rows. The limits are "
            f"{MAX_TABLE_FEATURES:,} features and {MAX_TABLE_VALUES:,} values; use fewer "
            "`features` or rows."
        )
