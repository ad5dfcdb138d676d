"""A table of grouped rows, read as a typed frame of features and the columns of other roles."""

from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lifelong.arrays import Bools, Floats, Ints
from lifelong.errors import LifelongError
from lifelong.tables.cells.labels import read_labels
from lifelong.tables.cells.times import read_time
from lifelong.tables.columns import read_as
from lifelong.tables.file import ROLES, Grouping
from lifelong.tables.grouped.agents import agent_of_each_task
from lifelong.tables.grouped.feature_columns import read_features, what_is_wrong
from lifelong.tables.grouped.target import check_exposure_values, encode_target, read_target_column
from lifelong.tables.kinds import kind_of, labels_of
from lifelong.tables.sheet import Sheet, quoted
from lifelong.tables.spelling import as_names
from lifelong.tables.task_labels import (
    joined_labels,
    note_lookalikes,
    read_task_column,
    subtotal_rows,
)


class Targets(NamedTuple):
    """A number for each row. With `classes`, which are their labels, the numbers are 0 and 1."""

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


def read_grouped(file: Grouping, sheet: Sheet, given: Targets | None = None) -> GroupedRows:
    """Read a `sheet` whose columns have the roles that `file` says.

    A file names its target among its columns. An estimator is `given` the targets beside the
    sheet, and then a row that lacks a value is never dropped.
    """
    names = _find_roles(file, sheet)
    earlier = len(sheet.notes)
    roles, features, times = _read_columns(file, sheet, names)
    cautions = sheet.notes[earlier:]
    if time := names.get("time_column"):
        sheet.notes.append(f"Each task's rows are in the order of {time!r}.")
    if text := names.get("text_column"):
        sheet.notes.append(f"The column {text!r} is each row's text.")
    parts = [read_task_column(sheet, name) for name in as_names(names["task_column"])]
    kept = _kept_rows(file, sheet, parts, roles, features, may_drop=given is None)
    roles["task_column"] = joined_labels(parts)
    if not kept.all():
        sheet, features = sheet.rows(kept), features[kept]
        roles = {role: column[kept] for role, column in roles.items()}
    task_of_row, task_names = labels_of(roles["task_column"])
    note_lookalikes(sheet, task_names)
    targets, classes = given or encode_target(sheet, roles["target"], file.likelihood)
    texts = text_of_row = exposure = agent_of_task = agent_names = None
    if "text_column" in roles:
        text_of_row, texts = pd.factorize(roles["text_column"].astype(object), sort=True)
    if "exposure_column" in roles:
        exposure = check_exposure_values(sheet, roles["exposure_column"])
    if "agent_column" in roles:
        agent_of_row, agent_names = labels_of(roles["agent_column"])
        agent_of_task = agent_of_each_task(sheet, names["agent_column"], agent_of_row, task_of_row)
    return GroupedRows(
        sheet=sheet,
        cautions=cautions,
        names=names,
        features=features,
        targets=targets,
        classes=classes,
        task_of_row=task_of_row,
        task_names=task_names,
        times=None if times is None else times[kept],
        texts=None if texts is None else texts.tolist(),
        text_of_row=text_of_row,
        exposure=exposure,
        agent_of_task=agent_of_task,
        agent_names=agent_names,
    )


def _find_roles(file: Grouping, sheet: Sheet) -> dict[str, Any]:
    given = {role: getattr(file, role, None) for role in ROLES}
    found = {role: sheet.find_all(name, role) for role, name in given.items() if name is not None}
    names = {role: each if len(each) > 1 else each[0] for role, each in found.items()}
    named = [*chain(*found.values()), *(sheet.find(n, "features") for n in file.features or [])]
    if named.count(time := names.get("time_column", "")) > list(names.values()).count(time):
        named.remove(time)  # it may be listed as a feature too
    if repeated := [name for name in dict.fromkeys(named) if named.count(name) > 1]:
        raise LifelongError(
            f"{sheet.source}: {', '.join(f'`{role}`' for role in names)} and `features` repeat a "
            f"column: {quoted(repeated)}. Give each column one role."
        )
    if file.features is not None and (unused := [n for n in sheet.names if n not in named]):
        sheet.notes.append(f"Left out, since `features` does not list them: {quoted(unused)}.")
    return names


def _read_columns(
    file: Grouping, sheet: Sheet, names: dict[str, Any]
) -> tuple[dict[str, pd.Series], pd.DataFrame, Floats | None]:
    """The column of each role, the features, and the order of the rows in time."""
    time = read_time(sheet, names["time_column"]) if file.time_column else None
    taken = [name for role in names if role != "time_column" for name in as_names(names[role])]
    features = read_features(sheet, file.features, file.categorical, taken, time)
    if features.columns.empty and not file.text_column:
        problem = f"{sheet.source} has no feature column (n_features={len(sheet.names)})."
        raise LifelongError(" ".join([problem, *sheet.notes]))
    roles = {}
    if name := names.get("target"):
        is_categorical = name in [sheet.find(n, "categorical") for n in file.categorical]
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
    return roles, features, time.order if time else None


def _kept_rows(
    file: Grouping,
    sheet: Sheet,
    parts: list[pd.Series],
    roles: dict[str, pd.Series],
    features: pd.DataFrame,
    may_drop: bool,
) -> Bools:
    """All rows but subtotals and, where `bad_rows` allows it, those that lack a value."""
    is_data = ~np.any([subtotal_rows(sheet, part) for part in parts], axis=0)
    if not is_data.all():
        sheet.notes.append(f"Left out subtotals: row {sheet.row_numbers(~is_data)}.")
    needed = {column.name: column for column in [*parts, *roles.values()]}
    if file.bad_rows != "fill":
        needed |= {name: column for name, column in features.items() if name not in needed}
    gaps = {name: rows for name, c in needed.items() if (rows := pd.isna(c.array) & is_data).any()}
    if not gaps:
        return is_data

    bad = np.any(list(gaps.values()), axis=0)
    kept = is_data & ~bad
    counts = ", ".join(f"{name!r} ({rows.sum():,})" for name, rows in gaps.items())
    may_drop = may_drop and bool(kept.any())
    if file.bad_rows == "error" or not may_drop:
        column = next(needed[name] for name, rows in gaps.items() if rows[bad.argmax()])
        is_feature = all(column is not c for c in [*parts, *roles.values()])
        is_feature |= column is roles.get("text_column")
        problem = f"{what_is_wrong(column)}. {bad.sum():,} row(s) have such a cell, in {counts}."
        remedy = _remedy(column, is_feature, may_drop)
        raise sheet.error(bad.argmax(), column.name, f"{problem} {remedy}")
    sheet.notes.append(
        f"Dropped {bad.sum():,} of {is_data.sum():,} rows with a missing or unreadable cell, in "
        f"{counts}: row {sheet.row_numbers(bad)}."
    )
    tasks = joined_labels(parts)
    if lost := set(labels_of(tasks[is_data])[1]) - set(labels_of(tasks[kept])[1]):
        sheet.notes.append(f"No row is left of the task(s) {quoted(sorted(lost))}.")
    return kept


def _remedy(column: pd.Series, is_feature: bool, may_drop: bool) -> str:
    choices = ["Mend them"]
    if is_feature:
        choices.append("set `bad_rows: fill` to fill such features")
    if may_drop:
        choices.append("set `bad_rows: drop` to leave those rows out")
    remedy = ", or ".join(choices) + "."
    if is_feature:
        return f"{remedy} If the cell is a label, list its column under `categorical`."
    if kind_of(column) == "label":
        return f"{remedy} If the cell is a label, list only the true missing marks under `missing`."
    return remedy
