"""A table of grouped rows, read as tasks with features and targets."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lifelong.arrays import Bools, Floats, Ints
from lifelong.errors import LifelongError
from lifelong.tables.agents import agent_of_each_task
from lifelong.tables.columns import Column, read_as, read_labels, read_time
from lifelong.tables.encoder import Encoder, describe_gaps, read_feature, what_is_wrong
from lifelong.tables.features import describe_features, usable_features
from lifelong.tables.file import GroupedFile
from lifelong.tables.reading import read_sheet
from lifelong.tables.schema import Schema
from lifelong.tables.sheet import Sheet, quoted
from lifelong.tables.target import encode_target, read_target_column
from lifelong.tables.task_labels import note_lookalikes, read_task_column, subtotal_rows


@dataclass(frozen=True, kw_only=True)
class GroupedRows:
    """The rows that are kept, in the file's order. Their raw cells and the notes are in `sheet`."""

    sheet: Sheet
    schema: Schema
    encoder: Encoder
    features: Floats
    targets: Floats
    task_of_row: Ints
    task_names: list[str]
    times: Floats | None
    texts: list[str]
    text_of_row: Ints | None
    likelihood: str
    exposure: Floats | None
    agent_of_task: Ints | None
    agent_names: list[str]


@dataclass(frozen=True)
class _Roles:
    """The columns of a table, by what they are for."""

    task: Column
    target: Column
    time: Column | None
    text: Column | None
    agent: Column | None
    exposure: Column | None
    features: list[Column]

    def rows(self, kept: Bools) -> "_Roles":
        others = (self.time, self.text, self.agent, self.exposure)
        time, text, agent, exposure = (column and column.rows(kept) for column in others)
        features = [column.rows(kept) for column in self.features]
        return _Roles(
            self.task.rows(kept), self.target.rows(kept), time, text, agent, exposure, features
        )


def read_grouped(file: GroupedFile, sheet: Sheet | None = None) -> GroupedRows:
    """Read the file, or else a `sheet` that was read from it."""
    if sheet is None:
        sheet = read_sheet(file, [file.task_column, file.target])
    all_rows = _read_roles(file, sheet)
    kept = _kept_rows(file, sheet, all_rows)
    roles = all_rows.rows(kept)
    if not kept.all():
        sheet = sheet.rows(kept)
    note_lookalikes(sheet, roles.task.labels)
    targets, classes = encode_target(sheet, roles.target, file.likelihood)
    task_of_row, agents = roles.task.values.astype(np.int64), None
    if agent := roles.agent:
        agents = agent_of_each_task(sheet, agent.name, agent.values.astype(np.int64), task_of_row)
    if exposure := roles.exposure:
        sheet.refuse(exposure.values <= 0, exposure.name, "is not positive, as an exposure must be")
    encoder = Encoder.of_columns(sheet, roles.features, fill=file.bad_rows == "fill")
    sheet.notes += describe_features(encoder, roles.features)
    sheet.notes += [describe_gaps(sheet, c) for c in roles.features if c.missing.any()]
    texts, text_of_row = _sorted_texts(roles.text) if roles.text else ([], None)
    return GroupedRows(
        sheet=sheet,
        schema=Schema(
            task_column=roles.task.name,
            target=roles.target.name,
            classes=classes,
            time_column=roles.time.name if roles.time else None,
            text_column=roles.text.name if roles.text else None,
            encoder=encoder.to_json(),
            exposure_column=exposure.name if exposure else None,
            agent_column=agent.name if agent else None,
        ),
        encoder=encoder,
        features=encoder.encode(roles.features, len(sheet)),
        targets=targets,
        task_of_row=task_of_row,
        task_names=roles.task.labels,
        times=roles.time.values if roles.time else None,
        texts=texts,
        text_of_row=text_of_row,
        likelihood=file.likelihood or ("bernoulli" if classes else "normal"),
        exposure=exposure.values if exposure else None,
        agent_of_task=agents,
        agent_names=agent.labels if agent else [],
    )


