"""The settings that a table of grouped rows suggests: its columns' roles, and its features."""

import pandas as pd

from lifelong.errors import LifelongError
from lifelong.propose import roles
from lifelong.propose.answers import Survey
from lifelong.propose.classes import classes_per_task, holds_sentences, settle_classes
from lifelong.propose.gaps import ask_about_gaps
from lifelong.propose.leaks import determines, exact_formula
from lifelong.propose.likelihood import choose_likelihood
from lifelong.propose.times import choose_time
from lifelong.tables.cells.times import read_time
from lifelong.tables.columns import mixes_units, read_as, read_column
from lifelong.tables.file import ROLES
from lifelong.tables.grouped.shapes import refuse_wide_form
from lifelong.tables.grouped.target import read_class_column, read_target_column
from lifelong.tables.identifiers import is_identifier, is_numbered_grouping
from lifelong.tables.kinds import kind_of
from lifelong.tables.sheet import Sheet, quoted
from lifelong.tables.spelling import as_names
from lifelong.tables.task_labels import filled_down, joined_labels, read_task_column

FEW_LABELS = 30  # a column with more is proposed as a feature only if its labels recur


def survey_groups(
    sheet: Sheet,
    bad_rows: str | None = None,
    likelihood: str | None = None,
    no_time: bool | None = None,
    **given: str | list[str] | None,
) -> Survey:
    """The arguments are what the user has said, with the columns under their roles' keys."""
    if not given.get("target"):
        refuse_wide_form(sheet)
    survey = Survey.of(sheet, **given)
    sheet, settings = survey.sheet, survey.settings
    survey.remarks += [
        f"Left out {n!r}: it holds lists." for n in sheet.names if sheet.is_nested(n)
    ]
    columns = survey.other_columns()
    if settle_classes(survey, columns, likelihood):
        return _with_classes(survey, columns, bad_rows)
    _choose_task_and_target(columns, survey)
    tasks = _task_columns(survey)
    task, target = joined_labels(tasks), read_target_column(sheet, settings["target"])
    if "time_column" not in settings and not no_time:
        choose_time(survey, [c for c in columns if c.name not in survey.taken], task, target)
    time = _time_columns(survey)
    columns = [column for column in columns if column.name not in survey.taken]
    features = _choose_features(columns, task, target, survey)
    likelihood = likelihood or choose_likelihood(survey, target, features, task)
    ask_about_gaps(
        survey, [*tasks, target, *time, *_agent_and_exposure(survey)], features, bad_rows
    )
    survey.ask()
    if columns and not (features or time or settings.keys() & {"text_column", "exposure_column"}):
        raise LifelongError(" ".join([f"{sheet.source} has no feature column.", *survey.remarks]))
    return _completed(survey, likelihood, features, time, bad_rows)


def _with_classes(survey: Survey, columns: list[pd.Series], bad_rows: str | None) -> Survey:
    """Unless the user has named a task column, the classes are dealt out to make the tasks."""
    target = read_class_column(survey.sheet, survey.settings["target"])
    tasks = _task_columns(survey) if "task_column" in survey.settings else []
    columns = [column for column in columns if column.name not in survey.taken]
    features = _choose_features(columns, joined_labels(tasks or [target]), target, survey)
    time = _time_columns(survey)
    ask_about_gaps(survey, [*tasks, target, *time], features, bad_rows)
    survey.ask()
    survey = _completed(survey, "multinomial", features, time, bad_rows)
    if not tasks:
        survey.settings["classes_per_task"] = classes_per_task(target)
    return survey


def _completed(
    survey: Survey,
    likelihood: str | None,
    features: list[pd.Series],
    time: list[pd.Series],
    bad_rows: str | None,
) -> Survey:
    sheet, settings, text = survey.sheet, survey.settings, survey.settings.get("text_column")
    survey.settings = {key: settings[key] for key in ROLES if key in settings}
    if likelihood:
        survey.settings["likelihood"] = likelihood
    survey.settings["features"] = [column.name for column in features + time]
    if bad_rows or (text and (sheet.text(text) == "").any()) or any(c.hasnans for c in features):
        survey.settings["bad_rows"] = bad_rows or "fill"
    return survey


def _choose_task_and_target(columns: list[pd.Series], survey: Survey) -> None:
    sheet = survey.sheet
    if "task_column" not in survey.settings:
        guess = roles.guess_task([filled_down(sheet, column) for column in columns])
        survey.settle("task_column", guess, "groups the rows into tasks")
    if "target" not in survey.settings:
        others = [column for column in columns if column.name not in survey.taken]
        task = joined_labels(_task_columns(survey)) if "task_column" in survey.settings else None
        survey.settle("target", roles.guess_target(sheet, others, task), "is to be predicted")
    survey.ask()


def _task_columns(survey: Survey) -> list[pd.Series]:
    names = as_names(survey.settings["task_column"])
    return [read_task_column(survey.sheet, name) for name in names]


def _time_columns(survey: Survey) -> list[pd.Series]:
    """The time, or the year and its parts."""
    names = as_names(survey.settings.get("time_column", []))
    if len(names) == 1:
        return [read_time(survey.sheet, names[0]).column]
    return [read_column(survey.sheet, name) for name in names]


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
    if mixes_units(sheet, column):
        return "its amounts have several units. To use it, convert them to one"
    is_label = kind_of(column) == "label"
    if not is_label and not is_numbered_grouping(column):
        return "it looks like an identifier" if is_identifier(sheet, column) else None
    count = column.nunique()
    if is_label and (count > FEW_LABELS or is_identifier(sheet, column)):
        if holds_sentences(column):
            return "it holds sentences. To learn from them, name it with --text-column"
        if 2 * count > column.count():
            return f"it is text with {count:,} different values"
    if count == task.nunique() == len(pd.concat([task, column], axis=1).drop_duplicates()):
        return "it is another name for the task"
    return None


def _agent_and_exposure(survey: Survey) -> list[pd.Series]:
    agent, exposure = map(survey.settings.get, ("agent_column", "exposure_column"))
    columns = [read_task_column(survey.sheet, agent)] if agent else []
    return columns + ([read_as(survey.sheet, exposure, "number")] if exposure else [])
