"""What a study of many classes found, in words and in tables."""

import numpy as np

from lifelong.arrays import Floats
from lifelong.report.classes import ACCURACY, FORGETTING
from lifelong.report.intervals import Estimate, estimate
from lifelong.report.result import Result
from lifelong.report.sections import Section
from lifelong.report.tables import Cell, Column, Table
from lifelong.report.words import about_seeds, counted, how_to_predict, joined

YARDSTICK = "all_rows"
INTRODUCTION = (
    "After each task, a method chooses among all classes so far, and is not told the task. Every "
    "method is scored on the same rows, which it never saw."
)
METHOD = Column("method", "Method")
SCORES = {
    "final_accuracy": (
        "Final accuracy",
        "The share of all test rows that it gets right at the end.",
    ),
    "average_accuracy": ("Average accuracy", "The mean of its accuracy after each task."),
    "forgetting": (
        "Forgetting",
        "How far an earlier task's accuracy ends below its best, on average. It falls a little "
        "even with all rows at hand, since there are more classes to choose among.",
    ),
    "final_log_loss": ("Log loss", "Of its probabilities at the end. Lower is better."),
}
KEPT = Column("numbers_kept", "Numbers kept", "What it holds at the end: weights, sums or rows.")
SENT = Column("numbers_sent", "Numbers sent", "By all agents together, over all links.")


def is_about_classes(result: Result) -> bool:
    return "accuracy_by_task" in result


def class_section(study: Result, command: str | None) -> Section:
    """`command` predicts with the saved model, if there is one."""
    table = final_table(study)
    split = "The first rows of each class train, and the rest test."
    if study.attributes["published_test"]:
        split = "The test rows are the published ones."
    return Section(
        answer=_findings(study),
        confidence=[about_seeds(study, bool(study.attributes["same_split"])), *_lead(study)],
        advice=[_usage(study, command)] if command else [],
        notes=study.notes,
        parts=[f"{split} {INTRODUCTION}", ACCURACY, table, FORGETTING],
        ranking=table,
    )


def final_table(study: Result) -> Table:
    order = _ranked(study)
    columns: dict[Column, list[Cell]] = {METHOD: [study.named(study["method"][k]) for k in order]}
    for key, words in SCORES.items():
        columns[Column(key, *words, interval=True)] = [
            over_seeds(study, study[key][k]) for k in order
        ]
    return Table.of(columns | _memory_and_traffic(study, order), "Accuracy and forgetting")


def cost_table(study: Result) -> Table:
    order, seconds = _ranked(study), Column("cpu_seconds", "CPU seconds", "Of learning all tasks.")
    columns: dict[Column, list[Cell]] = {
        METHOD: [study.named(study["method"][k]) for k in order],
        seconds: study["cpu_seconds"][order].mean(axis=1).tolist(),
    }
    return Table.of(columns | _memory_and_traffic(study, order), "Costs")


def over_seeds(study: Result, values: Floats) -> Estimate:
    """Seeds that share their split and their order would give a falsely narrow interval."""
    return estimate(
        values.mean(axis=0, keepdims=True) if study.attributes["same_split"] else values
    )


def _memory_and_traffic(study: Result, order: list[int]) -> dict[Column, list[Cell]]:
    shown = [KEPT, SENT] if study.attributes["agents"] > 1 else [KEPT]
    return {column: [round(study[column.key][k].mean()) for k in order] for column in shown}


def _ranked(study: Result) -> list[int]:
    """The methods' places, with the best by the study's metric first."""
    return np.argsort(study["overall_score"].mean(axis=1), kind="stable").tolist()


def _rivals(study: Result) -> list[int]:
    """The same without the yardstick, unless there is nothing else."""
    return [k for k in _ranked(study) if study["method"][k] != YARDSTICK] or _ranked(study)


def _findings(study: Result) -> list[str]:
    names, accuracy = list(study["method"]), study["final_accuracy"].mean(axis=1)
    best, *others = _rivals(study)
    classes, tasks = counted(len(study["class_name"]), "class"), counted(len(study["task"]), "task")
    text = f"After {classes} in {tasks}, {study.label(names[best])} has an accuracy of "
    text += f"{accuracy[best]:.1%}."
    if others:
        scores = [f"{study.label(names[k])} has {accuracy[k]:.1%}" for k in others]
        text += f" {joined(scores)}."
    if names[best] != YARDSTICK:
        text += f" Training on all rows at once gives {accuracy[names.index(YARDSTICK)]:.1%}."
    return [text]


def _lead(study: Result) -> list[str]:
    """Whether the best method is ahead of the next, seed by seed."""
    if len(rivals := _rivals(study)) < 2:
        return []
    scores, (best, second) = study["overall_score"], rivals[:2]
    if not np.isfinite(scores[second]).all():
        return []
    if np.isnan((lead := over_seeds(study, scores[second] - scores[best])).low):
        return []
    first, other = (study.label(study["method"][k]) for k in (best, second))
    verdict = "is more than chance" if lead.low > 0 else "may be chance"
    return [f"The lead of {first} over {other} {verdict}."]


def _usage(study: Result, command: str) -> str:
    name = study.settings["model"]
    return how_to_predict("The best method" if name == "best" else study.label(name), command)