def _read_roles(file: GroupedFile, sheet: Sheet) -> _Roles:
    task, target = sheet.find(file.task_column, "task_column"), sheet.find(file.target, "target")
    time = file.time_column and sheet.find(file.time_column, "time_column")
    text = file.text_column and sheet.find(file.text_column, "text_column")
    agent = file.agent_column and sheet.find(file.agent_column, "agent_column")
    exposure = file.exposure_column and sheet.find(file.exposure_column, "exposure_column")
    categorical = [sheet.find(name, "categorical") for name in file.categorical]
    listed = [sheet.find(name, "features") for name in file.features or []]
    named = [task, target, *filter(None, [text, agent, exposure]), *listed]
    if time and time not in listed:
        named.append(time)
    if repeated := [name for name in dict.fromkeys(named) if named.count(name) > 1]:
        raise LifelongError(
            f"{sheet.source}: `task_column`, `target`, `time_column`, `text_column` and `features` "
            f"repeat a column: {quoted(repeated)}. Give each column one role."
        )

    times = read_time(sheet, time) if time else None
    if file.features is None:
        others = [name for name in sheet.names if name not in (task, target, text, agent, exposure)]
        features = usable_features(sheet, others, categorical, times)
    else:
        features = [read_feature(sheet, name, categorical, time) for name in listed]
        if times and times.kind == "date" and time not in listed:
            features.append(times)
        if unused := [name for name in sheet.names if name not in named]:
            sheet.notes.append(f"Left out, since `features` does not list them: {quoted(unused)}.")
    if not features and not text:
        raise LifelongError(" ".join([f"{sheet.source} has no feature column.", *sheet.notes]))
    if time:
        sheet.notes.append(f"Each task's rows are in the order of {time!r}.")
    if text:
        sheet.notes.append(f"The column {text!r} is each row's text.")
    return _Roles(
        read_task_column(sheet, task),
        read_target_column(sheet, target, target in categorical),
        times,
        _read_texts(sheet, text, allow_empty=file.bad_rows == "fill") if text else None,
        read_task_column(sheet, agent) if agent else None,
        read_as(sheet, exposure, "number") if exposure else None,
        features,
    )


def _read_texts(sheet: Sheet, name: str, allow_empty: bool) -> Column:
    is_empty = sheet.distinct(name)[1] == ""
    return read_labels(sheet, name, is_empty & (not allow_empty), key=str)


def _sorted_texts(column: Column) -> tuple[list[str], Ints]:
    places, texts = pd.factorize(np.array(column.labels, dtype=object), sort=True)
    return list(texts), places[column.values.astype(int)]


def _kept_rows(file: GroupedFile, sheet: Sheet, roles: _Roles) -> Bools:
    """All rows but subtotals and, where `bad_rows` allows it, those that lack a value."""
    is_data = ~subtotal_rows(roles.task)
    if not is_data.all():
        sheet.notes.append(f"Left out subtotals: row {sheet.row_numbers(~is_data)}.")
    essential = [
        column
        for column in (roles.task, roles.target, roles.time, roles.agent, roles.exposure)
        if column
    ]
    optional = [column for column in (roles.text, *roles.features) if column]
    needed = essential if file.bad_rows == "fill" else essential + optional
    gaps = {c.name: rows for c in needed if (rows := c.missing & is_data).any()}
    if not gaps:
        return is_data

    bad = np.any(list(gaps.values()), axis=0)
    kept = is_data & ~bad
    counts = ", ".join(f"{name!r} ({rows.sum():,})" for name, rows in gaps.items())
    if file.bad_rows == "error" or not kept.any():
        column = next(c for c in needed if c.missing[bad.argmax()])
        problem = f"{what_is_wrong(column)}. {bad.sum():,} row(s) have such a cell, in {counts}."
        remedy = _remedy(column, essential, some_remain=bool(kept.any()))
        raise sheet.error(bad.argmax(), column.name, f"{problem} {remedy}")
    sheet.notes.append(
        f"Dropped {bad.sum():,} of {is_data.sum():,} rows with a missing or unreadable cell, in "
        f"{counts}: row {sheet.row_numbers(bad)}."
    )
    if lost := set(roles.task.rows(is_data).labels) - set(roles.task.rows(kept).labels):
        sheet.notes.append(f"No row is left of the task(s) {quoted(sorted(lost))}.")
    return kept


def _remedy(column: Column, essential: Sequence[Column], some_remain: bool) -> str:
    is_feature = all(column is not other for other in essential)
    choices = ["Mend them"]
    if is_feature:
        choices.append("set `bad_rows: fill` to fill such features")
    if some_remain:
        choices.append("set `bad_rows: drop` to leave those rows out")
    remedy = ", or ".join(choices) + "."
    if is_feature:
        return f"{remedy} If the cell is a label, list its column under `categorical`."
    if column.kind == "label":
        return f"{remedy} If the cell is a label, list only the true missing marks under `missing`."
    return remedy
