"""A table of grouped rows, read as a typed frame of features and the columns of other roles."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lifelong.arrays import Bools, Floats, Ints
from lifelong.errors import LifelongError
from lifelong.likelihoods import USUAL, Likelihood, named
from lifelong.tables.cells.labels import read_labels
from lifelong.tables.cells.missing import with_reading_as_zero
from lifelong.tables.cells.periods import with_joined_time
from lifelong.tables.cells.times import read_time
from lifelong.tables.columns import read_as
from lifelong.tables.file import ROLES, Grouping
from lifelong.tables.grouped.exposure import NOT_POSITIVE, refuse_disproportion
from lifelong.tables.grouped.feature_columns import (
    read_features,
    what_is_wrong,
    with_numbered_labels,
)
from lifelong.tables.grouped.shapes import refuse_time_without_year, refuse_wide_form
from lifelong.tables.grouped.target import encode_target, read_class_column, read_target_column
from lifelong.tables.grouped.wild import Observed
from lifelong.tables.kinds import kind_of, labels_of
from lifelong.tables.sheet import Sheet, quoted
from lifelong.tables.spelling import as_names, folded, joined_name
from lifelong.tables.task_labels import (
    joined_labels,
    note_lookalikes,
    read_task_column,
    subtotal_rows,
)


class Targets(NamedTuple):
    """A number for each row. If there are `classes`, it is a place among those labels."""

    values: Floats
    classes: list[str]


@dataclass(frozen=True, kw_only=True)
class GroupedRows:
    """The rows that are kept, in the file's order. Their raw cells and the notes are in `sheet`."""

    sheet: Sheet
    cautions: list[str]  # the notes on columns that may not have been read as the user meant
    names: dict[str, Any]  # of the column that has each role, as the header spells it
    features: pd.DataFrame
    targets: Floats
    classes: list[str]
    task_of_row: Ints
    task_names: list[str]
    times: Floats | None = None
    texts: list[str] | None = None
    text_of_row: Ints | None = None
    exposure: Floats | None = None
    agent_of_task: Ints | None = None
    agent_names: list[str] | None = None


class _Columns(NamedTuple):
    """The columns as they were read. `tasks` has each of those that together name the task."""

    sheet: Sheet
    tasks: list[pd.Series]
    roles: dict[str, pd.Series]
    features: pd.DataFrame
    times: Floats | None

    def only(self, kept: Bools) -> "_Columns":
        if kept.all():
            return self
        return _Columns(
            self.sheet.rows(kept),
            [column[kept] for column in self.tasks],
            {role: column[kept] for role, column in self.roles.items()},
            self.features[kept],
            None if self.times is None else self.times[kept],
        )

    def observed(self, targets: Floats, family: Likelihood) -> Observed:
        task_of_row, task_names = np.zeros(len(targets), dtype=np.int64), ["all rows"]
        if self.tasks:
            task_of_row, task_names = labels_of(joined_labels(self.tasks))
        exposure = self.roles.get("exposure_column")
        return Observed(
            sheet=self.sheet,
            features=self.features,
            targets=targets,
            task_of_row=task_of_row,
            task_names=task_names,
            exposure=None if exposure is None else exposure.to_numpy(),
            family=family,
        )


