"""A data frame where a config has the path of a table."""

import hashlib
from io import BytesIO
from types import SimpleNamespace
from typing import TYPE_CHECKING

from lifelong.errors import LifelongError

if TYPE_CHECKING:
    import pandas as pd


class HeldTable(BytesIO):
    """A frame as a Parquet file in memory, so that it is read exactly as that file would be.

    It has what the readers of tables ask of a path: a `suffix`, a size, and a name for messages.
    """

    suffix = ".parquet"

    @classmethod
    def of(cls, frame: "pd.DataFrame") -> "HeldTable":
        frame = frame.set_axis(list(map(str, frame.columns)), axis="columns")
        if frame.columns.has_duplicates:
            twice = frame.columns[frame.columns.duplicated()][0]
            raise LifelongError(f"The data frame has {twice!r} twice. Give each column a name.")
        for name, cells in frame.select_dtypes(include="object", exclude="str").items():
            if cells.dropna().map(type).nunique() > 1:  # Parquet has one type for each column.
                frame[name] = cells.astype("str")
        return cls(frame.to_parquet(compression=None))

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.getbuffer()).hexdigest()

    def stat(self) -> SimpleNamespace:
        return SimpleNamespace(st_size=len(self.getbuffer()))

    def __repr__(self) -> str:
        return "the data frame"
