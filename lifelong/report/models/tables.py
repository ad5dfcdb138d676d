"""Each task's error, gain and coefficients, and what explains the saved model."""

import csv
from pathlib import Path

import numpy as np

from lifelong.evaluation.scores import METRICS
from lifelong.report.intervals import number
from lifelong.report.models.coefficients import SPREAD, Coefficients
from lifelong.report.result import Result
from lifelong.report.studies.scores import StudyScores
from lifelong.report.tables import Cell, Column, Table
from lifelong.report.words import capitalised, joined, target_of, tasks_of
from lifelong.tables.spelling import unguarded

MOST_CELLS = 600_000  # more than a page can hold


def tasks_table(study: Result, coefficients: Coefficients | None = None) -> Table:
    """Every task, with those that gain most first, and those that lose most last."""
    scores = StudyScores(study)
    chosen = scores.saved or scores.ranking(scores.candidates).best
    sharing = [name for name in scores.methods if scores.shares(name)]
    shared = scores.ranking(sharing).best if sharing and not scores.shares(chosen) else chosen
    metric = capitalised(scores.metric.label)
    values = {
        Column(f"score_{name}", f"{metric} of {scores.label(name)}"): scores.final[name]
        for name in (chosen, shared, scores.alone)
        if name in scores.final
    }
    keys, note = scores.sign * scores.final[chosen], ""
    if sharing and scores.alone in scores.final:
        gains = scores.sign * (scores.final[scores.alone] - scores.final[shared])
        meaning = f"The difference from learning alone. Above 0, {scores.label(shared)} is better."
        values[Column("gain", "Gain", meaning)] = gains
        keys = -gains
        above, below = (f"{n:,}" if n else "none" for n in (np.sum(gains > 0), np.sum(gains < 0)))
        note = (
            f"Of the {tasks_of(study, len(gains))}, the gain is above 0 for {above} "
            f"and below 0 for {below}. With few rows, one gain owes much to luck."
        )
    unscored = sorted(set(study["task_name"][0]) - set(scores.tasks))
    # Those without a score stand in the middle, since a long table shows its two ends.
    order = np.argsort(np.append(keys, [np.median(keys)] * len(unscored)), kind="stable")
    names, blanks = (
        np.array([*scores.tasks, *unscored], object)[order].tolist(),
        np.full(len(unscored), None),
    )
    columns: dict[Column, list[Cell]] = {
        Column("task", study.attributes.get("task_column", "Task")): list(names),
        **{c: np.append(each, blanks)[order].tolist() for c, each in values.items()},
    }
    if "agent_name" in study:
        owner = dict(zip(study["task_name"][0], study["agent_name"][0], strict=True))
        columns[Column("agent", "Agent")] = [owner[name] for name in names]
    if unscored:
        note += f" Another {len(unscored):,} could not be scored."
    if coefficients:
        columns |= _own_coefficients(coefficients, names)
        method = scores.label(scores.entry(coefficients.method))
        note += f" The further columns are coefficients of {method}, from {coefficients.file}."
    file = f"transfer/{study.name}.tasks.csv"
    return Table.of(columns, "Each task on its held-out rows", note.strip(), file=file)


def _own_coefficients(coefficients: Coefficients, names: list[str]) -> dict[Column, list[Cell]]:
    own = [coefficients.by_task.get(name) for name in names]
    return {
        Column(f"coefficient_{k + 1}", coefficients.features[k]): [
            None if values is None else float(values[k]) for values in own
        ]
        for k in coefficients.plain[: MOST_CELLS // len(names)]
    }


def importance_table(method: str, path: Path) -> Table:
    """From the file models/<study>.importance.csv."""
    with path.open(newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    metric = METRICS[rows[0]["metric"]].label
    meaning = (
        f"The {metric} over held-out rows, once this column's values are shuffled among them. "
        f"With nothing shuffled it is {number(float(rows[0]['score']))}."
    )
    numbers = [
        Column("score_when_shuffled", f"{capitalised(metric)} when shuffled", meaning),
        Column(
            "increase_percent", "Increase (%)", "Near 0 or below, the model gains nothing by it."
        ),
    ]
    names = [unguarded(row["column"]) for row in rows]
    columns: dict[Column, list[Cell]] = {
        Column("column", "Column"): [
            f"{name} (the task)" if row["role"] == "task" else name
            for name, row in zip(names, rows, strict=True)
        ],
        **{column: [float(row[column.key] or "nan") for row in rows] for column in numbers},
    }
    note = "Columns that say the same thing share their importance. It is no proof of a cause."
    return Table.of(
        columns, f"Importance of each column to {method}", note, file=f"models/{path.name}"
    )


def coefficient_table(scores: StudyScores, coefficients: Coefficients) -> Table:
    name, target = scores.entry(coefficients.method), linear_target(scores)
    features = [coefficients.features[k] for k in coefficients.plain]
    meanings = [f"The change in {target} for one more unit of the feature, in a typical task."]
    conditions = ["every number is 0"]
    if any("=" in feature for feature in features):
        meanings.append("For a label, it is the difference from the average label.")
        conditions.append("labels are average")
    if any(feature.endswith(" trend (years)") for feature in features):
        conditions.append("the date is the table's first")
    if features[0] == "(intercept)":
        before = ", before the season is added" if coefficients.seasons() else ""
        meanings.append(f"The intercept is its value where {joined(conditions)}{before}.")
    error = "A coefficient that is less than twice this may well be 0."
    numbers = [
        Column("coefficient", "Coefficient", " ".join(meanings)),
        Column("standard_error", "Standard error", error),
        Column(SPREAD, "How much tasks differ", "The standard deviation of their coefficients."),
    ]
    rows = [coefficients.overall[k] for k in coefficients.plain]
    columns: dict[Column, list[Cell]] = {Column("feature", "Feature"): list(features)}
    columns |= {column: [float(row[column.key] or "nan") for row in rows] for column in numbers}
    title = f"Coefficients of {scores.label(name)}, in the table's units"
    return Table.of(columns, title, file=coefficients.file)


def linear_target(scores: StudyScores) -> str:
    """What a linear model's sum stands for."""
    target, exposure = target_of(scores.study), scores.study.attributes.get("exposure_column")
    rate = f"{target} per unit of {exposure}" if exposure else target
    return {
        "bernoulli": f"the log odds of {scores.positive_class}",
        "poisson": f"the log of the mean of {rate}",
        "lognormal": f"the log of {target}",
    }.get(scores.family.name, target or "the target")
