"""A user's table as a dataset of tasks, as ready losses, or as forecasts to combine.

The modules that read them bring in pandas, so they are imported only when a file is loaded.
"""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from lifelong.datasets.class_codes import kind_of_targets
from lifelong.errors import LifelongError, listed
from lifelong.likelihoods import USUAL, named
from lifelong.tables.file import ForecastFile, GroupedFile, Grouping, LossFile
from lifelong.tables.forecasts.rows import ForecastRows
from lifelong.tables.limits import MAX_CLASSES
from lifelong.tables.schema import Schema
from lifelong.tables.spelling import as_names
from lifelong.tasks.limits import MAX_LOSSES, MAX_TASKS
from lifelong.tasks.stream import LossMatrix, Recorded, Rows, Size, Stream

if TYPE_CHECKING:
    from lifelong.tables.grouped.rows import GroupedRows


USUAL_TASKS_OF_CLASSES = 20  # a guess for planning


@dataclass(kw_only=True)
class Table(GroupedFile, Recorded):
    """Rows that each belong to a task, with features and a target."""

    def size(self) -> Size:
        width = len(self.features) + 2 if self.features else 20
        rows = 1 + self._estimated_cells() // width
        tasks = min(1 + rows // 50, USUAL_TASKS_OF_CLASSES if self.classes_per_task else rows)
        return Size(tasks, rows, width)

    def distinct_texts(self) -> list[str]:
        """Every text that a stream of this table can hold, whichever rows it keeps."""
        from lifelong.tables.reading import read_sheet

        assert self.text_column is not None
        sheet = read_sheet(self, [self.text_column])
        return sorted(set(sheet.distinct(sheet.find(self.text_column, "text_column"))[1]))

    def load(self, seed: int) -> Stream:
        from lifelong.tables.grouped.rows import read_grouped
        from lifelong.tables.reading import read_sheet

        sheet = read_sheet(self, [*as_names(self.task_column or []), self.target])
        table = read_grouped(self, sheet)
        if not (self.likelihood or table.classes):
            self._check_for_class_codes(table)
        return stream_of_table(table, self, self, seed, self.classes_per_task)

    def _check_for_class_codes(self, table: "GroupedRows") -> None:
        """Whole numbers that only number classes must not be regressed on in silence."""
        values = np.unique(table.targets)
        if (values % 1).any() or not 2 < len(values) <= MAX_CLASSES:
            return
        quiet = replace(table, sheet=replace(table.sheet, notes=[]))
        kind = kind_of_targets(stream_of_table(quiet, self, Recorded(shuffle=False), seed=0))
        target = f"{table.names['target']!r} holds whole numbers ({listed(map(int, values), 10)})"
        remedy = (
            "If they are classes, set `likelihood: multinomial`. If they are amounts, such as "
            "counts or ratings, set `likelihood: normal`."
        )
        if kind == "classes":
            raise LifelongError(
                f"{table.sheet.source}: the target {target} that may only number classes, since "
                f"the features do not follow their order. {remedy}"
            )
        is_numbering = values[0] in (0, 1) and (np.diff(values) == 1).all()
        if is_numbering and (kind == "either" or table.texts):
            table.sheet.notes.append(f"The target {target}, which are read as amounts. {remedy}")


def stream_of_table(
    table: "GroupedRows",
    grouping: Grouping,
    options: Recorded,
    seed: int,
    classes_per_task: int | None = None,
) -> Stream:
    """The rows encoded and gathered into tasks, for a study and for an estimator alike."""
    from lifelong.features.sheets import fit_encoder

    if (count := len(table.task_names)) > MAX_TASKS:
        raise LifelongError(
            f"{table.sheet.source} has {count:,} tasks; the limit is {MAX_TASKS:,}."
        )
    encoder = fit_encoder(table.sheet, table.features, fill=grouping.bad_rows == "fill")
    rows = Rows(
        encoder.transform(table.features),
        table.targets,
        table.task_of_row,
        names=table.task_names,
        feature_names=encoder.feature_names,
        likelihood=grouping.likelihood or USUAL[bool(table.classes)],
        notes=table.sheet.notes,
        times=table.times,
        texts=table.texts or (),
        text_of_row=table.text_of_row,
        exposure=table.exposure,
        row_in_table=table.sheet.cells.index.to_numpy(),
        agent_of_task=table.agent_of_task,
        agent_names=table.agent_names or (),
        class_names=table.classes if named(grouping.likelihood).has_many_classes else (),
    )
    # An estimator's targets have no column, and many classes need none for the task.
    names: dict[str, Any] = {"target": "y", "task_column": [], **table.names}
    schema = Schema(
        **names,
        classes=table.classes,
        encoder=encoder.to_json(),
        keep_wild_targets=grouping.keep_wild_targets,
    )
    return replace(
        options._stream(rows, seed, classes_per_task),
        schema=schema,
        incomplete=any(encoding.flagged for encoding in encoder.encodings),
        feature_columns=encoder.feature_columns,
        coded=encoder.coded,
    )


@dataclass(kw_only=True)
class LossTable(LossFile):
    """A header of names, then one row of losses per task."""

    def size(self) -> int:
        return self._estimated_cells()

    def load(self, seed: int) -> LossMatrix:
        from lifelong.tables.losses import read_losses

        matrix = LossMatrix(*read_losses(self))
        if matrix.losses.size > MAX_LOSSES:
            raise LifelongError(f"{self.path} has more than the limit of {MAX_LOSSES:,} losses.")
        return matrix


@dataclass(kw_only=True)
class ForecastTable(ForecastFile):
    """A column of observations and a column of forecasts for each expert."""

    def size(self) -> int:
        return self._estimated_cells()

    def load(self, quantile: float = 0.5) -> ForecastRows:
        """`quantile` is the quantile of the observations that the forecasts are judged by."""
        from lifelong.tables.forecasts.reading import read_forecasts

        rows = read_forecasts(self, quantile=quantile)
        if rows.forecasts.size > MAX_LOSSES:
            raise LifelongError(f"{self.path} has more than the limit of {MAX_LOSSES:,} forecasts.")
        return rows
