"""The settings of each kind of table. Planning imports this, so it imports no slow library."""

import codecs
import re
from collections import defaultdict
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, ClassVar, Literal

from lifelong.likelihoods import MULTINOMIAL, Likelihood, named
from lifelong.parameters import Count, ParameterError
from lifelong.tables.limits import MAX_FILE_BYTES, MAX_WORKBOOK_BYTES
from lifelong.tables.spelling import Spelling, folded

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
PARQUET = (".parquet", ".pq")
COMPRESSED = (".gz", ".bz2", ".xz", ".zip")
SEPARATORS = "\t;|,"  # a tie goes to the first, since the comma is also a decimal mark
HEAD_ROWS = 200  # these show the separator, and the header is among them
ROLES = ("task_column", "target", "time_column", "text_column", "agent_column", "exposure_column")
FORECAST_ROLES = (
    "target", "time_column", "series_column", "cutoff_column", "horizon_column", "ignore_columns",
)  # fmt: skip


@dataclass(kw_only=True)
class TableFile(Spelling):
    """A user's file, and how to read it."""

    path: Path
    sheet: str | None = None
    encoding: str = "utf-8"

    column_keys: ClassVar[tuple[str, ...]] = ()
    """The settings whose values are names of columns."""

    def __post_init__(self) -> None:
        limit = MAX_WORKBOOK_BYTES if self.suffix in WORKBOOKS else MAX_FILE_BYTES
        if self.path.stat().st_size > limit:
            raise ParameterError("path", f"{self.path} is over the limit of {limit // 10**6:,} MB")
        try:
            codecs.lookup(self.encoding)
        except LookupError:
            raise ParameterError("encoding", f"{self.encoding!r} is not an encoding") from None

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    def identity(self) -> dict[str, Any]:
        """All that decides what is read, apart from the file's content.

        The file's name is no part of it, and columns are named as a text file's header spells
        them, so that `target: y` and `target: Y` are the same unless the file has both.
        """
        spellings = self._spellings_at_top()

        def as_in_header(name: str) -> str:
            found = spellings[folded(name)]
            return next(iter(found)) if len(found) == 1 else name

        settings = {setting.name: getattr(self, setting.name) for setting in fields(self)}
        del settings["path"]
        for key in self.column_keys:
            if isinstance(names := settings[key], str):
                settings[key] = as_in_header(names)
            elif names:
                settings[key] = [as_in_header(name) for name in names]
        return settings | {"format": self.suffix if self._is_packed() else "text"}

    def _spellings_at_top(self) -> defaultdict[str, set[str]]:
        """Every spelling of each cell near the top. Reading a packed file would slow planning."""
        spellings = defaultdict(set)
        if not self._is_packed():
            with self.path.open("rb") as file:
                text = file.read(2**18).decode(self.encoding, errors="replace")
            top = "\n".join(text.splitlines()[:HEAD_ROWS])
            for cell in set(re.split(f'[{SEPARATORS}"\n\ufeff]', top)):
                spellings[folded(cell)].add(cell.strip())
        return spellings

    def _is_packed(self) -> bool:
        return self.suffix in WORKBOOKS + PARQUET + COMPRESSED

    def _estimated_cells(self) -> int:
        return 1 + self.path.stat().st_size // (1 if self._is_packed() else 4)


@dataclass(kw_only=True)
class Grouping:
    """The roles of the columns of grouped rows, whether those are in a file or in a data frame."""

    task_column: str | list[str] | None = None  # only a target of many classes can do without
    time_column: str | list[str] | None = None
    text_column: str | None = None
    agent_column: str | None = None
    exposure_column: str | None = None
    likelihood: str | None = None
    features: list[str] | None = None
    categorical: list[str] | None = None  # if not given, the data decide
    bad_rows: Literal["error", "drop", "fill"] = "error"
    keep_wild_targets: bool | None = None  # if not given, a wild target is an error


@dataclass(kw_only=True)
class GroupedFile(Grouping, TableFile):
    """Rows that each belong to a task, with features and a target.

    With `classes_per_task` the target holds many classes, and dealing them out makes the tasks.
    """

    target: str
    classes_per_task: Count | None = None

    column_keys = (*ROLES, "features", "categorical")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.classes_per_task:
            self.likelihood = self.likelihood or MULTINOMIAL.name
            self._check_dealing()
        elif not self.task_column:
            problem = "is missing. Name it or, if the target holds classes, set `classes_per_task`"
            raise ParameterError("task_column", problem)
        check_exposure(self.exposure_column, named(self.likelihood))

    def _check_dealing(self) -> None:
        if self.likelihood != MULTINOMIAL.name:
            problem = f"is {self.likelihood}, but `classes_per_task` needs multinomial"
            raise ParameterError("likelihood", problem)
        for key in ("task_column", "agent_column"):
            if getattr(self, key):
                raise ParameterError(key, "has no use, since `classes_per_task` makes the tasks")


def check_exposure(exposure_column: str | int | None, family: Likelihood) -> None:
    if exposure_column is not None and not family.takes_exposure:
        problem = "is for counts. Set `likelihood` to poisson, or leave the exposure out"
        raise ParameterError("exposure_column", problem)


@dataclass(kw_only=True)
class LossFile(TableFile):
    """A column of losses for each expert, and a row for each task."""

    columns: list[str] | None = None
    allow_absent: bool = False  # whether an empty cell means that the expert took no part

    column_keys = ("columns",)


@dataclass(kw_only=True)
class ForecastFile(TableFile):
    """A column of observations, a column of forecasts for each expert, and a row for each time.

    `target` holds the observations, and `time_column` the time that each row forecasts.
    `series_column` is the one or more columns that name a row's series. `cutoff_column` holds the
    last time that had been observed when the row was forecast, or `horizon_column` the steps from
    then. `columns` lists the experts, and `ignore_columns` those that have no role at all.
    """

    target: str
    time_column: str | list[str] | None = None
    series_column: str | list[str] | None = None
    cutoff_column: str | None = None
    horizon_column: str | None = None
    columns: list[str] | None = None
    ignore_columns: list[str] = field(default_factory=list)

    column_keys = (*FORECAST_ROLES, "columns")
