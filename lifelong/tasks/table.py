"""A user's table of grouped rows as a dataset, and a user's matrix as ready losses.

The modules that read them bring in pandas, so they are imported only when a file is loaded.
"""

from dataclasses import dataclass, field
from typing import Literal

from lifelong.tasks.stream import LossMatrix, Recorded, Size, Stream
from lifelong.tasks.table_file import TableFile


@dataclass(kw_only=True)
class Table(TableFile, Recorded):
    task_column: str
    target: str
    features: list[str] | None = None
    categorical: list[str] = field(default_factory=list)
    bad_rows: Literal["error", "drop"] = "error"

    def size(self) -> Size:
        width = len(self.features) + 2 if self.features else 20
        rows = 1 + self._estimated_cells() // width
        return Size(1 + rows // 50, rows, width)

    def load(self, seed: int) -> Stream:
        from lifelong.tasks.encoding import encode

        return self._stream(encode(self), seed)


@dataclass(kw_only=True)
class LossTable(TableFile):
    """A header of names, then one row of losses per task."""

    def size(self) -> int:
        return self._estimated_cells()

    def load(self, seed: int) -> LossMatrix:
        from lifelong.tasks.loss_table import read_losses

        return read_losses(self)
