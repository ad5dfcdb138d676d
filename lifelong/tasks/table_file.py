"""The options that every tabular file shares."""

import codecs
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from lifelong.parameters import ParameterError
from lifelong.tasks.limits import MAX_FILE_BYTES, MAX_WORKBOOK_BYTES

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
PARQUET = (".parquet", ".pq")


@dataclass(kw_only=True)
class TableFile:
    path: Path
    sheet: str | None = None
    decimal: Literal[".", ","] | None = None
    encoding: str = "utf-8"

    def __post_init__(self) -> None:
        limit = MAX_WORKBOOK_BYTES if self.path.suffix.lower() in WORKBOOKS else MAX_FILE_BYTES
        if self.path.stat().st_size > limit:
            raise ParameterError("path", f"{self.path} is over the limit of {limit // 10**6:,} MB")
        try:
            codecs.lookup(self.encoding)
        except LookupError:
            raise ParameterError("encoding", f"{self.encoding!r} is not an encoding") from None

    def _estimated_cells(self) -> int:
        packed = self.path.suffix.lower() in WORKBOOKS + PARQUET
        return 1 + self.path.stat().st_size // (1 if packed else 4)