def read_grouped(file: Grouping, sheet: Sheet, given: Targets | None = None) -> GroupedRows:
    """Read a `sheet` whose columns have the roles that `file` says.

    A file names its target among its columns. An estimator is `given` the targets beside the
    sheet, and then a row that lacks a value is never dropped.
    """
    names = _find_roles(file, sheet)
    if isinstance(time_parts := names.get("time_column"), list):
        sheet, names["time_column"] = with_joined_time(sheet, time_parts), joined_name(time_parts)
    earlier = len(sheet.notes)
    read = _read_columns(file, sheet, names)
    cautions = sheet.notes[earlier:]
    if time := names.get("time_column"):
        sheet.notes.append(f"Each task's rows are in the order of {time!r}.")
    if text := names.get("text_column"):
        sheet.notes.append(f"The column {text!r} is each row's text.")
    read = read.only(_kept_rows(file, read, may_drop=given is None))
    targets, classes = given or encode_target(read.sheet, read.roles["target"], file.likelihood)
    family = named(file.likelihood or USUAL[bool(classes)])

    earlier = len(sheet.notes)
    rows = read.observed(targets, family)
    if (wild := rows.rows_to_leave_out(file.keep_wild_targets)).any():
        read = read.only(~wild)
        rows = read.observed(targets[~wild], family)
    sheet, roles, features, task_of_row = read.sheet, read.roles, read.features, rows.task_of_row
    if time is not None:
        refuse_time_without_year(sheet, roles["time_column"], task_of_row, file.categorical or [])
    if file.categorical is None and not family.has_many_classes:
        features = with_numbered_labels(
            sheet, features, time, rows.response, task_of_row, are_listed=file.features is not None
        )
    if "exposure_column" in roles and names["exposure_column"] not in features:
        refuse_disproportion(sheet, roles["exposure_column"], rows.targets, features, task_of_row)
    cautions += sheet.notes[earlier:]
    note_lookalikes(sheet, rows.task_names)

    texts = text_of_row = agent_of_task = agent_names = None
    if "text_column" in roles:
        text_of_row, texts = pd.factorize(roles["text_column"].astype(object), sort=True)
    if "agent_column" in roles:
        agent_of_row, agent_names = labels_of(roles["agent_column"])
        agent_of_task = agent_of_each_task(sheet, names["agent_column"], agent_of_row, task_of_row)
    return GroupedRows(
        sheet=sheet,
        cautions=cautions,
        names=names,
        features=features,
        targets=rows.targets,
        classes=classes,
        task_of_row=task_of_row,
        task_names=rows.task_names,
        times=read.times,
        texts=None if texts is None else texts.tolist(),
        text_of_row=text_of_row,
        exposure=rows.exposure,
        agent_of_task=agent_of_task,
        agent_names=agent_names,
    )


def _find_roles(file: Grouping, sheet: Sheet) -> dict[str, Any]:
    """The time and the exposure may be features too, but no other column has two roles."""
    given = {role: name for role in ROLES if (name := getattr(file, role, None)) is not None}
    if "target" in given and folded(given["target"]) not in map(folded, sheet.names):
        refuse_wide_form(sheet)
    found = {role: sheet.find_all(name, role) for role, name in given.items()}
    listed = [sheet.find(name, "features") for name in file.features or []]
    shared = [*found.get("time_column", []), *found.get("exposure_column", [])]
    used = [*chain(*found.values()), *(name for name in listed if name not in shared)]
    if repeated := [name for name in dict.fromkeys(used) if used.count(name) > 1]:
        raise LifelongError(
            f"{sheet.source}: {', '.join(f'`{role}`' for role in found)} and `features` repeat a "
            f"column: {quoted(repeated)}. Give each column one role."
        )
    if file.features is not None and (unused := [n for n in sheet.names if n not in used]):
        sheet.notes.append(f"Left out, since `features` does not list them: {quoted(unused)}.")
    return {role: each if len(each) > 1 else each[0] for role, each in found.items()}


def _read_columns(file: Grouping, sheet: Sheet, names: dict[str, Any]) -> _Columns:
    time = read_time(sheet, names["time_column"]) if "time_column" in names else None
    may_be_listed = ("time_column", "exposure_column") if file.features else ("time_column",)
    taken = [name for role in names if role not in may_be_listed for name in as_names(names[role])]
    taken += chain(*sheet.joined.values())
    features = read_features(sheet, file.features, file.categorical, taken, time)
    is_meant = file.features == [] or names.keys() & {"text_column", "exposure_column"}
    if features.columns.empty and not is_meant and set(sheet.names) - set(taken):
        problem = f"{sheet.source} has no feature column. To use none, set `features: []`."
        raise LifelongError(" ".join([problem, *sheet.notes]))
    roles = {}
    if (name := names.get("target")) and named(file.likelihood).has_many_classes:
        roles["target"] = read_class_column(sheet, name)
    elif name:
        is_categorical = name in [sheet.find(n, "categorical") for n in file.categorical or []]
        roles["target"] = read_target_column(sheet, name, is_categorical)
    if time:
        roles["time_column"] = time.column
    if name := names.get("agent_column"):
        roles["agent_column"] = read_task_column(sheet, name)
    if name := names.get("exposure_column"):
        roles["exposure_column"] = read_as(sheet, name, "number")
    if name := names.get("text_column"):
        is_missing = (sheet.distinct(name)[1] == "") & (file.bad_rows != "fill")
        roles["text_column"] = read_labels(sheet, name, is_missing, key=str)
    tasks = [read_task_column(sheet, name) for name in as_names(names.get("task_column", []))]
    return _Columns(sheet, tasks, roles, features, time.order if time else None)


