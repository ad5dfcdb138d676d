"""The page's account of each task, and of a study's saved model."""

from pathlib import Path
from typing import NamedTuple

from lifelong.report.models.coefficients import Coefficients
from lifelong.report.models.tables import (
    coefficient_table,
    importance_table,
    linear_target,
    tasks_table,
)
from lifelong.report.sections import Part, Section
from lifelong.report.studies.scores import StudyScores
from lifelong.report.words import how_to_predict


class ModelFiles(NamedTuple):
    """The command that predicts with a saved model, and the tables that explain the model."""

    command: str
    importance: Path | None = None
    coefficients: Path | None = None


def model_section(scores: StudyScores, files: ModelFiles | None) -> Section:
    """Only the model that was saved is explained."""
    if not (files and scores.saved):
        return Section(parts=[tasks_table(scores.study)])
    saved = scores.label(scores.saved)
    linear = Coefficients(files.coefficients) if files.coefficients else None
    own = linear if linear and scores.entry(linear.method) == scores.saved else None
    parts: list[Part] = [tasks_table(scores.study, own)]
    if files.importance:
        parts.append(importance_table(saved, files.importance))
    if own:
        parts.append(coefficient_table(scores, own))
    elif linear:
        other = scores.label(scores.entry(linear.method))
        parts.append(f"{saved} has no coefficients. {linear.file} has those of {other}.")
    if own and own.seasons():
        from lifelong.report.models.seasons import season_drawing  # Matplotlib is slow to import

        parts.append(season_drawing(own, saved, linear_target(scores)))
    return Section(advice=[how_to_predict(saved, files.command)], parts=parts)
