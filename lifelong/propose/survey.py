"""The settings that a table of grouped rows suggests: its columns' roles, and its features."""

import numpy as np
import pandas as pd

from lifelong.errors import LifelongError
from lifelong.propose import roles
from lifelong.propose.answers import Survey
from lifelong.propose.leaks import determines, exact_formula
from lifelong.propose.likelihood import choose_likelihood
from lifelong.tables.cells.times import is_named_as_time, read_time
from lifelong.tables.columns import carries_units, read_as
from lifelong.tables.file import ROLES
from lifelong.tables.grouped.target import read_target_column
from lifelong.tables.identifiers import codes_groups, is_identifier
from lifelong.tables.kinds import kind_of
from lifelong.tables.sheet import Sheet, quoted
from lifelong.tables.task_labels import filled_down, read_task_column, subtotal_rows

FEW_LABELS = 30  # a column with more is proposed as a feature only if its labels recur
SENTENCE_WORDS = 3  # on average, for a column to be offered as the text


def survey_groups(
    sheet: Sheet, bad_rows: str | None = None, likelihood: str | None = None, **given: str | None
) -> Survey:
    """The arguments are what the user has said, with the columns under their roles' keys."""
    survey = Survey.of(sheet, **given)
    sheet, settings = survey.sheet, survey.settings
    survey.remarks += [
        f"Left out {n!r}: it holds lists." for n in sheet.names if sheet.is_nested(n)
    ]
    columns = survey.other_columns()
    _choose_task_and_target(columns, survey)
    task = read_task_column(sheet, settings["task_column"])
    target = read_target_column(sheet, settings["target"])
    if "time_column" not in settings:
        _choose_time(columns, survey)
    time = [read_time(sheet, settings["time_column"]).column] if "time_column" in settings else []
    columns = [column for column in columns if column.name not in settings.values()]
    likelihood = likelihood or choose_likelihood(survey, target, columns)
    features = _choose_features(columns, task, target, survey) + time
    text = settings.get("text_column")
    if not features and not text:
        raise LifelongError(" ".join([f"{sheet.source} has no feature column.", *survey.remarks]))
    if not bad_rows:
        _refuse_to_drop_rows(sheet, [task, target, *time, *_agent_and_exposure(survey)])
    survey.settings = {key: settings[key] for key in ROLES if key in settings}
    if likelihood:
        survey.settings["likelihood"] = likelihood
    survey.settings["features"] = [column.name for column in features]
    if codes := [column.name for column in features if _is_coded_grouping(sheet, column)]:
        survey.settings["categorical"] = codes
        survey.remarks.append(f"Guessed that the numbers in {quoted(codes)} name groups.")
    if bad_rows or (text and (sheet.text(text) == "").any()) or any(c.hasnans for c in features):
        survey.settings["bad_rows"] = bad_rows or "fill"
    return survey


def _choose_task_and_target(columns: list[pd.Series], survey: Survey) -> None:
    sheet = survey.sheet
    if "task_column" not in survey.settings:
        guess = roles.guess_task([filled_down(sheet, column) for column in columns])
        survey.settle("task_column", guess, "groups the rows into tasks")
    if "target" not in survey.settings:
        name = survey.settings.get("task_column")
        others = [column for column in columns if column.name != name]
        guess = roles.guess_target(sheet, others, read_task_column(sheet, name) if name else None)
        survey.settle("target", guess, "is to be predicted")
    survey.ask()


def _choose_time(columns: list[pd.Series], survey: Survey) -> None:
    """A number such as 20240131 is a date under a time's name."""
    guess = roles.guess_time(
        [
            read_time(survey.sheet, c.name).column if _may_be_date(c) else c
            for c in columns
            if c.name not in survey.settings.values()
        ]
    )
    if guess.column is not None:
        survey.settle("time_column", guess, "orders each task's rows")
    elif guess.candidates:
        survey.remarks.append(
            "To train on the past and test on the future, name the time with --time-column. "
            f"The candidates are {quoted(guess.candidates)}."
        )


def _may_be_date(column: pd.Series) -> bool:
    return kind_of(column) == "number" and is_named_as_time(column.name) and column.min() > 9999


def _choose_features(
    columns: list[pd.Series], task: pd.Series, target: pd.Series, survey: Survey
) -> list[pd.Series]:
    features = []
    for column in columns:
        if reason := _why_left_out(survey.sheet, column, task):
            survey.remarks.append(f"Left out {quoted([column.name])}: {reason}.")
        else:
            features.append(column)
    leaks = [column.name for column in features if determines(column, target)]
    warning = "Warning: {} determines the target, and may not be known when you predict."
    if 0 < len(leaks) < len(features):
        features = [column for column in features if column.name not in leaks]
        survey.remarks += [
            f"{warning.format(repr(name))} It is left out; to use it, add it to `features`."
            for name in leaks
        ]
    if terms := exact_formula(features, target) or [c.name for c in features if c.name in leaks]:
        what = f"a weighted sum of {quoted(terms)}" if len(terms) > 1 else quoted(terms)
        survey.remarks.append(f"{warning.format(what)} Check `features`.")
    return features


def _why_left_out(sheet: Sheet, column: pd.Series, task: pd.Series) -> str | None:
    if column.isna().all():
        return "it is empty"
    if carries_units(sheet, column):
        return "its amounts carry a unit. To use it, save it as plain numbers"
    is_label = kind_of(column) == "label"
    if not is_label and not _is_coded_grouping(sheet, column):
        return "it looks like an identifier" if is_identifier(sheet, column) else None
    count = column.nunique()
    if is_label and (count > FEW_LABELS or is_identifier(sheet, column)):
        if np.mean([len(label.split()) for label in column.cat.categories[:100]]) >= SENTENCE_WORDS:
            return "it holds sentences. To learn from them, name it with --text-column"
        if 2 * count > column.count():
            return f"it is text with {count:,} different values"
    if count == task.nunique() == len(pd.concat([task, column], axis=1).drop_duplicates()):
        return "it is another name for the task"
    return None


def _is_coded_grouping(sheet: Sheet, column: pd.Series) -> bool:
    """Typed numbers stay numbers, and the reader's note says that they may be a grouping."""
    return not sheet.typed and codes_groups(column)


def _agent_and_exposure(survey: Survey) -> list[pd.Series]:
    agent, exposure = map(survey.settings.get, ("agent_column", "exposure_column"))
    columns = [read_task_column(survey.sheet, agent)] if agent else []
    return columns + ([read_as(survey.sheet, exposure, "number")] if exposure else [])


def _refuse_to_drop_rows(sheet: Sheet, essential: list[pd.Series]) -> None:
    """A row with no task, target or time cannot be filled, and only the user may drop it."""
    is_data = ~subtotal_rows(sheet, essential[0])
    gaps = [
        f"{column.name!r} lacks a value in {rows.sum():,} of {len(sheet):,} rows "
        f"(row {sheet.row_numbers(rows)})"
        for column in essential
        if (rows := column.isna().to_numpy() & is_data).any()
    ]
    if gaps:
        raise LifelongError(
            f"{sheet.source}: {'; '.join(gaps)}. Such rows cannot be learned from. Mend them, or "
            "give `--bad-rows fill` to leave them out and fill any missing features."
        )