class _Fault(NamedTuple):
    """Cells of one column that cannot be learned from, and what is wrong with them."""

    column: pd.Series
    rows: Bools
    problem: str
    can_be_filled: bool


def _faults(file: Grouping, read: _Columns) -> Iterator[_Fault]:
    roles = read.roles
    needed = {column.name: column for column in [*read.tasks, *roles.values()]}
    columns = needed if file.bad_rows == "fill" else dict(read.features.items()) | needed
    for name, column in columns.items():
        can_be_filled = name not in needed or column is roles.get("text_column")
        yield _Fault(
            column, pd.isna(column.array), what_is_wrong(column, read.sheet), can_be_filled
        )
    if (exposure := roles.get("exposure_column")) is not None:
        yield _Fault(exposure, exposure.to_numpy() <= 0, NOT_POSITIVE, False)
    target, family = roles.get("target"), named(file.likelihood)
    if file.bad_rows == "drop" and target is not None and kind_of(target) == "number":
        # A zero is not dropped under `lognormal`, since it is real and the likelihood is at fault.
        values = target.to_numpy()
        yield _Fault(target, (values < 0) & ~family.allows(values), family.refusal, False)


def _kept_rows(file: Grouping, read: _Columns, may_drop: bool) -> Bools:
    """All rows but subtotals and, where `bad_rows` allows it, those that lack a usable value."""
    sheet = read.sheet
    is_data = np.ones(len(sheet), dtype=bool)
    for column in read.tasks:
        is_data &= ~subtotal_rows(sheet, column)
    if not is_data.all():
        sheet.notes.append(f"Left out subtotals: row {sheet.row_numbers(~is_data)}.")
    faults = [fault._replace(rows=fault.rows & is_data) for fault in _faults(file, read)]
    if not (faults := [fault for fault in faults if fault.rows.any()]):
        return is_data

    bad = np.any([fault.rows for fault in faults], axis=0)
    kept = is_data & ~bad
    counts = ", ".join(f"{fault.column.name!r} ({fault.rows.sum():,})" for fault in faults)
    may_drop = may_drop and bool(kept.any())
    if file.bad_rows == "error" or not may_drop:
        row = int(bad.argmax())
        first = next(fault for fault in faults if fault.rows[row])
        problem = f"{first.problem}. {bad.sum():,} row(s) have such a cell, in {counts}."
        remedy = _remedy(first, sheet.cell(row, first.column.name), may_drop)
        raise sheet.error(row, first.column.name, f"{problem} {remedy}")
    sheet.notes.append(
        f"Dropped {bad.sum():,} of {is_data.sum():,} rows with a missing or unusable cell, in "
        f"{counts}: row {sheet.row_numbers(bad)}."
    )
    if not read.tasks:
        return kept
    tasks = joined_labels(read.tasks)
    if lost := set(labels_of(tasks[is_data])[1]) - set(labels_of(tasks[kept])[1]):
        sheet.notes.append(f"No row is left of the task(s) {quoted(sorted(lost))}.")
    return kept


def _remedy(fault: _Fault, cell: str, may_drop: bool) -> str:
    choices = ["Mend them"]
    if fault.can_be_filled:
        choices.append("set `bad_rows: fill` to fill such features")
    if may_drop:
        choices.append("set `bad_rows: drop` to leave those rows out")
    remedy = ", or ".join(choices) + "."
    if kind_of(fault.column) == "number":
        remedy = with_reading_as_zero(cell, remedy)
    if fault.can_be_filled:
        return f"{remedy} If the cell is a label, list its column under `categorical`."
    if kind_of(fault.column) == "label":
        return f"{remedy} If the cell is a label, list only the true missing marks under `missing`."
    return remedy


def agent_of_each_task(sheet: Sheet, name: str, agent_of_row: Ints, task_of_row: Ints) -> Ints:
    """All of a task's rows must name one agent in the column `name`."""
    first_rows = np.unique(task_of_row, return_index=True)[1]
    agents = agent_of_row[first_rows]
    if (differs := agent_of_row != agents[task_of_row]).any():
        row = int(differs.argmax())
        first = first_rows[task_of_row[row]]
        raise sheet.error(
            row,
            name,
            f"is a second agent for the task that {sheet.cell(first, name)!r} has in row "
            f"{sheet.cells.index[first]}. A task belongs to one agent: mend the row, or give each "
            "agent's tasks names of their own.",
        )
    return agents
