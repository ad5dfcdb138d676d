"""The page's account of the tasks that gain and lose most, and of a study's saved model."""

import csv
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path

import numpy as np

from lifelong.report.sections import Section
from lifelong.report.studies.scores import ALONE, StudyScores
from lifelong.report.tables import Column, Table
from lifelong.report.words import target_of, tasks_of

TASKS_AT_EACH_END = 5


def model_section(scores: StudyScores, coefficients: Path | None) -> Section:
    """`coefficients` is the file models/<study>.csv, if the study writes one."""
    section = _gains_section(scores)
    saved = scores.study.settings.get("model")
    if saved is None:
        return section
    name = scores.ranking(scores.candidates).best if saved == "best" else _entry(scores, saved)
    path = f"models/{scores.study.name}.nc"
    sentence = f"{scores.label(name)} is fitted again on all rows and saved as {path}."
    usage = (
        f"The command lifelong predict applies the saved model, {path}, to new rows. "
        "In Python, `lifelong.model.load` reads it."
    )
    tables = [_coefficient_table(scores, name, coefficients)] if coefficients else []
    return section + Section(answer=[sentence], parts=[usage, *tables])


def _entry(scores: StudyScores, name: str) -> str:
    """The only method that can be saved without being listed is the one that learns alone."""
    return name if name in scores.methods else ALONE


def _gains_section(scores: StudyScores) -> Section:
    alone = ALONE if ALONE in scores.final else scores.study.attributes.get("alone")
    sharing = [name for name in scores.methods if scores.shares(name)]
    if alone not in scores.final or not sharing:
        return Section()
    name, metric = scores.ranking(sharing).best, scores.metric.label
    before, after = scores.final[alone], scores.final[name]
    gains = scores.sign * (before - after)
    order = np.argsort(-gains, kind="stable")
    ends = order[:TASKS_AT_EACH_END], order[TASKS_AT_EACH_END:][-TASKS_AT_EACH_END:]
    task = scores.study.attributes.get("task_column", "Task")
    table = Table(
        [
            Column("task", task),
            Column("alone", "Alone", f"The final {metric} when each is learned alone."),
            Column("shared", scores.label(name), f"The final {metric} of that method."),
            Column(
                "gain",
                "Gain",
                f"It says how much better the {metric} is. A negative gain is a loss.",
            ),
        ],
        [[scores.tasks[k], before[k], after[k], gains[k]] for k in np.concatenate(ends)],
        title="Who gains and who loses most",
        note=(
            f"Of the {tasks_of(scores.study, len(gains))}, {np.sum(gains > 0):,} gain and "
            f"{np.sum(gains < 0):,} lose. The fewer test rows each has, the more the ends of this "
            "order owe to luck."
        ),
    )
    return Section(parts=[table])


def _coefficient_table(scores: StudyScores, saved: str, path: Path) -> Table:
    rows = list(_overall_rows(path))
    name = _entry(scores, rows[0]["method"])
    target = target_of(scores.study) or "the target"
    if scores.metric.classification:
        target = "the log odds of the positive class"
    numbers = [
        Column(
            "coefficient",
            "Coefficient",
            f"The change in {target} for one more unit of the feature, in a typical task. For a "
            "label, it is the difference from the average label. The intercept is the prediction "
            "when every number is 0 and any date is the first.",
        ),
        Column(
            "standard_error",
            "Standard error",
            "It says how uncertain the coefficient is. One less than twice this may well be 0.",
        ),
        Column(
            "deviation_between_tasks",
            "How much tasks differ",
            "The standard deviation of the tasks' own coefficients.",
        ),
    ]
    note = f"models/{path.name} also has the coefficients of each task."
    if name != saved:
        note = (
            f"{scores.label(saved)} has no coefficients, so these are from {scores.label(name)}, "
            f"the best of the linear methods. {note}"
        )
    return Table(
        [Column("feature", "Feature"), *numbers],
        [[row["feature"], *(float(row[column.key]) for column in numbers)] for row in rows],
        title=f"Coefficients of {scores.label(name)}, in the table's units",
        note=note,
    )


def _overall_rows(path: Path) -> Iterator[dict[str, str]]:
    """They come first, and only they say how much tasks differ."""
    with path.open(newline="", encoding="utf-8") as file:
        yield from takewhile(lambda row: row["deviation_between_tasks"], csv.DictReader(file))
